//! Counts a writer's tiles against the engine's limits, block by block.

use std::cell::{Cell as StdCell, RefCell};
use std::collections::BTreeMap;

use mapgen_core::grid::Cell;
use mapgen_core::tiles::Tile;

use super::{PlacedTile, TileWriter};
use crate::view::engine_limits::{
    EngineObject, EngineQuota, TileCost, TileCosts, merged_shapes, turn_off,
};

/// What a writer's tiles take of the engine's limits. Arrays are indexed by [`EngineObject`].
#[derive(Default)]
pub(super) struct TileQuota {
    total: EngineQuota,
    /// The blocks that lack scene tiles, with the number of canvas items that those would take.
    pub left_out: RefCell<BTreeMap<Cell, usize>>,
    /// What each block has taken of the total.
    by_block: RefCell<BTreeMap<Cell, [usize; 3]>>,
    /// Whether the layers do without each kind of object, because there was no room for more.
    is_turned_off: [StdCell<bool>; 3],
}

impl TileQuota {
    pub(super) fn give_back_all(&self) {
        self.left_out.take();
        for kind in EngineObject::ALL {
            self.total.give_back(kind);
        }
    }
}

impl TileWriter {
    pub(crate) fn is_counted(&self) -> bool {
        self.costs.is_some()
    }

    /// Whether the engine has had no room for some of what the tiles need.
    pub(crate) fn is_past_limits(&self) -> bool {
        self.quota.is_turned_off.iter().any(StdCell::get)
            || !self.quota.left_out.borrow().is_empty()
    }

    /// Stops counting the block against the engine's limits, as it is about to be erased or written
    /// again.
    pub(crate) fn refund(&self, block: Cell) {
        self.quota.left_out.borrow_mut().remove(&block);
        let spent = self
            .quota
            .by_block
            .borrow_mut()
            .remove(&block)
            .unwrap_or_default();
        for kind in EngineObject::ALL {
            self.quota.total.give_back_some(kind, spent[kind as usize]);
        }
    }

    /// Takes what the tiles of one block need. If the engine has no room for their occluders or
    /// bodies, those are turned off on all layers, and get stand-ins. If it has none for their
    /// canvas items, the scene tiles are left out until the player comes near.
    pub(super) fn keep_within_limits(&self, tiles: &mut Vec<PlacedTile>) {
        let Some(costs) = &self.costs else {
            return;
        };
        let Some(block) = self.block_of(tiles) else {
            return;
        };
        let needed = self.objects_needed(tiles, costs);
        for kind in EngineObject::ALL {
            let index = kind as usize;
            if self.quota.is_turned_off[index].get() {
                continue;
            }
            if self.take_for(block, kind, needed[index]) {
                continue;
            }
            if let Some(switch) = kind.switch() {
                self.quota.is_turned_off[index].set(true);
                self.quota.total.give_back(kind);
                self.stale.borrow_mut().extend(0..self.specs.len());
                for mut layer in self.live_layers().into_iter().flatten() {
                    turn_off(&mut layer, switch);
                }
            } else {
                costs.warn_of_missing_scenes();
                *self.quota.left_out.borrow_mut().entry(block).or_default() += needed[index];
                tiles.retain(|placed| !self.is_scene_tile(placed));
            }
        }
    }

    /// Returns false if there is no room.
    pub(super) fn take_for(&self, block: Cell, kind: EngineObject, amount: usize) -> bool {
        let fits = self.quota.total.take_quietly(kind, amount);
        if fits {
            self.quota.by_block.borrow_mut().entry(block).or_default()[kind as usize] += amount;
        }
        fits
    }

    /// Returns how many the block had taken.
    pub(super) fn give_back_for(&self, block: Cell, kind: EngineObject) -> usize {
        let mut by_block = self.quota.by_block.borrow_mut();
        let amount = std::mem::take(&mut by_block.entry(block).or_default()[kind as usize]);
        self.quota.total.give_back_some(kind, amount);
        amount
    }

    pub(super) fn blocks_with(&self, kind: EngineObject) -> Vec<Cell> {
        let by_block = self.quota.by_block.borrow();
        let with_any = by_block
            .iter()
            .filter(|(_, taken)| taken[kind as usize] > 0);
        with_any.map(|(&block, _)| block).collect()
    }

    pub(super) fn is_scene_tile(&self, placed: &PlacedTile) -> bool {
        self.costs.as_ref().is_some_and(|costs| {
            let cost = costs.of(&self.specs, placed.layer, placed.tile);
            cost.amount(EngineObject::CanvasItems) > 0
        })
    }

    /// How many of each [`EngineObject`] the engine makes for the tiles of one block.
    fn objects_needed(&self, tiles: &[PlacedTile], costs: &TileCosts) -> [usize; 3] {
        let mut totals = [0; 3];
        let mut merging_cells = vec![Vec::new(); self.specs.len()];
        // Most tiles repeat the last one of their layer, which is quicker to see than to look up.
        let mut last: Vec<Option<(Tile, TileCost)>> = vec![None; self.specs.len()];
        for placed in tiles {
            let cost = match last[placed.layer] {
                Some((tile, cost)) if tile == placed.tile => cost,
                _ => {
                    let cost = costs.of(&self.specs, placed.layer, placed.tile);
                    last[placed.layer] = Some((placed.tile, cost));
                    cost
                }
            };
            for (total, amount) in totals.iter_mut().zip(cost.amounts) {
                *total += amount;
            }
            if cost.merges {
                merging_cells[placed.layer].push(placed.coords);
            }
        }
        for cells in &merging_cells {
            totals[EngineObject::Bodies as usize] += merged_shapes(cells, self.blocks.height);
        }
        totals
    }
}
