//! Terrain features: water, lava, grass and the like. They lie on a layer above any theme's floor.

mod bridge;
mod chasm;
mod feature;
mod files;
mod grass;
mod lava;
mod outline;
mod pillars;
mod rubble;
mod texture;
mod tile_set;
mod water;

pub(crate) use feature::{Body, FRAMES, Feature, Role, Tile, terrain};
pub(crate) use files::{Description, described_resource, resource};
pub(crate) use texture::{mottle, sway};
pub(crate) use tile_set::tile_set;

/// In the order of their source ids. Terrains come first, because a terrain's index is its source
/// id.
pub(crate) fn all() -> [Feature; 8] {
    [
        water::deep(),
        lava::feature(),
        chasm::feature(),
        water::shallows(),
        grass::feature(),
        rubble::feature(),
        pillars::feature(),
        bridge::feature(),
    ]
}
