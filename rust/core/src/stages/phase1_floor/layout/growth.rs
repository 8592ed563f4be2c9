//! The layout of `ALGORITHM_GROWTH`: branches spread from the centre, like coral.

use std::collections::VecDeque;

use super::{Layout, ZoneArea};
use crate::draft::{Draft, FloorKind};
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

impl Layout for Growth {
    fn fill(&self, draft: &mut Draft, area: &ZoneArea, rng: &mut Rng) -> Option<Cell> {
        let center = area.center();
        let empty = BitGrid::new(draft.size());
        let left = area.floor_cells(self.coverage);
        let width = draft.body_size().max(2);
        let spread = width - 2 + draft.wall_thickness() - 1;
        let mut branches = Branches {
            area,
            skeleton: empty.clone(),
            floor: empty,
            left,
            width,
            spread,
        };
        branches.skeleton.set(center, true);
        branches.add_floor(Rect::of_cell(center).grown(1));
        branches.branch_out(
            Side::ALL.map(|side| (center, side)).into(),
            self.chance,
            rng,
        );
        branches.thicken(rng);
        draft.dig_cells(FloorKind::Organic, &branches.floor);
        Some(center)
    }
}

struct Branches<'a> {
    area: &'a ZoneArea<'a>,
    /// The cells that branches have grown through. The floor is these and the cells around them.
    skeleton: BitGrid,
    floor: BitGrid,
    left: i64,
    /// The width of a branch.
    width: i32,
    /// How much further apart branches keep than the thinnest would, with the thinnest walls.
    spread: i32,
}

impl Branches<'_> {
    fn add(&mut self, cell: Cell) -> bool {
        let adds = self.left > 0 && self.area.cells.has(cell) && !self.floor.has(cell);
        if adds {
            self.floor.set(cell, true);
            self.left -= 1;
        }
        adds
    }

    fn add_floor(&mut self, blob: Rect) {
        blob.cells().for_each(|cell| _ = self.add(cell));
    }

    /// Whether a branch can step from `from` through `side` without coming near another.
    fn has_room(&self, (from, side): Tip) -> bool {
        let across = side.clockwise().step() * (SIDE_CLEARANCE + self.spread);
        let near = Rect::of_cell(from + side.step() + side.clockwise().step());
        let close = near.union(Rect::of_cell(
            from + side.step() * 2 - side.clockwise().step(),
        ));
        let far = Rect::of_cell(from + side.step() * 3 + across).union(Rect::of_cell(
            from + side.step() * (FRONT_CLEARANCE + self.spread) - across,
        ));
        self.area.cells.has(from + side.step())
            && !self.skeleton.any_in(close)
            && !self.skeleton.any_in(far)
    }

    /// Grows the branches. Whenever all have died, a tip that was passed over grows.
    fn branch_out(&mut self, mut dormant: Vec<Tip>, chance: Ratio, rng: &mut Rng) {
        let mut growing = VecDeque::new();
        while self.left > 0 && !self.area.cancelled.is_set() {
            let waking =
                || (!dormant.is_empty()).then(|| dormant.swap_remove(rng.index(dormant.len())));
            let Some((from, heading)) = growing.pop_front().or_else(waking) else {
                return;
            };
            if !self.has_room((from, heading)) {
                continue;
            }
            let cell = from + heading.step();
            self.skeleton.set(cell, true);
            self.add(cell);
            self.add_floor(Rect::square(
                cell - Cell::splat((self.width - 1) / 2),
                self.width,
            ));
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
    fn thicken(&mut self, rng: &mut Rng) {
        let mut layer: Vec<Cell> = if self.left > 0 {
            self.floor.cells().collect()
        } else {
            Vec::new()
        };
        while !layer.is_empty() && !self.area.cancelled.is_set() {
            rng.shuffle(&mut layer);
            for cell in std::mem::take(&mut layer)
                .into_iter()
                .flat_map(Cell::neighbors)
            {
                if self.add(cell) {
                    layer.push(cell);
                }
            }
        }
    }
}
