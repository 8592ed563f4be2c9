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
/// The most that uneven ground adds. It makes roads wind.
const UNEVEN: i32 = 28;

/// What the search expects each cell of the remaining way to cost, and how many cells it may visit
/// for each cell of the distance. A higher guess finds a worse way sooner, which bounds the work.
const EFFORTS: [(u32, usize); 3] = [(17, 24), (30, 48), (200, usize::MAX)];
/// The cells that any search may visit besides.
const LEAST_VISITS: usize = 1500;

/// The low bits of a visit tell from where it came. The rest is its cost.
const DIRECTION_BITS: u32 = 4;
const FROM_NOWHERE: u32 = 8;
const MAX_COST: u32 = u32::MAX >> DIRECTION_BITS;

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

    /// The cells from `from` towards `to`, each beside the next. They end at `to`, or at the first
    /// cell that `is_enough`.
    pub(super) fn find(
        &mut self,
        land: &Land,
        from: Cell,
        to: Cell,
        is_enough: impl Fn(Cell) -> bool,
    ) -> Option<Vec<Cell>> {
        let is_end = |cell| cell == to || is_enough(cell);
        EFFORTS.into_iter().find_map(|(guess, visits_per_cell)| {
            let visits = visits_per_cell.saturating_mul(from.manhattan(to) as usize);
            let end = self.search(
                land,
                [from, to],
                guess,
                visits.saturating_add(LEAST_VISITS),
                is_end,
            );
            let way = end.map(|end| self.way_to(end));
            for cell in self.visited.drain(..) {
                self.visits[cell] = 0;
            }
            way
        })
    }

    fn search(
        &mut self,
        land: &Land,
        [from, to]: [Cell; 2],
        guess: u32,
        most_visits: usize,
        is_end: impl Fn(Cell) -> bool,
    ) -> Option<Cell> {
        let mut queue = BinaryHeap::from([Reverse((0, self.visits.index_of(from) as u32))]);
        self.visits[from] = 1 << DIRECTION_BITS | FROM_NOWHERE;
        self.visited.push(from);
        while let Some(Reverse((_, index))) = queue.pop() {
            let cell = self.visits.cell_at(index as usize);
            let cost = self.visits[cell] >> DIRECTION_BITS;
            if is_end(cell) {
                return Some(cell);
            }
            if self.visited.len() > most_visits {
                return None;
            }
            for (direction, step_cost) in self.steps_from(land, cell) {
                let next = cell + Cell::RING[direction];
                let cost = (cost + step_cost).min(MAX_COST);
                // A cell keeps the first way to it, as a search that guesses high would otherwise
                // visit the same cells over and over.
                self.visits[next] = cost << DIRECTION_BITS | direction as u32;
                self.visited.push(next);
                let remaining = next.distance_squared(to).isqrt() as u32 * guess;
                queue.push(Reverse((
                    cost + remaining,
                    self.visits.index_of(next) as u32,
                )));
            }
        }
        None
    }

    /// The directions that lead to a cell not yet reached, each with its cost. Bridges and cuttings
    /// never run diagonally.
    fn steps_from(&self, land: &Land, cell: Cell) -> impl Iterator<Item = (usize, u32)> + use<> {
        let passable = self.passable.ring_of(cell);
        let easy = passable & !land.blocked.ring_of(cell) & land.cells.ring_of(cell);
        let is_hard = land.blocked.has(cell) || !land.cells.has(cell);
        let corners = easy & easy.rotate_left(1) & easy.rotate_right(1) & 0b1010_1010;
        let allowed = passable & 0b0101_0101 | if is_hard { 0 } else { corners };
        let came = self.visits[cell] % (1 << DIRECTION_BITS);
        let uneven = (self.unevenness.at(Point::of(cell)) / 12 + UNEVEN / 3).clamp(0, UNEVEN);

        let step = |direction: usize| {
            let next = cell + Cell::RING[direction];
            if allowed >> direction & 1 == 0 || self.visits[next] != 0 {
                return None;
            }
            let mut cost = self.cost_at(land, next, uneven as u32);
            if direction % 2 == 1 {
                cost = cost * 7 / 5;
            }
            if is_hard && came != direction as u32 {
                cost += TURN;
            }
            Some((direction, cost))
        };
        std::array::from_fn::<_, 8, _>(step).into_iter().flatten()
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
        let far_corner = corner + Cell::splat(self.width - 1);
        cost_of(corner).max(cost_of(far_corner)) + if is_on_edge { ON_EDGE } else { 0 }
    }

    fn way_to(&self, end: Cell) -> Vec<Cell> {
        let mut way = vec![end];
        let mut cell = end;
        loop {
            let direction = self.visits[cell] % (1 << DIRECTION_BITS);
            if direction == FROM_NOWHERE {
                return way;
            }
            let step = Cell::RING[direction as usize];
            if step.x != 0 && step.y != 0 {
                way.push(cell - Cell::new(step.x, 0));
            }
            cell = cell - step;
            way.push(cell);
        }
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
