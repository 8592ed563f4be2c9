//! The crypt's image and the text of its resources. Paths in them are relative, so that the folder
//! can be moved.

use super::level;
use super::tiles::{Tile, atlas};
use crate::canvas::Canvas;
use crate::tile_set_text::{self, SQUARE};

pub(crate) fn image() -> Canvas {
    let images: Vec<Vec<Canvas>> = atlas()
        .into_iter()
        .map(|row| row.into_iter().map(Tile::image).collect())
        .collect();
    let rows: Vec<Vec<&Canvas>> = images.iter().map(|row| row.iter().collect()).collect();
    Canvas::sheet(&rows)
}

pub(crate) fn tile_set() -> String {
    let mut tiles = String::new();
    for tile in atlas().concat() {
        let mut properties = Vec::new();
        if tile.is_solid() {
            properties.push(tile_set_text::collision_property(SQUARE));
        }
        let (x, y) = tile.coords();
        tiles += &tile_set_text::tile_entry(x, y, &properties);
    }
    tile_set_text::with_one_image("crypt", &tiles, "physics_layer_0/collision_layer = 1\n")
}

pub(crate) fn example_scene() -> String {
    let mut text = String::from(
        r#"[gd_scene format=3]

[ext_resource type="TileSet" path="crypt_tiles.tres" id="tiles"]

[node name="CryptExample" type="Node2D"]
"#,
    );
    for (name, tiles) in level::layers() {
        text += &format!("\n[node name=\"{name}\" type=\"TileMapLayer\" parent=\".\"]\n");
        text += &format!("tile_map_data = {}\n", tile_map_data(tiles));
        text += "tile_set = ExtResource(\"tiles\")\n";
    }
    text
}

/// A layer in Godot's format: a version, then each cell's x, y, source, atlas x, atlas y and
/// alternative.
fn tile_map_data(layer: level::Layer) -> String {
    let mut numbers = vec![0];
    for (x, y, tile) in layer {
        let (atlas_x, atlas_y) = tile.coords();
        numbers.extend([x as u16, y as u16, 0, atlas_x as u16, atlas_y as u16, 0]);
    }
    let bytes: Vec<String> = numbers
        .into_iter()
        .flat_map(u16::to_le_bytes)
        .map(|byte| byte.to_string())
        .collect();
    format!("PackedByteArray({})", bytes.join(", "))
}

fn coords_of(tile: Tile) -> String {
    tile_set_text::coords_array(std::iter::once(tile.coords()))
}

fn door_brush(is_locked: bool) -> String {
    let front = coords_of(Tile::Door {
        is_locked,
        is_upright: false,
    });
    let side = coords_of(Tile::Door {
        is_locked,
        is_upright: true,
    });
    format!("atlas_coords = {front}\nside_coords = {side}")
}

pub(crate) fn theme() -> String {
    let door = door_brush(false);
    let locked_door = door_brush(true);
    let urn = coords_of(Tile::Urn);
    format!(
        r#"[gd_resource type="MapGenTheme" format=3]

[ext_resource type="PackedScene" path="crypt_example.tscn" id="example"]

[sub_resource type="MapGenBrush" id="door"]
{door}

[sub_resource type="MapGenBrush" id="locked_door"]
{locked_door}

[sub_resource type="MapGenBrush" id="decor"]
atlas_coords = {urn}

[resource]
example = ExtResource("example")
door = SubResource("door")
locked_door = SubResource("locked_door")
decor = SubResource("decor")
decor_density = 0.015
"#
    )
}
