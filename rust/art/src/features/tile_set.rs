//! The text of the features' TileSet.

use super::feature::{Body, Feature, Role, Tile};
use crate::canvas::TILE;
use crate::tile_set_text::{self, LAYERS, SQUARE, TERRAIN_SET_ONLY};

/// A feature's index is its source id, and its terrain if it has one.
pub(crate) fn tile_set(features: &[Feature]) -> String {
    let mut text = tile_set_text::header(features.iter().map(|feature| feature.name));
    for (id, feature) in features.iter().enumerate() {
        text += &source(id, feature);
    }
    let is_all_open = features.iter().all(|feature| feature.body == Body::Open);
    text += if is_all_open {
        TERRAIN_SET_ONLY
    } else {
        LAYERS
    };
    for (id, feature) in features.iter().enumerate() {
        if feature.is_terrain() {
            text += &tile_set_text::terrain_entry(id, feature.name, &feature.colour_text());
        }
    }
    for (id, feature) in features.iter().enumerate() {
        text += &tile_set_text::source_entry(id, feature.name);
    }
    text
}

fn source(id: usize, feature: &Feature) -> String {
    let name = feature.name;
    let mut text = String::new();
    if let Body::Solid(polygon) = feature.body {
        text += &format!("\n[sub_resource type=\"OccluderPolygon2D\" id=\"{name}_occluder\"]\n");
        text += &format!("polygon = {polygon}\n");
    }
    text += &tile_set_text::source_header(name);
    for (x, y, tile) in feature.placed_tiles() {
        let (columns, rows) = tile.cells();
        if (columns, rows) != (1, 1) {
            text += &format!("{x}:{y}/size_in_atlas = Vector2i({columns}, {rows})\n");
        }
        if let Some(speed) = feature.speed {
            text += &format!("{x}:{y}/animation_speed = {speed:?}\n");
            for frame in 0..tile.frames.len() {
                text += &format!("{x}:{y}/animation_frame_{frame}/duration = 1.0\n");
            }
        }
        text += &tile_set_text::tile_entry(x, y, &tile_properties(id, feature, tile));
    }
    text
}

fn tile_properties(terrain: usize, feature: &Feature, tile: &Tile) -> Vec<String> {
    let name = feature.name;
    let mut properties = match feature.body {
        Body::Open => Vec::new(),
        Body::Pit => vec![tile_set_text::collision_property(SQUARE)],
        Body::Platform => vec![
            tile_set_text::collision_property("PackedVector2Array(-8, -8, 8, -8, 8, -4, -8, -4)"),
            "physics_layer_0/polygon_0/one_way = true".to_owned(),
        ],
        Body::Solid(polygon) => vec![
            format!("occlusion_layer_0/polygon_0/polygon = SubResource(\"{name}_occluder\")"),
            tile_set_text::collision_property(polygon),
        ],
    };
    let (_, rows) = tile.cells();
    if rows > 1 {
        // Godot centres a tile on its cell, but a tall one must stand in it.
        let lift = (rows as i32 - 1) * TILE / 2;
        properties.push(format!("texture_origin = Vector2i(0, {lift})"));
    }
    if tile.probability != 1.0 {
        properties.push(format!("probability = {:?}", tile.probability));
    }
    if let Role::Terrain(neighbours) = tile.role {
        properties.extend(tile_set_text::terrain_properties(terrain, neighbours));
    }
    properties
}
