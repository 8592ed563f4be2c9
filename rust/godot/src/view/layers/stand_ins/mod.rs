//! What stands in for a layer's collision and occluders, once the engine has no room for those that
//! the layer would make itself.

mod bodies;
mod occluders;
mod shapes;

use std::collections::BTreeSet;

use mapgen_core::grid::{Cell, Rect};

pub(super) use bodies::StandInBodies;
pub(super) use occluders::NearOccluders;
pub(crate) use shapes::SharedShapes;

/// Cuts a layer into equal patches, and keeps track of those whose tiles have changed.
pub(crate) struct Patches {
    size: Cell,
    changed: BTreeSet<Cell>,
}

impl Patches {
    fn of_size(size: Cell) -> Self {
        Self {
            size,
            changed: BTreeSet::new(),
        }
    }

    pub(super) fn touch(&mut self, coords: Cell) {
        self.changed.insert(coords.divided(self.size));
    }

    fn take_changed(&mut self) -> BTreeSet<Cell> {
        std::mem::take(&mut self.changed)
    }

    fn area(&self, patch: Cell) -> Rect {
        let corner = Cell::new(patch.x * self.size.x, patch.y * self.size.y);
        Rect::new(corner, self.size)
    }
}
