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
    /// Whether the cell has a door, in a wall that runs from top to bottom.
    pub fn is_upright_door(&self, cell: Cell) -> bool {
        self.state(cell).kind() == super::CellKind::Door
            && self.is_in_upright_wall(cell, |other| self.state(other))
    }

    /// Each run of door cells once, in reading order. Doors built in play may bend, and are then
    /// several runs.
    pub fn doorways(&self) -> Vec<Doorway> {
        let mut doors = BitGrid::new(self.cells.size());
        for (cell, state) in self.bounds().cells().zip(self.cells.values()) {
            if state.kind() == CellKind::Door {
                doors.set(cell, true);
            }
        }
        let mut doorways = Vec::new();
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
        let is_upright = self.is_in_upright_wall(door, |cell| self.state(cell));
        let along = if is_upright {
            Cell::new(0, 1)
        } else {
            Cell::new(1, 0)
        };
        let doors_towards = |step: Cell| {
            (0..)
                .map(move |index| door + step * index)
                .take_while(|&cell| is_door(cell))
        };
        let cells = doors_towards(along).chain(doors_towards(along * -1));
        Doorway {
            rect: Rect::around(cells).unwrap_or_default(),
            is_upright,
        }
    }

    /// Whether the wall that this door is in runs from top to bottom. Outdoors, water or a
    /// mountain may be that wall.
    pub(crate) fn is_in_upright_wall(&self, door: Cell, state: impl Fn(Cell) -> CellState) -> bool {
        let is_land = |cell| self.ground.is_some() && self.bounds().contains(cell);
        let is_closed =
            |cell| state(cell) != CellState::Floor || (is_land(cell) && !self.is_walkable(cell));
        let [up, right, down, left] = door.neighbors().map(is_closed);
        up && down && !(left && right)
    }
}
