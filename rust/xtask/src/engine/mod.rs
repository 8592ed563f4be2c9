//! Finding or fetching Godot, running it and reading its output.

mod fetch;
mod locate;
mod log;
mod process;
mod wine;

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;

pub(crate) use log::Severity;
pub(crate) use process::{Ending, Process, capture, capture_clean, run_without_errors};
pub(crate) use wine::Wine;

/// An editor binary that is new enough for the addon.
pub(crate) struct Godot {
    binary: PathBuf,
    version: String,
    /// The major and minor parts of the version.
    pub number: (u32, u32),
}

impl Godot {
    /// The installed Godot. If there is none, a private copy is downloaded on Debian.
    pub(crate) fn locate_or_fetch() -> Result<Self> {
        match Self::locate()? {
            Some(godot) => Ok(godot),
            None => Self::at(&fetch::private_copy()?),
        }
    }

    pub(crate) fn version(&self) -> &str {
        &self.version
    }

    /// The Linux export template that Debian keeps beside the editor. Any other Godot needs no path
    /// to find its templates.
    pub(crate) fn release_template(&self) -> Option<PathBuf> {
        let template = self.binary.with_file_name("godot-template-release");
        template.is_file().then_some(template)
    }

    pub(crate) fn windowed(&self, project: &Path) -> Command {
        let mut command = command(&self.binary);
        command.arg("--path").arg(project);
        command
    }

    /// A run that draws, on a virtual screen of its own. It needs Linux, with Xvfb and Mesa.
    pub(crate) fn rendering(&self, project: &Path) -> Command {
        let mut command = command(Path::new("xvfb-run"));
        command
            .arg("--auto-servernum")
            .arg(&self.binary)
            .arg("--path")
            .arg(project);
        command.args(["--rendering-driver", "opengl3", "--audio-driver", "Dummy"]);
        command
    }

    pub(crate) fn headless(&self, project: &Path) -> Command {
        let mut command = self.windowed(project);
        command.arg("--headless");
        command
    }
}

/// A command that starts the editor's binary or an exported game.
pub(crate) fn command(binary: &Path) -> Command {
    let mut command = Command::new(binary);
    // Containers run as root, and Godot's warning about that would fail the tests.
    command.env("GODOT_SILENCE_ROOT_WARNING", "1");
    command
}
