//! The layout of `ALGORITHM_DRUNKARD`: random walkers go from waypoint to waypoint, and dig a while
//! around each.
//!
//! Walkers that all left from one place would dig a single round blob, and cross ever more open
//! floor.

use async_trait::async_trait;

use super::algorithm::Layout;
use super::area::ZoneArea;
use crate::draft::{Draft, FloorKind};
use crate::foundation::steps::{Pacer, pause};
use crate::foundation::{Ratio, Rng};
use crate::grid::{BitGrid, Cell, Grid, Rect, Side};
use crate::recipe::{Recipe, Zone};

/// The side of the blocks that each hold one waypoint.
const BLOCK: i32 = 19;
/// A walker that has dug nothing for so many steps is moved, which keeps the time linear.
const IDLE_STEPS: u32 = 16;

pub(super) struct Drunkard {
    coverage: Ratio,
}

impl Drunkard {
    pub(super) fn of(zone: &Zone, recipe: &Recipe) -> Self {
        Self {
            coverage: recipe.coverage.times(zone.density),
        }
    }
}

#[async_trait(?Send)]
impl Layout for Drunkard {
    async fn fill(&self, draft: &mut Draft, area: &ZoneArea<'_>, rng: &mut Rng) -> Option<Cell> {
        let goal = area.floor_cells(self.coverage) as usize;
        let floor = walk(area, goal, draft.body_size(), rng).await;
        draft.dig_cells(FloorKind::Organic, &floor);
        None
    }
}

/// Digs up to `goal` cells, and returns them.
async fn walk(area: &ZoneArea<'_>, goal: usize, brush: i32, rng: &mut Rng) -> BitGrid {
    let floor = BitGrid::new(area.cells.size());
    let mut walkers = Walkers {
        area,
        floor,
        dug: Vec::new(),
        goal,
        brush,
    };
    let trips = plan_trips(area, rng);
    let mut pacer = Pacer::new(32);
    for (done, &(from, to)) in trips.iter().enumerate() {
        if pacer.is_due() {
            pause().await;
        }

        if area.cancelled.is_set() {
            break;
        }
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
    let corner_of = |block: Cell| {
        area.bounds.min + Cell::new(block.x * size.x / blocks.x, block.y * size.y / blocks.y)
    };
    let mut reached = Grid::new(blocks, false);
    let start = area.center();
    let offset = start - area.bounds.min;
    let first = Cell::new(offset.x * blocks.x / size.x, offset.y * blocks.y / size.y);
    reached[first] = true;

    let mut trips = vec![(start, start)];
    // The blocks to visit, each after the waypoint from which its trip would leave.
    let mut open: Vec<(Cell, Cell)> = first.neighbors().map(|block| (start, block)).into();
    while !open.is_empty() {
        // One of the newest, so that passages run on for a while before they branch.
        let index = open.len() - 1 - rng.index(open.len().min(6));
        let (from, block) = open.swap_remove(index);
        if reached.get(block) != Some(false) {
            continue;
        }
        let rect = Rect {
            min: corner_of(block),
            end: corner_of(block + Cell::splat(1)),
        };
        let margin = rect.width().min(rect.height()) / 5;
        let waypoint = rng.cell_in(rect.grown(-margin));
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
    /// The cells of `floor`, in the order in which they were dug.
    dug: Vec<Cell>,
    /// How many cells to dig in all.
    goal: usize,
    /// The side of the square that a walker digs.
    brush: i32,
}

impl Walkers<'_> {
    fn is_rock(&self, cell: Cell) -> bool {
        self.area.cells.has(cell) && !self.floor.has(cell)
    }

    /// Digs around the walker, and tells whether any cell was dug.
    fn dig_around(&mut self, walker: Cell) -> bool {
        let before = self.dug.len();
        let brush = Rect::square(walker - Cell::splat(self.brush / 2), self.brush);
        for y in brush.min.y..brush.end.y {
            for x in brush.min.x..brush.end.x {
                self.dig(Cell::new(x, y));
            }
        }
        self.dug.len() > before
    }

    fn dig(&mut self, cell: Cell) {
        if self.dug.len() >= self.goal || !self.is_rock(cell) {
            return;
        }
        self.floor.set(cell, true);
        self.dug.push(cell);
        // Lone specks of rock would only snag the player. A speck has no rock beside it, so the
        // recursion goes no deeper.
        for neighbor in cell.neighbors() {
            if self.is_speck(neighbor) {
                self.dig(neighbor);
            }
        }
    }

    /// Whether the cell is not floor, but has floor on all four sides.
    fn is_speck(&self, cell: Cell) -> bool {
        !self.floor.has(cell) && cell.neighbors().iter().all(|&other| self.floor.has(other))
    }

    /// Where a step leads. A walker at the edge of the area stays where it is.
    fn step(&self, from: Cell, side: Side) -> Cell {
        let to = from + side.step();
        if self.area.cells.has(to) { to } else { from }
    }

    /// Walks towards `to`, with most steps at random. Returns where the walker got to.
    fn travel(&mut self, from: Cell, to: Cell, rng: &mut Rng) -> Cell {
        let mut walker = from;
        self.dig_around(walker);
        for _ in 0..from.manhattan(to) * 8 {
            let gap = to - walker;
            // Frozen: released maps make these two draws even when the walker has arrived.
            let is_random = rng.below(5) < 3;
            let is_sideways = rng.below(walker.manhattan(to) as u32) < gap.x.unsigned_abs();
            if walker == to {
                break;
            }
            let side = if is_random {
                Side::ALL[rng.index(4)]
            } else if is_sideways {
                if gap.x > 0 { Side::Right } else { Side::Left }
            } else if gap.y > 0 {
                Side::Down
            } else {
                Side::Up
            };
            walker = self.step(walker, side);
            self.dig_around(walker);
        }
        walker
    }

    /// Sends walkers out from the rim of `patch` until `quota` cells are dug, or it has no rim
    /// left.
    fn spread(&mut self, mut patch: Vec<Cell>, quota: usize, rng: &mut Rng) {
        let quota = quota.min(self.goal);
        while self.dug.len() < quota && !patch.is_empty() {
            let index = rng.index(patch.len());
            let neighbors = patch[index].neighbors();
            if let Some(rock) = neighbors.into_iter().find(|&cell| self.is_rock(cell)) {
                self.wander(rock, &mut patch, quota, rng);
            } else {
                patch.swap_remove(index);
            }
        }
    }

    /// Walks at random and adds the new floor to `patch`, until `quota` cells are dug or the walker
    /// stops finding rock.
    fn wander(&mut self, mut walker: Cell, patch: &mut Vec<Cell>, quota: usize, rng: &mut Rng) {
        let mut idle = 0;
        while idle < IDLE_STEPS && self.dug.len() < quota {
            idle += 1;
            let before = self.dug.len();
            if self.dig_around(walker) {
                // Under a wide brush the walker's own cell is never on the rim, so the patch gets
                // every new cell.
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
