//! Finds the parts of walls that were taken for floor, such as a face without collision.
//!
//! They line most of a side of the floor, lie nowhere else, and do not show the floor as a shadow
//! would.

use std::cmp::Reverse;

use super::clue::Clue;
use super::enclosure::Enclosures;
use super::marks::Marks;
use crate::grid::{BitGrid, Cell, Side};
use crate::tiles::example::level::{ExampleLevel, MATERIAL_DISTANCE, top_layer};
use crate::tiles::example::situation::MAX_FACE_HEIGHT;
use crate::tiles::painting::{BLANK, StackId, line_at, tally};

/// The materials of the walls are judged by this many of their commonest stacks.
const COMMON_WALLS: usize = 24;

/// Moves those parts from the floor to the walls.
pub(super) fn take_from_floor(level: &ExampleLevel, marks: &Marks, rooms: &mut Enclosures) {
    let painting = &level.painting;
    let on_floor = painting.stack_counts_in(rooms.floor.cells());
    let paving = &painting.stacks[rooms.paving];
    // The floor cells whose tiles hide the paving.
    let mut covering = painting.cells_where(|stack| {
        on_floor[stack] > 0 && stack != BLANK && !level.art.shows(&painting.stacks[stack], paving)
    });
    covering.keep(&rooms.floor);
    covering.remove(&marks.settled());
    if rooms.paving == BLANK || covering.is_empty() {
        return;
    }

    if rooms.clue != Clue::Collision {
        let inner_walls = covering.shared_with(&of_the_walls_material(level, rooms, &on_floor));
        rooms.floor.remove(&inner_walls);
        rooms.walls.add(&inner_walls);
        covering.remove(&inner_walls);
    }

    take_linings(level, rooms, &covering, &on_floor);
}

/// Makes wall of the `covering` cells that line at least half of a side of the floor. `on_floor` is
/// the number of floor cells with each stack.
fn take_linings(
    level: &ExampleLevel,
    rooms: &mut Enclosures,
    covering: &BitGrid,
    on_floor: &[usize],
) {
    let painting = &level.painting;
    // Where walls collide, only the side that faces the camera is ever left out.
    let sides: &[Side] = if rooms.clue == Clue::Collision {
        &[Side::Up]
    } else {
        &Side::ALL
    };
    let linings: Vec<(Side, BitGrid)> = sides
        .iter()
        .map(|&side| (side, lining(&rooms.floor, covering, side)))
        .collect();
    let is_in_a_lining = |&cell: &Cell| linings.iter().any(|(_, lining)| lining.has(cell));
    let in_lining = painting.stack_counts_in(covering.cells().filter(is_in_a_lining));
    let mostly_in_linings =
        painting.cells_where(|stack| 4 * in_lining[stack] >= 3 * on_floor[stack]);

    let floor = rooms.floor.clone();
    for (side, lining) in linings {
        let face = lining.shared_with(&mostly_in_linings);
        let edge: Vec<Cell> = line_at(&floor, side, 1)
            .map(|wall| wall - side.step())
            .collect();
        let lined = edge.iter().filter(|&&cell| face.has(cell)).count();
        if 2 * lined >= edge.len() {
            rooms.floor.remove(&face);
            rooms.walls.add(&face);
        }
    }
}

/// The short runs of `covering` that go straight in from one side of the floor.
fn lining(floor: &BitGrid, covering: &BitGrid, side: Side) -> BitGrid {
    let mut lining = BitGrid::new(floor.size());
    for wall in line_at(floor, side, 1) {
        let inwards = (1..).map(|steps| wall - side.step() * steps);
        let run: Vec<Cell> = inwards
            .take(MAX_FACE_HEIGHT as usize + 1)
            .take_while(|&cell| covering.has(cell))
            .collect();
        if run.len() <= MAX_FACE_HEIGHT as usize {
            for cell in run {
                lining.set(cell, true);
            }
        }
    }
    lining
}

/// The cells on the floor that are on the layer and in the colours of a common wall.
fn of_the_walls_material(level: &ExampleLevel, rooms: &Enclosures, on_floor: &[usize]) -> BitGrid {
    let stacks = &level.painting.stacks;
    let walls = rooms.walls.shared_with(&rooms.floor.grown(2));
    let counts = tally(walls.cells().map(|cell| level.painting.stack_id(cell)));
    let mut common = Vec::from_iter(counts);
    common.sort_by_key(|&(_, count)| Reverse(count));
    common.truncate(COMMON_WALLS);
    level.painting.cells_where(|stack| {
        let is_like = |&(wall, _): &(StackId, usize)| {
            top_layer(&stacks[stack]) == top_layer(&stacks[wall])
                && level.art.material_distance(&stacks[stack], &stacks[wall])
                    <= MATERIAL_DISTANCE / 2
        };
        on_floor[stack] > 0 && common.iter().any(is_like)
    })
}
