//! Writes tiles and erases them, and keeps count of how many each block has.

use godot::classes::TileMapLayer;
use godot::prelude::*;
use mapgen_core::grid::Cell;
use mapgen_core::tiles::Tile;
use mapgen_core::tiles::schedule::{BLOCK, Blocks, LEAST_BLOCK_COST};

use super::{PlacedTile, TileWriter};
use crate::engine::to_vector;
use crate::view::layers::tile_access::{put_tile, used_area};

/// A slice has at least one tile for this many painted blocks.
const BLOCKS_SORTED_PER_TILE: usize = 64;

impl TileWriter {
    /// Writes a whole map, with one call to each layer.
    pub(crate) fn fill(&self, blocks: impl Iterator<Item = Vec<PlacedTile>>) {
        // The engine's tile_map_data: a version, then six 16-bit numbers for each cell.
        let mut data = vec![vec![0_u8; 2]; self.specs.len()];
        // That call would erase a layer's own cells, so such a layer is written tile by tile.
        let has_cells = |layer: &Gd<TileMapLayer>| !used_area(layer).is_empty();
        let layers = self.live_layers().into_iter();
        let mut occupied: Vec<_> = layers.map(|layer| layer.filter(has_cells)).collect();
        for mut tiles in blocks {
            self.keep_within_limits(&mut tiles);
            self.count(&tiles);
            for placed in tiles {
                let coords = self.specs[placed.layer].own_coords(placed.coords);
                if let Some(Some(layer)) = occupied.get_mut(placed.layer) {
                    put_tile(layer, coords, placed.tile);
                    continue;
                }
                let Tile {
                    source,
                    atlas: [column, row],
                    alternative,
                } = placed.tile;
                let record = [
                    coords.x as u16,
                    coords.y as u16,
                    source,
                    column,
                    row,
                    alternative,
                ];
                data[placed.layer].extend_from_slice(record.map(u16::to_le_bytes).as_flattened());
            }
        }
        for ((layer, data), occupied) in self.live_layers().into_iter().zip(data).zip(occupied) {
            if let Some(mut layer) = layer
                && occupied.is_none()
            {
                layer.set_tile_map_data_from_array(&data.as_slice().into());
            }
        }
    }

    /// Writes tiles that lie in one block.
    pub(crate) fn draw(&self, mut tiles: Vec<PlacedTile>) {
        self.keep_within_limits(&mut tiles);
        self.put(tiles);
    }

    /// Like [`TileWriter::draw`], for tiles that the engine is known to have room for.
    pub(super) fn put(&self, tiles: Vec<PlacedTile>) {
        self.count(&tiles);
        let mut layers = self.live_layers();
        for placed in tiles {
            if let Some(Some(layer)) = layers.get_mut(placed.layer) {
                let coords = self.specs[placed.layer].own_coords(placed.coords);
                put_tile(layer, coords, placed.tile);
                self.touch(placed.layer, coords);
            }
        }
    }

    /// Leaves exactly these tiles at `coords`. A tile that stays is not touched, so its scene lives
    /// on.
    pub(crate) fn replace(&self, coords: Cell, tiles: &[PlacedTile]) {
        self.count(tiles);
        self.stale.borrow_mut().extend(0..self.specs.len());
        for (index, layer) in self.live_layers().into_iter().enumerate() {
            let Some(mut layer) = layer else {
                continue;
            };
            let coords = self.specs[index].own_coords(coords);
            match tiles.iter().rfind(|placed| placed.layer == index) {
                Some(placed) => put_tile(&mut layer, coords, placed.tile),
                None if self.is_spared(index, coords) => {}
                None => layer.erase_cell(to_vector(coords)),
            }
            self.touch(index, coords);
        }
    }

    /// Erases about `allowance` tiles from one layer, in whole blocks. Returns how many that was.
    pub(crate) fn erase_some(&self, allowance: usize) -> usize {
        let mut layers = self.live_layers();
        let mut tally = self.tally.borrow_mut();
        let Some(&(index, ..)) = tally.keys().next_back() else {
            return 0;
        };
        self.stale.borrow_mut().insert(index);
        let mut erased = 0;
        while erased < allowance
            && let Some(entry) = tally.last_entry()
        {
            let (layer_of_entry, _, block) = *entry.key();
            if layer_of_entry != index {
                break;
            }
            let count = entry.remove();
            if let Some(Some(layer)) = layers.get_mut(index) {
                self.erase_from(layer, index, block);
            }
            erased += count + LEAST_BLOCK_COST;
        }
        erased
    }

    /// Erases a block from all layers. Returns what that costs, in tiles.
    pub(crate) fn erase_block(&self, block: Cell) -> usize {
        self.refund(block);
        let group = self.blocks.group_of(block);
        let mut erased = LEAST_BLOCK_COST;
        for (index, layer) in self.live_layers().into_iter().enumerate() {
            let count = self.tally.borrow_mut().remove(&(index, group, block));
            if let Some(count) = count
                && let Some(mut layer) = layer
            {
                self.erase_from(&mut layer, index, block);
                self.stale.borrow_mut().insert(index);
                erased += count;
            }
        }
        erased
    }

    pub(crate) fn blocks_painted(&self) -> usize {
        self.tally.borrow().len()
    }

    pub(crate) fn tiles_painted(&self) -> usize {
        self.tally.borrow().values().sum()
    }

    /// Raises an allowance to a size that is worth an update. On a huge map the update alone
    /// overruns a frame's budget, and tiny slices would only make that happen more often.
    pub(crate) fn worthwhile(&self, allowance: usize) -> usize {
        if self.blocks == Blocks::SQUARE {
            allowance.max(self.blocks_painted() / BLOCKS_SORTED_PER_TILE)
        } else {
            allowance
        }
    }

    /// How many of the tiles are on each layer.
    pub(crate) fn per_layer(&self, tiles: &[PlacedTile]) -> Vec<usize> {
        let mut counts = vec![0; self.specs.len()];
        for placed in tiles {
            counts[placed.layer] += 1;
        }
        counts
    }

    /// The block that these tiles lie in. `None` if there are no tiles.
    pub(super) fn block_of(&self, tiles: &[PlacedTile]) -> Option<Cell> {
        Some(self.blocks.at(tiles.first()?.coords))
    }

    /// `index` is that of the layer's spec.
    fn erase_from(&self, layer: &mut Gd<TileMapLayer>, index: usize, block: Cell) {
        for coords in self.blocks.area(block).cells() {
            if !self.is_spared(index, coords) {
                let coords = self.specs[index].own_coords(coords);
                layer.erase_cell(to_vector(coords));
                self.touch(index, coords);
            }
        }
    }

    /// Whether the cell is the layer's own, and not the map's.
    fn is_spared(&self, index: usize, coords: Cell) -> bool {
        let spec = &self.specs[index];
        if spec.is_extra() {
            return false;
        }
        let own_cells = self.own_cells.borrow();
        let is_shown = own_cells
            .iter()
            .any(|own| own.layer == spec.host && own.shows(coords));
        is_shown || self.bounds.is_some_and(|bounds| !bounds.contains(coords))
    }

    /// Adds tiles that lie in one block to the tally, and marks their layers as stale.
    fn count(&self, tiles: &[PlacedTile]) {
        let Some(block) = self.block_of(tiles) else {
            return;
        };
        let group = self.blocks.group_of(block);
        let cells_in_block = (BLOCK * self.blocks.height) as usize;
        for (layer, count) in self.per_layer(tiles).into_iter().enumerate() {
            if count == 0 {
                continue;
            }
            self.stale.borrow_mut().insert(layer);
            let mut tally = self.tally.borrow_mut();
            let total = tally.entry((layer, group, block)).or_default();
            *total = (*total + count).min(cells_in_block);
        }
    }
}
