//! What is known of the start and the exit while a map is being made.

use super::Draft;
use crate::grid::Cell;

#[derive(Default)]
pub(super) struct WantedEnds {
    fixed: [Option<Cell>; 2],
    suggested_start: Option<Cell>,
    pub settled_start: Option<Cell>,
}

impl Draft {
    /// Where the start and the exit must be, if aligned stairs, a sketch or a flow say so.
    pub(crate) fn fixed_ends(&self) -> [Option<Cell>; 2] {
        self.ends.fixed
    }

    pub(crate) fn fix_ends(&mut self, start: Option<Cell>, exit: Option<Cell>) {
        self.ends.fixed = [start, exit];
    }

    /// Where the layout would have the start. A prefab or a fixed start overrules it.
    pub(crate) fn suggested_start(&self) -> Option<Cell> {
        self.ends.suggested_start
    }

    pub(crate) fn suggest_start(&mut self, start: Cell) {
        self.ends.suggested_start = Some(start);
    }

    /// From now on, [`Draft::floor_in_reach`] is the part of the floor with this start, and not the
    /// largest part.
    pub(crate) fn settle_start(&mut self, start: Cell) {
        self.ends.settled_start = Some(start);
    }
}
