//! Finds the ways through rock that join all regions, in one search from all of them at once.
//!
//! It is Dijkstra's search. Where the fronts of two parts meet, the ways back to both make a
//! tunnel, and a part that has joined the main region stops. No cell is searched twice.

use std::collections::VecDeque;

use petgraph::unionfind::UnionFind;

use crate::grid::{BitGrid, Cell, Regions, Run, Side, SparseGrid};

/// A step through rock must cost less than this.
const QUEUES: usize = 16;

/// How a cell was reached. The low bits hold the direction of the step into it, and the rest hold
/// 1 more than the region that the search came from.
type Mark = u32;
const UNREACHED: Mark = 0;
const REGION_SHIFT: u32 = 3;
/// In place of a direction, for the floor that a search starts from.
const SOURCE: Mark = 4;

struct TunnelSearch<'a, Hardness> {
    floor: &'a BitGrid,
    /// The cost of digging a cell, from 1 up, or `None` if no tunnel may pass.
    hardness: Hardness,
    marks: SparseGrid,
    /// The cells at the fronts, by their cost modulo the number of queues.
    queues: [VecDeque<Cell>; QUEUES],
    parts: UnionFind<u32>,
    main: u32,
    tunnels: Vec<Vec<Cell>>,
}

/// The cells of each tunnel. `outlying` is the floor of all regions but `main`, with labels below
/// `region_count`.
pub(super) fn tunnels(
    floor: &BitGrid,
    outlying: &[Run],
    main: u32,
    region_count: usize,
    hardness: impl Fn(Cell) -> Option<u32>,
) -> Vec<Vec<Cell>> {
    let mut search = TunnelSearch {
        floor,
        hardness,
        marks: SparseGrid::new(floor.size()),
        queues: Default::default(),
        parts: UnionFind::new(region_count),
        main,
        tunnels: Vec::new(),
    };
    for run in outlying {
        for cell in run.cells() {
            search.marks.set(cell, mark_of(run.label, SOURCE));
        }
    }
    for run in outlying {
        for cell in run.cells() {
            search.advance(cell, 0);
        }
    }
    let mut cost = 0;
    while search.queues.iter().any(|queue| !queue.is_empty()) {
        cost += 1;
        while let Some(cell) = search.queues[cost % QUEUES].pop_front() {
            search.advance(cell, cost);
        }
    }
    search.tunnels
}

/// The shortest ways over the cells that are `allowed`, which join every two regions of `floor`
/// that they can.
pub(crate) fn tunnels_between(
    floor: &BitGrid,
    regions: &Regions,
    allowed: impl Fn(Cell) -> bool,
) -> Vec<Vec<Cell>> {
    // The main region is an extra one without cells, so the search goes out from all real ones.
    let count = regions.areas.len();
    let main = count as u32;
    let hardness = |cell| allowed(cell).then_some(1);
    tunnels(floor, regions.runs.all(), main, count + 1, hardness)
}

impl<Hardness: Fn(Cell) -> Option<u32>> TunnelSearch<'_, Hardness> {
    /// Moves the front on from a cell that was reached at `cost`, and adds a tunnel wherever it
    /// meets another part.
    fn advance(&mut self, cell: Cell, cost: usize) {
        let region = region_of(self.marks.get(cell));
        if self.parts.find_mut(region) == self.parts.find_mut(self.main) {
            return;
        }
        for side in Side::ALL {
            let next = cell + side.step();
            let other = match self.marks.get(next) {
                // Only the floor of the main region has no marks.
                UNREACHED if self.floor.has(next) => self.main,
                UNREACHED => {
                    if let Some(hardness) = (self.hardness)(next) {
                        self.marks.set(next, mark_of(region, side as Mark));
                        self.queues[(cost + hardness as usize) % QUEUES].push_back(next);
                    }
                    continue;
                }
                mark => region_of(mark),
            };
            if other != region && self.parts.union(region, other) {
                let tunnel = self.way_back(next).chain(self.way_back(cell)).collect();
                self.tunnels.push(tunnel);
            }
        }
    }

    /// The cells from `cell` to the floor that the search came from, both included.
    fn way_back(&self, cell: Cell) -> impl Iterator<Item = Cell> {
        std::iter::successors(Some(cell), |&cell| {
            let side = last_step_of(self.marks.get(cell))?;
            Some(cell - side.step())
        })
    }
}

fn mark_of(region: u32, last_step: Mark) -> Mark {
    (region + 1) << REGION_SHIFT | last_step
}

/// The direction of the step into a cell. `None` if no step led there.
fn last_step_of(mark: Mark) -> Option<Side> {
    let last_step = mark % (1 << REGION_SHIFT);
    if mark == UNREACHED || last_step == SOURCE {
        None
    } else {
        Some(Side::ALL[last_step as usize])
    }
}

fn region_of(mark: Mark) -> u32 {
    (mark >> REGION_SHIFT) - 1
}
