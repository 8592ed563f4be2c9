//! Where the engine has no room for all scene tiles, those near the player take the place of the
//! farthest.

use std::cmp::Reverse;

use mapgen_core::grid::{Cell, Rect};

use super::{PlacedTile, TileWriter};
use crate::engine::to_vector;
use crate::view::engine_limits::{EngineObject, NEAR_PLAYER, has_room_for};

const CANVAS_ITEMS: EngineObject = EngineObject::CanvasItems;
/// This many canvas items are left to the spawns. They also cover for erased scene tiles, which
/// last until the end of the frame.
const KEPT_FREE: usize = 50_000;

impl TileWriter {
    /// `tiles_of` gives all tiles of a block.
    pub(crate) fn bring_scenes_near(
        &self,
        player: Cell,
        tiles_of: impl Fn(Cell) -> Vec<PlacedTile>,
    ) {
        if self.quota.left_out.borrow().is_empty() {
            return;
        }
        let near = self
            .blocks
            .covering(Rect::of_cell(player).grown(NEAR_PLAYER));
        let distance = |block| self.blocks.area(block).center().distance_squared(player);
        let amount_left_out = |block| Some((block, *self.quota.left_out.borrow().get(&block)?));
        let mut wanted: Vec<(Cell, usize)> = near.cells().filter_map(amount_left_out).collect();
        wanted.sort_by_key(|&(block, _)| distance(block));

        let room = KEPT_FREE + wanted.iter().map(|(_, amount)| amount).sum::<usize>();
        if !has_room_for(CANVAS_ITEMS, room) {
            let mut far = self.blocks_with(CANVAS_ITEMS);
            far.retain(|&block| !near.contains(block));
            far.sort_by_key(|&block| Reverse(distance(block)));
            for block in far {
                if has_room_for(CANVAS_ITEMS, room) {
                    break;
                }
                self.leave_scenes_out(block, tiles_of(block));
            }
        }
        for (block, amount) in wanted {
            if !self.take_for(block, CANVAS_ITEMS, amount) {
                return;
            }
            self.quota.left_out.borrow_mut().remove(&block);
            self.put(self.scene_tiles_among(tiles_of(block)));
        }
    }

    fn leave_scenes_out(&self, block: Cell, tiles: Vec<PlacedTile>) {
        let amount = self.give_back_for(block, CANVAS_ITEMS);
        *self.quota.left_out.borrow_mut().entry(block).or_default() += amount;
        for placed in self.scene_tiles_among(tiles) {
            if let Some(mut layer) = self.live_layer(placed.layer) {
                layer.erase_cell(to_vector(
                    self.specs[placed.layer].own_coords(placed.coords),
                ));
                self.stale.borrow_mut().insert(placed.layer);
            }
        }
    }

    fn scene_tiles_among(&self, mut tiles: Vec<PlacedTile>) -> Vec<PlacedTile> {
        tiles.retain(|placed| self.is_scene_tile(placed));
        tiles
    }
}
