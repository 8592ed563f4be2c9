//! Reads the physics layers that a tile collides on, so that other tiles can be put on the same.

use godot::classes::{ClassDb, PhysicsMaterial, SceneState, TileSet};
use godot::prelude::*;
use mapgen_core::tiles::Tile;

use super::TileSetReader;

/// One of a TileSet's physics layers.
#[derive(Clone, PartialEq)]
pub(crate) struct PhysicsLayer {
    /// Its `collision_layer`.
    pub bits: u32,
    mask: u32,
    material: Option<Gd<PhysicsMaterial>>,
}

impl PhysicsLayer {
    /// The engine's default.
    pub(crate) const FIRST: Self = Self {
        bits: 1,
        mask: 1,
        material: None,
    };

    pub(crate) fn add_to(&self, tile_set: &mut Gd<TileSet>) {
        let index = tile_set.get_physics_layers_count();
        tile_set.add_physics_layer();
        tile_set.set_physics_layer_collision_layer(index, self.bits);
        tile_set.set_physics_layer_collision_mask(index, self.mask);
        tile_set.set_physics_layer_physics_material(index, self.material.as_ref());
    }
}

impl TileSetReader {
    /// The physics layers of the tile's polygons or, for a scene tile, of its bodies.
    pub(crate) fn physics_of(&self, tile: Tile) -> Vec<PhysicsLayer> {
        if let Some(scene) = self.scene(tile) {
            let with_bits = |bits| PhysicsLayer {
                bits,
                ..PhysicsLayer::FIRST
            };
            return body_layers_in(&scene).into_iter().map(with_bits).collect();
        }
        let read = |index| PhysicsLayer {
            bits: self.0.get_physics_layer_collision_layer(index),
            mask: self.0.get_physics_layer_collision_mask(index),
            material: self.0.get_physics_layer_physics_material(index),
        };
        self.physics_layers_of(tile).into_iter().map(read).collect()
    }
}

/// The `collision_layer` of each of the scene's bodies, read without making any of them.
fn body_layers_in(scene: &Gd<PackedScene>) -> Vec<u32> {
    let Some(state) = scene.get_state() else {
        return Vec::new();
    };
    let classes = ClassDb::singleton();
    let mut layers = Vec::new();
    for node in 0..state.get_node_count() {
        let stored = stored_layer(&state, node);
        if let Some(inner) = state.get_node_instance(node) {
            let inherited = body_layers_in(&inner).into_iter();
            layers.extend(inherited.map(|bits| stored.unwrap_or(bits)));
        } else if classes.is_parent_class(&state.get_node_type(node), "PhysicsBody2D") {
            layers.push(stored.unwrap_or(PhysicsLayer::FIRST.bits));
        }
    }
    layers
}

/// `None` if the scene leaves the node's `collision_layer` as it is.
fn stored_layer(state: &Gd<SceneState>, node: i32) -> Option<u32> {
    let is_layer = |&index: &i32| state.get_node_property_name(node, index) == "collision_layer";
    let index = (0..state.get_node_property_count(node)).find(is_layer)?;
    state.get_node_property_value(node, index).try_to().ok()
}
