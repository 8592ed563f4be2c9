//! The text of the `.tres` files. Paths in them are relative, so that the folder can be moved or copied.

use crate::atlas;
use crate::neighbours::Neighbours;
use crate::themes::Theme;
use crate::tile::{Role, Tile};

pub(crate) const SQUARE: &str = "PackedVector2Array(-8, -8, 8, -8, 8, 8, -8, 8)";

const BRUSHES: [(&str, Role); 5] = [
    ("floor", Role::Floor),
    ("door", Role::Door),
    ("open_door", Role::OpenDoor),
    ("locked_door", Role::LockedDoor),
    ("decor", Role::Decor),
];

/// The TileSet. A theme's index is both its source id and its terrain.
pub(crate) fn tile_set(themes: &[Theme]) -> String {
    let mut text = tile_set_header(themes.iter().map(|theme| theme.name));
    text +=
        &format!("\n[sub_resource type=\"OccluderPolygon2D\" id=\"square\"]\npolygon = {SQUARE}\n");
    for (id, theme) in themes.iter().enumerate() {
        text += &source(id, theme);
    }
    text += LAYERS;
    for (
        id,
        Theme {
            terrain_name,
            terrain_colour,
            ..
        },
    ) in themes.iter().enumerate()
    {
        text += &terrain_entry(id, terrain_name, terrain_colour);
    }
    for (id, Theme { name, .. }) in themes.iter().enumerate() {
        text += &format!("sources/{id} = SubResource(\"{name}_source\")\n");
    }
    text
}

fn source(id: usize, theme: &Theme) -> String {
    let mut text = source_header(theme.name);
    for (x, y, tile) in atlas::tiles(theme) {
        text += &tile_entry(x, y, &tile_properties(id, tile));
    }
    text
}

/// The start of a TileSet's file, which loads one image for each name.
pub(crate) fn tile_set_header<'a>(names: impl Iterator<Item = &'a str>) -> String {
    let mut text = String::from("[gd_resource type=\"TileSet\" format=3]\n\n");
    for name in names {
        text += &format!("[ext_resource type=\"Texture2D\" path=\"{name}.png\" id=\"{name}\"]\n");
    }
    text
}

/// The start of a TileSet's own properties: one occlusion layer, one physics layer and one terrain set.
pub(crate) const LAYERS: &str = "
[resource]
occlusion_layer_0/light_mask = 1
physics_layer_0/collision_layer = 1
terrain_set_0/mode = 0
";

pub(crate) fn terrain_entry(id: usize, name: &str, colour: &str) -> String {
    format!(
        "terrain_set_0/terrain_{id}/name = \"{name}\"\nterrain_set_0/terrain_{id}/color = {colour}\n"
    )
}

/// The CanvasTexture keeps the pixels crisp whatever the project's default filter is. Godot's padding
/// must stay on: without it, neighbouring tiles bleed in when the camera is half a pixel off.
pub(crate) fn source_header(name: &str) -> String {
    format!(
        r#"
[sub_resource type="CanvasTexture" id="{name}_texture"]
diffuse_texture = ExtResource("{name}")
texture_filter = 1

[sub_resource type="TileSetAtlasSource" id="{name}_source"]
resource_name = "{name}"
texture = SubResource("{name}_texture")
"#
    )
}

pub(crate) fn tile_entry(x: usize, y: usize, properties: &[String]) -> String {
    let mut text = format!("{x}:{y}/0 = 0\n");
    for property in properties {
        text += &format!("{x}:{y}/0/{property}\n");
    }
    text
}

pub(crate) fn terrain_properties(
    terrain: usize,
    neighbours: Neighbours,
) -> impl Iterator<Item = String> {
    let bits = neighbours
        .peering_bits()
        .map(move |bit| format!("terrains_peering_bit/{bit} = {terrain}"));
    ["terrain_set = 0".to_owned(), format!("terrain = {terrain}")]
        .into_iter()
        .chain(bits)
}

pub(crate) fn coords_array(coords: impl Iterator<Item = (usize, usize)>) -> String {
    let coords: Vec<_> = coords.map(|(x, y)| format!("Vector2i({x}, {y})")).collect();
    format!("Array[Vector2i]([{}])", coords.join(", "))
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
        properties.push(format!("physics_layer_0/polygon_0/points = {SQUARE}"));
    }
    if let Role::Wall(neighbours) = tile.role {
        properties.extend(terrain_properties(terrain, neighbours));
    }
    properties
}

/// The MapGenTheme. No brush flips its tiles, because all of them are lit from above.
pub(crate) fn theme(id: usize, theme: &Theme) -> String {
    let mut text = format!(
        r#"[gd_resource type="MapGenTheme" format=3]

[ext_resource type="TileSet" path="tiles.tres" id="tiles"]

[sub_resource type="MapGenBrush" id="wall"]
mode = 1
source_id = {id}
terrain_set = 0
terrain = {id}
"#
    );
    for (brush, role) in BRUSHES {
        let coords = coords_array(atlas::coords(theme, role));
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
    text + "decor_density = 0.04\n"
}
