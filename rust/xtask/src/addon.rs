//! The files that make up the addon.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::{files, library, workspace};

/// The addon's folder, both in this repository and in a project.
pub(crate) const FOLDER: &str = "addons/map_generator";
pub(crate) const MANIFEST: &str = "map_generator.gdextension";

/// The complete addon, with this system's library.
pub(crate) struct Addon {
    /// Each path inside the addon, and the file that it is copied from.
    sources: BTreeMap<PathBuf, PathBuf>,
}

impl Addon {
    pub(crate) fn build() -> Result<Self> {
        let folder = workspace::path(FOLDER);
        let mut sources: BTreeMap<_, _> =
            files::list(&folder)?.into_iter().map(|file| (file.clone(), folder.join(file))).collect();
        sources.insert("LICENSE".into(), workspace::path("LICENSE"));
        sources.insert(library::path_in_addon()?.into(), library::build()?);
        Ok(Self { sources })
    }

    /// Writes the addon's files into `folder`, and leaves all others there alone.
    pub(crate) fn copy_to(&self, folder: &Path) -> Result<()> {
        self.sources.iter().try_for_each(|(file, source)| files::update(source, &folder.join(file)))
    }

    /// Deletes from `folder` what is no longer part of the addon. Never use it on a user's project.
    pub(crate) fn prune(&self, folder: &Path) -> Result<()> {
        for file in files::list(folder)? {
            let is_sidecar =
                file.extension().is_some_and(|extension| extension == "import" || extension == "uid");
            let owner = if is_sidecar { file.with_extension("") } else { file.clone() };
            if !self.sources.contains_key(&owner) {
                fs::remove_file(folder.join(file))?;
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn copying_keeps_other_files_and_pruning_keeps_sidecars() -> Result<()> {
        let shell = xshell::Shell::new()?;
        let temporary = shell.create_temp_dir()?;
        let folder = temporary.path().join("my game");
        for file in ["a.png", "a.png.import", "mine.gd", "mine.gd.uid"] {
            shell.write_file(folder.join(file), "old")?;
        }
        let source = temporary.path().join("source");
        shell.write_file(&source, "new")?;
        let addon = Addon { sources: [("a.png".into(), source)].into() };

        addon.copy_to(&folder)?;
        assert_eq!(shell.read_file(folder.join("a.png"))?, "new");
        assert_eq!(files::list(&folder)?.len(), 4);

        addon.prune(&folder)?;
        assert_eq!(files::list(&folder)?, ["a.png", "a.png.import"].map(PathBuf::from));
        Ok(())
    }
}
