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
        for entry in
            fs::read_dir(&path).with_context(|| format!("cannot list {}", path.display()))?
        {
            let entry = entry?;
            if entry.file_name().to_string_lossy().starts_with('.') {
                continue;
            }
            let found = if entry.file_type()?.is_dir() {
                &mut folders
            } else {
                &mut files
            };
            found.push(folder.join(entry.file_name()));
        }
    }
    files.sort();
    Ok(files)
}

pub(crate) fn read(file: &Path) -> Result<Vec<u8>> {
    fs::read(file).with_context(|| format!("cannot read {}", file.display()))
}

/// Gives `file` this content. An equal file is left alone, so that Godot does not import it again.
pub(crate) fn update(file: &Path, content: &[u8]) -> Result<()> {
    if fs::read(file).is_ok_and(|old| old == content) {
        return Ok(());
    }
    replace(file, content)
        .with_context(|| format!("cannot write {}; is it open in Godot?", file.display()))
}

fn replace(file: &Path, content: &[u8]) -> std::io::Result<()> {
    // Writing into a library would crash an editor that has it loaded. Unlinking it does not.
    if file.exists() {
        fs::remove_file(file)?;
    }
    if let Some(folder) = file.parent() {
        fs::create_dir_all(folder)?;
    }
    fs::write(file, content)
}

/// Copies the files of a Godot project, without its addons.
pub(crate) fn copy_project(from: &Path, to: &Path) -> Result<()> {
    let files = list(from)?;
    let mut own = files.iter().filter(|file| !file.starts_with("addons"));
    own.try_for_each(|file| update(&to.join(file), &read(&from.join(file))?))
}
