//! `cargo xtask test [FILTER]`

use std::fs;
use std::path::Path;
use std::process::ExitCode;

use anyhow::Result;
use xshell::Shell;

use crate::engine::Godot;
use crate::judge::Tally;
use crate::project::Project;
use crate::workspace;

#[derive(clap::Args)]
pub(crate) struct Options {
    /// Run only the tests whose name contains this; in the engine, a name is FILE::METHOD
    filter: Option<String>,
    /// Skip the Rust tests
    #[arg(long)]
    engine_only: bool,
    /// Show what passing in-engine tests print, too
    #[arg(long)]
    show_output: bool,
}

pub(crate) fn run(options: &Options) -> Result<ExitCode> {
    let godot = Godot::locate_or_fetch()?;
    if !options.engine_only {
        run_rust_tests(options)?;
    }

    let project = Project::prepare("tests", &godot)?;
    let filter = options.filter.as_deref();
    if selects(&project.dir().join("cases/test_sample.gd"), filter) {
        Project::prepare("godot-project", &godot)?;
    }
    let mut tally = Tally::new(1, options.show_output);

    let mut game = godot.headless(project.dir());
    game.args(["--script", "res://run.gd", "--"]).args(filter);
    tally.run_suite(game, "the engine, outside any test")?;

    if selects_any_in(&project.dir().join("rendered"), filter) {
        run_rendered_tests(&godot, &project, filter, &mut tally)?;
    }
    if selects_any_in(&project.dir().join("editor"), filter) {
        run_editor_tests(&godot, &project, filter, &mut tally)?;
    }
    Ok(tally.close())
}

fn run_rust_tests(options: &Options) -> Result<()> {
    // The binding is tested in the engine. Leaving it out here saves a debug build of gdext.
    workspace::cargo(&Shell::new()?, "test")
        .args(["--workspace", "--exclude", "mapgen-godot", "--"])
        .args(&options.filter)
        .run()?;
    Ok(())
}

fn run_rendered_tests(
    godot: &Godot,
    project: &Project,
    filter: Option<&str>,
    tally: &mut Tally,
) -> Result<()> {
    if which::which("xvfb-run").is_err() {
        println!("Leaving out tests/rendered, which needs Linux with xvfb-run and Mesa.");
        return Ok(());
    }
    let mut game = godot.rendering(project.dir());
    game.args(["--script", "res://run.gd", "--"]).args(filter);
    tally.run_suite(game, "the drawing engine, outside any test")
}

fn run_editor_tests(
    godot: &Godot,
    project: &Project,
    filter: Option<&str>,
    tally: &mut Tally,
) -> Result<()> {
    if godot.number < (4, 5) {
        println!(
            "Leaving out tests/editor, which closes scenes. Godot {} cannot do that.",
            godot.version()
        );
        return Ok(());
    }
    forget_open_scenes(project)?;
    let mut editor = godot.headless(project.dir());
    editor.args(["--editor", "--", "--run-tests"]).args(filter);
    tally.run_suite(editor, "the editor, outside any test")
}

/// Whether the filter selects a test in a file of this folder.
fn selects_any_in(folder: &Path, filter: Option<&str>) -> bool {
    let Ok(entries) = fs::read_dir(folder) else {
        return false;
    };
    entries
        .flatten()
        .any(|entry| selects(&entry.path(), filter))
}

/// Whether the filter selects a test in this file. It lets a run skip set-up that no test needs.
fn selects(file: &Path, filter: Option<&str>) -> bool {
    let name = file.file_name().unwrap_or_default().to_string_lossy();
    if !name.starts_with("test_") || !name.ends_with(".gd") {
        return false;
    }
    let filter = filter.unwrap_or("");
    let is_selected = |method: &str| format!("{name}::{method}").contains(filter);
    let source = fs::read_to_string(file).unwrap_or_default();
    let mut methods = source
        .lines()
        .filter_map(|line| line.strip_prefix("func ")?.split('(').next());
    // The file's name alone may match, even if no method is found.
    is_selected("") || methods.any(is_selected)
}

/// The editor would reopen the scenes that the previous run left open.
fn forget_open_scenes(project: &Project) -> Result<()> {
    let layout = project.data_dir().join("editor/editor_layout.cfg");
    Shell::new()?.remove_path(layout)?;
    Ok(())
}
