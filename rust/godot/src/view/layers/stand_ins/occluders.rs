//! The occluders of a layer near the player, on a see-through layer with copies of those tiles.

use std::collections::BTreeMap;

use godot::classes::TileMapLayer;
use godot::classes::node::InternalMode;
use godot::prelude::*;
use mapgen_core::grid::{Cell, Rect};
use mapgen_core::tiles::Tile;
use mapgen_core::tiles::schedule::BLOCK;

use super::Patches;
use crate::engine::{NodeRef, to_vector, vacate_name};
use crate::view::engine_limits::{EngineObject, EngineQuota, NEAR_PLAYER};
use crate::view::layers::layer_spec::{EXTRA, discard};
use crate::view::layers::tile_access::{put_tile, tile_at};

pub(crate) struct NearOccluders {
    pub patches: Patches,
    pub copy: NodeRef<TileMapLayer>,
    /// The patch that the player was last seen in.
    center: Option<Cell>,
    /// The number of occluders in each patch that has been copied.
    copied: BTreeMap<Cell, usize>,
    /// Whether there was no room for a patch near the player.
    is_short: bool,
    quota: EngineQuota,
}

impl NearOccluders {
    pub(crate) fn of(layer: &Gd<TileMapLayer>) -> Self {
        let mut copy = TileMapLayer::new_alloc();
        copy.set_name("Occluders");
        copy.set_meta(EXTRA, &true.to_variant());
        copy.set_self_modulate(Color::TRANSPARENT_WHITE);
        copy.set_collision_enabled(false);
        copy.set_navigation_enabled(false);
        copy.set_tile_set(layer.get_tile_set().as_ref());
        Self {
            patches: Patches::of_size(Cell::splat(BLOCK)),
            copy: NodeRef::to(&copy),
            center: None,
            copied: BTreeMap::new(),
            is_short: false,
            quota: EngineQuota::default(),
        }
    }

    /// Copies the patches around `player`, nearest first, and drops the others. `count` gives a
    /// tile's number of occluders.
    pub(crate) fn follow(
        &mut self,
        layer: &Gd<TileMapLayer>,
        player: Cell,
        count: impl Fn(Tile) -> usize,
    ) {
        let center = player.divided(Cell::splat(BLOCK));
        let changed = self.patches.take_changed();
        let has_moved = self.center.replace(center) != Some(center);
        if !has_moved && changed.is_empty() {
            return;
        }
        let Some(mut copy) = self.copy.get() else {
            return;
        };
        let near = Rect::of_cell(center).grown(NEAR_PLAYER / BLOCK);
        // Where room is short, the patches that are now nearest must get it.
        let starts_over = has_moved && std::mem::take(&mut self.is_short);
        let is_outdated = |patch: &Cell, _: &mut usize| {
            starts_over || !near.contains(*patch) || changed.contains(patch)
        };
        for (patch, amount) in self.copied.extract_if(.., is_outdated) {
            self.quota.give_back_some(EngineObject::Occluders, amount);
            for coords in self.patches.area(patch).cells() {
                copy.erase_cell(to_vector(coords));
            }
        }

        let mut missing: Vec<Cell> = near.cells().collect();
        missing.retain(|patch| !self.copied.contains_key(patch));
        missing.sort_by_key(|patch| patch.distance_squared(center));
        for patch in missing {
            let cells = self.patches.area(patch).cells();
            let tiles: Vec<(Cell, Tile)> = cells
                .filter_map(|coords| Some((coords, tile_at(layer, coords)?)))
                .filter(|&(_, tile)| count(tile) > 0)
                .collect();
            let amount = tiles.iter().map(|&(_, tile)| count(tile)).sum();
            if !self.quota.take_quietly(EngineObject::Occluders, amount) {
                self.is_short = true;
                return;
            }
            self.copied.insert(patch, amount);
            for (coords, tile) in tiles {
                put_tile(&mut copy, coords, tile);
            }
        }
    }

    /// Adds the copy to the layer, unless that has been done. The game's code may run in here.
    pub(crate) fn add(copy: NodeRef<TileMapLayer>, layer: NodeRef<TileMapLayer>) {
        let Some(mut copy) = copy.get().filter(|copy| copy.get_parent().is_none()) else {
            return;
        };
        let Some(mut layer) = layer.get() else {
            copy.queue_free();
            return;
        };
        vacate_name(&layer, &copy);
        layer
            .add_child_ex(&copy)
            .internal(InternalMode::BACK)
            .done();
    }

    pub(crate) fn remove(self) {
        if let Some(copy) = self.copy.get() {
            discard(copy.upcast());
        }
    }
}
