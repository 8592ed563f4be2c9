//! Where the roads of an endless world cross from one chunk to the next.
//!
//! Chunks are grouped in square *provinces*. Within each, a tree of roads joins the chunks that have
//! land, by the driest ways. One road leads into each of the four provinces around. So no way strays
//! further than a province is wide, and a wide sea gets few causeways.

use petgraph::unionfind::UnionFind;

use super::country::EndlessCountry;
use crate::foundation::Seed;
use crate::grid::{Cell, Rect, Side};
use crate::recipe::Recipe;

/// The chunks along the side of a province.
const PROVINCE: i32 = 4;
/// How many places on a chunk's edge are tried, and how many cells tell whether it has land.
const SAMPLES: i32 = 4;
/// One in so many of the dry roads that the tree can do without is built, to make a loop.
const LOOP_ODDS: u32 = 4;
/// A road's cost for each sample that lies in water. The rest of its cost is chance, and is less.
const WET_COST: u32 = 1 << 16;

/// A way from a chunk to the one on its right or below it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Road {
    cost: u32,
    chunk: Cell,
    side: Side,
    /// How far along the edge it crosses.
    offset: i32,
}

impl Road {
    fn ends(self) -> [Cell; 2] {
        [self.chunk, self.chunk + self.side.step()]
    }
}

struct Planner<'a> {
    country: EndlessCountry<'a>,
    chunk_size: i32,
    road_width: i32,
    seed: Seed,
}

/// The cells on the edge of chunk `coords` that must be road. A chunk with none has no sites.
pub(crate) fn road_crossings(recipe: &Recipe, world: Seed, coords: Cell) -> Vec<Rect> {
    let planner = Planner {
        country: EndlessCountry::new(recipe, world),
        chunk_size: recipe.map_width,
        road_width: recipe.passage_width(),
        seed: world.named("roads"),
    };
    let corner = coords.divided(Cell::splat(PROVINCE)) * PROVINCE;
    let mut crossings = Vec::new();
    for road in planner.roads_of(Rect::square(corner, PROVINCE)) {
        let depth = match road.ends().iter().position(|&end| end == coords) {
            Some(0) => recipe.map_width - recipe.body_size,
            Some(_) => 0,
            None => continue,
        };
        let size = Cell::new(planner.road_width, recipe.body_size);
        let crossing = Rect::new(Cell::new(road.offset, depth), size);
        crossings.push(if road.side.is_sideways() {
            crossing.transposed()
        } else {
            crossing
        });
    }
    crossings
}

impl Planner<'_> {
    fn roads_of(&self, province: Rect) -> Vec<Road> {
        let mut roads = Vec::new();
        for side in [Side::Right, Side::Down] {
            let leaving = province.beside(side).moved(side.opposite().step());
            for chunks in [leaving, province.beside(side.opposite())] {
                roads.extend(chunks.cells().map(|chunk| self.road(chunk, side)).min());
            }
        }
        let (tree, spare) = self.tree_of(province);
        roads.extend(tree);
        self.drop_dead_ends(&mut roads, province);

        let is_served = |chunk| roads.iter().any(|road| road.ends().contains(&chunk));
        let is_loop = |road: &Road| {
            road.cost < WET_COST / LOOP_ODDS && road.ends().into_iter().all(is_served)
        };
        let loops: Vec<Road> = spare.into_iter().filter(is_loop).collect();
        roads.extend(loops);
        roads
    }

    /// The cheapest roads that join all chunks of the province, and then the others.
    fn tree_of(&self, province: Rect) -> (Vec<Road>, Vec<Road>) {
        let mut roads = Vec::new();
        for chunk in province.cells() {
            for side in [Side::Right, Side::Down] {
                if province.contains(chunk + side.step()) {
                    roads.push(self.road(chunk, side));
                }
            }
        }
        roads.sort_unstable();
        let index_of = |chunk: Cell| {
            let Cell { x, y } = chunk - province.min;
            (y * PROVINCE + x) as usize
        };
        let mut joined = UnionFind::new(province.area() as usize);
        roads.into_iter().partition(|road| {
            let [a, b] = road.ends().map(index_of);
            joined.union(a, b)
        })
    }

    /// Takes away the roads that lead only to chunks without land.
    fn drop_dead_ends(&self, roads: &mut Vec<Road>, province: Rect) {
        let empty: Vec<Cell> = province
            .cells()
            .filter(|&chunk| !self.has_land(chunk))
            .collect();
        for _ in 0..empty.len() {
            for chunk in &empty {
                let leads_there = |road: &Road| road.ends().contains(chunk);
                let is_inside = |road: &Road| road.ends().iter().all(|&end| province.contains(end));
                if roads.iter().filter(|road| leads_there(road)).count() == 1 {
                    roads.retain(|road| !(leads_there(road) && is_inside(road)));
                }
            }
        }
    }

    /// The origin's chunk always counts, since the player begins there.
    fn has_land(&self, chunk: Cell) -> bool {
        let step = self.chunk_size / SAMPLES;
        let first = chunk * self.chunk_size + Cell::splat(step / 2);
        let places = Rect::of_size(Cell::splat(SAMPLES)).cells();
        let dry = places.filter(|&place| self.country.is_dry(first + place * step));
        chunk == Cell::default() || dry.count() as i32 > SAMPLES
    }

    /// The road through the driest of a few places on the edge.
    fn road(&self, chunk: Cell, side: Side) -> Road {
        let rng = &mut self.seed.at(chunk).numbered(side as i64).rng();
        let edge = (chunk + side.step()) * self.chunk_size;
        let along = side.step().transposed();
        let margin = self.chunk_size / 8;
        let mut propose = || {
            let offset = rng.between(margin, self.chunk_size - margin - self.road_width);
            let crossing = edge + along * offset;
            let cell_at = |eighths: i32| crossing + side.step() * (self.chunk_size * eighths / 8);
            let wet = [-4, -2, -1, 0, 0, 1, 2, 4].map(|at| !self.country.is_dry(cell_at(at)));
            Road {
                cost: wet.map(u32::from).iter().sum::<u32>() * WET_COST,
                chunk,
                side,
                offset,
            }
        };
        let first = propose();
        let best = (1..SAMPLES).fold(first, |best, _| {
            std::cmp::min_by_key(best, propose(), |it| it.cost)
        });
        Road {
            cost: best.cost + rng.below(WET_COST),
            ..best
        }
    }
}
