//! A Godot project, and installing the addon in it.

mod fingerprints;
mod import;
mod sample;

use std::fs;
use std::path::{self, Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::addon::{self, Addon};
use crate::engine::Godot;
use crate::workspace;

pub(crate) use fingerprints::Fingerprints;
pub(crate) use sample::Sample;

/// A folder that holds `project.godot`.
pub(crate) struct Project {
    dir: PathBuf,
}

impl Project {
    pub(crate) fn open(dir: &Path) -> Result<Self> {
        let dir = path::absolute(dir)?;
        ensure!(
            dir.join("project.godot").is_file(),
            "{} is not a Godot project: it has no project.godot",
            dir.display()
        );
        Ok(Self { dir })
    }

    /// Opens one of this repository's projects, with an exact and fresh copy of the addon in it.
    pub(crate) fn prepare(name: &str, godot: &Godot) -> Result<Self> {
        Self::prepare_with(name, &Addon::build()?, godot)
    }

    pub(crate) fn prepare_with(name: &str, addon: &Addon, godot: &Godot) -> Result<Self> {
        let project = Self::open(&workspace::path(name))?;
        if project.addon_dir().exists() {
            addon.prune(&project.addon_dir())?;
        }
        project.install(addon, godot)?;
        Ok(project)
    }

    pub(crate) fn dir(&self) -> &Path {
        &self.dir
    }

    pub(crate) fn addon_dir(&self) -> PathBuf {
        self.dir.join(addon::FOLDER)
    }

    /// Copies the addon in and leaves the project ready for a headless run. It deletes nothing.
    pub(crate) fn install(&self, addon: &Addon, godot: &Godot) -> Result<()> {
        addon.copy_to(&self.addon_dir())?;
        self.register_extension()
            .context("cannot update extension_list.cfg")?;
        import::refresh(self, godot)
    }

    /// Where Godot keeps its caches for this project.
    pub(crate) fn data_dir(&self) -> PathBuf {
        let settings = fs::read_to_string(self.dir.join("project.godot")).unwrap_or_default();
        let is_visible = settings.contains("config/use_hidden_project_data_directory=false");
        self.dir.join(if is_visible { "godot" } else { ".godot" })
    }

    /// Adds the addon to the list of extensions that Godot loads. An import that has to discover
    /// the extension by itself aborts at exit (Godot bug 111048).
    pub(crate) fn register_extension(&self) -> Result<()> {
        let path = self.data_dir().join("extension_list.cfg");
        let list = if path.exists() {
            fs::read_to_string(&path)?
        } else {
            String::new()
        };
        let ours = format!("res://{}/{}", addon::FOLDER, addon::MANIFEST);
        let mut entries: Vec<&str> = list.lines().collect();
        if !entries.contains(&ours.as_str()) {
            entries.push(&ours);
            fs::create_dir_all(self.data_dir())?;
            fs::write(path, entries.join("\n") + "\n")?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn folder_without_project_file_is_refused() {
        assert!(Project::open(&workspace::path("rust")).is_err());
    }

    #[test]
    fn extension_is_registered_once_beside_others() -> Result<()> {
        let shell = xshell::Shell::new()?;
        let temporary = shell.create_temp_dir()?;
        let project = Project {
            dir: temporary.path().into(),
        };
        let list = project.data_dir().join("extension_list.cfg");
        shell.write_file(&list, "res://other.gdextension")?;

        project.register_extension()?;
        project.register_extension()?;

        let expected =
            "res://other.gdextension\nres://addons/map_generator/map_generator.gdextension\n";
        assert_eq!(shell.read_file(list)?, expected);
        Ok(())
    }
}
