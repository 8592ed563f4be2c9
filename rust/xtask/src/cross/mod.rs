//! Building what a package ships, for any platform.

mod linker;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use xshell::{Cmd, Shell, cmd};

use self::linker::Linker;
use crate::platform::{GLIBC, Platform};
use crate::{files, portability, workspace};

const PROFILE: &str = "dist";
/// With threads, gdext looks up every engine method at load. Optimised, or under LTO, that code
/// becomes one function so large that LLVM needs many minutes and gigabytes to turn it into
/// WebAssembly.
const WEB_THREADS_PROFILE: [&str; 3] = [
    "--config=profile.dist.package.godot-ffi.opt-level=0",
    "--config=profile.dist.lto=false",
    "--config=profile.dist.codegen-units=16",
];

/// The tools to build for one platform, known to be installed.
pub(crate) struct Toolchain {
    platform: Platform,
    linker: Linker,
    /// Whether the standard library is compiled from its source.
    builds_std: bool,
    target_dir: PathBuf,
}

impl Toolchain {
    /// If a tool is missing, the error says what to install.
    pub(crate) fn find(platform: Platform) -> Result<Self> {
        let linker = Linker::find(platform)?;
        let shell = Shell::new()?;
        let sysroot = cmd!(shell, "rustc --print sysroot").read()?;
        let rustlib = Path::new(&sysroot).join("lib/rustlib");
        let has_source = rustlib.join("src/rust/library").is_dir();
        let triples = rust_targets(platform);

        let (builds_std, folder) = if linker == Linker::Emscripten {
            // The ready-made standard library has exceptions, and no threads.
            ensure!(has_source, "needs `rustup component add rust-src`");
            // The two web libraries share a target, so each needs a folder of its own.
            (true, platform.folder())
        } else if triples.iter().all(|triple| rustlib.join(triple).is_dir()) {
            (false, String::new())
        } else {
            // Some distributions of Rust lack a target's standard library, but have its source.
            ensure!(
                has_source,
                "needs `rustup target add {}`",
                triples.join(" ")
            );
            // These builds set `RUSTC_BOOTSTRAP`. If they shared a folder with the others, gdext
            // would be compiled again for every platform.
            (true, "build-std".to_owned())
        };
        Ok(Self {
            platform,
            linker,
            builds_std,
            target_dir: workspace::target_dir()?.join(folder),
        })
    }

    /// Builds the addon's library and returns its content, if it is fit to ship.
    pub(crate) fn build_library(&self) -> Result<Vec<u8>> {
        eprintln!("Building for {}", self.platform.name());
        let shell = Shell::new()?;
        let subcommand = if self.linker == Linker::Zig {
            "zigbuild"
        } else {
            "build"
        };
        let flags = linker::library_flags(self.platform);
        self.cargo(&shell, subcommand, &flags)
            .args(["--package", "mapgen-godot"])
            .run()?;

        let path = self
            .target_dir
            .join(self.target())
            .join(PROFILE)
            .join(self.platform.library_name());
        if self.platform == Platform::Macos {
            strip_local_symbols(&shell, &path)?;
        }
        let library = files::read(&path)?;
        portability::check(self.platform, &library)
            .with_context(|| format!("cannot ship {}", path.display()))?;
        Ok(library)
    }

    /// `cargo test`, with each test program started by `runner`.
    pub(crate) fn test<'a>(&self, shell: &'a Shell, runner: &str) -> Cmd<'a> {
        self.cargo(shell, "test", self.linker.test_flags())
            .env(self.target_variable("RUNNER"), runner)
    }

    fn cargo<'a>(&self, shell: &'a Shell, subcommand: &str, rust_flags: &str) -> Cmd<'a> {
        let target = match self.platform {
            Platform::LinuxX86_64 | Platform::LinuxArm64 => {
                format!("{}.{}.{}", self.target(), GLIBC.0, GLIBC.1)
            }
            _ => self.target().to_owned(),
        };
        let program = if self.linker == Linker::Zig {
            "cargo-zigbuild"
        } else {
            "cargo"
        };
        let mut command = cmd!(
            shell,
            "{program} {subcommand} --profile {PROFILE} --locked --target {target}"
        )
        .arg("--manifest-path")
        .arg(workspace::path("Cargo.toml"))
        .arg("--target-dir")
        .arg(&self.target_dir)
        .quiet();
        if !rust_flags.is_empty() {
            command = command.env("RUSTFLAGS", rust_flags);
        }
        if self.builds_std {
            command = command
                .env("RUSTC_BOOTSTRAP", "1")
                .arg("-Zbuild-std=std,panic_abort");
        }
        if self.platform == Platform::WebThreads {
            command = command.args(WEB_THREADS_PROFILE);
        }
        match &self.linker {
            Linker::Ndk(clang) => command.env(self.target_variable("LINKER"), clang),
            Linker::Xcode => command.env("IPHONEOS_DEPLOYMENT_TARGET", linker::OLDEST_IOS),
            Linker::Zig | Linker::Emscripten => command,
        }
    }

    /// The name of the target, as Cargo's folders and settings spell it.
    fn target(&self) -> &'static str {
        match self.platform {
            Platform::Macos => "universal2-apple-darwin",
            other => rust_targets(other)[0],
        }
    }

    /// The environment variable for one of Cargo's settings of the target.
    fn target_variable(&self, name: &str) -> String {
        format!(
            "CARGO_TARGET_{}_{name}",
            self.target().to_uppercase().replace('-', "_")
        )
    }
}

/// Zig leaves them in a library for macOS, where they take over 2 MB for each architecture.
fn strip_local_symbols(shell: &Shell, library: &Path) -> Result<()> {
    let host_libraries = cmd!(shell, "rustc --print target-libdir").read()?;
    let sysroot = cmd!(shell, "rustc --print sysroot").read()?;
    let objcopy = Path::new(&host_libraries).with_file_name("bin/rust-objcopy");
    cmd!(shell, "{objcopy} --discard-all {library}")
        .env("LD_LIBRARY_PATH", Path::new(&sysroot).join("lib"))
        .quiet()
        .run()?;
    Ok(())
}

fn rust_targets(platform: Platform) -> &'static [&'static str] {
    match platform {
        Platform::LinuxX86_64 => &["x86_64-unknown-linux-gnu"],
        Platform::LinuxArm64 => &["aarch64-unknown-linux-gnu"],
        Platform::Windows => &["x86_64-pc-windows-gnu"],
        Platform::Macos => &["aarch64-apple-darwin", "x86_64-apple-darwin"],
        Platform::WebNoThreads | Platform::WebThreads => &["wasm32-unknown-emscripten"],
        Platform::AndroidArm64 => &["aarch64-linux-android"],
        Platform::AndroidX86_64 => &["x86_64-linux-android"],
        Platform::Ios => &["aarch64-apple-ios"],
    }
}
