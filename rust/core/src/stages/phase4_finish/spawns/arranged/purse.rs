//! Decides what a rule's budget buys next. A rule with no table buys one spawn for each point.

use crate::foundation::Rng;
use crate::recipe::SpawnRule;

/// Its sizes count pairs, if the rule places pairs.
#[derive(Clone, Copy)]
pub(super) struct PackOrder {
    pub entry: Option<usize>,
    /// A pack that cannot be this large is not placed.
    pub least: usize,
    pub wanted: usize,
}

pub(super) struct TablePurse<'a> {
    rule: &'a SpawnRule,
    depth: i32,
    /// How many spawns each entry has had in this run of the rule.
    counts: Vec<i64>,
    weights: Vec<i64>,
}

impl<'a> TablePurse<'a> {
    pub(super) fn new(rule: &'a SpawnRule, depth: i32) -> Self {
        Self {
            rule,
            depth,
            counts: vec![0; rule.entries.len()],
            weights: vec![0; rule.entries.len()],
        }
    }

    /// Each room of a kind has caps of its own.
    pub(super) fn start_run(&mut self) {
        self.counts.fill(0);
    }

    /// The spawns that come at once: two for a pair.
    pub(super) fn unit(&self) -> i64 {
        1 + i64::from(self.rule.is_paired())
    }

    pub(super) fn can_buy_any(&self, budget: i64) -> bool {
        if self.rule.entries.is_empty() {
            return budget >= self.unit();
        }
        (0..self.counts.len()).any(|entry| self.weight_within(entry, budget) > 0)
    }

    /// Draws among the entries that the budget and their caps allow. `unfit` has a bit for each
    /// that is to be left out.
    pub(super) fn draw(&mut self, budget: i64, unfit: u64, rng: &mut Rng) -> Option<PackOrder> {
        if self.rule.entries.is_empty() {
            return self.can_buy_any(budget).then_some(PackOrder {
                entry: None,
                least: 1,
                wanted: 1,
            });
        }
        for entry in 0..self.weights.len() {
            let is_unfit = unfit >> entry & 1 == 1;
            self.weights[entry] = if is_unfit {
                0
            } else {
                self.weight_within(entry, budget)
            };
        }
        let entry = rng.weighted(&self.weights)?;
        let (least, most) = self.pack_sizes(entry, budget);
        Some(PackOrder {
            entry: Some(entry),
            least: least as usize,
            wanted: rng.between(least, most) as usize,
        })
    }

    /// Returns what the spawns cost.
    pub(super) fn pay(&mut self, entry: Option<usize>, spawns: usize) -> i64 {
        let Some(entry) = entry else {
            return spawns as i64;
        };
        self.counts[entry] += spawns as i64;
        spawns as i64 * i64::from(self.rule.entries[entry].cost)
    }

    fn weight_within(&self, entry: usize, budget: i64) -> i64 {
        let (least, most) = self.pack_sizes(entry, budget);
        if least > most {
            return 0;
        }
        self.rule.entries[entry].weight_at(self.depth).millionths()
    }

    /// The smallest pack, and the largest that the budget and the cap allow.
    fn pack_sizes(&self, index: usize, budget: i64) -> (i32, i32) {
        let entry = &self.rule.entries[index];
        let mut spawns = budget / i64::from(entry.cost);
        if entry.max_count >= 0 {
            spawns = spawns.min(i64::from(entry.max_count) - self.counts[index]);
        }
        let (least, most) = if self.rule.placement.allows_several_cells() {
            (entry.min_pack, entry.max_pack)
        } else {
            (1, 1)
        };
        (least, (spawns / self.unit()).min(most.into()) as i32)
    }
}
