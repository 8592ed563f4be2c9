//! The text of the themes' `.tres` files. Paths in them are relative, so that the folder can be
//! moved or copied.

use crate::atlas;
use crate::themes::Theme;
use crate::tile::{Role, Tile};
use crate::tile_set_text::{self, LAYERS, SQUARE};

const BRUSHES: [(&str, Role); 5] = [
    ("floor", Role::Floor),
    ("door", Role::Door),
    ("open_door", Role::OpenDoor),
    ("locked_door", Role::LockedDoor),
    ("decor", Role::Decor),
];

/// The TileSet. A theme's index is both its source id and its terrain.
pub(crate) fn tile_set(themes: &[Theme]) -> String {
    let mut text = tile_set_text::header(themes.iter().map(|theme| theme.name));
    text +=
        &format!("\n[sub_resource type=\"OccluderPolygon2D\" id=\"square\"]\npolygon = {SQUARE}\n");
    for (id, theme) in themes.iter().enumerate() {
        text += &source(id, theme);
    }
    text += LAYERS;
    for (id, theme) in themes.iter().enumerate() {
        text += &tile_set_text::terrain_entry(id, theme.terrain_name, theme.terrain_colour);
    }
    for (id, theme) in themes.iter().enumerate() {
        text += &tile_set_text::source_entry(id, theme.name);
    }
    text
}

fn source(id: usize, theme: &Theme) -> String {
    let mut text = tile_set_text::source_header(theme.name);
    for (x, y, tile) in atlas::tiles(theme) {
        text += &tile_set_text::tile_entry(x, y, &tile_properties(id, tile));
    }
    text
}

fn tile_properties(terrain: usize, tile: &Tile) -> Vec<String> {
    let mut properties = Vec::new();
    if tile.probability != 1.0 {
        properties.push(format!("probability = {:?}", tile.probability));
    }
    if matches!(tile.role, Role::Wall(_) | Role::Door | Role::LockedDoor) {
        properties.push("occlusion_layer_0/polygon_0/polygon = SubResource(\"square\")".to_owned());
    }
    if matches!(tile.role, Role::Wall(_) | Role::LockedDoor) {
        properties.push(tile_set_text::collision_property(SQUARE));
    }
    if let Role::Wall(neighbours) = tile.role {
        properties.extend(tile_set_text::terrain_properties(terrain, neighbours));
    }
    properties
}

/// The MapGenTheme. No brush flips its tiles, because all of them are lit from above.
pub(crate) fn theme(id: usize, theme: &Theme, tile_set: &str) -> String {
    let mut text = format!(
        r#"[gd_resource type="MapGenTheme" format=3]

[ext_resource type="TileSet" path="{tile_set}" id="tiles"]

[sub_resource type="MapGenBrush" id="wall"]
mode = 1
source_id = {id}
terrain_set = 0
terrain = {id}
"#
    );
    for (brush, role) in BRUSHES {
        let coords = tile_set_text::coords_array(atlas::coords(theme, role));
        text += &format!(
            r#"
[sub_resource type="MapGenBrush" id="{brush}"]
mode = 0
source_id = {id}
atlas_coords = {coords}
random_flip = false
"#
        );
    }
    text += "\n[resource]\ntile_set = ExtResource(\"tiles\")\nwall = SubResource(\"wall\")\n";
    for (brush, _) in BRUSHES {
        text += &format!("{brush} = SubResource(\"{brush}\")\n");
    }
    text + &format!("decor_density = {}\n", theme.decor_density)
}
