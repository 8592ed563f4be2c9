//! `cargo xtask cross-check`

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result};
use xshell::{Shell, cmd};

use crate::cross::Toolchain;
use crate::platform::Platform;
use crate::{golden, workspace};

/// Each platform, the command that runs its programs here, and the Debian packages for that.
const EMULATORS: [(Platform, &str, &str); 2] = [
    (
        Platform::LinuxArm64,
        "qemu-aarch64 -L /usr/aarch64-linux-gnu",
        "qemu-user libc6-arm64-cross",
    ),
    (Platform::Windows, "wine", "wine wine64"),
];

pub(crate) fn run() -> Result<ExitCode> {
    let mut runs = Vec::new();
    for (platform, runner, packages) in EMULATORS {
        let name = platform.name();
        let program = runner.split(' ').next().unwrap_or(runner);
        which::which(program)
            .ok()
            .with_context(|| format!("{name}: needs `apt install {packages}`"))?;
        runs.push((name, runner, Toolchain::find(platform).context(name)?));
    }

    let shell = Shell::new()?;
    let wine = prepare_wine(&shell)?;
    shell.set_var("WINEPREFIX", wine.join("prefix"));
    shell.set_var("WINEPATH", wine);
    shell.set_var("WINEDEBUG", "-all");

    for (name, runner, toolchain) in runs {
        golden::run(&shell, &toolchain, runner).context(name)?;
        println!("The golden maps match on {name}.");
    }
    Ok(ExitCode::SUCCESS)
}

/// Returns a folder for Wine, with the one DLL of Windows that Debian 12's Wine lacks.
fn prepare_wine(shell: &Shell) -> Result<PathBuf> {
    let folder = shell.create_dir(workspace::target_dir()?.join("wine"))?;
    let source = workspace::path("tools/bcryptprimitives.c");
    let dll = folder.join("bcryptprimitives.dll");
    cmd!(
        shell,
        "cargo-zigbuild zig cc -- -target x86_64-windows-gnu -shared {source} -o {dll}"
    )
    .quiet()
    .run()?;
    Ok(folder)
}
