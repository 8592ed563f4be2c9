//! `cargo xtask cross-check`

use std::process::ExitCode;

use anyhow::{Context, Result};
use xshell::Shell;

use crate::cross::Toolchain;
use crate::engine::Wine;
use crate::golden;
use crate::platform::Platform;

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
    for (name, value) in Wine::prepare()?.environment() {
        shell.set_var(name, value);
    }

    for (name, runner, toolchain) in runs {
        golden::run(&shell, &toolchain, runner).context(name)?;
        println!("The golden maps match on {name}.");
    }
    Ok(ExitCode::SUCCESS)
}
