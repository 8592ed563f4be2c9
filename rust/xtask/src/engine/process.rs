//! Running the engine under a time limit, with its output and its errors as one stream.

use std::io::{self, BufRead, BufReader, PipeReader};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};

use super::log::{self, Severity};

const POLL: Duration = Duration::from_millis(20);
/// How long to wait for more output after the exit. A child of the engine may hold the pipe open.
const LAST_OUTPUT: Duration = Duration::from_secs(2);

/// How a process came to an end.
#[derive(Clone, Copy)]
pub(crate) enum Ending {
    Exited(ExitStatus),
    TimedOut(Duration),
}

impl Ending {
    pub(crate) fn require_success(self) -> Result<()> {
        match self {
            Self::Exited(status) if status.success() => Ok(()),
            Self::Exited(status) => bail!("Godot ended with {status}"),
            Self::TimedOut(limit) => bail!(
                "Godot timed out after {} s and was stopped",
                limit.as_secs()
            ),
        }
    }
}

/// A running engine. Read its lines until there are none, then call `finish`.
pub(crate) struct Process {
    child: Child,
    lines: Receiver<String>,
    limit: Duration,
    started: Instant,
}

impl Process {
    pub(crate) fn start(mut command: Command, limit: Duration) -> Result<Self> {
        // One pipe for both streams keeps each error in order with the lines printed around it.
        let (reader, writer) = io::pipe()?;
        command
            .stdin(Stdio::null())
            .stdout(writer.try_clone()?)
            .stderr(writer);
        let child = command.spawn().context("cannot start Godot")?;
        let (sender, lines) = mpsc::channel();
        thread::spawn(move || forward_lines(reader, &sender));
        Ok(Self {
            child,
            lines,
            limit,
            started: Instant::now(),
        })
    }

    /// Starts the time limit again from zero.
    pub(crate) fn restart_clock(&mut self) {
        self.started = Instant::now();
    }

    /// The next line, or `None` once the output has ended or the time is up.
    pub(crate) fn next_line(&mut self) -> Option<String> {
        while self.has_time() {
            match self.lines.recv_timeout(POLL) {
                Ok(line) => return Some(line),
                Err(mpsc::RecvTimeoutError::Disconnected) => break,
                Err(mpsc::RecvTimeoutError::Timeout) => {
                    let is_running = matches!(self.child.try_wait(), Ok(None));
                    if !is_running {
                        return self.lines.recv_timeout(LAST_OUTPUT).ok();
                    }
                }
            }
        }
        None
    }

    /// Waits for the exit, and kills the process if the time runs out first.
    pub(crate) fn finish(mut self) -> Result<Ending> {
        while self.has_time() {
            if let Some(status) = self.child.try_wait()? {
                return Ok(Ending::Exited(status));
            }
            thread::sleep(POLL);
        }
        self.child.kill()?;
        self.child.wait()?;
        Ok(Ending::TimedOut(self.limit))
    }

    fn has_time(&self) -> bool {
        self.started.elapsed() < self.limit
    }
}

/// Sends each line of the output as plain text, until the output ends or nobody listens.
fn forward_lines(output: PipeReader, sender: &Sender<String>) {
    for bytes in BufReader::new(output).split(b'\n').map_while(Result::ok) {
        let line = String::from_utf8_lossy(&bytes);
        let plain = log::without_colours(line.trim_end_matches('\r'));
        if sender.send(plain).is_err() {
            break;
        }
    }
}

/// Runs the engine to its end and returns what it printed.
pub(crate) fn capture(command: Command, limit: Duration) -> Result<(Ending, Vec<String>)> {
    let mut process = Process::start(command, limit)?;
    let lines = std::iter::from_fn(|| process.next_line()).collect();
    Ok((process.finish()?, lines))
}

/// Runs the engine and returns what it printed. Fails if it logs an error or a warning.
pub(crate) fn capture_clean(command: Command, limit: Duration) -> Result<Vec<String>> {
    let (ending, lines) = capture(command, limit)?;
    ending.require_success().with_context(|| lines.join("\n"))?;
    ensure!(
        lines.iter().all(|line| Severity::of(line).is_none()),
        "Godot logged:\n{}",
        lines.join("\n")
    );
    Ok(lines)
}

/// Runs the engine, showing its output, and fails if it logs an error.
pub(crate) fn run_without_errors(command: Command, limit: Duration) -> Result<()> {
    let mut process = Process::start(command, limit)?;
    let mut errors = 0;
    while let Some(line) = process.next_line() {
        println!("{line}");
        if Severity::is_error(&line) {
            errors += 1;
        }
    }
    process.finish()?.require_success()?;
    ensure!(errors == 0, "Godot logged {errors} error(s)");
    Ok(())
}
