//! The `.gdextension` file.

use anyhow::{Result, ensure};

use crate::platform::Platform;

/// Drops the libraries that a package lacks. Any other missing file is an error.
pub(super) fn trim(manifest: &str, holds: impl Fn(&str) -> bool) -> Result<String> {
    let mut trimmed = String::new();
    for line in manifest.split_inclusive('\n') {
        let path = line.split('"').nth(1).filter(|value| value.contains('/'));
        match path.filter(|path| !holds(path)) {
            Some(missing) => ensure!(
                Platform::ALL
                    .iter()
                    .any(|platform| platform.library_path() == missing),
                "the manifest names {missing}, which is not in the addon"
            ),
            None => trimmed.push_str(line),
        }
    }
    Ok(trimmed)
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
        let libraries =
            Platform::ALL.map(|each| format!("{} = \"{}\"", each.name(), each.library_path()));
        for entry in icons.chain(libraries) {
            assert!(manifest.contains(&entry), "the manifest lacks {entry}");
        }
        Ok(())
    }
}
