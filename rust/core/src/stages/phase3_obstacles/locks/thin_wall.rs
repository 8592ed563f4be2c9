//! A barrier's wall across organic floor as a line of single cells, with a door in each stretch of
//! it.

use std::cmp::Reverse;

use super::cut::Cut;
use crate::grid::{BitGrid, Cell, Rect, Regions, Side};

/// How many lines a wall tries, each one cell further on, in search of a place for its door.
const ADVANCES: usize = 6;

/// `front` is the floor on the start's side of the wall, and `behind` that on the exit's side.
pub(super) fn cut(mut front: BitGrid, mut behind: BitGrid, door_width: i32) -> Cut {
    let mut doors = BitGrid::new(front.size());
    let mut walls = BitGrid::new(front.size());
    for advance in 1..=ADVANCES {
        let mut seam = front.dilated();
        seam.keep(&behind);
        if seam.is_empty() {
            break;
        }
        behind.remove(&seam);
        for stretch in Regions::with_diagonals(&seam).cells() {
            // At a fork one door would leave the other branch cut off, so the wall moves on while
            // it can.
            let tolerates_fork = advance + 1 >= ADVANCES;
            let door = if tolerates_fork || !is_at_fork(&stretch, &behind) {
                door_in(&stretch, &front, &behind, door_width)
            } else {
                Vec::new()
            };
            let is_final = !door.is_empty() || advance == ADVANCES;
            let stretch_becomes = if is_final { &mut walls } else { &mut front };
            for cell in stretch {
                stretch_becomes.set(cell, true);
            }
            for cell in door {
                doors.set(cell, true);
            }
        }
    }
    walls.remove(&doors);
    Cut {
        dug: BitGrid::new(walls.size()),
        walls,
        doors,
    }
}

/// Whether the floor right behind a stretch of new wall falls into several parts.
fn is_at_fork(stretch: &[Cell], behind: &BitGrid) -> bool {
    let Some(bounds) = Rect::around(stretch.iter().copied()) else {
        return false;
    };
    let window = bounds.grown(1);
    let mut beyond = BitGrid::new(window.size());
    for cell in stretch.iter().flat_map(|cell| cell.ring()) {
        if behind.has(cell) {
            beyond.set(cell - window.min, true);
        }
    }
    Regions::of(&beyond).areas.len() > 1
}

/// The cells of the widest door that fits in a stretch of new wall, as near its middle as can be.
/// Empty if no door fits.
fn door_in(stretch: &[Cell], front: &BitGrid, behind: &BitGrid, door_width: i32) -> Vec<Cell> {
    let Some(bounds) = Rect::around(stretch.iter().copied()) else {
        return Vec::new();
    };
    let is_floor = |cell: Cell| front.has(cell) || behind.has(cell);
    let can_be_door = |cell: Cell, way: Side| {
        let along_wall = way.clockwise().step();
        stretch.binary_search(&cell).is_ok()
            && front.has(cell - way.step())
            && behind.has(cell + way.step())
            && !is_floor(cell + along_wall)
            && !is_floor(cell - along_wall)
    };
    let door_from = |first: Cell, way: Side| -> Vec<Cell> {
        let line = (0..door_width).map(|offset| first + way.clockwise().step() * offset);
        line.take_while(|&cell| can_be_door(cell, way)).collect()
    };
    let rank = |door: &Vec<Cell>| {
        let middle = door[door.len() / 2];
        (
            Reverse(door.len()),
            middle.distance_squared(bounds.center()),
        )
    };
    stretch
        .iter()
        .flat_map(|&cell| Side::ALL.map(|way| door_from(cell, way)))
        .filter(|door| !door.is_empty())
        .min_by_key(rank)
        .unwrap_or_default()
}
