//! Finds runs of door cells, for `get_doorways`, spawn rules and door tiles.

use super::{CellKind, CellState, Map};
use crate::grid::{BitGrid, Cell, Rect};

/// A straight run of door cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Doorway {
    pub rect: Rect,
    /// Whether its wall runs from top to bottom.
    pub is_upright: bool,
}

impl Map {
    /// Each run of door cells once, in reading order. Doors built in play may bend, and are then several runs.
    pub fn doorways(&self) -> Vec<Doorway> {
        let mut doors = BitGrid::new(self.cells.size());
        let mut doorways = Vec::new();
        let cells = self.bounds().cells().zip(self.cells.values());
        cells
            .filter(|(_, state)| state.kind() == CellKind::Door)
            .for_each(|(cell, _)| doors.set(cell, true));
        for first in doors.clone().cells() {
            if doors.has(first) {
                let doorway = self.run_through(first, |cell| doors.has(cell));
                doors.erase(doorway.rect);
                doorways.push(doorway);
            }
        }
        doorways
    }

    /// The doorway that a door cell is part of.
    pub(crate) fn doorway_at(&self, door: Cell) -> Doorway {
        self.run_through(door, |cell| self.state(cell).kind() == CellKind::Door)
    }

    fn run_through(&self, door: Cell, is_door: impl Fn(Cell) -> bool) -> Doorway {
        let is_upright = is_in_upright_wall(door, |cell| self.state(cell));
        let along = if is_upright {
            Cell::new(0, 1)
        } else {
            Cell::new(1, 0)
        };
        let run = |step: Cell| {
            (0..)
                .map(move |index| door + step * index)
                .take_while(|&cell| is_door(cell))
        };
        Doorway {
            rect: Rect::around(run(along).chain(run(along * -1))).unwrap_or_default(),
            is_upright,
        }
    }
}

/// Whether the wall that this door is in runs from top to bottom.
pub(crate) fn is_in_upright_wall(door: Cell, state: impl Fn(Cell) -> CellState) -> bool {
    let [up, right, down, left] = door.neighbors().map(|cell| state(cell) != CellState::Floor);
    up && down && !(left && right)
}
