//! The output of one test, and the verdict on it.

use crate::engine::Severity;

pub(crate) struct Verdict {
    pub(crate) name: String,
    /// Why the test failed. Empty if it passed.
    pub(crate) problems: Vec<String>,
    pub(crate) output: Vec<String>,
}

impl Verdict {
    pub(crate) fn passed(&self) -> bool {
        self.problems.is_empty()
    }
}

/// An error or a warning in the engine's log.
struct Entry {
    severity: Severity,
    message: String,
    /// A message may run over several lines. Godot ends it with a line that starts with `at:`.
    is_complete: bool,
}

impl Entry {
    fn meets(&self, expectation: &str) -> bool {
        self.severity != Severity::Bug && self.message.contains(expectation)
    }
}

pub(super) struct Section {
    verdict: Verdict,
    entries: Vec<Entry>,
    expectations: Vec<String>,
}

impl Section {
    pub(super) fn new(name: &str) -> Self {
        let verdict = Verdict {
            name: name.to_owned(),
            problems: Vec::new(),
            output: Vec::new(),
        };
        Self {
            verdict,
            entries: Vec::new(),
            expectations: Vec::new(),
        }
    }

    pub(super) fn read(&mut self, line: &str) {
        self.verdict.output.push(line.to_owned());
        if let Some(severity) = Severity::of(line) {
            self.entries.push(Entry {
                severity,
                message: line.to_owned(),
                is_complete: false,
            });
        } else if let Some(entry) = self.entries.last_mut()
            && !entry.is_complete
        {
            entry.is_complete = line.trim_start().starts_with("at:");
            if !entry.is_complete {
                entry.message.extend(["\n", line]);
            }
        }
    }

    pub(super) fn fail(&mut self, problem: &str) {
        self.verdict.problems.push(problem.to_owned());
    }

    pub(super) fn expect(&mut self, text: &str) {
        self.expectations.push(text.to_owned());
    }

    pub(super) fn cut_short(mut self, reason: &str) -> Verdict {
        self.fail(reason);
        self.verdict()
    }

    pub(super) fn verdict(self) -> Verdict {
        let Self {
            mut verdict,
            entries,
            expectations,
        } = self;
        for entry in &entries {
            if !expectations.iter().any(|text| entry.meets(text)) {
                verdict.problems.push(format!("logged {}", entry.message));
            }
        }
        for text in &expectations {
            if !entries.iter().any(|entry| entry.meets(text)) {
                let problem = format!("logged no error or warning with \"{text}\"");
                verdict.problems.push(problem);
            }
        }
        verdict
    }
}
