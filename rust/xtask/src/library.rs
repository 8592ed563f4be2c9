//! The native library: building it, and its place in the addon.

use std::env::consts::{ARCH, DLL_SUFFIX, OS};
use std::path::PathBuf;

use anyhow::{Context, Result};
use serde_json::Value;
use xshell::Shell;

use crate::workspace;

/// The operating system, the architecture, and the path that the manifest gives for them.
const PLATFORMS: [(&str, &str, &str); 5] = [
    ("linux", "x86_64", "bin/linux-x86_64/libmap_generator.so"),
    ("linux", "aarch64", "bin/linux-arm64/libmap_generator.so"),
    ("windows", "x86_64", "bin/windows-x86_64/map_generator.dll"),
    ("macos", "x86_64", "bin/macos/libmap_generator.dylib"),
    ("macos", "aarch64", "bin/macos/libmap_generator.dylib"),
];

/// Where this system's library goes, relative to the addon's folder.
pub(crate) fn path_in_addon() -> Result<&'static str> {
    let platform = PLATFORMS.iter().find(|&&(os, arch, _)| (os, arch) == (OS, ARCH));
    platform.map(|&(_, _, path)| path).with_context(|| format!("the addon does not support {OS} on {ARCH}"))
}

/// Builds the library and returns its path.
///
/// Every command uses the release build, as each further profile would compile gdext again.
pub(crate) fn build() -> Result<PathBuf> {
    let shell = Shell::new()?;
    let messages = workspace::cargo(&shell, "build")
        .args(["--release", "--package", "mapgen-godot", "--message-format=json-render-diagnostics"])
        .read()?;
    // Only Cargo knows the path, which depends on its environment and configuration files.
    messages.lines().find_map(library_in_message).context("Cargo built no map_generator library")
}

fn library_in_message(line: &str) -> Option<PathBuf> {
    let message: Value = serde_json::from_str(line).ok()?;
    if message["target"]["name"] != "map_generator" {
        return None;
    }
    let mut files = message["filenames"].as_array()?.iter().filter_map(Value::as_str);
    files.find(|file| file.ends_with(DLL_SUFFIX)).map(PathBuf::from)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::addon;

    #[test]
    fn manifest_names_every_library_and_icon() {
        let source = workspace::path(addon::FOLDER);
        let manifest = std::fs::read_to_string(source.join(addon::MANIFEST)).unwrap();
        let icons = crate::files::list(&source.join("icons")).unwrap();
        let icons = icons.iter().filter(|icon| icon.extension().is_some_and(|extension| extension == "svg"));
        let icons = icons.map(|icon| format!("icons/{}", icon.display()));
        for path in icons.chain(PLATFORMS.map(|(_, _, path)| path.to_owned())) {
            assert!(manifest.contains(&format!("\"{path}\"")), "the manifest lacks {path}");
        }
    }
}
