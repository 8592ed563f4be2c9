//! How many spawns a rule gets, and which of the possible cells.

use super::ground::Ground;
use crate::grid::{BitGrid, Cell, Rect};
use crate::random::Rng;
use crate::ratio::Ratio;
use crate::recipe::SpawnRule;

/// One rule being applied.
pub(super) struct RuleRun<'a, 'map> {
    ground: &'a mut Ground<'map>,
    rule: &'a SpawnRule,
    /// Each spawn's cell and room.
    pub placed: Vec<(Cell, usize)>,
    per_room: Vec<i32>,
    /// The cells nearer than `spacing` to one of this rule's spawns.
    too_close: BitGrid,
    allowance: usize,
    /// Whether the allowance ran out.
    pub capped: bool,
}

impl<'a, 'map> RuleRun<'a, 'map> {
    pub(super) fn new(ground: &'a mut Ground<'map>, rule: &'a SpawnRule, allowance: usize) -> Self {
        let (per_room, too_close) =
            (vec![0; ground.map.rooms().list.len()], BitGrid::new(ground.map.bounds().size()));
        Self { ground, rule, placed: Vec::new(), per_room, too_close, allowance, capped: false }
    }

    /// Places each room's share of `density`, then `count` anywhere. A shortfall is (placed, wanted).
    pub(super) fn fill(&mut self, rng: &mut Rng) -> Option<(i64, i64)> {
        let (rule, map) = (self.rule, self.ground.map);
        let growth = (Ratio::ONE.millionths()
            + rule.growth_per_depth.millionths() * i64::from(map.recipe().depth))
        .max(0);
        // Takes an amount in millionths, and rounds its fraction by a draw.
        let grown = |millionths: i64, rng: &mut Rng| {
            let amount = i128::from(millionths) * i128::from(growth) / 1_000_000;
            ((amount + i128::from(rng.below(1_000_000))) / 1_000_000).min(i64::MAX.into()) as i64
        };
        let mut rest = Vec::new();
        for (id, room) in map.rooms().list.iter().enumerate() {
            let share = grown(rule.density.millionths() * i64::from(room.area), rng);
            if share == 0 && rule.count == 0 || self.capped {
                continue;
            }
            let mut candidates: Vec<_> =
                self.ground.candidates(rule, id).into_iter().map(|c| (c, id as u32)).collect();
            self.draw(&mut candidates, share, rng);
            rest.extend(candidates.into_iter().filter(|_| rule.count != 0));
        }
        if rule.count < 0 {
            self.draw(&mut rest, i64::MAX, rng);
            return None;
        }
        let wanted = grown(Ratio::whole(rule.count.into()).millionths(), rng);
        let placed = self.draw(&mut rest, wanted, rng);
        (placed < wanted).then_some((placed, wanted))
    }

    /// Takes random candidates out of the list until `wanted` of them hold a spawn. Returns how many do.
    fn draw(&mut self, candidates: &mut Vec<(Cell, u32)>, wanted: i64, rng: &mut Rng) -> i64 {
        let mut placed = 0;
        while placed < wanted && !candidates.is_empty() && !self.capped {
            let (cell, room) = candidates.swap_remove(rng.index(candidates.len()));
            let is_full =
                self.rule.max_per_room > 0 && self.per_room[room as usize] >= self.rule.max_per_room;
            if is_full || self.too_close.has(cell) || !self.ground.allows(self.rule, cell) {
                continue;
            }
            self.capped = self.placed.len() == self.allowance;
            if !self.capped {
                self.put(cell, room as usize);
                placed += 1;
            }
        }
        placed
    }

    fn put(&mut self, cell: Cell, room: usize) {
        self.placed.push((cell, room));
        self.per_room[room] += 1;
        self.ground.take(self.rule, cell);
        let spacing = self.rule.spacing.max(1);
        for dy in 1 - spacing..spacing {
            let reach = (spacing * spacing - dy * dy - 1).isqrt();
            self.too_close.fill(Rect::of_cell(cell + Cell::new(0, dy)).grown_by(Cell::new(reach, 0)));
        }
    }
}
