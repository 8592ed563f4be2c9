//! A map or an endless world in play. Edits, their checks, deltas and searches are written here,
//! once for both.
//!
//! A level is made of *pieces*, each a [`Map`]. A finite map is one piece, and a world has one for
//! each chunk. Cells count across the whole level, unless they are called *local*.

mod closed;
mod delta;
mod edits;
mod history;
mod jumps;
mod loaded;
mod pieces;
mod saved_changes;
mod searches;
mod stretches;
mod tall_walls;

use std::collections::BTreeSet;
use std::ops::{Deref, DerefMut};
use std::sync::OnceLock;

pub(crate) use delta::DeltaNumbers;
pub use delta::check_delta_length;
pub use history::{ChangeLog, History};
pub use pieces::Pieces;
pub(crate) use saved_changes::SavedChanges;

use crate::grid::Cell;
use crate::jumping::Flight;
use crate::map::{CellState, Change, Map};

/// The one owner of a recipe's maps and their changes. `P` is [`Map`] or `World`, and the level
/// dereferences to it.
#[derive(Clone, Debug)]
pub struct Level<P: ?Sized> {
    history: History,
    /// The changes made on this machine that no delta has carried yet.
    unsent: BTreeSet<Change>,
    delta_numbers: DeltaNumbers,
    /// The changes so far of the work that [`Level::track`] is running.
    tracked: Option<Vec<Change>>,
    /// Worked out when it is first asked for.
    flight: OnceLock<Option<Box<Flight>>>,
    pieces: P,
}

impl<P: Pieces> Level<P> {
    pub fn new(pieces: P) -> Self {
        Self::with_delta_numbers(pieces, DeltaNumbers::default())
    }

    pub(crate) fn with_delta_numbers(pieces: P, delta_numbers: DeltaNumbers) -> Self {
        Self {
            history: History::default(),
            unsent: BTreeSet::new(),
            delta_numbers,
            tracked: None,
            flight: OnceLock::new(),
            pieces,
        }
    }
}

impl<P: Pieces + ?Sized> Level<P> {
    pub fn history(&self) -> &History {
        &self.history
    }

    /// Runs `work`, and returns its result with everything that it changed.
    pub fn track<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> (T, Vec<Change>) {
        self.tracked = Some(Vec::new());
        let result = work(self);
        (result, self.tracked.take().unwrap_or_default())
    }

    /// What the cell's piece says of it, given its local cell. `None` outside the level.
    ///
    /// A world generates the chunk if it must, which is why this takes `&mut self`.
    pub fn ask<T>(&mut self, cell: Cell, question: impl FnOnce(&Map, Cell) -> T) -> Option<T> {
        let corner = self.pieces.area_at(cell)?.min;
        Some(question(self.pieces.piece_at(cell)?, cell - corner))
    }

    pub(crate) fn delta_numbers(&self) -> &DeltaNumbers {
        &self.delta_numbers
    }

    /// `None` outside the level.
    fn state_at(&mut self, cell: Cell) -> Option<CellState> {
        self.ask(cell, Map::state)
    }

    /// Lets `change` work on the cell's piece, and records what it did. Every edit ends up here.
    fn change_piece(&mut self, cell: Cell, change: impl FnOnce(&mut Map, Cell)) {
        let Some(area) = self.pieces.area_at(cell) else {
            return;
        };
        let Some(piece) = self.pieces.piece_at(cell) else {
            return;
        };
        change(piece, cell - area.min);
        for mut change in std::mem::take(&mut piece.changes.uncollected) {
            match &mut change {
                Change::Cell(local) => *local = *local + area.min,
                Change::SpawnRemoved(id) | Change::SpawnState(id) => {
                    self.pieces.remember_spawn_home(*id, cell)
                }
                Change::Sealing(_) | Change::Entered(_) => {}
            }
            self.history.edits.record(change);
            self.unsent.insert(change);
            if let Some(tracked) = &mut self.tracked {
                tracked.push(change);
            }
        }
    }
}

impl<P: ?Sized> Deref for Level<P> {
    type Target = P;

    fn deref(&self) -> &P {
        &self.pieces
    }
}

impl<P: ?Sized> DerefMut for Level<P> {
    fn deref_mut(&mut self) -> &mut P {
        &mut self.pieces
    }
}
