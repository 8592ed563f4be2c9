//! The systems that the addon has a library for.

use std::env::consts::{ARCH, OS};

use anyhow::{Result, bail};

/// The newest glibc that a packaged Linux library may need.
pub(crate) const GLIBC: (u32, u32) = (2, 28);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Platform {
    LinuxX86_64,
    LinuxArm64,
    Windows,
    Macos,
}

impl Platform {
    pub(crate) const ALL: [Self; 4] = [Self::LinuxX86_64, Self::LinuxArm64, Self::Windows, Self::Macos];

    pub(crate) fn host() -> Result<Self> {
        Ok(match (OS, ARCH) {
            ("linux", "x86_64") => Self::LinuxX86_64,
            ("linux", "aarch64") => Self::LinuxArm64,
            ("windows", "x86_64") => Self::Windows,
            ("macos", _) => Self::Macos,
            _ => bail!("the addon does not support {OS} on {ARCH}"),
        })
    }

    /// Its key in the manifest.
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::LinuxX86_64 => "linux.x86_64",
            Self::LinuxArm64 => "linux.arm64",
            Self::Windows => "windows.x86_64",
            Self::Macos => "macos",
        }
    }

    pub(crate) fn library_name(self) -> &'static str {
        match self {
            Self::LinuxX86_64 | Self::LinuxArm64 => "libmap_generator.so",
            Self::Windows => "map_generator.dll",
            Self::Macos => "libmap_generator.dylib",
        }
    }

    /// Where its library goes, relative to the addon's folder.
    pub(crate) fn library_path(self) -> String {
        format!("bin/{}/{}", self.name().replace('.', "-"), self.library_name())
    }
}
