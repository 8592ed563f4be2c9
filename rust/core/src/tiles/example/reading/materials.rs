//! Finds the walls that stand apart from the main one and are of another material, such as a fence
//! in a canyon.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::enclosure::Enclosures;
use super::marks::{Marks, top_tile};
use crate::grid::{BitGrid, Cell, Regions};
use crate::tiles::LayerTile;
use crate::tiles::example::level::{ExampleLevel, MATERIAL_DISTANCE};
use crate::tiles::example::picture::Colors;
use crate::tiles::painting::tally;

/// A material is judged by this many of its commonest tiles.
const COMMON_TILES: usize = 8;

/// The cells of those walls. The main wall is the one with most cells near the floor, but a wall
/// with a mark goes before any without.
pub(super) fn other_walls(level: &ExampleLevel, marks: &Marks, rooms: &Enclosures) -> BitGrid {
    let near_floor = rooms.floor.grown(2);
    let regions = Regions::with_diagonals(&rooms.walls);
    let mut walls = regions.cells();
    for cells in &mut walls {
        cells.retain(|&cell| near_floor.has(cell));
    }
    let tile_at = |&cell: &Cell| top_tile(level.painting.stack(cell));
    let count_tiles = |cells: &[Cell]| tally(cells.iter().filter_map(tile_at));
    let main = walls
        .iter()
        .max_by_key(|cells| (cells.iter().any(|&cell| marks.walls.has(cell)), cells.len()));
    let main_tiles = main.map(|cells| count_tiles(cells)).unwrap_or_default();

    let mut common: Vec<LayerTile> = main_tiles.keys().copied().collect();
    common.sort_by_key(|tile| Reverse(main_tiles[tile]));
    common.truncate(COMMON_TILES);
    let palette = Colors::of(common.into_iter().map(|tile| level.art.picture(&[tile])));
    let mut known = BTreeMap::new();
    let mut is_foreign = |tile: LayerTile| {
        *known.entry(tile).or_insert_with(|| {
            !main_tiles.contains_key(&tile)
                && level.art.picture(&[tile]).palette_distance(&palette) > MATERIAL_DISTANCE
        })
    };
    let is_other = |cells: &Vec<Cell>| {
        let foreign: usize = count_tiles(cells)
            .into_iter()
            .filter(|&(tile, _)| is_foreign(tile))
            .map(|(_, count)| count)
            .sum();
        2 * foreign > cells.len()
    };
    let others: Vec<bool> = walls.iter().map(is_other).collect();
    regions
        .to_bits(near_floor.size(), |region| others[region as usize])
        .without(&marks.walls)
}
