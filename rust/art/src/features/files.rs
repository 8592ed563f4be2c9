//! The text of the MapGenFeature resources. Paths in them are relative, so that the folder can be
//! moved.

use super::feature::{Feature, Role};
use crate::tile_set_text::coords_array;

/// Each feature's properties, as Godot writes them. A value that ends in `.tres` is another
/// feature.
#[rustfmt::skip]
const SETTINGS: [(&str, &[&str]); 8] = [
    ("water", &[
        "shape = 1", "coverage = 0.12", "size = 120", "walkable = false", r#"symbol = "~""#,
        "shore = shallows.tres", "bridge = bridge.tres",
    ]),
    ("lava", &[
        "shape = 1", "coverage = 0.06", "size = 60", "chance = 0.5", "walkable = false",
        r#"symbol = "^""#, "bridge = bridge.tres",
    ]),
    ("chasm", &[
        "shape = 1", "coverage = 0.07", "size = 70", "chance = 0.5", "walkable = false",
        r#"symbol = ":""#, "bridge = bridge.tres",
    ]),
    ("grass", &["shape = 0", "coverage = 0.14", "size = 16", r#"symbol = "\"""#]),
    ("rubble", &["shape = 0", "coverage = 0.06", "size = 4", "move_cost = 2", r#"symbol = "\"""#]),
    ("pillars", &[
        "shape = 3", "coverage = 0.02", "size = 6", "walkable = false", "blocks_sight = true",
        r#"symbol = "*""#,
    ]),
    ("shallows", &["shape = 4", "move_cost = 2", r#"symbol = "-""#]),
    ("bridge", &["shape = 4", r#"symbol = "=""#]),
];

/// What a MapGenFeature says besides which tiles it paints.
pub(crate) struct Description {
    pub(crate) name: &'static str,
    /// As Godot writes it.
    pub(crate) colour: String,
    /// Lines like those of `SETTINGS`.
    pub(crate) settings: &'static [&'static str],
}

/// The MapGenFeature for the TileSet's source `id`.
pub(crate) fn resource(id: usize, feature: &Feature) -> String {
    let name = feature.name;
    let (_, settings) = SETTINGS
        .iter()
        .find(|(feature_name, _)| *feature_name == name)
        .expect("every feature has settings");
    let description = Description {
        name,
        colour: feature.colour_text(),
        settings,
    };
    described_resource(id, feature, &description)
}

/// A MapGenFeature that paints with the TileSet's source `id`. Several may share one source.
pub(crate) fn described_resource(
    id: usize,
    feature: &Feature,
    description: &Description,
) -> String {
    let mut links = String::new();
    let mut properties = String::new();
    for setting in description.settings {
        match setting.split_once(" = ") {
            Some((key, path)) if path.ends_with(".tres") => {
                links += &format!(
                    "[ext_resource type=\"MapGenFeature\" path=\"{path}\" id=\"{key}\"]\n"
                );
                properties += &format!("{key} = ExtResource(\"{key}\")\n");
            }
            _ => properties += &format!("{setting}\n"),
        }
    }
    let brush = brush(id, feature);
    let name = description.name;
    let colour = &description.colour;
    format!(
        r#"[gd_resource type="MapGenFeature" format=3]

[ext_resource type="TileSet" path="tiles.tres" id="tiles"]
{links}
[sub_resource type="MapGenBrush" id="brush"]
{brush}
[resource]
resource_name = "{name}"
feature_name = "{name}"
tile_set = ExtResource("tiles")
brush = SubResource("brush")
color = {colour}
{properties}"#
    )
}

fn brush(id: usize, feature: &Feature) -> String {
    if feature.is_terrain() {
        return format!("mode = 1\nsource_id = {id}\nterrain_set = 0\nterrain = {id}\n");
    }
    let coords = |is_upright| {
        let tiles = feature
            .placed_tiles()
            .filter(|(_, _, tile)| (tile.role == Role::Upright) == is_upright);
        coords_array(tiles.map(|(x, y, _)| (x, y)))
    };
    let mut text = format!(
        "mode = 0\nsource_id = {id}\natlas_coords = {}\n",
        coords(false)
    );
    if feature.has(Role::Upright) {
        text += &format!("side_coords = {}\n", coords(true));
    }
    text + &format!("random_flip = {}\n", feature.has(Role::Flippable))
}
