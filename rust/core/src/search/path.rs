//! A* for `find_path`. Its costs are whole numbers, so a ring of buckets can stand in for a heap.

use std::cell::RefCell;

use super::Exits;
use crate::grid::{Cell, Rect};

/// Once the origin is past this, the costs are cleared.
const LAST_ORIGIN: u32 = 1 << 28;
/// A way is not followed past this cost. What earlier searches have left reads as more.
const MAX_COST: u32 = u32::MAX - LAST_ORIGIN;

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
        let bounds = exits.bounds();
        for &cell in avoid.iter().chain([&from]) {
            if cell != to && bounds.contains(cell) {
                // No way is cheaper than this, so none enters the cell.
                search.costs[index_of(cell, bounds)] = search.origin;
            }
        }
        if search.explore(exits, from, to) {
            search.way_between(from, to, bounds)
        } else {
            Vec::new()
        }
    })
}

#[derive(Default)]
struct PathSearch {
    /// For each cell of the bounds, `origin` plus the cost of the cheapest way found to it.
    costs: Vec<u32>,
    /// It lies above all that earlier searches have left in `costs`, so those need no clearing.
    origin: u32,
    /// No cost of the latest search is as high.
    cost_limit: u32,
    /// For each cell that has been reached, the index of the cell before it.
    previous: Vec<u32>,
    /// The cells that are still to be followed, each with its cost, filed under the estimated cost
    /// of the whole path.
    buckets: Vec<Vec<(Cell, u32)>>,
}

impl PathSearch {
    fn reset(&mut self, exits: &impl Exits) {
        let area = exits.bounds().area() as usize;
        self.origin = self.origin.saturating_add(self.cost_limit);
        if self.costs.len() < area || self.origin > LAST_ORIGIN {
            self.costs = vec![0; area];
            self.previous = vec![0; area];
            self.origin = 1;
        }
        // Until the search has ended, it may have left any cost.
        self.cost_limit = u32::MAX;
        // One move raises a path's estimated cost by at most twice its own.
        let bucket_count = (2 * exits.highest_cost() as usize + 1).next_power_of_two();
        self.buckets.resize_with(bucket_count, Vec::new);
        for bucket in &mut self.buckets {
            bucket.clear();
        }
    }

    /// Tells whether the goal was reached.
    fn explore(&mut self, exits: &impl Exits, start: Cell, goal: Cell) -> bool {
        let bounds = exits.bounds();
        let origin = self.origin;
        let costs = &mut self.costs[..];
        let previous = &mut self.previous[..];
        let buckets = &mut self.buckets[..];
        let last_bucket = buckets.len() - 1;

        let mut estimate = u64::from(exits.estimate(start, goal));
        buckets[estimate as usize & last_bucket].push((start, 0));
        let mut empty_buckets = 0;
        let mut is_found = false;
        while empty_buckets <= last_bucket {
            // Newest first: among equals, that is the one nearest to the goal.
            let Some((cell, cost)) = buckets[estimate as usize & last_bucket].pop() else {
                estimate += 1;
                empty_buckets += 1;
                continue;
            };
            empty_buckets = 0;
            if cell == goal {
                is_found = true;
                break;
            }
            let own = index_of(cell, bounds);
            let is_outdated = costs[own].wrapping_sub(origin) < cost;
            if is_outdated || (exits.is_dead_end(cell) && cell != start) {
                continue;
            }
            exits.for_each_exit(cell, |next, step| {
                let index = index_of(next, bounds);
                let total = cost.saturating_add(step);
                if total < costs[index].wrapping_sub(origin) && total <= MAX_COST {
                    costs[index] = origin + total;
                    previous[index] = own as u32;
                    let bucket = total.wrapping_add(exits.estimate(next, goal));
                    buckets[bucket as usize & last_bucket].push((next, total));
                }
            });
        }
        let cost_limit = estimate + u64::from(exits.highest_cost()) + 1;
        self.cost_limit = cost_limit.try_into().unwrap_or(u32::MAX);
        is_found
    }

    fn way_between(&self, start: Cell, goal: Cell, bounds: Rect) -> Vec<Cell> {
        let width = bounds.width() as u32;
        let mut way = vec![goal];
        let mut cell = goal;
        while cell != start {
            let index = self.previous[index_of(cell, bounds)];
            cell = bounds.min + Cell::new((index % width) as i32, (index / width) as i32);
            way.push(cell);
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
