//! Finds floor and wall in a TileSet for `brushes`, where no brush or example says.

use std::collections::BTreeSet;

use mapgen_core::tiles::{Brush, Tile, Variants};

use crate::resources::{AtlasTile, BrushSpec, TileSetReader, words_of};

/// What else artists call the ready-made features of the outdoors, the likeliest first.
pub(super) fn other_names(feature: &str) -> &'static [&'static str] {
    match feature {
        "sea" => &["water", "ocean", "lake"],
        "river" => &["sea", "water", "ocean", "lake"],
        "beach" | "desert" => &["sand"],
        "meadow" => &["grass", "land", "ground"],
        "forest" => &["woods", "meadow", "grass", "land", "ground"],
        "mountain" => &["mountains", "cliff", "cliffs", "hill", "hills"],
        "road" => &["path", "trail", "dirt"],
        "tree" => &["trees"],
        _ => &[],
    }
}

/// The set and the index of the terrain that has the feature's name, or one of its [`other_names`].
pub(super) fn terrain_for(tiles: &TileSetReader, feature: &str) -> Option<(i32, i32)> {
    let mut names = [feature]
        .into_iter()
        .chain(other_names(feature).iter().copied());
    names.find_map(|name| {
        let is_named = |&(set, terrain): &(i32, i32)| {
            words_of(&tiles.terrain_name(set, terrain))
                .iter()
                .any(|word| word == name)
                && tiles.terrain_set(set).is_ok_and(|set| set.has(terrain))
        };
        let named = tiles.terrains().filter(is_named);
        named.min_by_key(|&(set, terrain)| tiles.terrain_name(set, terrain).len())
    })
}

/// The terrain whose name best matches `words`, and has none of `others`. A terrain that no tile
/// has is passed over.
pub(super) fn named_terrain(
    tiles: &TileSetReader,
    words: &[&str],
    others: &[&str],
) -> Option<BrushSpec> {
    // Shorter names come first, and of those the one that is exactly the first of `words`.
    let mut candidates = BTreeSet::new();
    for (set, terrain) in tiles.terrains() {
        let name = words_of(&tiles.terrain_name(set, terrain));
        let has = |words: &[&str]| name.iter().any(|word| words.contains(&word.as_str()));
        if has(words) && !has(others) {
            let rank = (name.len(), name != words[..1]);
            candidates.insert((rank, set, terrain));
        }
    }
    for (_, set, terrain) in candidates {
        if tiles.all().any(|tile| tile.terrain() == (set, terrain)) {
            return Some(BrushSpec::Terrain { set, terrain });
        }
    }
    None
}

/// Guesses one tile for floor or for wall, if possible not one of `taken`. Also returns whether the
/// guess is doubtful.
pub(super) fn single_tile(
    tiles: &TileSetReader,
    is_wall: bool,
    taken: &[Tile],
) -> Option<(Tile, bool)> {
    let one_way: BTreeSet<Tile> = tiles.one_way_tiles().collect();
    let (solid, open): (Vec<AtlasTile>, Vec<AtlasTile>) = tiles
        .all()
        .filter(|tile| !one_way.contains(&tile.tile))
        .partition(|tile| tiles.is_solid(tile));
    let is_doubtful = if is_wall {
        // Several colliding tiles are most likely the sides and corners of a wall, of which one
        // looks wrong alone.
        solid.len() > 1
    } else {
        solid.is_empty() || open.is_empty()
    };
    let (likely, unlikely) = if is_wall {
        (solid, open)
    } else {
        (open, solid)
    };
    let is_free = |tile: &AtlasTile| !taken.contains(&tile.tile);
    if let Some(found) = likely.into_iter().find(is_free) {
        return Some((found.tile, is_doubtful));
    }
    let last_resort = unlikely
        .into_iter()
        .find(is_free)
        .or_else(|| tiles.all().nth(1))?;
    Some((last_resort.tile, true))
}

pub(super) fn brush_of(tile: Tile) -> BrushSpec {
    BrushSpec::Ready(Brush::Tiles {
        variants: Variants::only(tile),
        random_flip: false,
    })
}
