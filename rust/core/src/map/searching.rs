//! What the searches read of a map, or of its bare cells.

use super::{CellState, Map};
use crate::grid::{Cell, Grid, Rect};
use crate::search::{Ground, See};

impl Ground for Grid<CellState> {
    fn bounds(&self) -> Rect {
        Grid::bounds(self)
    }

    #[inline]
    fn cost(&self, cell: Cell) -> u32 {
        self.get(cell).is_some_and(CellState::is_walkable).into()
    }
}

impl Ground for Map {
    fn bounds(&self) -> Rect {
        self.cells.bounds()
    }

    #[inline]
    fn cost(&self, cell: Cell) -> u32 {
        // The cell comes first, since a seal may lie over a feature.
        if self.cells.cost(cell) == 0 {
            return 0;
        }
        match self.feature(cell) {
            Some(feature) if feature.walkable => feature.move_cost as u32,
            Some(_) => 0,
            None => 1,
        }
    }

    fn highest_cost(&self) -> u32 {
        self.recipe.highest_move_cost()
    }
}

impl See for Grid<CellState> {
    fn has_cell(&self, cell: Cell) -> bool {
        self.bounds().contains(cell)
    }

    fn is_clear(&self, cell: Cell) -> bool {
        self.get(cell).is_some_and(CellState::is_see_through)
    }
}

impl See for Map {
    fn has_cell(&self, cell: Cell) -> bool {
        self.bounds().contains(cell)
    }

    fn is_clear(&self, cell: Cell) -> bool {
        self.is_see_through(cell)
    }
}
