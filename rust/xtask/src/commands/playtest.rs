//! `cargo xtask playtest [GAMES]`

use std::process::ExitCode;
use std::time::Duration;

use anyhow::Result;

use crate::engine::{self, Godot};
use crate::project::Project;

const TIME_LIMIT: Duration = Duration::from_secs(60 * 60);

pub(crate) fn run(games: u32) -> Result<ExitCode> {
    let godot = Godot::locate_or_fetch()?;
    let project = Project::prepare("tests", &godot)?;
    let mut command = godot.headless(project.dir());
    // With fixed frames, the engine does not wait for the clock.
    command
        .args([
            "--fixed-fps",
            "60",
            "--script",
            "res://playtest/run.gd",
            "--",
        ])
        .arg(games.to_string());
    engine::run_without_errors(command, TIME_LIMIT)?;
    Ok(ExitCode::SUCCESS)
}
