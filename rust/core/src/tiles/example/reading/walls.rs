//! Tries each way of telling walls from the rest, and keeps the one that encloses floor best.

use super::Doubt;
use super::clue::Clue;
use super::enclosure::{self, Enclosures};
use super::marks::Marks;
use crate::grid::BitGrid;
use crate::tiles::example::level::{ExampleLevel, Purpose};
use crate::tiles::painting::{BLANK, StackId, tally};
use crate::tiles::{LayerTile, Painting};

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

    let is_in_brush =
        |&(layer, tile): &LayerTile| level.floor_tiles.contains(&(layer, tile.untransformed()));
    let mut known_floor =
        painting.cells_where(|stack| painting.stacks[stack].last().is_some_and(is_in_brush));
    known_floor.remove(&solid);
    known_floor.remove(&marks.settled());
    known_floor.add(&marks.floor);
    // A level with this much collision means it, though its walls enclose nothing. A sky is no wall.
    let trusts_collision = by_collision.is_some() && solid.count() >= MUCH_COLLISION;
    let others = guesses(level, &known_floor)
        .into_iter()
        .filter(|&(clue, _)| clue != Clue::Outline || !trusts_collision);
    let others = others.filter_map(|(clue, walls)| rooms_within(clue, walls, &known_floor));
    let mut best = others
        .chain(by_collision)
        .max_by_key(|rooms| rooms.score * rooms.clue as i64)?;
    if best.clue == Clue::Outline && known_floor.is_empty() {
        best.doubt = Some(Doubt::OnlyAnOutline);
    }
    Some(best)
}

/// The cells that may be the walls of a level whose collision does not say.
fn guesses(level: &ExampleLevel, known_floor: &BitGrid) -> Vec<(Clue, BitGrid)> {
    let painting = &level.painting;
    let with_tile = |is_wall: &dyn Fn(LayerTile) -> bool| {
        painting.cells_where(|stack| painting.stacks[stack].iter().any(|&tile| is_wall(tile)))
    };
    let mut guesses = vec![(Clue::Outline, outer_tiles(painting))];
    if !known_floor.is_empty() {
        guesses.push((Clue::Outline, with_tile(&|_| true)));
    }
    for layer in (0..level.layers.len()).filter(|_| level.layers.len() > 1) {
        guesses.push((Clue::Layer, with_tile(&|tile| tile.0 == layer)));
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
