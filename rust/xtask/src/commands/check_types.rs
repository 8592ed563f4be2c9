//! `cargo xtask check-types`

use std::fs;
use std::process::ExitCode;
use std::time::Duration;

use anyhow::{Result, ensure};
use xshell::Shell;

use crate::addon::Addon;
use crate::engine::{self, Godot};
use crate::project::Project;
use crate::{files, workspace};

const TIME_LIMIT: Duration = Duration::from_secs(120);

/// Godot gives no warnings for `addons/` by default. The setting that changes this is
/// `exclude_addons` in 4.4, and `directory_rules` in 4.6.
const STRICT_SETTINGS: &str = r#"[debug]
gdscript/warnings/enable=true
gdscript/warnings/untyped_declaration=2
gdscript/warnings/exclude_addons=false
gdscript/warnings/directory_rules={"res://addons": 1}
"#;

pub(crate) fn run() -> Result<ExitCode> {
    let godot = Godot::locate_or_fetch()?;
    // The settings are forced on a copy, so that the sample's own cannot weaken the check.
    let temporary = Shell::new()?.create_temp_dir()?;
    files::copy_project(&workspace::path("godot-project"), temporary.path())?;
    let project = Project::open(temporary.path())?;
    project.install(&Addon::build()?, &godot)?;
    fs::write(project.dir().join("override.cfg"), STRICT_SETTINGS)?;

    let mut command = godot.headless(project.dir());
    command
        .arg("--script")
        .arg(workspace::path("tools/load_scripts.gd"));
    engine::run_without_errors(command, TIME_LIMIT)?;
    require_untyped_script_to_fail(&godot, &project)?;
    println!("Every declaration is typed.");
    Ok(ExitCode::SUCCESS)
}

/// If a later Godot renames the settings again, the check must not pass in silence.
fn require_untyped_script_to_fail(godot: &Godot, project: &Project) -> Result<()> {
    let script = project.addon_dir().join("untyped_canary.gd");
    fs::write(&script, "extends Node\nvar canary = 1\n")?;
    let mut command = godot.headless(project.dir());
    command.args(["--check-only", "--script"]).arg(script);
    let (_, lines) = engine::capture(command, TIME_LIMIT)?;
    ensure!(
        lines
            .iter()
            .any(|line| line.starts_with("SCRIPT ERROR") && line.contains("\"canary\"")),
        "Godot {} accepted an untyped script, so the check's settings need updating",
        godot.version()
    );
    Ok(())
}
