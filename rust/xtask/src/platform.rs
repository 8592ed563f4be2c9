//! The systems that the addon has a library for.

use std::env::consts::{ARCH, OS};

use anyhow::{Result, bail};
use clap::ValueEnum;
use clap::builder::PossibleValue;

/// The newest glibc that a packaged Linux library may need.
pub(crate) const GLIBC: (u32, u32) = (2, 28);
/// The newest macOS that a packaged library may need. Zig sets this.
pub(crate) const MACOS: u32 = 13;
/// The Play Store requires libraries that can be mapped in pages of this many bytes.
pub(crate) const ANDROID_PAGE_SIZE: u64 = 16384;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Platform {
    LinuxX86_64,
    LinuxArm64,
    Windows,
    Macos,
    WebNoThreads,
    WebThreads,
    AndroidArm64,
    AndroidX86_64,
    Ios,
}

impl Platform {
    pub(crate) const ALL: [Self; 9] = [
        Self::LinuxX86_64,
        Self::LinuxArm64,
        Self::Windows,
        Self::Macos,
        Self::WebNoThreads,
        Self::WebThreads,
        Self::AndroidArm64,
        Self::AndroidX86_64,
        Self::Ios,
    ];

    pub(crate) fn host() -> Result<Self> {
        Ok(match (OS, ARCH) {
            ("linux", "x86_64") => Self::LinuxX86_64,
            ("linux", "aarch64") => Self::LinuxArm64,
            ("windows", "x86_64") => Self::Windows,
            ("macos", _) => Self::Macos,
            _ => bail!("the addon does not support {OS} on {ARCH}"),
        })
    }

    /// The platform's key in the manifest.
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::LinuxX86_64 => "linux.x86_64",
            Self::LinuxArm64 => "linux.arm64",
            Self::Windows => "windows.x86_64",
            Self::Macos => "macos",
            Self::WebNoThreads => "web.wasm32.nothreads",
            Self::WebThreads => "web.wasm32.threads",
            Self::AndroidArm64 => "android.arm64",
            Self::AndroidX86_64 => "android.x86_64",
            Self::Ios => "ios.arm64",
        }
    }

    pub(crate) fn library_name(self) -> &'static str {
        match self {
            Self::LinuxX86_64 | Self::LinuxArm64 | Self::AndroidArm64 | Self::AndroidX86_64 => {
                "libmap_generator.so"
            }
            Self::Windows => "map_generator.dll",
            Self::Macos | Self::Ios => "libmap_generator.dylib",
            Self::WebNoThreads | Self::WebThreads => "map_generator.wasm",
        }
    }

    /// The platform's name, as folders spell it.
    pub(crate) fn folder(self) -> String {
        self.name().replace('.', "-")
    }

    /// Where the platform's library goes, relative to the addon's folder.
    pub(crate) fn library_path(self) -> String {
        format!("bin/{}/{}", self.folder(), self.library_name())
    }
}

impl ValueEnum for Platform {
    fn value_variants<'a>() -> &'a [Self] {
        &Self::ALL
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(self.name().into())
    }
}
