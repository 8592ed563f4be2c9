//! Finds the addon's ready-made features.

use godot::classes::{ResourceLoader, TileSet};
use godot::prelude::*;

use super::{MapGenFeature, PhysicsLayer};
use crate::engine::addon_file;

/// A name may come from a save, so no other is ever made into a path.
const NAMES: [&str; 8] = [
    "water", "lava", "chasm", "grass", "rubble", "pillars", "shallows", "bridge",
];
const OUTDOOR_NAMES: [&str; 18] = [
    "sea", "beach", "mountain", "snow", "desert", "swamp", "forest", "meadow", "river", "road",
    "tree", "pine", "peak", "cactus", "bush", "rock", "flowers", "reeds",
];
const TILE_SET: &str = "features/tiles.tres";

/// `None` if there is none of this name, or the game was exported without it.
pub(crate) fn ready_made_feature(name: &str) -> Option<Gd<MapGenFeature>> {
    let folder = if NAMES.contains(&name) {
        "features"
    } else if OUTDOOR_NAMES.contains(&name) {
        "features/outdoors"
    } else {
        return None;
    };
    let path = addon_file(&format!("{folder}/{name}.tres"));
    if !ResourceLoader::singleton().exists(&path) {
        return None;
    }
    try_load(&path).ok()
}

/// Whether this is the ready-made features' TileSet, and the game has not chosen physics layers of
/// its own for it.
pub(crate) fn has_ready_made_physics(tile_set: &Gd<TileSet>) -> bool {
    tile_set.get_path() == addon_file(TILE_SET).as_str()
        && tile_set.get_physics_layers_count() == 1
        && tile_set.get_physics_layer_collision_layer(0) == PhysicsLayer::FIRST.bits
}
