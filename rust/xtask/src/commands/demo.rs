//! `cargo xtask demo`

use std::env;
use std::process::ExitCode;
use std::time::Duration;

use anyhow::Result;

use crate::engine::{self, Godot};
use crate::project::Project;

/// A headless scene that fails before it quits would otherwise run for ever.
const HEADLESS_LIMIT: Duration = Duration::from_secs(60);

pub(crate) fn run(godot_args: &[String]) -> Result<ExitCode> {
    let godot = Godot::locate_or_fetch()?;
    let project = Project::prepare("godot-project", &godot)?;
    let (mut command, limit) = if has_display() {
        (godot.windowed(project.dir()), Duration::MAX)
    } else {
        eprintln!("There is no display, so the sample runs headless.");
        (godot.headless(project.dir()), HEADLESS_LIMIT)
    };
    command.args(godot_args);
    engine::run_without_errors(command, limit)?;
    Ok(ExitCode::SUCCESS)
}

fn has_display() -> bool {
    let is_set = |name| env::var_os(name).is_some_and(|value| !value.is_empty());
    cfg!(any(windows, target_os = "macos")) || is_set("DISPLAY") || is_set("WAYLAND_DISPLAY")
}
