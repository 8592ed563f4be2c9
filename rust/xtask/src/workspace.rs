//! Where the repository is, and how to run Cargo on it.

use std::env;
use std::path::PathBuf;

use anyhow::{Context, Result};
use serde_json::Value;
use xshell::{Cmd, Shell};

/// The absolute path of a file or folder of the repository.
pub(crate) fn path(relative: &str) -> PathBuf {
    // Checkouts that share a target directory share this binary, so the path that was compiled in
    // may be of another checkout. `cargo run` sets the right one.
    let xtask =
        env::var_os("CARGO_MANIFEST_DIR").unwrap_or_else(|| env!("CARGO_MANIFEST_DIR").into());
    let mut path = PathBuf::from(xtask);
    path.pop();
    path.pop();
    path.extend(relative.split('/'));
    path
}

/// A Cargo command. It keeps the working directory, on which a relative `CARGO_TARGET_DIR` depends.
pub(crate) fn cargo<'a>(shell: &'a Shell, subcommand: &str) -> Cmd<'a> {
    let cargo = env::var_os("CARGO").unwrap_or_else(|| "cargo".into());
    shell
        .cmd(cargo)
        .arg(subcommand)
        .arg("--manifest-path")
        .arg(path("Cargo.toml"))
        .quiet()
}

/// The folder that Cargo builds in.
pub(crate) fn target_dir() -> Result<PathBuf> {
    let json = cargo(&Shell::new()?, "metadata")
        .args(["--format-version", "1", "--no-deps"])
        .read()?;
    let metadata: Value = serde_json::from_str(&json)?;
    let folder = metadata["target_directory"]
        .as_str()
        .context("Cargo named no target directory")?;
    Ok(folder.into())
}
