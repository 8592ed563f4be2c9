//! Listing and copying files.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

/// The files under `root`, relative to it and sorted. Like Godot, it passes over hidden ones.
pub(crate) fn list(root: &Path) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    let mut folders = vec![PathBuf::new()];
    while let Some(folder) = folders.pop() {
        let path = root.join(&folder);
        for entry in fs::read_dir(&path).with_context(|| format!("cannot list {}", path.display()))? {
            let entry = entry?;
            if entry.file_name().to_string_lossy().starts_with('.') {
                continue;
            }
            let found = if entry.file_type()?.is_dir() { &mut folders } else { &mut files };
            found.push(folder.join(entry.file_name()));
        }
    }
    files.sort();
    Ok(files)
}

/// Makes `to` a copy of `from`. An equal file is left alone, so that Godot does not import it again.
pub(crate) fn update(from: &Path, to: &Path) -> Result<()> {
    let content = fs::read(from).with_context(|| format!("cannot read {}", from.display()))?;
    if fs::read(to).is_ok_and(|old| old == content) {
        return Ok(());
    }
    replace(from, to).with_context(|| format!("cannot write {}; is it open in Godot?", to.display()))
}

fn replace(from: &Path, to: &Path) -> std::io::Result<()> {
    // Writing into a library would crash an editor that has it loaded. Unlinking it does not.
    if to.exists() {
        fs::remove_file(to)?;
    }
    if let Some(folder) = to.parent() {
        fs::create_dir_all(folder)?;
    }
    fs::copy(from, to).map(drop)
}
