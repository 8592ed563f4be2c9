//! Keeps up the stand-ins of the layers whose collision or occluders had to be turned off.

use godot::classes::Engine;
use godot::prelude::*;
use mapgen_core::grid::Cell;

use super::TileWriter;
use crate::engine::NodeRef;
use crate::view::engine_limits::{EngineObject, was_turned_off};
use crate::view::layers::stand_ins::{NearOccluders, StandInBodies};

/// What stands in for one layer's own objects.
#[derive(Default)]
pub(super) struct LayerStandIns {
    bodies: Option<StandInBodies>,
    occluders: Option<NearOccluders>,
}

impl TileWriter {
    /// Notes that a tile has changed. `coords` are the layer's own.
    pub(super) fn touch(&self, index: usize, coords: Cell) {
        if let Some(stand_ins) = self.stand_ins.borrow_mut().get_mut(&index) {
            if let Some(bodies) = &mut stand_ins.bodies {
                bodies.patches.touch(coords);
            }
            if let Some(occluders) = &mut stand_ins.occluders {
                occluders.patches.touch(coords);
            }
        }
    }

    /// Brings the stand-ins up to date with the tiles and the player. The game's code may run in
    /// here.
    pub(crate) fn update_stand_ins(&self, player: Cell) {
        if !self.is_past_limits() || Engine::singleton().is_editor_hint() {
            return;
        }
        for index in 0..self.specs.len() {
            self.update_bodies(index);
            self.update_occluders(index, self.specs[index].own_coords(player));
        }
    }

    pub(super) fn remove_stand_ins(&self) {
        for stand_ins in self.stand_ins.take().into_values() {
            if let Some(bodies) = stand_ins.bodies {
                bodies.remove();
            }
            if let Some(occluders) = stand_ins.occluders {
                occluders.remove();
            }
        }
    }

    fn update_bodies(&self, index: usize) {
        let Some(costs) = &self.costs else { return };
        let Some(layer) = self.live_layer(index) else {
            return;
        };
        let has_physics = self.specs[index].tile_set.get_physics_layers_count() > 0;
        if !has_physics || !was_turned_off(&layer, EngineObject::Bodies) {
            return;
        }
        let mut all = self.stand_ins.borrow_mut();
        let bodies = &mut all.entry(index).or_default().bodies;
        let bodies = bodies.get_or_insert_with(|| StandInBodies::of(&layer, self.blocks));
        let made = bodies.rebuild(&layer, &costs.shapes);
        drop(all);
        let layer = NodeRef::to(&layer);
        for body in made {
            StandInBodies::add(body, layer);
        }
    }

    fn update_occluders(&self, index: usize, player: Cell) {
        let Some(costs) = &self.costs else { return };
        let Some(layer) = self.live_layer(index) else {
            return;
        };
        let has_occlusion = self.specs[index].tile_set.get_occlusion_layers_count() > 0;
        if !has_occlusion || !was_turned_off(&layer, EngineObject::Occluders) {
            return;
        }
        let count = |tile| {
            costs
                .of(&self.specs, index, tile)
                .amount(EngineObject::Occluders)
        };
        let mut all = self.stand_ins.borrow_mut();
        let occluders = &mut all.entry(index).or_default().occluders;
        let occluders = occluders.get_or_insert_with(|| NearOccluders::of(&layer));
        occluders.follow(&layer, player, count);
        let copy = occluders.copy;
        drop(all);
        NearOccluders::add(copy, NodeRef::to(&layer));
    }
}
