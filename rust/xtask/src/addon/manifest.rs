//! The `.gdextension` file.

use anyhow::{Result, ensure};

use crate::platform::Platform;

/// Drops the lines of the libraries that a package lacks. Any other missing file is an error.
/// `holds` says whether the package has the file at a path.
pub(super) fn trim(manifest: &str, holds: impl Fn(&str) -> bool) -> Result<String> {
    let mut trimmed = String::new();
    for line in manifest.split_inclusive('\n') {
        match path_in(line) {
            Some(path) if !holds(path) => ensure!(
                is_library(path),
                "the manifest names {path}, which is not in the addon"
            ),
            _ => trimmed.push_str(line),
        }
    }
    Ok(trimmed)
}

/// The line's quoted value, if that is a path.
fn path_in(line: &str) -> Option<&str> {
    let value = line.split('"').nth(1)?;
    value.contains('/').then_some(value)
}

fn is_library(path: &str) -> bool {
    Platform::ALL
        .iter()
        .any(|platform| platform.library_path() == path)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{addon, files, workspace};

    #[test]
    fn missing_icon_is_an_error() {
        assert!(trim("MapGenFog = \"icons/fog.svg\"\n", |_| false).is_err());
    }

    #[test]
    fn manifest_names_every_library_and_icon() -> Result<()> {
        let source = workspace::path(addon::FOLDER);
        let manifest = std::fs::read_to_string(source.join(addon::MANIFEST))?;
        let icons = files::list(&source.join("icons"))?;
        let icons = icons
            .iter()
            .map(|icon| format!("\"icons/{}\"", icon.display()));
        let libraries = Platform::ALL
            .map(|platform| format!("{} = \"{}\"", platform.name(), platform.library_path()));
        for entry in icons.chain(libraries) {
            assert!(manifest.contains(&entry), "the manifest lacks {entry}");
        }
        Ok(())
    }
}
