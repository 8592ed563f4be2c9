//! The layout of `ALGORITHM_GROWTH`: branches spread from the centre, like coral.

use std::collections::VecDeque;

use async_trait::async_trait;

use super::algorithm::Layout;
use super::area::ZoneArea;
use crate::draft::{Draft, FloorKind};
use crate::foundation::steps::{Pacer, pause};
use crate::foundation::{Ratio, Rng};
use crate::grid::{BitGrid, Cell, Rect, Side};
use crate::recipe::{Recipe, Zone};

/// How far a branch keeps from others, to either side and ahead.
const SIDE_CLEARANCE: i32 = 4;
const FRONT_CLEARANCE: i32 = 5;

/// A cell that can extend, and the direction it grew in.
type Tip = (Cell, Side);

pub(super) struct Growth {
    coverage: Ratio,
    chance: Ratio,
}

impl Growth {
    pub(super) fn of(zone: &Zone, recipe: &Recipe) -> Self {
        Self {
            coverage: recipe.coverage.times(zone.density),
            chance: recipe.growth_chance,
        }
    }
}

#[async_trait(?Send)]
impl Layout for Growth {
    async fn fill(&self, draft: &mut Draft, area: &ZoneArea<'_>, rng: &mut Rng) -> Option<Cell> {
        let center = area.center();
        let empty = BitGrid::new(draft.size());
        let cells_left = area.floor_cells(self.coverage);
        let width = draft.body_size().max(2);
        let spread = width - 2 + draft.wall_thickness() - 1;
        let mut branches = Branches {
            area,
            skeleton: empty.clone(),
            floor: empty,
            cells_left,
            width,
            spread,
        };
        branches.skeleton.set(center, true);
        branches.add_floor(Rect::of_cell(center).grown(1));
        let first_tips = Side::ALL.map(|side| (center, side));
        branches
            .branch_out(first_tips.into(), self.chance, rng)
            .await;
        branches.thicken(rng).await;
        draft.dig_cells(FloorKind::Organic, &branches.floor);
        Some(center)
    }
}

struct Branches<'a> {
    area: &'a ZoneArea<'a>,
    /// The cells that branches have grown through. The floor is these and the cells around them.
    skeleton: BitGrid,
    floor: BitGrid,
    /// How many more cells may become floor.
    cells_left: i64,
    /// The width of a branch.
    width: i32,
    /// The extra clearance that wide branches and thick walls need.
    spread: i32,
}

impl Branches<'_> {
    /// Makes the cell floor if it may be, and tells whether it is new.
    fn add(&mut self, cell: Cell) -> bool {
        let adds = self.cells_left > 0 && self.area.cells.has(cell) && !self.floor.has(cell);
        if adds {
            self.floor.set(cell, true);
            self.cells_left -= 1;
        }
        adds
    }

    fn add_floor(&mut self, blob: Rect) {
        for y in blob.min.y..blob.end.y {
            for x in blob.min.x..blob.end.x {
                self.add(Cell::new(x, y));
            }
        }
    }

    /// Whether a branch can step from `from` through `side` without coming near another.
    fn has_room(&self, (from, side): Tip) -> bool {
        let ahead = side.step();
        let right = side.clockwise().step();
        // The cells from `first` to `last` steps ahead, and up to `reach` to either side.
        let strip = |first: i32, last: i32, reach: i32| {
            let near_corner = from + ahead * first + right * reach;
            let far_corner = from + ahead * last - right * reach;
            Rect::of_cell(near_corner).union(Rect::of_cell(far_corner))
        };
        let close = strip(1, 2, 1);
        let far = strip(
            3,
            FRONT_CLEARANCE + self.spread,
            SIDE_CLEARANCE + self.spread,
        );
        self.area.cells.has(from + ahead)
            && !self.skeleton.any_in(close)
            && !self.skeleton.any_in(far)
    }

    /// Grows the branches. Whenever all have died, a random one of the `dormant` tips grows. Those
    /// are the tips that were passed over.
    async fn branch_out(&mut self, mut dormant: Vec<Tip>, chance: Ratio, rng: &mut Rng) {
        let mut growing = VecDeque::new();
        let mut pacer = Pacer::new(8192);
        while self.cells_left > 0 && !self.area.cancelled.is_set() {
            if pacer.is_due() {
                pause().await;
            }

            let (from, heading) = match growing.pop_front() {
                Some(tip) => tip,
                None if dormant.is_empty() => return,
                None => dormant.swap_remove(rng.index(dormant.len())),
            };
            if !self.has_room((from, heading)) {
                continue;
            }
            let cell = from + heading.step();
            self.skeleton.set(cell, true);
            self.add(cell);
            let corner = cell - Cell::splat((self.width - 1) / 2);
            self.add_floor(Rect::square(corner, self.width));
            for side in [heading, heading.clockwise(), heading.clockwise().opposite()] {
                if rng.chance(chance) {
                    growing.push_back((cell, side));
                } else if self.has_room((cell, side)) {
                    dormant.push((cell, side));
                }
            }
        }
    }

    /// Widens the branches, layer by layer, when there is no room for more of them.
    async fn thicken(&mut self, rng: &mut Rng) {
        if self.cells_left <= 0 {
            return;
        }
        let mut layer: Vec<Cell> = self.floor.cells().collect();
        while !layer.is_empty() && !self.area.cancelled.is_set() {
            pause().await;
            rng.shuffle(&mut layer);
            let mut next_layer = Vec::new();
            for cell in layer.into_iter().flat_map(Cell::neighbors) {
                if self.add(cell) {
                    next_layer.push(cell);
                }
            }
            layer = next_layer;
        }
    }
}
