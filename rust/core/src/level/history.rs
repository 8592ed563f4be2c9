//! The record of changes, which the companion nodes follow.

use crate::grid::Cell;
use crate::map::Change;

/// A log keeps at least this many entries. A follower that falls further behind reads all cells
/// again.
const LENGTH: usize = 1 << 16;

/// Exploration has a log of its own, because it comes in bulk and would push the edits out.
#[derive(Clone, Debug, Default)]
pub struct History {
    pub edits: ChangeLog<Change>,
    pub explored: ChangeLog<Cell>,
}

#[derive(Clone, Debug)]
pub struct ChangeLog<T> {
    entries: Vec<T>,
    /// The revision before the first entry.
    forgotten: u64,
}

impl<T> Default for ChangeLog<T> {
    fn default() -> Self {
        Self {
            entries: Vec::new(),
            forgotten: 0,
        }
    }
}

impl<T> ChangeLog<T> {
    pub(super) fn record(&mut self, change: T) {
        if self.entries.len() == 2 * LENGTH {
            self.entries.drain(..LENGTH);
            self.forgotten += LENGTH as u64;
        }
        self.entries.push(change);
    }

    /// A number that rises with each entry.
    pub fn revision(&self) -> u64 {
        self.forgotten + self.entries.len() as u64
    }

    /// What happened after `revision`, or `None` if the log no longer goes back that far.
    pub fn since(&self, revision: u64) -> Option<&[T]> {
        self.entries
            .get(revision.checked_sub(self.forgotten)? as usize..)
    }
}
