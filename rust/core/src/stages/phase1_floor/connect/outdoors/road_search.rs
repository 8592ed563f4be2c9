//! Finds a cheap way for a road. It likes other roads, and crosses water and mountains where they
//! are narrow.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::draft::Land;
use crate::foundation::{Noise, Point, Seed};
use crate::grid::{BitGrid, Cell, Grid, Rect};
use crate::recipe::{Feature, FeatureId, Recipe};

// What a step onto a cell costs.
const ON_ROAD: u32 = 5;
const ON_LAND: u32 = 10;
const BY_BRIDGE: u32 = 44;
const BY_CUTTING: u32 = 70;
const THROUGH_ROCK: u32 = 110;
/// Added where a bridge or a cutting would turn.
const TURN: u32 = 90;
/// Added on the edge of a chunk, where a road could run beside the next chunk's.
const ON_EDGE: u32 = 20;
/// Added to a step on land that goes the same way as so many before it.
const STRAIGHT: u32 = 60;
const STRAIGHT_STEPS: i32 = 3;
/// The most that uneven ground adds. It makes roads wind.
const UNEVEN: u32 = 28;

/// What the search expects each cell of the remaining way to cost, and how many cells it may visit
/// for each cell of the distance. A higher guess finds a worse way sooner, which bounds the work.
const EFFORTS: [(u32, usize); 4] = [(18, 32), (24, 8), (56, 16), (200, usize::MAX)];
/// The cells that any search may visit besides.
const LEAST_VISITS: usize = 300;

/// A longer way is first sought in strides of several cells.
const LONG_WAY: i32 = 80;
const STRIDE: i32 = 6;
/// The road then passes within a few cells of every so many of them.
const STRIDES_PER_LEG: usize = 3;
const NEAR: i32 = 3;

/// The low bits of a visit tell from where it came. The rest is its cost.
const DIRECTION_BITS: u32 = 4;
const FROM_NOWHERE: u32 = 8;
const MAX_COST: u32 = u32::MAX >> DIRECTION_BITS;

/// From where to where a search goes, and how many cells each step takes.
#[derive(Clone, Copy)]
struct Leg {
    from: Cell,
    to: Cell,
    stride: i32,
    /// Whether it is a part of a long way, which has no time for the first of the efforts.
    is_hurried: bool,
}

pub(super) struct RoadSearch {
    /// The top left cells of the places where a body may go, once a road is laid there.
    pub passable: BitGrid,
    /// By feature id.
    costs: [u32; 256],
    width: i32,
    unevenness: Noise,
    /// 0 for a cell that has not been reached.
    visits: Grid<u32>,
    visited: Vec<Cell>,
}

impl RoadSearch {
    pub(super) fn new(passable: BitGrid, recipe: &Recipe, seed: Seed) -> Self {
        let cost_of = |feature: &Feature| match feature.walkable {
            true => (ON_LAND * feature.move_cost as u32).min(BY_BRIDGE),
            false if feature.bridge.is_empty() => BY_CUTTING,
            false => BY_BRIDGE,
        };
        let cost_by_id = |id: usize| recipe.feature(id as FeatureId).map_or(ON_LAND, cost_of);
        Self {
            costs: std::array::from_fn(cost_by_id),
            width: recipe.passage_width(),
            unevenness: Noise::new(seed, 5),
            visits: Grid::new(passable.size(), 0),
            visited: Vec::new(),
            passable,
        }
    }

    /// The cells of a way from `from` towards `to`. It ends at `to`, or at the first cell that
    /// `is_enough`.
    pub(super) fn find(
        &mut self,
        land: &Land,
        from: Cell,
        to: Cell,
        is_enough: impl Fn(Cell) -> bool,
    ) -> Option<Vec<Cell>> {
        let mut way = vec![from];
        let mut stops = self.waypoints(land, from, to, &is_enough);
        let is_hurried = from.manhattan(to) >= LONG_WAY;
        stops.push(to);
        for stop in stops {
            let here = way[way.len() - 1];
            let goal = Rect::of_cell(stop).grown(if stop == to { 0 } else { NEAR });
            let leg = Leg {
                from: here,
                to: stop,
                stride: 1,
                is_hurried,
            };
            // A stride may have jumped a wall, so a waypoint that cannot be reached is skipped.
            match self.cheapest(land, leg, |cell| goal.contains(cell) || is_enough(cell)) {
                Some(cells) => way.extend(cells),
                None if stop == to => return None,
                None => {}
            }
            if is_enough(way[way.len() - 1]) {
                break;
            }
        }
        Some(way)
    }

    /// Dry places along a long way.
    fn waypoints(
        &mut self,
        land: &Land,
        from: Cell,
        to: Cell,
        is_enough: impl Fn(Cell) -> bool,
    ) -> Vec<Cell> {
        if from.manhattan(to) < LONG_WAY {
            return Vec::new();
        }
        let goal = Rect::of_cell(to).grown(STRIDE);
        let leg = Leg {
            from,
            to,
            stride: STRIDE,
            is_hurried: true,
        };
        let mut strides = self
            .cheapest(land, leg, |cell| goal.contains(cell) || is_enough(cell))
            .unwrap_or_default();
        strides.pop();
        strides.retain(|&cell| !is_hard(land, cell));
        strides
            .into_iter()
            .skip(STRIDES_PER_LEG)
            .step_by(STRIDES_PER_LEG)
            .collect()
    }

    fn cheapest(
        &mut self,
        land: &Land,
        leg: Leg,
        is_end: impl Fn(Cell) -> bool,
    ) -> Option<Vec<Cell>> {
        let steps = (leg.from.manhattan(leg.to) / leg.stride) as usize;
        EFFORTS
            .into_iter()
            .skip(leg.is_hurried.into())
            .find_map(|(guess, visits_per_step)| {
                let most_visits = visits_per_step
                    .saturating_mul(steps)
                    .saturating_add(LEAST_VISITS);
                let end = self.search(land, leg, guess, most_visits, &is_end);
                let way = end.map(|end| self.way_to(end, leg.stride));
                for cell in self.visited.drain(..) {
                    self.visits[cell] = 0;
                }
                way
            })
    }

    fn search(
        &mut self,
        land: &Land,
        leg: Leg,
        guess: u32,
        most_visits: usize,
        is_end: impl Fn(Cell) -> bool,
    ) -> Option<Cell> {
        // Each entry is the expected cost of the whole way, and then the index into `visited`.
        let mut queue = BinaryHeap::from([Reverse(0_u64)]);
        self.visits[leg.from] = 1 << DIRECTION_BITS | FROM_NOWHERE;
        self.visited.push(leg.from);
        while let Some(Reverse(entry)) = queue.pop() {
            let cell = self.visited[entry as u32 as usize];
            if is_end(cell) {
                return Some(cell);
            }
            if self.visited.len() > most_visits {
                return None;
            }
            let so_far = self.visits[cell] >> DIRECTION_BITS;
            let came = self.direction_into(cell);
            let turning = if is_hard(land, cell) && leg.stride == 1 {
                TURN
            } else {
                0
            };
            // The noise is near 0 along winding lines, which roads then follow.
            let uneven = (self.unevenness.at(Point::of(cell)).unsigned_abs() / 7).min(UNEVEN);
            let is_new_land = turning == 0 && !land.roads.has(cell);
            let should_bend = is_new_land && self.has_run_straight(cell, leg);
            for direction in 0..8 {
                let step = Cell::RING[direction as usize] * leg.stride;
                let next = cell + step;
                // A cell keeps the first way to it, as a search that guesses high would otherwise
                // visit the same cells over and over.
                if self.visits.get(next) != Some(0) || !self.can_step(land, cell, step) {
                    continue;
                }
                let mut cost = self.cost_at(land, next, uneven);
                if direction % 2 == 1 {
                    cost = cost * 7 / 5;
                }
                if direction != came {
                    cost += turning;
                } else if should_bend {
                    cost += STRAIGHT;
                }

                let cost = (so_far + cost).min(MAX_COST);
                let expected = cost + distance(next, leg.to) * guess / leg.stride as u32;
                queue.push(Reverse(
                    u64::from(expected) << 32 | self.visited.len() as u64,
                ));
                self.visits[next] = cost << DIRECTION_BITS | direction;
                self.visited.push(next);
            }
        }
        None
    }

    /// The step by which the search reached the cell, as an index into [`Cell::RING`].
    fn direction_into(&self, cell: Cell) -> u32 {
        self.visits[cell] % (1 << DIRECTION_BITS)
    }

    fn has_run_straight(&self, cell: Cell, leg: Leg) -> bool {
        let came = self.direction_into(cell);
        let Some(&step) = Cell::RING.get(came as usize) else {
            return false;
        };
        (1..STRAIGHT_STEPS).all(|back| self.direction_into(cell - step * leg.stride * back) == came)
    }

    /// Bridges and cuttings never run diagonally.
    fn can_step(&self, land: &Land, from: Cell, step: Cell) -> bool {
        if step.x.abs() != 1 || step.y.abs() != 1 {
            return self.passable.has(from + step);
        }
        let corner = from + Cell::new(0, step.y);
        [from + step, corner, from]
            .into_iter()
            .all(|cell| self.passable.has(cell) && !is_hard(land, cell))
    }

    fn cost_at(&self, land: &Land, corner: Cell, uneven: u32) -> u32 {
        let cost_of = |cell: Cell| {
            if land.roads.has(cell) {
                ON_ROAD
            } else if land.cells.has(cell) {
                self.costs[usize::from(land.top[cell])] + uneven
            } else {
                THROUGH_ROCK
            }
        };
        let is_on_edge = !self.visits.bounds().grown(-2).contains(corner);
        let mut cost = cost_of(corner);
        if self.width > 1 {
            cost = cost.max(cost_of(corner + Cell::splat(self.width - 1)));
        }
        if is_on_edge { cost + ON_EDGE } else { cost }
    }

    /// From the search's first cell to `end`. Single diagonal steps get the cell in their corner.
    fn way_to(&self, end: Cell, stride: i32) -> Vec<Cell> {
        let mut way = vec![end];
        let mut cell = end;
        while let Some(&step) = Cell::RING.get(self.direction_into(cell) as usize) {
            if stride == 1 && step.x != 0 && step.y != 0 {
                way.push(cell - Cell::new(step.x, 0));
            }
            cell = cell - step * stride;
            way.push(cell);
        }
        way.reverse();
        way
    }

    /// A place for a body that covers `cell`.
    pub(super) fn place_over(&self, cell: Cell, body: i32) -> Option<Cell> {
        let places = Rect::of_cell(cell).overlapping_squares(body).cells();
        let middle = cell - Cell::splat(body / 2);
        places
            .filter(|&place| self.passable.has(place))
            .min_by_key(|place| place.distance_squared(middle))
    }
}

/// Whether a road there is a bridge or a cutting.
fn is_hard(land: &Land, cell: Cell) -> bool {
    land.blocked.has(cell) || !land.cells.has(cell)
}

/// In steps, where a diagonal one counts for more.
fn distance(from: Cell, to: Cell) -> u32 {
    let across = from.x.abs_diff(to.x);
    let down = from.y.abs_diff(to.y);
    across.max(down) + across.min(down) * 2 / 5
}
