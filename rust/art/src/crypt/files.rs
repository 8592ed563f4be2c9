//! The crypt's image and the text of its resources. Paths in them are relative, so that the folder can be moved.

use super::level;
use super::tiles::{Tile, atlas};
use crate::canvas::Canvas;
use crate::resources::SQUARE;

pub(crate) fn image() -> Canvas {
    let images: Vec<Vec<Canvas>> = atlas()
        .into_iter()
        .map(|row| row.into_iter().map(Tile::image).collect())
        .collect();
    Canvas::sheet(
        &images
            .iter()
            .map(|row| row.iter().collect())
            .collect::<Vec<_>>(),
    )
}

pub(crate) fn tile_set() -> String {
    let mut text = String::from(
        r#"[gd_resource type="TileSet" format=3]

[ext_resource type="Texture2D" path="crypt.png" id="crypt"]

[sub_resource type="CanvasTexture" id="texture"]
diffuse_texture = ExtResource("crypt")
texture_filter = 1

[sub_resource type="TileSetAtlasSource" id="source"]
resource_name = "crypt"
texture = SubResource("texture")
"#,
    );
    for tile in atlas().concat() {
        let (x, y) = tile.coords();
        text += &format!("{x}:{y}/0 = 0\n");
        if tile.is_solid() {
            text += &format!("{x}:{y}/0/physics_layer_0/polygon_0/points = {SQUARE}\n");
        }
    }
    text + "\n[resource]\nphysics_layer_0/collision_layer = 1\nsources/0 = SubResource(\"source\")\n"
}

pub(crate) fn example_scene() -> String {
    let mut text = String::from(
        r#"[gd_scene format=3]

[ext_resource type="TileSet" path="crypt_tiles.tres" id="tiles"]

[node name="CryptExample" type="Node2D"]
"#,
    );
    for (name, tiles) in level::layers() {
        // The engine's tile_map_data: a version, then x, y, source, atlas x, atlas y and alternative for each cell.
        let record = |(x, y, tile): (i32, i32, Tile)| {
            [
                x as u16,
                y as u16,
                0,
                tile.coords().0 as u16,
                tile.coords().1 as u16,
                0,
            ]
        };
        let numbers = [0].into_iter().chain(tiles.into_iter().flat_map(record));
        let bytes: Vec<String> = numbers
            .flat_map(u16::to_le_bytes)
            .map(|byte| byte.to_string())
            .collect();
        text += &format!("\n[node name=\"{name}\" type=\"TileMapLayer\" parent=\".\"]\n");
        text += &format!(
            "tile_map_data = PackedByteArray({})\ntile_set = ExtResource(\"tiles\")\n",
            bytes.join(", ")
        );
    }
    text
}

pub(crate) fn theme() -> String {
    let list = |tile: Tile| format!("Array[Vector2i]([Vector2i{:?}])", tile.coords());
    let door = |is_locked| {
        let [front, side] = [false, true].map(|is_upright| {
            list(Tile::Door {
                is_locked,
                is_upright,
            })
        });
        format!("atlas_coords = {front}\nside_coords = {side}")
    };
    let locked_door = door(true);
    let door = door(false);
    let urn = list(Tile::Urn);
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
