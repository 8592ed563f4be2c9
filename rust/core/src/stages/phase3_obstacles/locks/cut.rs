//! What a thin or a thick wall proposes, for a barrier to check.

use crate::grid::BitGrid;

/// The changes to the cells that would part the floor in two, not yet checked.
pub(super) struct Cut {
    /// Floor that becomes wall.
    pub walls: BitGrid,
    /// Rock that becomes floor.
    pub dug: BitGrid,
    pub doors: BitGrid,
}
