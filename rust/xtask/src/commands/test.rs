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

/// For a test that blocks the engine. One that only waits is ended sooner, by the suite itself.
const TIME_LIMIT_PER_TEST: Duration = Duration::from_secs(120);
/// An error in `_process` repeats every frame.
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
        let shell = Shell::new()?;
        // The binding is tested in the engine. Leaving it out here saves a debug build of gdext.
        let args = ["--workspace", "--exclude", "mapgen-godot", "--"];
        workspace::cargo(&shell, "test")
            .args(args)
            .args(&options.filter)
            .run()?;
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
    game.args(["--script", "res://run.gd", "--"])
        .args(&options.filter);
    run_suite(game, "the engine, outside any test", &mut tally)?;

    let has_tests_in = |folder: &str| {
        let mut files = fs::read_dir(project.dir().join(folder))
            .into_iter()
            .flatten()
            .flatten();
        files.any(|file| selects(&file.path(), filter))
    };
    if has_tests_in("rendered") && which::which("xvfb-run").is_err() {
        println!("Leaving out tests/rendered, which needs Linux with xvfb-run and Mesa.");
    } else if has_tests_in("rendered") {
        let mut game = godot.rendering(project.dir());
        game.args(["--script", "res://run.gd", "--"])
            .args(&options.filter);
        run_suite(game, "the drawing engine, outside any test", &mut tally)?;
    }
    if has_tests_in("editor") && godot.number < (4, 5) {
        println!(
            "Leaving out tests/editor, which closes scenes. Godot {} cannot do that.",
            godot.version()
        );
    } else if has_tests_in("editor") {
        forget_open_scenes(&project)?;
        let mut editor = godot.headless(project.dir());
        editor
            .args(["--editor", "--", "--run-tests"])
            .args(&options.filter);
        run_suite(editor, "the editor, outside any test", &mut tally)?;
    }
    Ok(tally.close())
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
    judge
        .finish(process.finish()?)
        .into_iter()
        .for_each(|verdict| tally.record(verdict));
    Ok(())
}

/// Whether the filter selects a test in this file. What no selected test needs is not set up.
fn selects(file: &Path, filter: Option<&str>) -> bool {
    let name = file.file_name().unwrap_or_default().to_string_lossy();
    let source = fs::read_to_string(file).unwrap_or_default();
    let methods = source
        .lines()
        .filter_map(|line| line.strip_prefix("func ")?.split('(').next());
    let mut names = methods
        .chain([""])
        .map(|method| format!("{name}::{method}"));
    name.starts_with("test_")
        && name.ends_with(".gd")
        && names.any(|name| name.contains(filter.unwrap_or("")))
}

/// The editor would reopen the scenes that the previous run left open.
fn forget_open_scenes(project: &Project) -> Result<()> {
    Ok(Shell::new()?.remove_path(project.data_dir().join("editor/editor_layout.cfg"))?)
}

#[derive(Default)]
struct Tally {
    passed: usize,
    failed: Vec<String>,
    show_output: bool,
}

impl Tally {
    fn record(&mut self, verdict: Verdict) {
        println!(
            "{} {}",
            if verdict.passed() { "ok    " } else { "FAILED" },
            verdict.name
        );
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
        self.failed
            .iter()
            .for_each(|name| println!("failed: {name}"));
        println!("{} passed, {} failed", self.passed, self.failed.len());
        if self.passed > 0 && self.failed.is_empty() {
            ExitCode::SUCCESS
        } else {
            ExitCode::FAILURE
        }
    }
}

fn print_lines(prefix: &str, lines: &[String], most: usize) {
    lines
        .iter()
        .take(most)
        .for_each(|line| println!("         {prefix}{line}"));
    if lines.len() > most {
        println!("         ... and {} more", lines.len() - most);
    }
}
