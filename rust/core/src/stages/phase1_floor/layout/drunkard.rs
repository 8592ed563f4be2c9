//! The layout of `ALGORITHM_DRUNKARD`: random walkers go from waypoint to waypoint, and dig a while around each.
//!
//! Walkers that all left from one place would dig a single round blob, and cross ever more open floor.

use super::{Layout, ZoneArea};
use crate::draft::{Draft, FloorKind};
use crate::foundation::{Ratio, Rng};
use crate::grid::{BitGrid, Cell, Grid, Rect, Side};

/// The side of the blocks that each hold one waypoint.
const BLOCK: i32 = 19;
/// A walker that has dug nothing for so many steps is moved, which keeps the time linear.
const IDLE_STEPS: u32 = 16;

pub(super) struct Drunkard {
    pub coverage: Ratio,
}

impl Layout for Drunkard {
    fn fill(&self, draft: &mut Draft, area: &ZoneArea, rng: &mut Rng) -> Option<Cell> {
        draft.dig_cells(
            FloorKind::Organic,
            &walk(
                area,
                area.floor_cells(self.coverage) as usize,
                draft.body_size(),
                rng,
            ),
        );
        None
    }
}

fn walk(area: &ZoneArea, goal: usize, brush: i32, rng: &mut Rng) -> BitGrid {
    let floor = BitGrid::new(area.cells.size());
    let mut walkers = Walkers {
        area,
        floor,
        dug: Vec::new(),
        goal,
        brush,
    };
    let trips = plan_trips(area, rng);
    for (done, &(from, to)) in trips
        .iter()
        .enumerate()
        .take_while(|_| !area.cancelled.is_set())
    {
        let fair_share = (walkers.goal - walkers.dug.len()) / (trips.len() - done);
        let share = fair_share * rng.between(40, 160) as usize / 100;
        let quota = if done + 1 == trips.len() {
            walkers.goal
        } else {
            walkers.dug.len() + share
        };
        let arrival = walkers.travel(from, to, rng);
        walkers.spread(vec![arrival], quota, rng);
    }
    if walkers.dug.len() < walkers.goal && !area.cancelled.is_set() {
        walkers.spread(walkers.dug.clone(), walkers.goal, rng);
    }
    walkers.floor
}

/// Journeys between waypoints that form a random tree. Each leaves from a waypoint already reached.
fn plan_trips(area: &ZoneArea, rng: &mut Rng) -> Vec<(Cell, Cell)> {
    let size = area.bounds.size();
    let blocks = Cell::new((size.x / BLOCK).max(1), (size.y / BLOCK).max(1));
    let corner = |block: Cell| {
        area.bounds.min + Cell::new(block.x * size.x / blocks.x, block.y * size.y / blocks.y)
    };
    let mut reached = Grid::new(blocks, false);
    let start = area.center();
    let offset = start - area.bounds.min;
    let first = Cell::new(offset.x * blocks.x / size.x, offset.y * blocks.y / size.y);
    reached[first] = true;

    let mut trips = vec![(start, start)];
    let mut open: Vec<(Cell, Cell)> = first.neighbors().map(|block| (start, block)).into();
    while !open.is_empty() {
        // One of the newest, so that passages run on for a while before they branch.
        let (from, block) = open.swap_remove(open.len() - 1 - rng.index(open.len().min(6)));
        if reached.get(block) != Some(false) {
            continue;
        }
        let rect = Rect {
            min: corner(block),
            end: corner(block + Cell::splat(1)),
        };
        let waypoint = rng.cell_in(rect.grown(-rect.width().min(rect.height()) / 5));
        if area.cells.has(waypoint) {
            reached[block] = true;
            trips.push((from, waypoint));
            open.extend(block.neighbors().map(|next| (waypoint, next)));
        }
    }
    trips
}

struct Walkers<'a> {
    area: &'a ZoneArea<'a>,
    floor: BitGrid,
    dug: Vec<Cell>,
    goal: usize,
    /// The side of the square that a walker digs.
    brush: i32,
}

impl Walkers<'_> {
    fn is_rock(&self, cell: Cell) -> bool {
        self.area.cells.has(cell) && !self.floor.has(cell)
    }

    /// Digs around the walker, and tells whether there was any rock.
    fn dig_around(&mut self, walker: Cell) -> bool {
        let brush = Rect::square(walker - Cell::splat(self.brush / 2), self.brush);
        brush.cells().fold(false, |dug, cell| self.dig(cell) | dug)
    }

    fn dig(&mut self, cell: Cell) -> bool {
        let digs = self.dug.len() < self.goal && self.is_rock(cell);
        if digs {
            self.floor.set(cell, true);
            self.dug.push(cell);
            // Lone specks of rock would only snag the player. Such a cell has no rock beside it to recurse to.
            for speck in cell.neighbors() {
                if !self.floor.has(speck)
                    && speck
                        .neighbors()
                        .iter()
                        .all(|&around| self.floor.has(around))
                {
                    self.dig(speck);
                }
            }
        }
        digs
    }

    fn step(&self, from: Cell, side: Side) -> Cell {
        Some(from + side.step())
            .filter(|&cell| self.area.cells.has(cell))
            .unwrap_or(from)
    }

    /// Walks towards `to`, with most steps at random. Returns where the walker got to.
    fn travel(&mut self, from: Cell, to: Cell, rng: &mut Rng) -> Cell {
        let mut walker = from;
        self.dig_around(walker);
        for _ in 0..from.manhattan(to) * 8 {
            let gap = to - walker;
            let side = match (
                rng.below(5) < 3,
                rng.below(walker.manhattan(to) as u32) < gap.x.unsigned_abs(),
            ) {
                _ if walker == to => break,
                (true, _) => Side::ALL[rng.index(4)],
                (false, true) => [Side::Left, Side::Right][usize::from(gap.x > 0)],
                (false, false) => [Side::Up, Side::Down][usize::from(gap.y > 0)],
            };
            walker = self.step(walker, side);
            self.dig_around(walker);
        }
        walker
    }

    /// Sends walkers out from the rim of `patch` until `quota` cells are dug, or it has no rim left.
    fn spread(&mut self, mut patch: Vec<Cell>, quota: usize, rng: &mut Rng) {
        let quota = quota.min(self.goal);
        while self.dug.len() < quota && !patch.is_empty() {
            let index = rng.index(patch.len());
            let Some(mut walker) = patch[index]
                .neighbors()
                .into_iter()
                .find(|&cell| self.is_rock(cell))
            else {
                patch.swap_remove(index);
                continue;
            };
            let mut idle = 0;
            while idle < IDLE_STEPS && self.dug.len() < quota {
                idle += 1;
                let before = self.dug.len();
                if self.dig_around(walker) {
                    // Under a wide brush the walker's own cell is never on the rim.
                    let end = if self.brush > 1 {
                        self.dug.len()
                    } else {
                        before + 1
                    };
                    patch.extend(&self.dug[before..end]);
                    idle = 0;
                }
                walker = self.step(walker, Side::ALL[rng.index(4)]);
            }
        }
    }
}
