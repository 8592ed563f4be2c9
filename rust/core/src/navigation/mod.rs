//! A mesh of large rectangles that keep an agent's radius away from everything solid, for
//! `MapGenNavigation`.
//!
//! The plane is cut into blocks, so that a change rebuilds only those around it. Polygons that
//! touch share whole edges, within a block and between blocks, which is how Godot joins them.

mod inset_grid;
mod outline;
mod partition;

use std::collections::{BTreeMap, BTreeSet};

pub use inset_grid::Inset;
pub use outline::Patch;

use crate::grid::{Cell, Grid, Rect};
use inset_grid::InsetGrid;

pub struct Mesh {
    inset_grid: InsetGrid,
    /// The rectangles of each block that has any, measured in pieces of the `inset_grid`.
    blocks: BTreeMap<Cell, Vec<Rect>>,
    /// The blocks that must be built again.
    stale: BTreeSet<Cell>,
}

impl Mesh {
    /// An empty mesh, with the insets along x and y.
    pub fn new(insets: [Inset; 2]) -> Self {
        Self {
            inset_grid: InsetGrid::new(insets),
            blocks: BTreeMap::new(),
            stale: BTreeSet::new(),
        }
    }

    /// Notes that cells of `area` have changed.
    pub fn invalidate(&mut self, area: Rect) {
        self.stale
            .extend(self.inset_grid.blocks_reading(area).cells());
    }

    pub fn is_stale(&self) -> bool {
        !self.stale.is_empty()
    }

    /// Builds up to `most` stale blocks again. Returns the blocks whose [`Patch`] may differ now.
    ///
    /// `walkable` gives a grid that says which cells of an area can be walked on. The area's corner
    /// is (0, 0) in that grid.
    pub fn rebuild(
        &mut self,
        most: usize,
        mut walkable: impl FnMut(Rect) -> Grid<bool>,
    ) -> BTreeSet<Cell> {
        let mut affected = BTreeSet::new();
        for _ in 0..most {
            let Some(block) = self.stale.pop_first() else {
                break;
            };
            let cells = walkable(self.inset_grid.window(block));
            let new = partition::rectangles(self.inset_grid.free_rows(&cells));
            let old = self.blocks.remove(&block).unwrap_or_default();
            if new != old {
                affected.insert(block);
                for side in outline::neighbors_affected(&old, &new) {
                    affected.insert(block + side.step());
                }
            }
            if !new.is_empty() {
                self.blocks.insert(block, new);
            }
        }
        affected
    }

    pub fn patch(&self, block: Cell) -> Patch {
        let rects = |offset: Cell| match self.blocks.get(&(block + offset)) {
            Some(rects) => rects.as_slice(),
            None => &[],
        };
        outline::trace(rects, |corner| self.inset_grid.position(block, corner))
    }
}
