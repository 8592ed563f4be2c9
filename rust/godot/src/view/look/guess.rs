//! Finds floor and wall in a TileSet for `brushes`, where no brush or example says.

use std::collections::BTreeSet;

use mapgen_core::tiles::{Brush, Tile, Variants};

use crate::resources::{AtlasTile, BrushSpec, TileSetReader, words_of};

/// The terrain with tiles whose name says most clearly that it is one of `words`, and none of `others`.
pub(super) fn named_terrain(
    tiles: &TileSetReader,
    words: &[&str],
    others: &[&str],
) -> Option<BrushSpec> {
    let named = tiles.terrains().filter_map(|(set, terrain)| {
        let name = words_of(&tiles.terrain_name(set, terrain));
        let has = |words: &[&str]| name.iter().any(|word| words.contains(&word.as_str()));
        (has(words) && !has(others)).then_some(((name.len(), name != words[..1]), set, terrain))
    });
    let named: BTreeSet<_> = named.collect();
    let has_tiles = |&(_, set, terrain): &(_, i32, i32)| {
        tiles.all().any(|tile| tile.terrain() == (set, terrain))
    };
    named
        .into_iter()
        .find(has_tiles)
        .map(|(_, set, terrain)| BrushSpec::Terrain { set, terrain })
}

/// A single tile for floor or wall that is none of `taken` if possible, and whether little speaks for it.
pub(super) fn single_tile(
    tiles: &TileSetReader,
    is_wall: bool,
    taken: &[Tile],
) -> Option<(Tile, bool)> {
    let (solid, open): (Vec<AtlasTile>, Vec<AtlasTile>) =
        tiles.all().partition(|tile| tiles.is_solid(tile));
    let has_both = !solid.is_empty() && !open.is_empty();
    let kinds = solid.len();
    let (likely, unlikely) = if is_wall {
        (solid, open)
    } else {
        (open, solid)
    };
    let is_free = |tile: &AtlasTile| !taken.contains(&tile.tile);
    match likely.into_iter().find(is_free) {
        // Several colliding tiles are most likely the sides and corners of a wall, of which one looks wrong alone.
        Some(tile) => Some((tile.tile, if is_wall { kinds > 1 } else { !has_both })),
        None => unlikely
            .into_iter()
            .find(is_free)
            .or_else(|| tiles.all().nth(1))
            .map(|tile| (tile.tile, true)),
    }
}

pub(super) fn brush_of(tile: Tile) -> BrushSpec {
    BrushSpec::Ready(Brush::Tiles {
        variants: Variants::only(tile),
        random_flip: false,
    })
}
