//! A barrier's wall across organic floor as a line of single cells, with a door in each stretch of it.

use super::cut::Cut;
use crate::grid::{BitGrid, Cell, Rect, Regions, Side};

/// How far a wall may move on in search of a place for its door.
const ADVANCES: usize = 6;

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
            let door = door_in(
                &stretch,
                &front,
                &behind,
                door_width,
                advance + 1 >= ADVANCES,
            );
            let is_final = !door.is_empty() || advance == ADVANCES;
            stretch
                .iter()
                .for_each(|&cell| if is_final { &mut walls } else { &mut front }.set(cell, true));
            door.iter().for_each(|&cell| doors.set(cell, true));
        }
    }
    walls.remove(&doors);
    Cut {
        dug: BitGrid::new(walls.size()),
        walls,
        doors,
    }
}

/// The door cells nearest the middle of a stretch of new wall, or none if it has no good place.
fn door_in(
    stretch: &[Cell],
    front: &BitGrid,
    behind: &BitGrid,
    door_width: i32,
    last_chance: bool,
) -> Vec<Cell> {
    let Some(bounds) = Rect::around(stretch.iter().copied()) else {
        return Vec::new();
    };
    // At a fork one door would leave the other branch cut off.
    let mut beyond = BitGrid::new(bounds.grown(1).size());
    let around = stretch
        .iter()
        .flat_map(|cell| cell.ring())
        .filter(|&cell| behind.has(cell));
    around.for_each(|cell| beyond.set(cell - bounds.grown(1).min, true));
    if !last_chance && Regions::of(&beyond).areas.len() > 1 {
        return Vec::new();
    }
    let suits = |cell: Cell, side: Side| {
        let flanks = [
            cell + side.clockwise().step(),
            cell - side.clockwise().step(),
        ];
        stretch.binary_search(&cell).is_ok()
            && front.has(cell - side.step())
            && behind.has(cell + side.step())
            && flanks
                .iter()
                .all(|&flank| !front.has(flank) && !behind.has(flank))
    };
    let span = |cell: Cell, side: Side| -> Vec<Cell> {
        let line = (0..door_width).map(|i| cell + side.clockwise().step() * i);
        line.take_while(|&cell| suits(cell, side)).collect()
    };
    let spans = stretch
        .iter()
        .flat_map(|&cell| Side::ALL.map(|side| span(cell, side)));
    let rank = |span: &Vec<Cell>| {
        (
            -(span.len() as i32),
            span[span.len() / 2].distance_squared(bounds.center()),
        )
    };
    spans
        .filter(|span| !span.is_empty())
        .min_by_key(rank)
        .unwrap_or_default()
}
