//! Building the library for this machine.

use std::env::consts::DLL_SUFFIX;
use std::path::PathBuf;

use anyhow::{Context, Result};
use serde_json::Value;
use xshell::Shell;

use crate::workspace;

/// Builds the library and returns its path.
///
/// Every command but `package` uses the `release` profile, because each further profile would
/// compile gdext again.
pub(crate) fn build() -> Result<PathBuf> {
    let shell = Shell::new()?;
    let messages = workspace::cargo(&shell, "build")
        .args([
            "--release",
            "--package",
            "mapgen-godot",
            "--message-format=json-render-diagnostics",
        ])
        .read()?;
    // Only Cargo knows the path, which depends on its environment and configuration files.
    messages
        .lines()
        .find_map(library_in_message)
        .context("Cargo built no map_generator library")
}

fn library_in_message(line: &str) -> Option<PathBuf> {
    let message: Value = serde_json::from_str(line).ok()?;
    if message["target"]["name"] != "map_generator" {
        return None;
    }
    let mut files = message["filenames"]
        .as_array()?
        .iter()
        .filter_map(Value::as_str);
    files
        .find(|file| file.ends_with(DLL_SUFFIX))
        .map(PathBuf::from)
}
