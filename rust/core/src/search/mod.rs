//! Searches over the cells of a map, for scripts, fog and spawn rules.

mod distances;
mod path;
mod sight;

pub use distances::{distance_map, flood_distances};
pub use path::find_path;
pub use sight::{field_of_view, has_line_of_sight};

use crate::grid::{Cell, Grid, Rect};
use crate::map::{CellState, Map};

/// What paths ask of a map. Bare cells answer too.
pub trait Walk {
    fn cells(&self) -> &Grid<CellState>;

    /// What it costs to enter the cell, or 0 if it cannot be entered.
    fn cost(&self, cell: Cell) -> u32 {
        self.cells()
            .get(cell)
            .is_some_and(CellState::is_walkable)
            .into()
    }

    fn highest_cost(&self) -> u32 {
        1
    }
}

impl Walk for Grid<CellState> {
    fn cells(&self) -> &Grid<CellState> {
        self
    }
}

impl Walk for Map {
    fn cells(&self) -> &Grid<CellState> {
        &self.cells
    }

    fn cost(&self, cell: Cell) -> u32 {
        // A seal may lie over a feature.
        self.cells.cost(cell)
            * self
                .feature(cell)
                .map_or(1, |it| it.move_cost as u32 * u32::from(it.walkable))
    }

    fn highest_cost(&self) -> u32 {
        self.recipe
            .map_features
            .iter()
            .map(|feature| feature.move_cost as u32)
            .fold(1, u32::max)
    }
}

/// What sight asks of a map, or of a part of one.
pub trait See {
    fn area(&self) -> Rect;
    fn is_clear(&self, cell: Cell) -> bool;
}

impl See for Grid<CellState> {
    fn area(&self) -> Rect {
        self.bounds()
    }

    fn is_clear(&self, cell: Cell) -> bool {
        self.get(cell).is_some_and(CellState::is_see_through)
    }
}

impl See for Grid<bool> {
    fn area(&self) -> Rect {
        self.bounds()
    }

    fn is_clear(&self, cell: Cell) -> bool {
        self.get(cell) == Some(true)
    }
}

impl See for Map {
    fn area(&self) -> Rect {
        self.bounds()
    }

    fn is_clear(&self, cell: Cell) -> bool {
        self.is_see_through(cell)
    }
}
