//! Decides which in-engine tests passed, from the engine's output.
//!
//! A script cannot see the engine's log before Godot 4.5, so `tests/support/suite.gd` only prints
//! marker lines, and the verdicts are reached here.
//!
//! | Marker | Meaning |
//! |---|---|
//! | `@@test begin NAME`, `@@test end` | The lines between them belong to that test |
//! | `@@test fail TEXT` | The test has failed |
//! | `@@test expect TEXT` | The test must log an error or a warning that contains the text |
//! | `@@test done` | Every test has been run |

mod section;
mod tally;
#[cfg(test)]
mod tests;

pub(crate) use tally::Tally;

use self::section::Section;
pub(crate) use self::section::Verdict;
use crate::engine::Ending;

const MARKER: &str = "@@test ";

/// Reads the output of one run of the engine, a line at a time.
pub(crate) struct Judge {
    test: Option<Section>,
    /// Start-up and shutdown, where load errors and leaked objects show.
    outside: Section,
    is_done: bool,
}

impl Judge {
    /// Problems outside any test are reported under `name`.
    pub(crate) fn new(name: &str) -> Self {
        Self {
            test: None,
            outside: Section::new(name),
            is_done: false,
        }
    }

    /// Takes the next line, and returns a verdict if that line ends a test.
    pub(crate) fn read(&mut self, line: &str) -> Option<Verdict> {
        let section = self.test.as_mut().unwrap_or(&mut self.outside);
        // Output that lacks a final newline puts a marker in the middle of a line.
        let Some((_, marker)) = line.split_once(MARKER) else {
            section.read(line);
            return None;
        };
        match marker.split_once(' ').unwrap_or((marker, "")) {
            ("begin", name) => {
                let unfinished = self.test.replace(Section::new(name));
                return unfinished
                    .map(|test| test.cut_short("the next test began before this one ended"));
            }
            ("end", _) => return self.test.take().map(Section::verdict),
            ("fail", text) => section.fail(text),
            ("expect", text) => section.expect(text),
            ("done", _) => self.is_done = true,
            _ => section.fail(&format!("unknown marker: {marker}")),
        }
        None
    }

    /// The failures that show only once the engine has ended.
    pub(crate) fn finish(mut self, ending: Ending) -> Vec<Verdict> {
        let trouble = match ending.require_success() {
            Err(error) => Some(error.to_string()),
            Ok(()) if self.is_done && self.test.is_none() => None,
            Ok(()) => Some("Godot quit before the last test had ended".to_owned()),
        };
        let mut verdicts = Vec::new();
        match (self.test, trouble) {
            (Some(test), Some(trouble)) => {
                verdicts.push(test.cut_short(&format!("{trouble}; any later tests did not run")));
            }
            (None, Some(trouble)) => self.outside.fail(&trouble),
            (_, None) => {}
        }
        verdicts.push(self.outside.verdict());
        verdicts.retain(|verdict| !verdict.passed());
        verdicts
    }
}
