//! The settings of the outdoor MapGenFeature resources.

use crate::features::{Description, Feature, described_resource};
use crate::palette::rgb;

/// Each feature's name, its picture, its colour on a minimap, and its other properties as Godot
/// writes them. The shapes are 2 for a river, 5 for a biome, 6 for a scatter and 7 for a road.
#[rustfmt::skip]
const SETTINGS: [(&str, &str, u32, &[&str]); 18] = [
    ("sea", "sea", 0x2f6fb7, &[
        "shape = 5", "height = Vector2(0, 0.5)", "walkable = false", "bridge = ../bridge.tres",
        r#"symbol = "~""#,
    ]),
    ("beach", "beach", 0xe3cf94, &["shape = 5", "height = Vector2(0.5, 0.56)", r#"symbol = ":""#]),
    ("mountain", "mountain", 0x7d7780, &[
        "shape = 5", "height = Vector2(0.94, 1)", "walkable = false", "blocks_sight = true",
        r#"symbol = "^""#,
    ]),
    ("snow", "snow", 0xe8eef4, &["shape = 5", "heat = Vector2(0, 0.2)", r#"symbol = "_""#]),
    ("desert", "desert", 0xd9b26a, &[
        "shape = 5", "heat = Vector2(0.7, 1)", "moisture = Vector2(0, 0.5)", r#"symbol = ";""#,
    ]),
    ("swamp", "swamp", 0x55704f, &[
        "shape = 5", "height = Vector2(0.56, 0.7)", "moisture = Vector2(0.85, 1)", "move_cost = 2",
        r#"symbol = "%""#,
    ]),
    ("forest", "forest", 0x3f7d45, &[
        "shape = 5", "moisture = Vector2(0.55, 1)", r#"symbol = "\"""#,
    ]),
    ("meadow", "meadow", 0x79b356, &["shape = 5", r#"symbol = ",""#]),
    // A river has the sea's terrain, so that the two merge at its mouth.
    ("river", "sea", 0x2f6fb7, &[
        "shape = 2", "coverage = 0.03", "size = 30", "walkable = false", "bridge = ../bridge.tres",
        r#"symbol = "~""#,
    ]),
    ("road", "road", 0xb08a58, &["shape = 7", r#"symbol = "-""#]),
    ("tree", "tree", 0x24552f, &[
        "shape = 6", r#"on_feature = "forest""#, "coverage = 0.18", "size = 60", "spacing = 1",
        "walkable = false", "blocks_sight = true", r#"symbol = "&""#,
    ]),
    ("pine", "pine", 0x2c5a4a, &[
        "shape = 6", r#"on_feature = "snow""#, "coverage = 0.07", "size = 60", "spacing = 1",
        "walkable = false", "blocks_sight = true", r#"symbol = "&""#,
    ]),
    ("peak", "peak", 0xa9a4ab, &[
        "shape = 6", r#"on_feature = "mountain""#, "coverage = 0.17", "size = 30", "spacing = 1",
        "walkable = false", "blocks_sight = true", r#"symbol = "^""#,
    ]),
    ("cactus", "cactus", 0x4c8a4a, &[
        "shape = 6", r#"on_feature = "desert""#, "coverage = 0.015", "size = 30", "spacing = 2",
        "walkable = false", r#"symbol = "!""#,
    ]),
    ("bush", "bush", 0x4f9445, &[
        "shape = 6", r#"on_feature = "meadow""#, "coverage = 0.015", "size = 20", "spacing = 1",
        "walkable = false", r#"symbol = "*""#,
    ]),
    ("rock", "rock", 0x8f8a8c, &[
        "shape = 6", "coverage = 0.005", "size = 12", "spacing = 2", "walkable = false",
        r#"symbol = "@""#,
    ]),
    ("flowers", "flowers", 0x9cc45e, &[
        "shape = 6", r#"on_feature = "meadow""#, "coverage = 0.04", "size = 16", "spacing = 1",
        r#"symbol = "`""#,
    ]),
    ("reeds", "reeds", 0x7c9a55, &[
        "shape = 6", r#"on_feature = "swamp""#, "coverage = 0.1", "size = 16", "spacing = 1",
        r#"symbol = "|""#,
    ]),
];

/// Each MapGenFeature's name and text. `pictures` are the sources of the TileSet.
pub(crate) fn resources(pictures: &[Feature]) -> Vec<(&'static str, String)> {
    let mut resources = Vec::new();
    for (name, picture_name, hex, settings) in SETTINGS {
        let id = pictures
            .iter()
            .position(|picture| picture.name == picture_name)
            .expect("every feature has a picture");
        let description = Description {
            name,
            colour: exact_colour_text(hex),
            settings,
        };
        resources.push((name, described_resource(id, &pictures[id], &description)));
    }
    resources
}

/// With every digit, so that Godot reads the same eight bits back.
fn exact_colour_text(hex: u32) -> String {
    let [red, green, blue, _] = rgb(hex).map(|part| f32::from(part) / 255.0);
    format!("Color({red}, {green}, {blue}, 1)")
}
