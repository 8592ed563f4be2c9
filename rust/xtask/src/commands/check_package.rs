//! `cargo xtask check-package ZIP`

use std::fs;
use std::io::Cursor;
use std::path::Path;
use std::process::{Command, ExitCode};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use xshell::Shell;
use zip::ZipArchive;

use crate::engine::{self, Godot, Severity};
use crate::platform::Platform;
use crate::project::Project;
use crate::{files, workspace};

const TIME_LIMIT: Duration = Duration::from_secs(180);
/// How `tools/bare_project` begins the line that describes its map.
const REPORT: &str = "fingerprint ";

pub(crate) fn run(zip: &Path) -> Result<ExitCode> {
    let mut archive = ZipArchive::new(Cursor::new(files::read(zip)?))?;
    let godot = Godot::locate()?;
    let temporary = Shell::new()?.create_temp_dir()?;
    let dir = temporary.path().join("my game");
    files::copy_project(&workspace::path("tools/bare_project"), &dir)?;
    archive.extract(&dir)?;

    let project = Project::open(&dir)?;
    project.register_extension()?;
    run_cleanly(godot.headless(&dir), &["--import"]).context("the import failed")?;
    let expected = play(godot.headless(&dir)).context("the project failed")?;
    println!("The project prints:       {expected}");

    if let Some(architecture) = Platform::host()?.name().strip_prefix("linux.") {
        let game = temporary.path().join("game").with_extension(architecture);
        fs::write(dir.join("export_presets.cfg"), linux_preset(&godot, architecture))?;
        let export = ["--export-release", "Linux", &game.to_string_lossy()];
        run_cleanly(godot.headless(&dir), &export).context("the export failed")?;
        // The game must need nothing that the export left behind.
        fs::remove_dir_all(&dir)?;

        let mut command = engine::command(&game);
        command.arg("--headless");
        let exported = play(command).context("the exported game failed")?;
        println!("The exported game prints: {exported}");
        ensure!(exported == expected, "the exported game made another map");
    }
    Ok(ExitCode::SUCCESS)
}

fn play(command: Command) -> Result<String> {
    let lines = run_cleanly(command, &[])?;
    lines.into_iter().find(|line| line.starts_with(REPORT)).context("it printed no fingerprint")
}

/// Returns the output of a run in which not even a warning is logged.
fn run_cleanly(mut command: Command, args: &[&str]) -> Result<Vec<String>> {
    command.args(args);
    let (ending, lines) = engine::capture(command, TIME_LIMIT)?;
    ending.require_success().with_context(|| lines.join("\n"))?;
    ensure!(lines.iter().all(|line| Severity::of(line).is_none()), "Godot logged:\n{}", lines.join("\n"));
    Ok(lines)
}

fn linux_preset(godot: &Godot, architecture: &str) -> String {
    let template = godot.release_template().unwrap_or_default();
    format!(
        r#"[preset.0]
name="Linux"
platform="Linux"
runnable=true
export_filter="all_resources"
include_filter=""
exclude_filter=""

[preset.0.options]
custom_template/release={template:?}
binary_format/architecture="{architecture}"
"#
    )
}
