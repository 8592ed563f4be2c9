//! Running the core's golden maps for another platform.

use anyhow::{Result, ensure};
use xshell::Shell;

use crate::cross::Toolchain;

/// `runner` is the command that runs the platform's programs here.
pub(crate) fn run(shell: &Shell, toolchain: &Toolchain, runner: &str) -> Result<()> {
    let output = toolchain
        .test(shell, runner)
        .args(["--package", "mapgen-core"])
        .args(["--test", "golden", "--test", "released"])
        .ignore_status()
        .read()?;
    println!("{output}");
    // Both test programs must pass, and each must have run at least one test.
    let passed =
        output.matches("test result: ok.").count() == 2 && !output.contains("ok. 0 passed");
    ensure!(passed, "the golden maps did not pass");
    Ok(())
}
