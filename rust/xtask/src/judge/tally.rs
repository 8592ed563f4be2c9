//! Runs suites of in-engine tests, and prints and counts their verdicts.

use std::process::{Command, ExitCode};
use std::time::Duration;

use anyhow::Result;

use super::{Judge, Verdict};
use crate::engine::Process;

/// Stops a test that blocks the engine. The suite itself ends a test that only waits, and sooner.
const TIME_LIMIT_PER_TEST: Duration = Duration::from_secs(120);
/// Output is cut short, because an error in `_process` repeats every frame.
const MOST_LINES_SHOWN: usize = 200;

pub(crate) struct Tally {
    time_limit: Duration,
    passed: usize,
    failed: Vec<String>,
    show_output: bool,
}

impl Tally {
    /// `slowness` is how many times as long the engine takes as the editor's binary.
    pub(crate) fn new(slowness: u32, show_output: bool) -> Self {
        Self {
            time_limit: slowness * TIME_LIMIT_PER_TEST,
            passed: 0,
            failed: Vec::new(),
            show_output,
        }
    }

    /// `name` stands for whatever the engine logs outside any test.
    pub(crate) fn run_suite(&mut self, command: Command, name: &str) -> Result<()> {
        let mut process = Process::start(command, self.time_limit)?;
        let mut judge = Judge::new(name);
        while let Some(line) = process.next_line() {
            if let Some(verdict) = judge.read(&line) {
                self.record(verdict);
                process.restart_clock();
            }
        }
        for verdict in judge.finish(process.finish()?) {
            self.record(verdict);
        }
        Ok(())
    }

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

    pub(crate) fn close(self) -> ExitCode {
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
