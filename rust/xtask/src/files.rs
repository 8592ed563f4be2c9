//! Listing and copying files.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use walkdir::{DirEntry, WalkDir};

/// The files under `root`, relative to it and sorted. Hidden files and folders are left out, as
/// Godot leaves them out.
pub(crate) fn list(root: &Path) -> Result<Vec<PathBuf>> {
    let walk = WalkDir::new(root).min_depth(1).sort_by_file_name();
    let mut files = Vec::new();
    for entry in walk.into_iter().filter_entry(|entry| !is_hidden(entry)) {
        let entry = entry.with_context(|| format!("cannot list {}", root.display()))?;
        if !entry.file_type().is_dir() {
            files.push(entry.path().strip_prefix(root)?.to_owned());
        }
    }
    Ok(files)
}

fn is_hidden(entry: &DirEntry) -> bool {
    entry.file_name().to_string_lossy().starts_with('.')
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
    for file in list(from)? {
        if !file.starts_with("addons") {
            update(&to.join(&file), &read(&from.join(&file))?)?;
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn listing_is_sorted_and_skips_what_is_hidden_below_the_root() -> Result<()> {
        let shell = xshell::Shell::new()?;
        let temporary = shell.create_temp_dir()?;
        let root = temporary.path().join(".game");
        for file in ["c.gd", "b/a.gd", "b/.hidden", ".godot/cache", "a.gd"] {
            shell.write_file(root.join(file), "")?;
        }
        assert_eq!(list(&root)?, ["a.gd", "b/a.gd", "c.gd"].map(PathBuf::from));
        assert!(list(&root.join("missing")).is_err());
        Ok(())
    }
}
