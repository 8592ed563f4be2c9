//! `cargo xtask bench [FILTER]`

use std::process::ExitCode;
use std::time::Duration;

use anyhow::Result;
use xshell::Shell;

use crate::engine::{self, Godot};
use crate::project::Project;
use crate::workspace;

const TIME_LIMIT: Duration = Duration::from_secs(30 * 60);

/// A missed target is printed but is no failure, since timings depend on the machine.
pub(crate) fn run(filter: Option<&str>) -> Result<ExitCode> {
    let godot = Godot::locate_or_fetch()?;
    let project = Project::prepare("tests", &godot)?;
    let mut command = godot.headless(project.dir());
    command
        .args(["--script", "res://bench/run.gd", "--"])
        .args(filter);
    engine::run_without_errors(command, TIME_LIMIT)?;

    let shell = Shell::new()?;
    workspace::cargo(&shell, "bench")
        .args(["--package", "mapgen-core", "--"])
        .args(filter)
        .run()?;
    Ok(ExitCode::SUCCESS)
}
