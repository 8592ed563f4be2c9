//! Decides for the stage how many spawns one rule gets, and which of the possible cells.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::occupancy::Occupancy;
use crate::foundation::{Ratio, Rng};
use crate::grid::{BitGrid, Cell, Rect};
use crate::map::RoomId;
use crate::recipe::{CellFilter, Placement, SpawnRule};

/// Beyond one guess for so many cells, listing the candidates is quicker.
/// Frozen: each guess is a random draw, so it decides where released maps have their spawns.
const CELLS_PER_GUESS: i64 = 16;

/// After so many candidates in a row have failed, a run checks whether its spacing has left any cell at all.
const MISSES_BEFORE_A_LOOK: u32 = 4096;

/// One rule being applied.
pub(super) struct RuleRun<'a, 'map> {
    occupancy: &'a mut Occupancy<'map>,
    rule: &'map SpawnRule,
    filter: CellFilter<'map>,
    /// Each spawn's cell and room.
    pub placed: Vec<(Cell, RoomId)>,
    per_room: Vec<i32>,
    /// The cells nearer than `spacing` to one of this rule's spawns.
    too_close: BitGrid,
    allowance: usize,
    /// Whether the allowance ran out.
    pub capped: bool,
}

impl<'a, 'map> RuleRun<'a, 'map> {
    pub(super) fn new(
        occupancy: &'a mut Occupancy<'map>,
        rule: &'map SpawnRule,
        allowance: usize,
    ) -> Self {
        let per_room = vec![0; occupancy.map.rooms().list.len()];
        let too_close = BitGrid::new(occupancy.map.bounds().size());
        Self {
            occupancy,
            rule,
            filter: rule.cell_filter(),
            placed: Vec::new(),
            per_room,
            too_close,
            allowance,
            capped: false,
        }
    }

    /// Places each room's share of `density`, then `count` anywhere. A shortfall is (placed, wanted).
    pub(super) fn fill(&mut self, rng: &mut Rng) -> Option<(i64, i64)> {
        let rule = self.rule;
        let map = self.occupancy.map;
        let growth = (Ratio::ONE.millionths()
            + rule.growth_per_depth.millionths() * i64::from(map.recipe().depth))
        .max(0);
        // Takes an amount in millionths, and rounds its fraction by a draw.
        let grown = |millionths: i64, rng: &mut Rng| {
            let amount = i128::from(millionths) * i128::from(growth) / 1_000_000;
            ((amount + i128::from(rng.below(1_000_000))) / 1_000_000).min(i64::MAX.into()) as i64
        };
        // A density on corridors or on a feature is a share of those cells.
        let is_plain = rule.on_feature.is_empty() && rule.placement != Placement::Corridor;
        for (id, room) in map.rooms().iter() {
            let area = if is_plain || rule.density == Ratio::ZERO {
                room.area.into()
            } else {
                self.occupancy.candidates(&self.filter, id).len() as i64
            };
            let share = grown(rule.density.millionths() * area, rng);
            self.draw(Some(id), share, rng);
        }
        let is_every_candidate = rule.count < 0;
        let count = Ratio::whole(rule.count.into());
        let wanted = if is_every_candidate {
            i64::MAX
        } else {
            grown(count.millionths(), rng)
        };
        let mut placed = if rule.placement.scatters() && is_plain {
            self.guess(wanted, rng)
        } else {
            0
        };
        placed += self.draw(None, wanted - placed, rng);
        (placed < wanted && !is_every_candidate).then_some((placed, wanted))
    }

    /// Tries random cells of the map, which mostly spares listing all candidates. Returns how many it placed.
    fn guess(&mut self, wanted: i64, rng: &mut Rng) -> i64 {
        let bounds = self.occupancy.map.bounds();
        let mut placed = 0;
        for _ in 0..bounds.area() / CELLS_PER_GUESS {
            if placed == wanted || self.capped {
                break;
            }
            let cell = rng.cell_in(bounds);
            // Finding a cell's room is the slow part, and a large spacing rules out most cells without it.
            let room = (!self.too_close.has(cell))
                .then(|| self.occupancy.room_offering(&self.filter, cell))
                .flatten();
            placed += i64::from(room.is_some_and(|room| self.try_put(cell, room)));
        }
        placed
    }

    /// Tries the candidates of a room, or of all, in random order until `wanted` hold a spawn. Returns how many do.
    fn draw(&mut self, room: Option<RoomId>, wanted: i64, rng: &mut Rng) -> i64 {
        if wanted == 0 || self.capped {
            return 0;
        }
        let all = match room {
            Some(id) => Rc::new(self.occupancy.list_candidates(&self.filter, [id])),
            None => self.occupancy.all_candidates(&self.filter),
        };
        let mut order = DrawOrder::of(all.len());
        let mut placed = 0;
        let mut misses = 0_u32;
        while placed < wanted
            && !self.capped
            && let Some(index) = order.next(rng)
        {
            let (x, y, id) = all[index];
            let is_placed = self.try_put(Cell::new(x.into(), y.into()), id);
            placed += i64::from(is_placed);
            misses = if is_placed { 0 } else { misses + 1 };
            // The draw over all rooms is the rule's last, so ending it early changes no later one.
            if room.is_none()
                && misses == MISSES_BEFORE_A_LOOK
                && !self
                    .occupancy
                    .has_floor_outside(&self.filter, &self.too_close)
            {
                break;
            }
        }
        placed
    }

    fn try_put(&mut self, cell: Cell, room: RoomId) -> bool {
        let is_full =
            self.rule.max_per_room > 0 && self.per_room[room.index()] >= self.rule.max_per_room;
        if self.too_close.has(cell) || is_full || !self.occupancy.allows(self.rule, cell) {
            return false;
        }
        self.capped = self.placed.len() == self.allowance;
        if !self.capped {
            self.put(cell, room);
        }
        !self.capped
    }

    fn put(&mut self, cell: Cell, room: RoomId) {
        self.placed.push((cell, room));
        self.per_room[room.index()] += 1;
        self.occupancy.take(self.rule, cell);
        let spacing = self.rule.spacing.max(1);
        for dy in 1 - spacing..spacing {
            let reach = (spacing * spacing - dy * dy - 1).isqrt();
            self.too_close
                .fill(Rect::of_cell(cell + Cell::new(0, dy)).grown_by(Cell::new(reach, 0)));
        }
    }
}

/// The order of drawing from a list with `swap_remove`. The list of indices is made only once many are drawn.
struct DrawOrder {
    left: usize,
    moved: BTreeMap<usize, usize>,
    list: Vec<u32>,
}

impl DrawOrder {
    fn of(len: usize) -> Self {
        Self {
            left: len,
            moved: BTreeMap::new(),
            list: Vec::new(),
        }
    }

    fn next(&mut self, rng: &mut Rng) -> Option<usize> {
        if self.list.is_empty() && self.moved.len() * 256 >= self.left {
            self.list = (0..self.left as u32).collect();
            self.moved
                .iter()
                .filter(|(at, _)| **at < self.left)
                .for_each(|(&at, &index)| self.list[at] = index as u32);
        }
        self.left = self.left.checked_sub(1)?;
        let at = rng.index(self.left + 1);
        if !self.list.is_empty() {
            return Some(self.list.swap_remove(at) as usize);
        }
        let last = self.moved.get(&self.left).copied().unwrap_or(self.left);
        Some(self.moved.insert(at, last).unwrap_or(at))
    }
}
