//! The files that make up the addon.

mod manifest;
mod packaged;

use std::collections::BTreeMap;
use std::fs;
use std::io::{Cursor, Write};
use std::path::{Path, PathBuf};

use anyhow::Result;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::platform::Platform;
use crate::{files, library, workspace};

pub(crate) use packaged::libraries_in;

/// The addon's folder, both in this repository and in a project.
pub(crate) const FOLDER: &str = "addons/map_generator";
pub(crate) const MANIFEST: &str = "map_generator.gdextension";

/// Makes an icon scale with the editor. Godot fills in the rest when it imports the file.
const ICON_IMPORT: &str = "[remap]\n\nimporter=\"texture\"\n\n[params]\n\n\
editor/scale_with_editor_scale=true\neditor/convert_colors_with_editor_theme=true\n";
/// A file beside `addons`. The editor's installer strips a zip's top folder if there is nothing else.
const NOTE_FILE: &str = "map_generator.txt";
const NOTE_TEXT: &str = "Map Generator is in addons/map_generator. You can delete this file.\n";

/// The complete addon.
pub(crate) struct Addon {
    /// Each path inside the addon, and its content.
    files: BTreeMap<PathBuf, Vec<u8>>,
}

impl Addon {
    /// The addon with a fresh library for this machine.
    pub(crate) fn build() -> Result<Self> {
        Self::with_libraries([(Platform::host()?, files::read(&library::build()?)?)])
    }

    pub(crate) fn with_libraries(
        libraries: impl IntoIterator<Item = (Platform, Vec<u8>)>,
    ) -> Result<Self> {
        let folder = workspace::path(FOLDER);
        let mut files = BTreeMap::new();
        for file in files::list(&folder)? {
            if file.starts_with("bin") {
                continue;
            }
            let content = files::read(&folder.join(&file))?;
            if is_icon(&file) {
                files.insert(file.with_extension("svg.import"), ICON_IMPORT.into());
            }
            // An import file that Godot left in the repository must not replace ours.
            files.entry(file).or_insert(content);
        }
        files.insert("LICENSE".into(), files::read(&workspace::path("LICENSE"))?);
        for (platform, library) in libraries {
            files.insert(platform.library_path().into(), library);
        }
        Ok(Self { files })
    }

    /// Writes the addon's files into `folder`, and leaves all others there alone.
    pub(crate) fn copy_to(&self, folder: &Path) -> Result<()> {
        for (file, content) in &self.files {
            let path = folder.join(file);
            // Replacing an import file that Godot has completed would import the icon again.
            if content == ICON_IMPORT.as_bytes() && is_completed_icon_import(&path) {
                continue;
            }
            files::update(&path, content)?;
        }
        Ok(())
    }

    /// Deletes from `folder` what is no longer part of the addon. Never use it on a user's project.
    pub(crate) fn prune(&self, folder: &Path) -> Result<()> {
        for file in files::list(folder)? {
            let is_sidecar = file
                .extension()
                .is_some_and(|extension| extension == "import" || extension == "uid");
            let owner = if is_sidecar {
                file.with_extension("")
            } else {
                file.clone()
            };
            if !self.files.contains_key(&owner) {
                fs::remove_file(folder.join(file))?;
            }
        }
        Ok(())
    }

    /// A zip in the Asset Store's layout, whose manifest lists only what the zip holds.
    pub(crate) fn into_zip(mut self) -> Result<Vec<u8>> {
        let full = String::from_utf8(self.files.remove(Path::new(MANIFEST)).unwrap_or_default())?;
        let trimmed = manifest::trim(&full, |path| self.files.contains_key(Path::new(path)))?;
        self.files.insert(MANIFEST.into(), trimmed.into_bytes());

        let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
        for (file, content) in &self.files {
            zip.start_file_from_path(Path::new(FOLDER).join(file), SimpleFileOptions::default())?;
            zip.write_all(content)?;
        }
        zip.start_file(NOTE_FILE, SimpleFileOptions::default())?;
        zip.write_all(NOTE_TEXT.as_bytes())?;
        Ok(zip.finish()?.into_inner())
    }
}

fn is_icon(file: &Path) -> bool {
    file.starts_with("icons") && file.extension().is_some_and(|extension| extension == "svg")
}

fn is_completed_icon_import(path: &Path) -> bool {
    fs::read_to_string(path).is_ok_and(|text| text.contains("editor_scale=true"))
}

#[cfg(test)]
mod tests {
    use std::io::read_to_string;

    use super::*;

    #[test]
    fn copying_keeps_other_files_and_pruning_keeps_sidecars() -> Result<()> {
        let shell = xshell::Shell::new()?;
        let temporary = shell.create_temp_dir()?;
        let folder = temporary.path().join("my game");
        for file in ["a.png", "a.png.import", "mine.gd", "mine.gd.uid"] {
            shell.write_file(folder.join(file), "old")?;
        }
        let addon = Addon {
            files: [("a.png".into(), "new".into())].into(),
        };

        addon.copy_to(&folder)?;
        assert_eq!(shell.read_file(folder.join("a.png"))?, "new");
        assert_eq!(files::list(&folder)?.len(), 4);

        addon.prune(&folder)?;
        assert_eq!(
            files::list(&folder)?,
            ["a.png", "a.png.import"].map(PathBuf::from)
        );
        Ok(())
    }

    #[test]
    fn zip_has_the_licences_and_lists_only_its_own_library() -> Result<()> {
        let zip = Addon::with_libraries([(Platform::Windows, "library".into())])?.into_zip()?;
        let mut zip = zip::ZipArchive::new(Cursor::new(zip))?;
        assert!(
            zip.file_names().any(|name| !name.starts_with("addons/")),
            "the editor would strip addons/"
        );
        let mut text =
            |file: &str| anyhow::Ok(read_to_string(zip.by_name(&format!("{FOLDER}/{file}"))?)?);

        let manifest = text(MANIFEST)?;
        let libraries: Vec<_> = manifest
            .lines()
            .filter(|line| line.contains("bin/"))
            .collect();
        assert_eq!(
            libraries,
            [r#"windows.x86_64 = "bin/windows-x86_64/map_generator.dll""#]
        );
        assert_eq!(text("bin/windows-x86_64/map_generator.dll")?, "library");
        assert!(
            text("icons/map_generator.svg.import")?.contains("editor/scale_with_editor_scale=true")
        );
        assert!(text("LICENSE")?.contains("MIT"));
        assert!(text("README.md")?.contains("MapGenerator"));

        let notices = text("THIRD_PARTY_NOTICES.md")?;
        for expected in [
            "| godot-core | ",
            "Mozilla Public License Version 2.0",
            "| serde_json | ",
            // MIT asks for each holder's own notice, which a blank form of the licence lacks.
            "The Rust Project Developers",
        ] {
            assert!(notices.contains(expected), "the notices lack {expected}");
        }
        assert!(!notices.contains("| clap | ") && !notices.contains("| mapgen-core | "));
        Ok(())
    }
}
