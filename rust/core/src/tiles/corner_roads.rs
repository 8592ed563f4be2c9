//! A road that is painted on a dual grid. A terrain of corners has no tiles for anything one cell
//! wide, unless they lie on the corners between the cells.

use super::terrain::{cells_at_corner, corner_mask};
use super::{MapCells, Terrain, Tile};
use crate::grid::Cell;
use crate::recipe::FeatureId;

#[derive(Clone)]
pub struct CornerRoad {
    pub id: FeatureId,
    pub terrain: Terrain,
    pub layer: usize,
}

impl CornerRoad {
    /// The tile that lies on the cell's top left corner.
    pub(super) fn tiles_at(&self, cells: &MapCells, cell: Cell, mut put: impl FnMut(usize, Tile)) {
        let corners =
            corner_mask(cells_at_corner(cell).map(|other| cells.feature(other) == self.id));
        if corners != 0 {
            put(
                self.layer,
                self.terrain.variants(corners).pick(cells.seed_at(cell)),
            );
        }
    }
}
