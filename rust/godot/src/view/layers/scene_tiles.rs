//! Marks the instances of a layer's scene tiles.
//!
//! They are ordinary children, so a duplicate of the layer gets copies of them, and then makes its
//! own as well.

use godot::classes::object::ConnectFlags;
use godot::classes::{Engine, TileMapLayer};
use godot::prelude::*;

use super::tile_access::tile_at;
use crate::engine::{NodeRef, any_thread_callable, connect_quietly, to_cell};
use crate::resources::TileSetReader;
use crate::view::duplicates::{is_copy, is_marked, mark};

const SCENE_TILE: &str = "_map_generator_scene_tile";
/// Holds the instance id of a layer whose new children are looked at. A duplicate has another id.
const WATCHED: &str = "_map_generator_watched";

/// Frees the instances that came along when the layer was duplicated, and marks its own.
pub(crate) fn watch_scene_tiles(layer: &mut Gd<TileMapLayer>) {
    let id = layer.instance_id().to_variant();
    let is_watched = layer.has_meta(WATCHED) && layer.get_meta(WATCHED) == id;
    if is_watched || Engine::singleton().is_editor_hint() || scenes_of(layer).is_empty() {
        return;
    }
    layer.set_meta(WATCHED, &id);
    let children: Vec<_> = layer.get_children().iter_shared().collect();
    for mut child in children.into_iter().rev() {
        if child.has_meta(SCENE_TILE) && is_copy(&child, &layer.clone().upcast()) {
            // Where it is not too late, the copy's `_ready` does not run.
            if !layer.is_inside_tree() {
                layer.remove_child(&child);
            }
            child.queue_free();
        } else {
            mark_if_scene_tile(layer, child);
        }
    }

    // The engine makes the instances whenever it updates the layer, and tells nobody.
    let watched = NodeRef::to(layer);
    let on_child = any_thread_callable("map_generator", move |arguments| {
        if let Some(layer) = watched.get()
            && let Some(Ok(child)) = arguments.first().map(|child| child.try_to())
        {
            mark_if_scene_tile(&layer, child);
        }
    });
    let source = layer.clone().upcast();
    connect_quietly(
        source,
        "child_entered_tree",
        &on_child,
        ConnectFlags::from_ord(0),
    );
}

fn mark_if_scene_tile(layer: &Gd<TileMapLayer>, mut child: Gd<Node>) {
    if is_marked(&child) || child.get_owner().is_some() {
        return;
    }
    let scenes = scenes_of(layer);
    if scenes.iter().any(|scene| is_tile_of(scene, layer, &child)) {
        mark(&mut child, &layer.clone().upcast());
        child.set_meta(SCENE_TILE, &true.to_variant());
    }
}

/// Whether the child is an instance of the scene, and stands where a tile of that scene puts it.
fn is_tile_of(scene: &Gd<PackedScene>, layer: &Gd<TileMapLayer>, child: &Gd<Node>) -> bool {
    // An instance has no path if its scene is built into another file.
    let path = child.get_scene_file_path();
    if !path.is_empty() && path != scene.get_path() {
        return false;
    }
    let Ok(child) = child.clone().try_cast::<Node2D>() else {
        return !path.is_empty();
    };
    // A tile that is turned or flipped takes its root's position with it.
    let Vector2 { x, y } = root_position(scene);
    let signs = [(1.0, 1.0), (-1.0, 1.0), (1.0, -1.0), (-1.0, -1.0)];
    let mut offsets = signs.into_iter().flat_map(|(across, down)| {
        [
            Vector2::new(across * x, down * y),
            Vector2::new(across * y, down * x),
        ]
    });
    offsets.any(|offset| {
        scene_centered_on(layer, child.get_position() - offset).as_ref() == Some(scene)
    })
}

/// The scene of the tile whose middle is at `position`.
fn scene_centered_on(layer: &Gd<TileMapLayer>, position: Vector2) -> Option<Gd<PackedScene>> {
    let coords = layer.local_to_map(position);
    if layer.map_to_local(coords).distance_to(position) > 0.1 {
        return None;
    }
    let tile = tile_at(layer, to_cell(coords))?;
    TileSetReader(layer.get_tile_set()?).scene(tile.untransformed())
}

fn scenes_of(layer: &Gd<TileMapLayer>) -> Vec<Gd<PackedScene>> {
    let Some(tiles) = layer.get_tile_set().map(TileSetReader) else {
        return Vec::new();
    };
    (0..tiles.0.get_source_count())
        .filter_map(|index| tiles.scenes(tiles.0.get_source_id(index)))
        .flatten()
        .filter_map(|tile| tiles.scene(tile))
        .collect()
}

fn root_position(scene: &Gd<PackedScene>) -> Vector2 {
    let Some(state) = scene.get_state().filter(|state| state.get_node_count() > 0) else {
        return Vector2::ZERO;
    };
    for index in 0..state.get_node_property_count(0) {
        if state.get_node_property_name(0, index) == "position" {
            let position = state.get_node_property_value(0, index);
            return position.try_to().unwrap_or_default();
        }
    }
    match state.get_node_instance(0) {
        Some(base) => root_position(&base),
        None => Vector2::ZERO,
    }
}
