//! `cargo xtask check-package ZIP`

use std::fs;
use std::io::Cursor;
use std::path::Path;
use std::process::{Command, ExitCode};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use xshell::Shell;
use zip::ZipArchive;

use crate::addon::FOLDER;
use crate::engine::{self, Godot};
use crate::platform::Platform;
use crate::project::Project;
use crate::{files, workspace};

const TIME_LIMIT: Duration = Duration::from_secs(180);
/// The start of the line in which `tools/bare_project` describes its map.
const REPORT: &str = "fingerprint ";
/// The filter that the addon asks for when an export leaves its files out.
const INCLUDE: &str = "addons/map_generator/*.gdextension, addons/map_generator/themes/*, \
                       addons/map_generator/features/*";

pub(crate) fn run(zip: &Path) -> Result<ExitCode> {
    let mut archive = ZipArchive::new(Cursor::new(files::read(zip)?))?;
    let godot = Godot::locate_or_fetch()?;
    let temporary = Shell::new()?.create_temp_dir()?;
    let dir = temporary.path().join("my game");
    files::copy_project(&workspace::path("tools/bare_project"), &dir)?;
    archive.extract(&dir)?;

    let project = Project::open(&dir)?;
    project.register_extension()?;
    run_cleanly(godot.headless(&dir), &["--import"]).context("the import failed")?;
    let icon = fs::read_to_string(dir.join(FOLDER).join("icons/map_generator.svg.import"))?;
    ensure!(
        icon.contains("has_editor_variant"),
        "the icons were not imported to scale with the editor"
    );
    let expected = play(godot.headless(&dir)).context("the project failed")?;
    println!("The project prints:       {expected}");

    if let Some(architecture) = Platform::host()?.name().strip_prefix("linux.") {
        let game = temporary.path().join("game").with_extension(architecture);
        check_linux_exports(&godot, &dir, &game, architecture, &expected)?;
    }
    Ok(ExitCode::SUCCESS)
}

/// Exports the project in `dir` to `game`, which must then print `expected`. Deletes the project.
fn check_linux_exports(
    godot: &Godot,
    dir: &Path,
    game: &Path,
    architecture: &str,
    expected: &str,
) -> Result<()> {
    let export = |filter: &str, include: &str| {
        let preset = linux_preset(godot, architecture, filter, include);
        fs::write(dir.join("export_presets.cfg"), preset)?;
        run_cleanly(
            godot.headless(dir),
            &["--export-release", "Linux", &game.to_string_lossy()],
        )
    };

    let advice = match export("scenes", "") {
        Ok(_) => String::new(),
        Err(error) => format!("{error:#}"),
    };
    ensure!(
        advice.contains(INCLUDE),
        "an export of selected scenes did not say what it lacks:\n{advice}"
    );
    export("scenes", INCLUDE).context("the export of selected scenes failed")?;
    ensure!(
        play_exported(game)? == expected,
        "the game of selected scenes made another map"
    );

    export("all_resources", "").context("the export failed")?;
    // The exported game must run without the project's files.
    fs::remove_dir_all(dir)?;
    let exported = play_exported(game)?;
    println!("The exported game prints: {exported}");
    ensure!(exported == expected, "the exported game made another map");
    Ok(())
}

fn play_exported(game: &Path) -> Result<String> {
    let mut command = engine::command(game);
    command.arg("--headless");
    play(command).context("the exported game failed")
}

fn play(command: Command) -> Result<String> {
    let lines = run_cleanly(command, &[])?;
    lines
        .into_iter()
        .find(|line| line.starts_with(REPORT))
        .context("it printed no fingerprint")
}

fn run_cleanly(mut command: Command, args: &[&str]) -> Result<Vec<String>> {
    command.args(args);
    engine::capture_clean(command, TIME_LIMIT)
}

fn linux_preset(godot: &Godot, architecture: &str, filter: &str, include: &str) -> String {
    let template = godot.release_template().unwrap_or_default();
    format!(
        r#"[preset.0]
name="Linux"
platform="Linux"
runnable=true
export_filter="{filter}"
export_files=PackedStringArray("res://main.tscn")
include_filter="{include}"
exclude_filter=""

[preset.0.options]
custom_template/release={template:?}
binary_format/architecture="{architecture}"
"#
    )
}
