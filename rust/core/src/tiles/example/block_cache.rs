//! Keeps the blocks that an example painted last, since the tiler asks for one cell at a time.

use std::cell::{RefCell, RefMut};
use std::collections::VecDeque;

use crate::grid::{Cell, Rect};
use crate::tiles::LayerTile;

/// The side of a block, in cells.
pub(super) const BLOCK: i32 = 8;
/// Enough for the blocks under one quadrant of an isometric layer.
const CACHED_BLOCKS: usize = 24;

/// The tiles that one zone's example gives to a square of the map.
pub(super) struct Block {
    pub zone: usize,
    pub area: Rect,
    pub tiles: Vec<LayerTile>,
    /// The index of each cell's first tile, in reading order, followed by the number of tiles.
    pub starts: Vec<usize>,
}

impl Block {
    pub(super) fn tiles_at(&self, cell: Cell) -> &[LayerTile] {
        let offset = cell - self.area.min;
        let index = (offset.y * BLOCK + offset.x) as usize;
        &self.tiles[self.starts[index]..self.starts[index + 1]]
    }
}

/// The blocks that were painted last, newest first.
#[derive(Default)]
pub(in crate::tiles) struct BlockCache(RefCell<VecDeque<Block>>);

impl BlockCache {
    /// The zone's block that holds the cell. `paint` makes the block if it is not in the cache.
    pub(super) fn get_or_paint(
        &self,
        zone: usize,
        cell: Cell,
        paint: impl FnOnce() -> Block,
    ) -> RefMut<'_, Block> {
        let mut blocks = self.0.borrow_mut();
        let cached = blocks
            .iter()
            .position(|block| block.area.contains(cell) && block.zone == zone);
        let index = match cached {
            Some(index) => index,
            None => {
                blocks.truncate(CACHED_BLOCKS - 1);
                blocks.push_front(paint());
                0
            }
        };
        RefMut::map(blocks, |blocks| &mut blocks[index])
    }
}
