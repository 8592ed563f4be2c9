//! A* for `find_path`. Its costs are whole numbers, so a ring of buckets can stand in for a heap.

use std::cell::RefCell;

use super::Exits;
use crate::grid::{Cell, Rect};

/// Costs count from 1, so that a grid of zeros means that nothing is reached.
const UNREACHED: u32 = 0;
const FIRST_COST: u32 = 1;
/// The `previous` of the visit that a search begins with.
const NO_VISIT: u32 = u32::MAX;

thread_local! {
    /// Kept between searches, so that a short path costs little on a large map.
    static SEARCH: RefCell<PathSearch> = RefCell::default();
}

/// A cheapest way, with both ends, or nothing if there is none. Only its ends may be dead ends or
/// cells of `avoid`.
pub fn find_path(exits: &impl Exits, from: Cell, to: Cell, avoid: &[Cell]) -> Vec<Cell> {
    if !exits.is_open(from) || !exits.is_open(to) {
        return Vec::new();
    }
    SEARCH.with_borrow_mut(|search| {
        search.reset(exits);
        for &cell in avoid {
            if cell != from && cell != to && exits.bounds().contains(cell) {
                // No way is cheaper than this, so none enters the cell.
                search.visit(cell, FIRST_COST, NO_VISIT);
            }
        }
        match search.explore(exits, from, to) {
            Some(arrival) => search.way_to(arrival),
            None => Vec::new(),
        }
    })
}

/// A way to a cell, which was the cheapest known when it was found.
#[derive(Clone, Copy)]
struct Visit {
    cell: Cell,
    cost: u32,
    /// An index into the visits.
    previous: u32,
}

#[derive(Default)]
struct PathSearch {
    bounds: Rect,
    /// For each cell of the bounds, the cost of the cheapest way found to it.
    costs: Vec<u32>,
    visits: Vec<Visit>,
    /// The visits that are still to be followed, filed under the estimated cost of the whole path.
    buckets: Vec<Vec<u32>>,
}

impl PathSearch {
    fn reset(&mut self, exits: &impl Exits) {
        for visit in self.visits.drain(..) {
            self.costs[index_of(visit.cell, self.bounds)] = UNREACHED;
        }
        self.bounds = exits.bounds();
        let area = self.bounds.area() as usize;
        if self.costs.len() < area {
            self.costs = vec![UNREACHED; area];
        }
        // One move raises a path's estimated cost by at most twice its own.
        let bucket_count = (2 * exits.highest_cost() as usize + 1).next_power_of_two();
        self.buckets.resize_with(bucket_count, Vec::new);
        for bucket in &mut self.buckets {
            bucket.clear();
        }
    }

    /// Returns the visit that reaches the goal.
    fn explore(&mut self, exits: &impl Exits, start: Cell, goal: Cell) -> Option<u32> {
        let bounds = self.bounds;
        let last_bucket = self.buckets.len() - 1;
        let bucket_of = |cell: Cell, cost: u32| {
            cost.wrapping_add(exits.estimate(cell, goal)) as usize & last_bucket
        };

        let mut bucket = bucket_of(start, FIRST_COST);
        let first = self.visit(start, FIRST_COST, NO_VISIT);
        self.buckets[bucket].push(first);
        let mut waiting = 1;
        while waiting > 0 {
            // Newest first: among equals, that is the one nearest to the goal.
            let Some(current) = self.buckets[bucket].pop() else {
                bucket = (bucket + 1) & last_bucket;
                continue;
            };
            waiting -= 1;
            let Visit { cell, cost, .. } = self.visits[current as usize];
            if cell == goal {
                return Some(current);
            }
            let is_outdated = self.costs[index_of(cell, bounds)] < cost;
            if is_outdated || (exits.is_dead_end(cell) && cell != start) {
                continue;
            }
            exits.for_each_exit(cell, |next, step| {
                // A way is not followed past a cost of 32 bits.
                let Some(total) = cost.checked_add(step) else {
                    return;
                };
                let known = self.costs[index_of(next, bounds)];
                if known == UNREACHED || total < known {
                    let visit = self.visit(next, total, current);
                    self.buckets[bucket_of(next, total)].push(visit);
                    waiting += 1;
                }
            });
        }
        None
    }

    /// Records a way to the cell, and returns its index.
    #[inline]
    fn visit(&mut self, cell: Cell, cost: u32, previous: u32) -> u32 {
        self.costs[index_of(cell, self.bounds)] = cost;
        self.visits.push(Visit {
            cell,
            cost,
            previous,
        });
        self.visits.len() as u32 - 1
    }

    fn way_to(&self, arrival: u32) -> Vec<Cell> {
        let mut way = Vec::new();
        let mut index = arrival;
        while index != NO_VISIT {
            let visit = self.visits[index as usize];
            way.push(visit.cell);
            index = visit.previous;
        }
        way.reverse();
        way
    }
}

#[inline]
fn index_of(cell: Cell, bounds: Rect) -> usize {
    let Cell { x, y } = cell - bounds.min;
    y as usize * (bounds.end.x - bounds.min.x) as usize + x as usize
}
