//! Writes a view's tiles to its layers, and takes them off again.
//!
//! This file claims the layers, updates them and lets go of them. `cells` writes and erases tiles,
//! and `limits` keeps those within what the engine can hold. `past_limits` and `near_scenes` make
//! up for what it cannot.

mod cells;
mod limits;
mod near_scenes;
mod past_limits;

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use godot::classes::TileMapLayer;
use godot::classes::node::InternalMode;
use godot::prelude::*;
use mapgen_core::grid::{Cell, Rect};
use mapgen_core::tiles::Tile;
use mapgen_core::tiles::schedule::{BLOCK, Blocks, WIDE_QUADRANT};

use super::layer_spec::{EXTRA, LayerSpec, discard, set_sorts_extras};
use super::own_cells::{OwnCells, remove_copied_map};
use super::quadrants::{MOST_PHYSICS_QUADRANTS, Quadrant, restore_quadrants};
use super::scene_tiles::watch_scene_tiles;
use super::targets::lend_tile_set;
use crate::engine::{NodeRef, all_children, vacate_name};
use crate::view::engine_limits::{TileCosts, turn_back_on};
use crate::view::{LayerLook, free_copies_under};
use limits::TileQuota;
use past_limits::LayerStandIns;

pub(crate) use super::tile_access::put_tile;

/// One tile to write, at a layer's own coordinates.
pub(crate) struct PlacedTile {
    pub layer: usize,
    pub coords: Cell,
    pub tile: Tile,
}

pub(crate) struct TileWriter {
    pub specs: Vec<LayerSpec>,
    pub blocks: Blocks,
    /// The coordinates that may get a tile. `None` if the layers only host a world's chunks.
    bounds: Option<Rect>,
    /// One for each host that is painted, from `claim` until `wipe`.
    own_cells: RefCell<Rc<[OwnCells]>>,
    /// One for each spec, from `claim` until `wipe`.
    layers: RefCell<Vec<NodeRef<TileMapLayer>>>,
    /// The number of tiles by layer, group and block, which tells the order and the cost of
    /// erasing.
    tally: RefCell<BTreeMap<(usize, Cell, Cell), usize>>,
    /// The layers that have changed since `update`.
    stale: RefCell<BTreeSet<usize>>,
    /// One for each host that has extra layers.
    looks: RefCell<Vec<Rc<LayerLook>>>,
    /// Children of the layers that may be scene tiles or extra layers of an earlier map.
    former: RefCell<Vec<NodeRef<Node>>>,
    /// `None` for a map that is too small to get near the engine's limits.
    costs: Option<Rc<TileCosts>>,
    quota: TileQuota,
    /// By the index of the spec.
    stand_ins: RefCell<BTreeMap<usize, LayerStandIns>>,
}

impl TileWriter {
    pub(crate) fn new(
        specs: Vec<LayerSpec>,
        blocks: Blocks,
        bounds: Option<Rect>,
        costs: Option<Rc<TileCosts>>,
    ) -> Self {
        Self {
            specs,
            blocks,
            bounds,
            own_cells: RefCell::default(),
            stand_ins: RefCell::default(),
            layers: RefCell::default(),
            tally: RefCell::default(),
            stale: RefCell::default(),
            looks: RefCell::default(),
            former: RefCell::default(),
            costs,
            quota: TileQuota::default(),
        }
    }

    /// Takes any earlier map off the layers, and gives them their TileSets.
    pub(crate) fn claim(&self, is_large: bool) {
        let mut layers = Vec::new();
        let mut own_cells = Vec::new();
        for spec in &self.specs {
            layers.push(self.claim_layer(spec, &mut own_cells).unwrap_or_default());
        }
        self.own_cells.replace(own_cells.into());
        self.layers.replace(layers);
        if is_large {
            self.resize_quadrants(Quadrant::Rendering, WIDE_QUADRANT);
        }
        self.stale.borrow_mut().extend(0..self.specs.len());
    }

    pub(crate) fn own_cells(&self) -> Rc<[OwnCells]> {
        self.own_cells.borrow().clone()
    }

    /// Makes the physics quadrants as small as a flat block is high. Otherwise a layer would
    /// rebuild a quadrant once for each block in it. Call it before painting.
    pub(crate) fn fit_physics_to_blocks(&self, cells: i64) {
        let size = self.blocks.height.max(2);
        if size < BLOCK && cells / i64::from(size * size) <= MOST_PHYSICS_QUADRANTS {
            self.resize_quadrants(Quadrant::Physics, size);
        }
    }

    /// Makes the tiles visible and solid now. Scene tiles run the game's code in here.
    pub(crate) fn update(&self) {
        let layers = self.layers.borrow().clone();
        for index in self.stale.take() {
            let spec = &self.specs[index];
            let layer = layers.get(index).copied().unwrap_or_default();
            // Extra layers wait until now, since their host may not have been able to take a child
            // before.
            if spec.is_extra()
                && let Some(mut host) = spec.host.get()
                && let Some(layer) = layer.get()
                && layer.get_parent().is_none()
            {
                vacate_name(&host, &layer);
                host.add_child_ex(&layer)
                    .force_readable_name(true)
                    .internal(InternalMode::FRONT)
                    .done();
            }
            // The layer is looked up again, since the game may have freed it in `add_child`.
            if let Some(mut layer) = layer.get() {
                layer.update_internals();
            }
        }
        self.detach_former();
    }

    /// Does now what the engine would do at the end of the frame, for layers that were wiped.
    pub(crate) fn update_hosts(&self) {
        for spec in &self.specs {
            if let Some(mut host) = spec.host.get() {
                host.update_internals();
            }
        }
        self.detach_former();
    }

    /// Passes on to the extra layers what the game has changed on their hosts.
    pub(crate) fn follow_hosts(&self) {
        let looks = self.looks.borrow().clone();
        for look in looks {
            for (name, value) in look.changes() {
                self.set_on_extras(look.host, &name, &value);
            }
        }
    }

    /// Removes the map's tiles, puts back those that it covered, and lets go of the layers.
    pub(crate) fn wipe(&self) {
        self.tally.take();
        self.quota.give_back_all();
        for (spec, layer) in self.specs.iter().zip(self.live_layers()) {
            if !spec.is_extra()
                && let Some(layer) = layer
            {
                self.note_children(&layer);
            }
        }
        self.remove_stand_ins();
        for own in self.own_cells.take().iter() {
            own.give_back();
        }
        for (spec, layer) in self.specs.iter().zip(self.layers.take()) {
            match layer.get() {
                Some(layer) if spec.is_extra() => discard(layer.upcast()),
                Some(mut layer) => {
                    restore_settings(&mut layer);
                    set_sorts_extras(&mut layer, false);
                }
                None => {}
            }
        }
    }

    /// Makes the spec's extra layer, or else readies its host. `None` if the host was freed.
    fn claim_layer(
        &self,
        spec: &LayerSpec,
        own_cells: &mut Vec<OwnCells>,
    ) -> Option<NodeRef<TileMapLayer>> {
        let mut host = spec.host.get()?;
        if let Some(extra) = &spec.extra {
            let layer = extra.create(&host, &self.look_of(&host), &spec.tile_set);
            return Some(NodeRef::to(&layer));
        }
        self.note_children(&host);
        free_copies_under(&host.clone().upcast());
        discard_extras(&host);
        if own_cells.iter().all(|own| own.layer != spec.host) {
            own_cells.push(OwnCells::claim(&mut host, self.bounds, spec.is_baked));
        }
        restore_settings(&mut host);
        set_sorts_extras(&mut host, spec.sorts_extras);
        lend_tile_set(&mut host, &spec.tile_set);
        // A duplicate drops its extra layers whole, with their scene tiles.
        if !host.has_meta(EXTRA) {
            watch_scene_tiles(&mut host);
        }
        Some(spec.host)
    }

    fn resize_quadrants(&self, quadrant: Quadrant, size: i32) {
        for mut layer in self.live_layers().into_iter().flatten() {
            quadrant.resize(&mut layer, size);
        }
    }

    /// Sets a property on each extra layer of `host` that has no value of its own for it.
    fn set_on_extras(&self, host: NodeRef<TileMapLayer>, property: &StringName, value: &Variant) {
        for (spec, layer) in self.specs.iter().zip(self.live_layers()) {
            if spec.host == host
                && let Some(extra) = &spec.extra
                && !extra.overrides(property)
                && let Some(mut layer) = layer
            {
                layer.set(property, value);
            }
        }
    }

    fn look_of(&self, host: &Gd<TileMapLayer>) -> Rc<LayerLook> {
        let known = self
            .looks
            .borrow()
            .iter()
            .find(|look| look.host == NodeRef::to(host))
            .cloned();
        if let Some(look) = known {
            return look;
        }
        let look = Rc::new(LayerLook::of(host));
        self.looks.borrow_mut().push(look.clone());
        look
    }

    /// The layer's present children leave the tree at the next update, if they are queued to be
    /// freed by then.
    fn note_children(&self, layer: &Gd<TileMapLayer>) {
        for child in all_children(&layer.clone().upcast()) {
            if !child.is_queued_for_deletion() {
                self.former.borrow_mut().push(NodeRef::to(&child));
            }
        }
    }

    /// The engine only queues an erased scene tile to be freed, which leaves its body there until
    /// the frame ends. So this takes such nodes out of the tree now.
    fn detach_former(&self) {
        for node in self.former.take().into_iter().rev() {
            if let Some(node) = node.get()
                && node.is_queued_for_deletion()
                && let Some(mut parent) = node.get_parent()
            {
                parent.remove_child(&node);
            }
        }
    }

    fn live_layer(&self, index: usize) -> Option<Gd<TileMapLayer>> {
        self.layers.borrow().get(index)?.get()
    }

    /// The layer of each spec, or `None` where it was freed.
    pub(crate) fn live_layers(&self) -> Vec<Option<Gd<TileMapLayer>>> {
        self.layers
            .borrow()
            .iter()
            .map(|layer| layer.get())
            .collect()
    }
}

/// Takes a map off the layer if it came along when the layer was duplicated.
pub(crate) fn empty_if_copy(layer: &mut Gd<TileMapLayer>) {
    if remove_copied_map(layer) {
        restore_settings(layer);
        set_sorts_extras(layer, false);
        discard_extras(layer);
    }
}

/// Undoes what was changed on the layer for the sake of a large map.
fn restore_settings(layer: &mut Gd<TileMapLayer>) {
    turn_back_on(layer);
    restore_quadrants(layer);
}

/// A duplicated layer comes with copies of its extra layers.
fn discard_extras(host: &Gd<TileMapLayer>) {
    for child in all_children(&host.clone().upcast()) {
        if child.has_meta(EXTRA) {
            discard(child);
        }
    }
}

impl Drop for TileWriter {
    /// Nothing else would free an extra layer that never reached its host.
    fn drop(&mut self) {
        for (spec, layer) in self.specs.iter().zip(self.live_layers()) {
            if spec.is_extra()
                && let Some(layer) = layer
                && layer.get_parent().is_none()
            {
                layer.free();
            }
        }
    }
}
