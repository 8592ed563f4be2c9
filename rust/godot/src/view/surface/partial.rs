//! How a surface shows only a part of its map, for `paint_radius`.

use std::collections::BTreeSet;

use mapgen_core::grid::{Cell, Rect};
use mapgen_core::tiles::schedule::BLOCK;

use super::Surface;

/// The blocks that a partial surface shows. A block is a square in the layers' coordinates, which
/// on isometric tiles is not a square of the map.
#[derive(Default)]
pub(super) struct ShownBlocks {
    wanted: BTreeSet<Cell>,
    /// The blocks that may still have tiles, though they are not wanted any more.
    to_erase: BTreeSet<Cell>,
}

impl Surface {
    pub(crate) fn is_partial(&self) -> bool {
        self.shown.is_some()
    }

    /// Makes these cells the ones to show, those near `viewer` first. It only plans the work.
    pub(crate) fn show_only(&self, areas: &[Rect], viewer: Cell) {
        let Some(shown) = &self.shown else { return };
        let shown = &mut *shown.borrow_mut();
        let wanted: BTreeSet<Cell> = areas
            .iter()
            .flat_map(|&area| self.blocks_of(area).cells())
            .collect();
        let new: Vec<Cell> = wanted.difference(&shown.wanted).copied().collect();
        shown.to_erase.extend(shown.wanted.difference(&wanted));
        shown.to_erase.retain(|block| !wanted.contains(block));
        shown.wanted = wanted;

        let mut unpainted = self.unpainted.borrow_mut();
        unpainted.take(|block| !shown.wanted.contains(&block));
        self.refund(&new);
        let blocks = self.painter.blocks();
        let first = blocks.at(self.assets.tile_grid().to_layer(viewer));
        unpainted.add(new, blocks, first);
    }

    /// Paints what is still to be painted of `area`, on all layers. Returns whether there was any.
    pub(crate) fn paint_now(&self, area: Rect) -> bool {
        let urgent = self.blocks_of(area);
        let missing = self
            .unpainted
            .borrow_mut()
            .take(|block| urgent.contains(block));
        if missing.is_empty() {
            return false;
        }
        let missing = Vec::from_iter(missing);
        self.refund(&missing);
        self.read(|cells| self.painter.draw(cells, &missing, None));
        true
    }

    /// The number of blocks that wait for [`Surface::erase_unwanted`].
    pub(crate) fn unwanted_blocks(&self) -> usize {
        self.shown
            .as_ref()
            .map_or(0, |shown| shown.borrow().to_erase.len())
    }

    /// Erases about `allowance` tiles that are not to be shown any more. Returns how many that was.
    pub(crate) fn erase_unwanted(&self, allowance: usize) -> usize {
        let Some(shown) = &self.shown else { return 0 };
        let allowance = self.painter.worthwhile(allowance);
        let mut erased = 0;
        while erased < allowance
            && let Some(block) = shown.borrow_mut().to_erase.pop_first()
        {
            erased += self.painter.erase_block(block);
        }
        erased
    }

    /// Whether the layers may have a tile at these coordinates.
    pub(super) fn may_show(&self, coords: Cell) -> bool {
        let Some(shown) = &self.shown else {
            return true;
        };
        let shown = shown.borrow();
        let block = self.painter.blocks().at(coords);
        shown.wanted.contains(&block) || shown.to_erase.contains(&block)
    }

    /// Stops counting blocks that are to be painted anew against the engine's limits.
    fn refund(&self, blocks: &[Cell]) {
        if let Some(tiles) = self.tiles() {
            tiles.refund(blocks);
        }
    }

    fn blocks_of(&self, cells: Rect) -> Rect {
        self.assets.tile_grid().layer_bounds(cells).blocks(BLOCK)
    }
}
