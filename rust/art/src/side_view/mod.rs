//! The theme and the features that are seen from the side.

mod footholds;
mod ground;
mod liquids;

pub(crate) use ground::theme;

use crate::features::{Description, Feature, described_resource};

/// In the order of their source ids. Terrains come first, because a terrain's index is its source
/// id.
pub(crate) fn features() -> [Feature; 5] {
    [
        footholds::platform(),
        liquids::water(),
        liquids::lava(),
        footholds::ladder(),
        footholds::spikes(),
    ]
}

/// The MapGenFeature for the TileSet's source `id`.
pub(crate) fn resource(id: usize, feature: &Feature) -> String {
    let settings: &[&str] = match feature.name {
        "platform" => &["shape = 4", r#"symbol = "=""#],
        "ladder" => &["shape = 4", r#"symbol = "|""#],
        "water" => &[
            "shape = 1",
            "coverage = 0.12",
            "size = 40",
            "move_cost = 2",
            r#"symbol = "~""#,
        ],
        "lava" => &[
            "shape = 1",
            "coverage = 0.06",
            "size = 8",
            "walkable = false",
            r#"symbol = "^""#,
        ],
        _ => &[
            "shape = 0",
            "coverage = 0.04",
            "size = 2",
            "walkable = false",
            r#"symbol = "*""#,
        ],
    };
    let description = Description {
        name: feature.name,
        colour: feature.colour_text(),
        settings,
    };
    described_resource(id, feature, &description)
}
