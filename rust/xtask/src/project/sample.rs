//! A copy of the sample that starts with the check's scene.

use std::fs;
use std::path::Path;
use std::time::Duration;

use anyhow::Result;
use xshell::Shell;

use crate::addon::Addon;
use crate::engine::{self, Godot};
use crate::project::Project;
use crate::{files, workspace};

const TIME_LIMIT: Duration = Duration::from_secs(300);
/// Appended to `project.godot`. Of two values for one setting, Godot takes the later.
const MAIN_SCENE: &str = "\n[application]\nrun/main_scene=\"res://sample_check/main.tscn\"\n";

pub(crate) struct Sample<'a> {
    project: Project,
    godot: &'a Godot,
}

impl<'a> Sample<'a> {
    /// Copies the sample and the addon to `dir`, replacing whatever is there.
    pub(crate) fn install(dir: &Path, addon: &Addon, godot: &'a Godot) -> Result<Self> {
        Shell::new()?.remove_path(dir)?;
        files::copy_project(&workspace::path("godot-project"), dir)?;
        files::copy_project(
            &workspace::path("tools/sample_check"),
            &dir.join("sample_check"),
        )?;
        fs::copy(
            workspace::path("tests/bench/gdscript_baseline.gd"),
            dir.join("sample_check/gdscript_baseline.gd"),
        )?;
        let settings = dir.join("project.godot");
        fs::write(&settings, fs::read_to_string(&settings)? + MAIN_SCENE)?;
        let project = Project::open(dir)?;
        project.install(addon, godot)?;
        Ok(Self { project, godot })
    }

    /// Runs the sample on this machine, and returns what it prints.
    pub(crate) fn run_here(&self) -> Result<Vec<String>> {
        engine::capture_clean(self.godot.headless(self.project.dir()), TIME_LIMIT)
    }

    pub(crate) fn dir(&self) -> &Path {
        self.project.dir()
    }

    /// Exports the sample to `site`, replacing whatever is there. `presets` must have one named "Web".
    pub(crate) fn export_for_web(&self, presets: &str, site: &Path) -> Result<()> {
        Shell::new()?.remove_path(site)?;
        fs::create_dir_all(site)?;
        fs::write(self.project.dir().join("export_presets.cfg"), presets)?;
        let mut command = self.godot.headless(self.project.dir());
        command
            .args(["--export-release", "Web"])
            .arg(site.join("index.html"));
        engine::capture_clean(command, TIME_LIMIT)?;
        Ok(())
    }
}
