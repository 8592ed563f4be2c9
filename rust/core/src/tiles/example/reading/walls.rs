//! Tries each way of telling walls from the rest, and keeps the one that encloses floor best.

use super::Doubt;
use super::clue::Clue;
use super::enclosure::{self, Enclosures};
use super::marks::{Marks, top_tile};
use crate::grid::BitGrid;
use crate::tiles::example::level::{ExampleLevel, Purpose};
use crate::tiles::painting::{BLANK, StackId, commonest, tally};
use crate::tiles::{LayerTile, Painting};

/// With this many colliding cells, a level's collision is taken to be meant as its walls.
const MUCH_COLLISION: i64 = 24;

pub(super) fn find_rooms(level: &ExampleLevel, marks: &Marks) -> Option<Enclosures> {
    let painting = &level.painting;
    let solid = painting.cells_where(|stack| painting.is_solid(stack));
    let rooms_within = |clue: Clue, mut walls: BitGrid, known_floor: &BitGrid| {
        walls.add(&solid);
        walls.add(&marks.walls);
        walls.remove(known_floor);
        walls.remove(&marks.all_features());
        enclosure::find(painting, walls, known_floor, clue)
    };
    let by_collision = rooms_within(Clue::Collision, solid.clone(), &marks.floor);
    if by_collision.as_ref().is_some_and(Enclosures::is_convincing) {
        return by_collision;
    }

    let known_floor = known_floor(level, marks, &solid);
    // Much collision is trusted over the outline even if it encloses nothing, since the outline may
    // be a sky.
    let trusts_collision = by_collision.is_some() && solid.count() >= MUCH_COLLISION;
    let mut guesses = guesses(level, &known_floor);
    if trusts_collision {
        guesses.retain(|&(clue, _)| clue != Clue::Outline);
    }
    let by_guesses = guesses
        .into_iter()
        .filter_map(|(clue, walls)| rooms_within(clue, walls, &known_floor));
    let mut best = by_guesses
        .chain(by_collision)
        .max_by_key(|rooms| rooms.score * rooms.clue as i64)?;
    if best.clue == Clue::Outline && known_floor.is_empty() {
        best.doubt = Some(Doubt::OnlyAnOutline);
    }
    Some(best)
}

/// A level with marked features needs no walls, as an island has none.
pub(super) fn open_country(level: &ExampleLevel, marks: &Marks) -> Option<Enclosures> {
    let painting = &level.painting;
    let features = marks.all_features();
    let mut walls = painting.cells_where(|stack| painting.is_solid(stack));
    walls.add(&marks.walls);
    walls.remove(&features);
    let floor = painting.cells_where(|stack| stack != BLANK).without(&walls);
    let plain = if marks.floor.is_empty() {
        floor.without(&features)
    } else {
        marks.floor.clone()
    };
    let (paving, _) = commonest(plain.cells().map(|cell| painting.stack_id(cell)))?;
    let rooms = Enclosures {
        score: floor.count(),
        floor,
        walls,
        paving,
        clue: Clue::Collision,
        doubt: None,
    };
    (!features.is_empty()).then_some(rooms)
}

/// The cells that are marked as floor, and the walkable ones with a tile of the floor brush on top.
fn known_floor(level: &ExampleLevel, marks: &Marks, solid: &BitGrid) -> BitGrid {
    let painting = &level.painting;
    let is_in_brush = |tile: LayerTile| level.floor_tiles.contains(&tile);
    let mut floor =
        painting.cells_where(|stack| top_tile(&painting.stacks[stack]).is_some_and(is_in_brush));
    floor.remove(solid);
    floor.remove(&marks.settled());
    floor.add(&marks.floor);
    floor
}

/// The sets of cells that may be the walls, where collision does not settle it.
fn guesses(level: &ExampleLevel, known_floor: &BitGrid) -> Vec<(Clue, BitGrid)> {
    let painting = &level.painting;
    let with_tile = |is_wall: &dyn Fn(LayerTile) -> bool| {
        painting.cells_where(|stack| painting.stacks[stack].iter().any(|&tile| is_wall(tile)))
    };
    let mut guesses = vec![(Clue::Outline, outer_tiles(painting))];
    if !known_floor.is_empty() {
        guesses.push((Clue::Outline, with_tile(&|_| true)));
    }
    if level.layers.len() > 1 {
        for layer in 0..level.layers.len() {
            guesses.push((Clue::Layer, with_tile(&|(own, _)| own == layer)));
        }
    }
    let is_called_wall = |tile: LayerTile| {
        level.layers[tile.0].purpose == Purpose::Wall || level.art.facts(tile).is_called_wall
    };
    guesses.push((Clue::Name, with_tile(&is_called_wall)));
    guesses.retain(|(_, walls)| !walls.is_empty());
    guesses
}

/// The cells whose stack mostly lies on the painting's outline, or makes up much of it.
fn outer_tiles(painting: &Painting) -> BitGrid {
    let blank = painting.cells_where(|stack| stack == BLANK);
    let outline = blank.dilated().without(&blank);
    let on_outline = tally(outline.cells().map(|cell| painting.stack_id(cell)));
    let length = outline.count() as usize;
    let totals = painting.stack_counts();
    painting.cells_where(|stack: StackId| {
        on_outline
            .get(&stack)
            .is_some_and(|&count| 3 * count > totals[stack] || 4 * count > length)
    })
}
