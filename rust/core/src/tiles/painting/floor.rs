//! Finds the floor of a painted room by its colliding walls. Saves hold the result, so it must not
//! change.

use std::ops::Range;

use super::{BLANK, Painting, StackId, commonest, tally};
use crate::grid::{BitGrid, Cell, Grid, Regions, Side};

/// A smaller region is no room.
const LEAST_ROOM: u32 = 4;
/// How far from the floor a backdrop is looked for.
const BACKDROP_DISTANCES: Range<i32> = 5..9;

impl Painting {
    /// The cells without collision that colliding walls enclose. `None` if there is no such room.
    ///
    /// Wall caps and backdrops often have no collision either, and a doorway may join them to the
    /// floor. They are told apart by their tiles, which mostly lie outside the walls.
    pub(in crate::tiles) fn enclosed_floor(&self) -> Option<BitGrid> {
        let solid = self.cells_where(|stack| self.is_solid(stack));
        let open = self.cells_where(|stack| stack != BLANK).without(&solid);
        let walls_in_sight = walls_in_sight(&open, &solid);
        let is_inside = |cell: Cell| walls_in_sight[cell] >= 3;
        // For each stack, how many more of its cells are inside than outside.
        let mut balance = vec![0; self.stacks.len()];
        for cell in open.cells() {
            balance[self.cells[cell]] += if is_inside(cell) { 1 } else { -1 };
        }
        // The commonest stack inside is floor there even if it is the backdrop's stack as well.
        let inside = open.cells().filter(|&cell| is_inside(cell));
        let (paving, _) = commonest(inside.map(|cell| self.cells[cell]))?;
        let is_floor = |cell| {
            let stack = self.cells[cell];
            balance[stack] > 0 || stack == paving && is_inside(cell)
        };
        let candidates = BitGrid::from_cells(open.size(), |cell| open.has(cell) && is_floor(cell));
        let floor = self.rooms_in(&candidates)?;

        let rim = floor.dilated().without(&floor);
        let is_mostly_walled = 2 * rim.shared_with(&solid).count() > rim.count();
        is_mostly_walled.then_some(floor)
    }

    /// The largest region, and the other rooms that are paved like it.
    fn rooms_in(&self, cells: &BitGrid) -> Option<BitGrid> {
        let regions = Regions::of(cells);
        let all = regions.cells();
        let main = regions.largest(cells.size());
        let paving = tally(main.cells().map(|cell| self.cells[cell]));
        let is_room = |region: u32| {
            let usual = commonest(all[region as usize].iter().map(|&cell| self.cells[cell]));
            regions.areas[region as usize] >= LEAST_ROOM
                && usual.is_some_and(|(stack, _)| paving.contains_key(&stack))
        };
        let rooms: Vec<bool> = (0..all.len() as u32).map(is_room).collect();
        let floor = regions.to_bits(cells.size(), |region| rooms[region as usize]);
        if floor.is_empty() { None } else { Some(floor) }
    }

    /// The stack that covers most of the land around the walls, if one does.
    pub(in crate::tiles) fn backdrop(&self, floor: &BitGrid) -> Option<StackId> {
        let near = floor.grown(BACKDROP_DISTANCES.start - 1);
        let far = floor.grown(BACKDROP_DISTANCES.end - 1);
        let around = far.without(&near);
        let (stack, count) = commonest(around.cells().map(|cell| self.cells[cell]))?;
        (stack != BLANK && 2 * count as i64 > around.count()).then_some(stack)
    }
}

/// The cells that are `distance` steps straight out from the floor through `side`, and no nearer to
/// other floor.
pub(in crate::tiles) fn line_at(
    floor: &BitGrid,
    side: Side,
    distance: i32,
) -> impl Iterator<Item = Cell> {
    let line = floor
        .cropped(floor.bounds().moved(side.step() * -distance))
        .without(&floor.grown(distance - 1));
    line.cells().collect::<Vec<_>>().into_iter()
}

/// For each open cell, in how many of the four directions the open cells end at a solid one.
fn walls_in_sight(open: &BitGrid, solid: &BitGrid) -> Grid<u8> {
    let mut counts = Grid::new(open.size(), 0);
    for side in Side::ALL {
        for wall in solid.cells() {
            let ray = (1..).map(|distance| wall + side.step() * distance);
            for cell in ray.take_while(|&cell| open.has(cell)) {
                counts[cell] += 1;
            }
        }
    }
    counts
}
