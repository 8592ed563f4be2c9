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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::canvas::TILE;
    use crate::features::Role;
    use crate::neighbours::Neighbours;

    /// Nothing is painted beneath the middle of a ground, so a hole would show the background.
    #[test]
    fn middles_of_grounds_are_opaque() {
        for ground in all() {
            let middles = ground
                .tiles
                .iter()
                .filter(|tile| tile.role == Role::Terrain(Neighbours::SURROUNDED));
            for frame in middles.flat_map(|tile| &tile.frames) {
                let is_opaque = (0..TILE * TILE).all(|i| frame.get(i % TILE, i / TILE)[3] == 255);
                assert!(is_opaque, "{} has a hole", ground.name);
            }
        }
    }
}
