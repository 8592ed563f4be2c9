//! A navigation mesh of large rectangles that keep an agent's radius away from everything solid.
//!
//! The plane is cut into blocks, so that a change rebuilds only those around it. Polygons that touch share
//! whole edges, within a block and between blocks, which is how Godot joins them.

mod lattice;
mod outline;
mod partition;

use std::collections::{BTreeMap, BTreeSet};

pub use lattice::Inset;
pub use outline::Patch;

use crate::grid::{Cell, Rect};
use lattice::Lattice;

pub struct Mesh {
    lattice: Lattice,
    /// The rectangles of each block that has any, in the lattice's units.
    blocks: BTreeMap<Cell, Vec<Rect>>,
}

impl Mesh {
    /// An empty mesh, with the insets along x and y.
    pub fn new(insets: [Inset; 2]) -> Self {
        Self { lattice: Lattice::new(insets), blocks: BTreeMap::new() }
    }

    /// Reads the cells around the `changed` areas again. Returns the blocks whose [`Patch`] may differ now.
    pub fn update(
        &mut self,
        changed: impl IntoIterator<Item = Rect>,
        is_walkable: impl Fn(Cell) -> bool,
    ) -> BTreeSet<Cell> {
        let stale: BTreeSet<Cell> =
            changed.into_iter().flat_map(|area| self.lattice.blocks_reading(area).cells()).collect();
        let mut affected = BTreeSet::new();
        for block in stale {
            let new = partition::rectangles(self.lattice.free_rows(block, &is_walkable));
            let old = self.blocks.remove(&block).unwrap_or_default();
            if new != old {
                affected.insert(block);
                affected.extend(outline::neighbors_affected(&old, &new).map(|side| block + side.step()));
            }
            if !new.is_empty() {
                self.blocks.insert(block, new);
            }
        }
        affected
    }

    pub fn patch(&self, block: Cell) -> Patch {
        let rects = |step: Cell| self.blocks.get(&(block + step)).map_or(&[][..], Vec::as_slice);
        outline::trace(rects, |corner| self.lattice.position(block, corner))
    }
}
