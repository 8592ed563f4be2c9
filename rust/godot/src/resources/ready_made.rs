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
const SIDE_VIEW_NAMES: [&str; 5] = ["platform", "ladder", "spikes", "water", "lava"];
const TILE_SETS: [&str; 2] = ["features/tiles.tres", "features/side_view/tiles.tres"];

/// `None` if there is none of this name, or the game was exported without it.
pub(crate) fn ready_made_feature(name: &str) -> Option<Gd<MapGenFeature>> {
    let folder = if NAMES.contains(&name) {
        "features"
    } else if OUTDOOR_NAMES.contains(&name) {
        "features/outdoors"
    } else {
        return side_view_feature(name);
    };
    load_feature(folder, name)
}

/// Like [`ready_made_feature`], for the features that are drawn from the side.
pub(crate) fn side_view_feature(name: &str) -> Option<Gd<MapGenFeature>> {
    if SIDE_VIEW_NAMES.contains(&name) {
        load_feature("features/side_view", name)
    } else {
        None
    }
}

fn load_feature(folder: &str, name: &str) -> Option<Gd<MapGenFeature>> {
    let path = addon_file(&format!("{folder}/{name}.tres"));
    if !ResourceLoader::singleton().exists(&path) {
        return None;
    }
    try_load(&path).ok()
}

/// Whether this is the ready-made features' TileSet, and the game has not chosen physics layers of
/// its own for it.
pub(crate) fn has_ready_made_physics(tile_set: &Gd<TileSet>) -> bool {
    TILE_SETS
        .iter()
        .any(|path| tile_set.get_path() == addon_file(path).as_str())
        && tile_set.get_physics_layers_count() == 1
        && tile_set.get_physics_layer_collision_layer(0) == PhysicsLayer::FIRST.bits
}
