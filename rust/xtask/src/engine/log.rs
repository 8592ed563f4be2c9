//! Recognising Godot's log entries. Godot exits with 0 after most errors, so its output must be
//! read.

/// Software OpenGL has no V-Sync, and Godot says so on every start.
const NO_VSYNC: &str = "Could not set V-Sync mode";

/// What kind of trouble a line of output announces.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Severity {
    Warning,
    Error,
    /// A script error or a Rust panic: always a bug, never something that a test may expect.
    Bug,
}

impl Severity {
    pub(crate) fn of(line: &str) -> Option<Self> {
        let line = line.trim_start();
        let line = line.strip_prefix("USER ").unwrap_or(line);
        let is_error = line.starts_with("ERROR:") || line.starts_with("SHADER ERROR:");
        let is_panic = (is_error && (line.contains("[panic") || line.contains("panicked")))
            || (line.starts_with("thread '") && line.contains("panicked at"));
        if is_panic || line.starts_with("SCRIPT ERROR:") {
            Some(Self::Bug)
        } else if is_error {
            Some(Self::Error)
        } else if line.starts_with("WARNING:") && !line.contains(NO_VSYNC) {
            Some(Self::Warning)
        } else {
            None
        }
    }

    pub(crate) fn is_error(line: &str) -> bool {
        Self::of(line).is_some_and(|severity| severity != Self::Warning)
    }
}

/// Removes terminal colour codes, some of which Godot writes even to a pipe.
pub(super) fn without_colours(line: &str) -> String {
    let mut pieces = line.split("\x1b[");
    let first = pieces.next().unwrap_or_default();
    let rest = pieces.map(|piece| piece.split_once('m').map_or(piece, |(_, text)| text));
    std::iter::once(first).chain(rest).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn coloured_error_is_recognised() {
        assert_eq!(
            Severity::of(&without_colours("\x1b[1;31mERROR:\x1b[0;91m no")),
            Some(Severity::Error)
        );
    }

    #[test]
    fn mention_of_an_error_is_plain_output() {
        assert_eq!(Severity::of("the child said ERROR: no"), None);
    }
}
