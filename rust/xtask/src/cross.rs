//! Building for any platform on any other, with `cargo-zigbuild`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use xshell::{Cmd, Shell, cmd};

use crate::platform::{GLIBC, Platform};
use crate::workspace;

/// The tools to build for one platform, known to be installed.
pub(crate) struct Toolchain {
    platform: Platform,
    builds_std: bool,
    target_dir: PathBuf,
}

impl Toolchain {
    /// The error says what to install.
    pub(crate) fn find(platform: Platform) -> Result<Self> {
        which::which("cargo-zigbuild").ok().context("needs `pip install cargo-zigbuild \"ziglang<0.16\"`")?;
        let shell = Shell::new()?;
        let sysroot = cmd!(shell, "rustc --print sysroot").read()?;
        let rustlib = Path::new(&sysroot).join("lib/rustlib");
        let triples = rust_targets(platform);
        // Some distributions of Rust lack a target's standard library, but have its source.
        let builds_std = !triples.iter().all(|triple| rustlib.join(triple).is_dir());
        ensure!(
            !builds_std || rustlib.join("src/rust/library").is_dir(),
            "needs `rustup target add {}`",
            triples.join(" ")
        );
        // Switching `RUSTC_BOOTSTRAP` in one folder would compile gdext again for every platform.
        let target_dir = workspace::target_dir()?.join(if builds_std { "build-std" } else { "" });
        Ok(Self { platform, builds_std, target_dir })
    }

    /// The name of the target, as Cargo's folders and settings spell it.
    pub(crate) fn target(&self) -> &'static str {
        match self.platform {
            Platform::Macos => "universal2-apple-darwin",
            other => rust_targets(other)[0],
        }
    }

    /// A Cargo subcommand, in the release profile, that links with Zig.
    pub(crate) fn cargo<'a>(&self, shell: &'a Shell, subcommand: &str) -> Cmd<'a> {
        let target = match self.platform {
            Platform::LinuxX86_64 | Platform::LinuxArm64 => {
                format!("{}.{}.{}", self.target(), GLIBC.0, GLIBC.1)
            }
            Platform::Windows | Platform::Macos => self.target().to_owned(),
        };
        let (manifest, target_dir) = (workspace::path("Cargo.toml"), &self.target_dir);
        let command = cmd!(shell, "cargo-zigbuild {subcommand} --release --locked --target {target}")
            .arg("--manifest-path")
            .arg(manifest)
            .arg("--target-dir")
            .arg(target_dir)
            .quiet();
        if self.builds_std { command.env("RUSTC_BOOTSTRAP", "1").arg("-Zbuild-std") } else { command }
    }

    /// Builds the addon's library and returns its path.
    pub(crate) fn build_library(&self) -> Result<PathBuf> {
        self.cargo(&Shell::new()?, "zigbuild").args(["--package", "mapgen-godot"]).run()?;
        Ok(self.target_dir.join(self.target()).join("release").join(self.platform.library_name()))
    }
}

fn rust_targets(platform: Platform) -> &'static [&'static str] {
    match platform {
        Platform::LinuxX86_64 => &["x86_64-unknown-linux-gnu"],
        Platform::LinuxArm64 => &["aarch64-unknown-linux-gnu"],
        Platform::Windows => &["x86_64-pc-windows-gnu"],
        Platform::Macos => &["aarch64-apple-darwin", "x86_64-apple-darwin"],
    }
}
