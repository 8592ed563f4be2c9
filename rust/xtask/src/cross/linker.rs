//! Finding each platform's linker, and the flags that go with it.

use std::env;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use xshell::{Shell, cmd};

use super::rust_targets;
use crate::platform::{ANDROID_PAGE_SIZE, Platform};

pub(super) const OLDEST_IOS: &str = "12.0";
/// The API level of Android 5.
const OLDEST_ANDROID: u32 = 21;

/// Godot's templates have no exceptions, so a panic cannot unwind. The engine brings the C library.
const SIDE_MODULE: &str = "-Cpanic=abort -Zdefault-visibility=hidden \
                           -Zlink-native-libraries=no -Clink-arg=-sSIDE_MODULE=2";

#[derive(PartialEq, Eq)]
pub(super) enum Linker {
    Zig,
    Emscripten,
    /// The Android NDK, with the path of its Clang for the target.
    Ndk(PathBuf),
    Xcode,
}

impl Linker {
    /// If the linker is missing, the error says what to install.
    pub(super) fn find(platform: Platform) -> Result<Self> {
        match platform {
            Platform::LinuxX86_64 | Platform::LinuxArm64 | Platform::Windows | Platform::Macos => {
                ensure!(
                    which::which("cargo-zigbuild").is_ok(),
                    "needs `pip install cargo-zigbuild \"ziglang<0.16\"`"
                );
                Ok(Self::Zig)
            }
            Platform::WebNoThreads | Platform::WebThreads => {
                ensure!(
                    which::which("emcc").is_ok(),
                    "needs Emscripten's emcc on PATH"
                );
                Ok(Self::Emscripten)
            }
            Platform::AndroidArm64 | Platform::AndroidX86_64 => {
                let clang =
                    ndk_clang(platform).context("needs the Android NDK, at ANDROID_NDK_HOME")?;
                Ok(Self::Ndk(clang))
            }
            Platform::Ios => {
                let shell = Shell::new()?;
                let sdk = cmd!(shell, "xcrun --sdk iphoneos --show-sdk-path")
                    .ignore_stderr()
                    .read();
                ensure!(sdk.is_ok(), "needs macOS, with Xcode and its iOS SDK");
                Ok(Self::Xcode)
            }
        }
    }

    /// `RUSTFLAGS` for a test program.
    pub(super) fn test_flags(&self) -> &'static str {
        match self {
            // Emscripten's defaults, 16 MB of memory and 64 KB of stack, are too small.
            Self::Emscripten => "-Clink-arg=-sALLOW_MEMORY_GROWTH -Clink-arg=-sSTACK_SIZE=1MB",
            Self::Zig | Self::Ndk(_) | Self::Xcode => "",
        }
    }
}

/// `RUSTFLAGS` for the addon's library.
pub(super) fn library_flags(platform: Platform) -> String {
    match platform {
        Platform::WebNoThreads => SIDE_MODULE.to_owned(),
        Platform::WebThreads => {
            format!("{SIDE_MODULE} -Ctarget-feature=+atomics -Clink-arg=-pthread")
        }
        Platform::AndroidArm64 | Platform::AndroidX86_64 => {
            format!("-Clink-arg=-Wl,-z,max-page-size={ANDROID_PAGE_SIZE}")
        }
        // Zig leaves no room after the load commands, where an export adds the one for its signature.
        Platform::Macos => "-Clink-arg=-Wl,-headerpad,0x1000".to_owned(),
        Platform::LinuxX86_64 | Platform::LinuxArm64 | Platform::Windows | Platform::Ios => {
            String::new()
        }
    }
}

fn ndk_clang(platform: Platform) -> Option<PathBuf> {
    // `hosts` holds one folder, named after the system that the NDK runs on.
    let hosts = Path::new(&env::var_os("ANDROID_NDK_HOME")?).join("toolchains/llvm/prebuilt");
    let name = format!("{}{OLDEST_ANDROID}-clang", rust_targets(platform)[0]);
    hosts
        .read_dir()
        .ok()?
        .flatten()
        .find_map(|host| which::which(host.path().join("bin").join(&name)).ok())
}
