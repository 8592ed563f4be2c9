//! Downloading Godot, for a Debian machine that has none. `tools/get-godot` does the work.

use std::path::PathBuf;
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use xshell::{Shell, cmd};

use crate::workspace;

const HOW_TO_INSTALL: &str = "Download Godot 4.4 or later from https://godotengine.org/download, \
                              and set GODOT4_BIN to its binary.";

/// Returns the binary of a private copy of Godot, which is downloaded the first time.
pub(super) fn private_copy() -> Result<PathBuf> {
    ensure!(is_debian(), "found no usable Godot. {HOW_TO_INSTALL}");

    let folder = cache_dir()?.join("godot4-debian");
    let is_downloaded = folder.join(".complete").exists();
    if !is_downloaded {
        eprintln!(
            "Found no Godot 4.4 or later.\n\
             Downloading Debian testing's Godot, with its export templates and libraries,\n  \
             from this system's apt mirror\n  \
             into {}\n\
             This happens once, and leaves the system's own packages as they are.",
            folder.display()
        );
    }

    // The script downloads nothing if the folder is complete. It prints the binary's path.
    let script = workspace::path("tools/get-godot");
    let shell = Shell::new()?;
    let binary = cmd!(shell, "bash {script} {folder}")
        .read()
        .with_context(|| format!("cannot fetch Godot. {HOW_TO_INSTALL}"))?;
    Ok(binary.into())
}

/// False on Debian's derivatives too, whose mirrors do not have Debian testing.
fn is_debian() -> bool {
    let release = fs::read_to_string("/etc/os-release").unwrap_or_default();
    release.lines().any(|line| line == "ID=debian")
}

fn cache_dir() -> Result<PathBuf> {
    if let Some(cache) = env::var_os("XDG_CACHE_HOME")
        && !cache.is_empty()
    {
        return Ok(cache.into());
    }
    let home = env::home_dir().context("HOME is not set")?;
    Ok(home.join(".cache"))
}
