//! Chooses what `fill_solid` paints where an example's rock is empty.

use std::collections::BTreeSet;

use crate::grid::{BitGrid, Side};
use crate::tiles::example::level::{ExampleLevel, Stack};
use crate::tiles::example::reading::Reading;
use crate::tiles::example::situation::{Band, Situation};
use crate::tiles::example::table::Table;
use crate::tiles::painting::{BLANK, commonest};
use crate::tiles::{Collision, LayerTile};

/// Fewer cells than this are a stray prop.
const LEAST_PATCH: usize = 4;

/// The example's own backdrop, or else a plain dark tile of its walls' TileSet, or else a wall.
pub(in crate::tiles::example) fn filling(
    level: &ExampleLevel,
    reading: &Reading,
    table: &Table,
) -> Stack {
    let wall_with_floor_on = |side| &table.rule(Situation::along(Band::Ring(1), side)).usual[0];
    let wall = wall_with_floor_on(Side::Left);
    if !table.rule(Situation::ROCK).stacks().all(Vec::is_empty) {
        return wall.clone();
    }
    let pieces: BTreeSet<LayerTile> = table.stacks().flatten().copied().collect();
    if let Some(backdrop) = painted_backdrop(level, reading, table, &pieces) {
        return backdrop;
    }
    // A wall that looks the same from both sides, such as a tree, makes a good mass. Any other
    // makes stripes.
    if wall == wall_with_floor_on(Side::Right) {
        return wall.clone();
    }
    dark_tile(level, reading, wall).unwrap_or_else(|| wall.clone())
}

/// The commonest opaque stack behind the walls, however little of the land it covers.
fn painted_backdrop(
    level: &ExampleLevel,
    reading: &Reading,
    table: &Table,
    pieces: &BTreeSet<LayerTile>,
) -> Option<Stack> {
    let painting = &level.painting;
    let could_be_backdrop = |id| {
        let stack: &Stack = &painting.stacks[id];
        id != BLANK
            && stack.iter().all(|&tile| stays_in_its_cell(level, tile))
            && stack.last().is_some_and(|top| !pieces.contains(top))
    };
    let is_floor = |id| painting.stack_counts_in(reading.floor.cells())[id] > 0;
    let behind_walls = painting
        .cells_where(could_be_backdrop)
        .shared_with(&reading.teaching)
        .without(&reading.floor.grown(table.bands.rings))
        .without(&faces_and_caps(reading, table));
    let (id, count) = commonest(behind_walls.cells().map(|cell| painting.stack_id(cell)))?;
    let stack = &painting.stacks[id];
    let is_backdrop = count >= LEAST_PATCH && !is_floor(id) && level.art.picture(stack).is_opaque();
    is_backdrop.then(|| stack.clone())
}

fn faces_and_caps(reading: &Reading, table: &Table) -> BitGrid {
    let raised = reading
        .floor
        .bounds()
        .moved(Side::Down.step() * table.bands.face_height);
    reading.floor.cropped(raised).grown(table.bands.rings)
}

/// The dark, flat tile that best continues the back of `wall`, which has its floor on the left.
fn dark_tile(level: &ExampleLevel, reading: &Reading, wall: &Stack) -> Option<Stack> {
    let &(layer, _) = wall.last()?;
    let wall_picture = level.art.picture(wall);
    let paving = level.art.picture(&reading.paving);
    let mut candidates = Vec::new();
    for tile in level.art.tile_sets.tiles_of(layer) {
        let picture = &level.art.facts((layer, tile)).picture;
        let looks_like_floor = picture.distance(&paving) == 0;
        if picture.is_dark_and_flat()
            && !looks_like_floor
            && stays_in_its_cell(level, (layer, tile))
        {
            candidates.push((wall_picture.seam_with(picture, Side::Right), tile));
        }
    }
    let (_, tile) = candidates.into_iter().min()?;
    Some(vec![(layer, tile)])
}

fn stays_in_its_cell(level: &ExampleLevel, tile: LayerTile) -> bool {
    level.art.facts(tile).collision != Collision::Overhanging
}
