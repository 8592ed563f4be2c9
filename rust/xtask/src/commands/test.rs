//! `cargo xtask test [FILTER]`

use std::fs;
use std::path::Path;
use std::process::{Command, ExitCode};
use std::time::Duration;

use anyhow::Result;
use xshell::Shell;

use crate::engine::{Godot, Process};
use crate::judge::{Judge, Verdict};
use crate::project::Project;
use crate::workspace;

/// Stops a test that blocks the engine. The suite itself ends a test that only waits, and sooner.
const TIME_LIMIT_PER_TEST: Duration = Duration::from_secs(120);
/// Output is cut short, because an error in `_process` repeats every frame.
const MOST_LINES_SHOWN: usize = 200;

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
    let mut tally = Tally {
        show_output: options.show_output,
        ..Tally::default()
    };

    let mut game = godot.headless(project.dir());
    game.args(["--script", "res://run.gd", "--"]).args(filter);
    run_suite(game, "the engine, outside any test", &mut tally)?;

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
    run_suite(game, "the drawing engine, outside any test", tally)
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
    run_suite(editor, "the editor, outside any test", tally)
}

fn run_suite(command: Command, name: &str, tally: &mut Tally) -> Result<()> {
    let mut process = Process::start(command, TIME_LIMIT_PER_TEST)?;
    let mut judge = Judge::new(name);
    while let Some(line) = process.next_line() {
        if let Some(verdict) = judge.read(&line) {
            tally.record(verdict);
            process.restart_clock();
        }
    }
    for verdict in judge.finish(process.finish()?) {
        tally.record(verdict);
    }
    Ok(())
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

#[derive(Default)]
struct Tally {
    passed: usize,
    failed: Vec<String>,
    show_output: bool,
}

impl Tally {
    fn record(&mut self, verdict: Verdict) {
        let status = if verdict.passed() { "ok    " } else { "FAILED" };
        println!("{status} {}", verdict.name);
        print_lines("", &verdict.problems, MOST_LINES_SHOWN);
        if self.show_output {
            print_lines("| ", &verdict.output, usize::MAX);
        } else if !verdict.passed() {
            print_lines("| ", &verdict.output, MOST_LINES_SHOWN);
        }
        if verdict.passed() {
            self.passed += 1;
        } else {
            self.failed.push(verdict.name);
        }
    }

    fn close(self) -> ExitCode {
        println!();
        if self.passed == 0 && self.failed.is_empty() {
            println!("error: no in-engine test was found");
        }
        for name in &self.failed {
            println!("failed: {name}");
        }
        println!("{} passed, {} failed", self.passed, self.failed.len());
        if self.passed > 0 && self.failed.is_empty() {
            ExitCode::SUCCESS
        } else {
            ExitCode::FAILURE
        }
    }
}

fn print_lines(prefix: &str, lines: &[String], most: usize) {
    for line in lines.iter().take(most) {
        println!("         {prefix}{line}");
    }
    if lines.len() > most {
        println!("         ... and {} more", lines.len() - most);
    }
}
