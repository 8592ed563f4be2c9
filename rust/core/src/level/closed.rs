//! The rule that keeps a level closed: floor and doors touch neither an empty cell nor the outside.
//!
//! Edits, deltas and saves are all checked against it.

use super::{Level, Pieces};
use crate::grid::{Cell, Rect};
use crate::map::{CellState, Map};

/// How a cell would open the level.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Leak {
    EmptyBesideFloor,
    FloorOnBorder,
    FloorBesideEmpty,
}

/// For errors about a delta or a save, where the kind of leak is of no use to the game maker.
pub(super) const LEAVES_IT_OPEN: &str = "would leave the map open";

/// The leak that a cell in this `state` would make. A neighbour is `None` outside the level.
pub(super) fn leak_of(state: CellState, neighbors: [Option<CellState>; 8]) -> Option<Leak> {
    match state {
        CellState::Wall => None,
        CellState::Empty => {
            let touches_floor = neighbors.into_iter().flatten().any(CellState::is_walled_in);
            touches_floor.then_some(Leak::EmptyBesideFloor)
        }
        _ if neighbors.contains(&None) => Some(Leak::FloorOnBorder),
        _ if neighbors.contains(&Some(CellState::Empty)) => Some(Leak::FloorBesideEmpty),
        _ => None,
    }
}

/// A neighbour for [`leak_of`], where only one piece is at hand. What lies beyond a chunk is
/// unknown, and counts as wall.
pub(super) fn neighbor_in_piece(piece: &Map, local: Cell) -> Option<CellState> {
    match piece.cells.get(local) {
        None if !piece.has_border => Some(CellState::Wall),
        state => state,
    }
}

/// Turns the empty cells of a leak into wall: the cell itself if it is empty, or else those around.
pub(super) fn close_leak(piece: &mut Map, local: Cell) {
    let reach = i32::from(piece.state(local).is_walled_in());
    for cell in Rect::of_cell(local).grown(reach).cells() {
        if piece.cells.get(cell) == Some(CellState::Empty) {
            piece.put_state(cell, CellState::Wall);
        }
    }
}

impl<P: Pieces + ?Sized> Level<P> {
    /// A neighbour for [`leak_of`].
    pub(super) fn neighbor_at(&mut self, cell: Cell) -> Option<CellState> {
        match self.pieces.only_piece() {
            Some(piece) => neighbor_in_piece(piece, cell),
            None => self.state_at(cell),
        }
    }
}
