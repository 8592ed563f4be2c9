//! The pieces of text that the `.tres` file of every TileSet is made of.

use crate::neighbours::Neighbours;

/// A polygon that covers a whole tile.
pub(crate) const SQUARE: &str = "PackedVector2Array(-8, -8, 8, -8, 8, 8, -8, 8)";

/// A whole TileSet with the one image `name`. `tiles` and `layers` are lines of its source and of
/// the TileSet itself.
pub(crate) fn with_one_image(name: &str, tiles: &str, layers: &str) -> String {
    let header = header([name]);
    let source = source_header_with_ids(name, "texture", "source");
    format!("{header}{source}{tiles}\n[resource]\n{layers}sources/0 = SubResource(\"source\")\n")
}

/// The start of a TileSet's file, which loads one image for each name.
pub(crate) fn header<'a>(names: impl IntoIterator<Item = &'a str>) -> String {
    let mut text = String::from("[gd_resource type=\"TileSet\" format=3]\n\n");
    for name in names {
        text += &format!("[ext_resource type=\"Texture2D\" path=\"{name}.png\" id=\"{name}\"]\n");
    }
    text
}

/// The start of a TileSet's own properties: one occlusion layer, one physics layer and one terrain
/// set.
pub(crate) const LAYERS: &str = "
[resource]
occlusion_layer_0/light_mask = 1
physics_layer_0/collision_layer = 1
terrain_set_0/mode = 0
";

/// Takes the place of `LAYERS` where no tile stops bodies or light.
pub(crate) const TERRAIN_SET_ONLY: &str = "
[resource]
terrain_set_0/mode = 0
";

pub(crate) fn terrain_entry(id: usize, name: &str, colour: &str) -> String {
    format!(
        "terrain_set_0/terrain_{id}/name = \"{name}\"\n\
         terrain_set_0/terrain_{id}/color = {colour}\n"
    )
}

/// The start of the atlas source for the image `name`. Its tiles follow.
pub(crate) fn source_header(name: &str) -> String {
    source_header_with_ids(name, &format!("{name}_texture"), &format!("{name}_source"))
}

/// The CanvasTexture keeps the pixels crisp whatever the project's default filter is. Godot's
/// padding must stay on: without it, neighbouring tiles bleed in when the camera is half a pixel
/// off.
fn source_header_with_ids(name: &str, texture_id: &str, source_id: &str) -> String {
    format!(
        r#"
[sub_resource type="CanvasTexture" id="{texture_id}"]
diffuse_texture = ExtResource("{name}")
texture_filter = 1

[sub_resource type="TileSetAtlasSource" id="{source_id}"]
resource_name = "{name}"
texture = SubResource("{texture_id}")
"#
    )
}

/// The line that adds a source begun by `source_header` to the TileSet.
pub(crate) fn source_entry(id: usize, name: &str) -> String {
    format!("sources/{id} = SubResource(\"{name}_source\")\n")
}

pub(crate) fn collision_property(polygon: &str) -> String {
    format!("physics_layer_0/polygon_0/points = {polygon}")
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
