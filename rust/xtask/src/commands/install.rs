//! `cargo xtask install DIR`

use std::path::Path;
use std::process::ExitCode;

use anyhow::Result;

use crate::addon::Addon;
use crate::engine::Godot;
use crate::project::Project;

pub(crate) fn run(dir: &Path) -> Result<ExitCode> {
    let project = Project::open(dir)?;
    let godot = Godot::locate_or_fetch()?;
    project.install(&Addon::build()?, &godot)?;
    println!("Installed the addon in {}", project.addon_dir().display());
    Ok(ExitCode::SUCCESS)
}
