//! Describes the extra layers of a theme with an example: copies of the example's layers, and
//! layers over those.

use godot::classes::{RenderingServer, TileSet};
use godot::prelude::*;
use mapgen_core::tiles::Example;

use crate::resources::{ExampleLayer, ExampleScene};
use crate::view::layers::layer_spec::{ExtraLayer, LayerSpec};

/// Children of the floor layer that look like the example's layers.
pub(super) fn copies(scene: &ExampleScene, example: &Example, floor: &LayerSpec) -> Vec<LayerSpec> {
    let copy = |(index, layer): (usize, &ExampleLayer)| {
        let mut extra = like(layer, &layer.name);
        if example.passable_layers.contains(&index) {
            extra = extra.with("collision_enabled", false);
        }
        floor.child(
            &layer.tiles.tile_set,
            ordered(extra, layer.z_index, layer.is_y_sorted),
        )
    };
    scene.layers.iter().enumerate().map(copy).collect()
}

pub(super) fn like(layer: &ExampleLayer, name: &str) -> ExtraLayer {
    ExtraLayer {
        name: name.into(),
        offset: layer.offset,
        square_on: None,
        properties: layer.properties.clone(),
        labels: layer.labels.clone(),
        only_collides: false,
    }
}

/// A layer that is drawn over all of the example's. `last` is the spec of the example's last layer.
pub(super) fn on_top(
    name: &str,
    scene: &ExampleScene,
    last: &LayerSpec,
    tile_set: &Gd<TileSet>,
) -> LayerSpec {
    let highest = scene
        .layers
        .iter()
        .map(|layer| layer.z_index)
        .max()
        .unwrap_or(0);
    // A z-index counts from the host's. Where the game's own layers are used, the host is the last
    // of them.
    let host_z_index = if last.is_extra() {
        0
    } else {
        scene.layers.last().map_or(0, |layer| layer.z_index)
    };
    let is_y_sorted = scene
        .layers
        .iter()
        .any(|layer| layer.is_y_sorted && layer.z_index == highest);
    let extra = ordered(ExtraLayer::named(name), highest - host_z_index, is_y_sorted);
    last.child(tile_set, extra)
}

fn ordered(layer: ExtraLayer, z_index: i32, is_y_sorted: bool) -> ExtraLayer {
    let z_index = z_index.clamp(
        RenderingServer::CANVAS_ITEM_Z_MIN,
        RenderingServer::CANVAS_ITEM_Z_MAX,
    );
    layer
        .with("z_index", z_index)
        .with("y_sort_enabled", is_y_sorted)
}
