//! A piece of a feature that has been fitted into the map, but not yet committed.

use crate::grid::{BitGrid, Rect};

/// Its grids count from the corner of the window.
pub(super) struct FeatureProposal {
    pub window: Rect,
    pub cells: BitGrid,
    /// The part of `cells` that gets a bridge.
    pub bridges: BitGrid,
}

impl FeatureProposal {
    /// What can be walked on once the proposal is committed.
    pub(super) fn floor_left(&self, walkable: &BitGrid) -> BitGrid {
        let mut floor = walkable.without(&self.cells);
        floor.add(&self.bridges);
        floor
    }
}
