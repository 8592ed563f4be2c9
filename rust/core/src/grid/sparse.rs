//! A grid for the tunnel search, which takes memory only for the blocks that are written to.

use super::{Cell, Grid, Rect};

const SIDE: i32 = 8;
const AREA: usize = (SIDE * SIDE) as usize;

/// A number for each cell, 0 at first.
pub(crate) struct SparseGrid {
    /// Each block's index in `blocks`. All blocks that are not yet written to share index 0.
    index: Grid<u32>,
    blocks: Vec<[u32; AREA]>,
}

impl SparseGrid {
    pub(crate) fn new(size: Cell) -> Self {
        Self {
            index: Grid::new(Rect::of_size(size).blocks(SIDE).size(), 0),
            blocks: vec![[0; AREA]],
        }
    }

    /// 0 outside the grid.
    pub(crate) fn get(&self, cell: Cell) -> u32 {
        let (block, offset) = locate(cell);
        let index = self.index.get(block).unwrap_or(0);
        self.blocks[index as usize][offset]
    }

    pub(crate) fn set(&mut self, cell: Cell, value: u32) {
        let (block, offset) = locate(cell);
        if self.index[block] == 0 {
            self.index[block] = self.blocks.len() as u32;
            self.blocks.push([0; AREA]);
        }
        self.blocks[self.index[block] as usize][offset] = value;
    }
}

/// The block that holds the cell, and the cell's index in that block.
fn locate(cell: Cell) -> (Cell, usize) {
    let block = cell.divided(Cell::splat(SIDE));
    let offset = cell.y.rem_euclid(SIDE) * SIDE + cell.x.rem_euclid(SIDE);
    (block, offset as usize)
}
