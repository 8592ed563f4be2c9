//! Finds `tunnels` the ways through rock that join all regions, in one search from all of them at once.
//!
//! It is Dijkstra's search. Where the fronts of two parts meet, the ways back to both make a tunnel, and a
//! part that has joined the main region stops. No cell is searched twice.

use std::collections::VecDeque;

use petgraph::unionfind::UnionFind;

use crate::grid::{BitGrid, Cell, Regions, Run, Side, SparseGrid};

/// A step through rock must cost less than this.
const QUEUES: usize = 16;

/// A reached cell's region, plus 1, and below that the side that it was entered through.
type Mark = u32;
const UNREACHED: Mark = 0;
const REGION_SHIFT: u32 = 3;
/// In place of a side, for the floor that a search starts from.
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

/// The cells of each tunnel. `outlying` is the floor of all regions but `main`, labelled below `regions`.
pub(super) fn tunnels(
    floor: &BitGrid,
    outlying: &[Run],
    (main, regions): (u32, usize),
    hardness: impl Fn(Cell) -> Option<u32>,
) -> Vec<Vec<Cell>> {
    let mut search = TunnelSearch {
        floor,
        hardness,
        marks: SparseGrid::new(floor.size()),
        queues: Default::default(),
        parts: UnionFind::new(regions),
        main,
        tunnels: Vec::new(),
    };
    let sources = || {
        outlying
            .iter()
            .flat_map(|run| run.rect().cells().map(|cell| (cell, run.label)))
    };
    sources().for_each(|(cell, region)| {
        search
            .marks
            .set(cell, (region + 1) << REGION_SHIFT | SOURCE)
    });
    sources().for_each(|(cell, _)| search.advance(cell, 0));
    let mut cost = 0;
    while search.queues.iter().any(|queue| !queue.is_empty()) {
        cost += 1;
        while let Some(cell) = search.queues[cost % QUEUES].pop_front() {
            search.advance(cell, cost);
        }
    }
    search.tunnels
}

/// The shortest ways over the cells that are `allowed`, which join every two regions of `floor` that they can.
pub(crate) fn tunnels_between(
    floor: &BitGrid,
    regions: &Regions,
    allowed: impl Fn(Cell) -> bool,
) -> Vec<Vec<Cell>> {
    let count = regions.areas.len();
    tunnels(
        floor,
        regions.runs.all(),
        (count as u32, count + 1),
        |cell| allowed(cell).then_some(1),
    )
}

impl<Hardness: Fn(Cell) -> Option<u32>> TunnelSearch<'_, Hardness> {
    fn advance(&mut self, cell: Cell, cost: usize) {
        let region = region_of(self.marks.get(cell));
        if self.parts.find_mut(region) == self.parts.find_mut(self.main) {
            return;
        }
        for side in Side::ALL {
            let next = cell + side.step();
            let other = match self.marks.get(next) {
                UNREACHED if self.floor.has(next) => self.main,
                UNREACHED => {
                    if let Some(hardness) = (self.hardness)(next) {
                        self.marks
                            .set(next, (region + 1) << REGION_SHIFT | side as Mark);
                        self.queues[(cost + hardness as usize) % QUEUES].push_back(next);
                    }
                    continue;
                }
                mark => region_of(mark),
            };
            if other != region && self.parts.union(region, other) {
                self.tunnels
                    .push(self.way_back(next).chain(self.way_back(cell)).collect());
            }
        }
    }

    /// The cells from `cell` to the floor that the search came from, both included.
    fn way_back(&self, cell: Cell) -> impl Iterator<Item = Cell> {
        std::iter::successors(Some(cell), |&cell| {
            let mark = Some(self.marks.get(cell)).filter(|&mark| mark != UNREACHED)?;
            Some(cell - Side::ALL.get(mark as usize % (1 << REGION_SHIFT))?.step())
        })
    }
}

fn region_of(mark: Mark) -> u32 {
    (mark >> REGION_SHIFT) - 1
}
