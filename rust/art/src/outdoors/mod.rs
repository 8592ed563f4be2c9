//! The open air: grounds that lie in a stack, a road over them, and what stands on them.

mod beach;
mod bush;
mod cactus;
mod desert;
mod edge;
mod files;
mod flowers;
mod foliage;
mod forest;
mod ground;
mod meadow;
mod mountain;
mod peak;
mod pine;
mod reeds;
mod road;
mod rock;
mod scatter;
mod sea;
mod snow;
mod swamp;
mod tree;

use crate::features::Feature;
pub(crate) use files::resources;

/// In the order of their source ids. Terrains come first, because a terrain's index is its source
/// id. They are in the order of the stack, lowest first.
pub(crate) fn all() -> [Feature; 17] {
    [
        meadow::feature(),
        forest::feature(),
        swamp::feature(),
        desert::feature(),
        snow::feature(),
        beach::feature(),
        mountain::feature(),
        sea::feature(),
        road::feature(),
        tree::feature(),
        pine::feature(),
        peak::feature(),
        cactus::feature(),
        bush::feature(),
        rock::feature(),
        flowers::feature(),
        reeds::feature(),
    ]
}
