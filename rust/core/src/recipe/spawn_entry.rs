//! A line of a spawn rule's table.

use serde::{Deserialize, Serialize};

use super::PropertyReader;
use super::limits::is_within_depths;
use crate::foundation::{Ratio, Result};

/// A set of entries fits in the bits of a `u64`.
pub(super) const MAX_ENTRIES: usize = 64;
const MAX_PACK: i32 = 64;
const MAX_COST: i32 = 1_000_000;

/// One thing that a rule's budget can buy.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SpawnEntry {
    pub name: String,
    pub weight: Ratio,
    /// Of each spawn, also in a pack.
    pub cost: i32,
    pub min_pack: i32,
    pub max_pack: i32,
    /// -1 is no limit.
    pub max_count: i32,
    pub min_depth: i32,
    pub max_depth: i32,
}

impl Default for SpawnEntry {
    fn default() -> Self {
        Self {
            name: String::new(),
            weight: Ratio::ONE,
            cost: 1,
            min_pack: 1,
            max_pack: 1,
            max_count: -1,
            min_depth: 0,
            max_depth: -1,
        }
    }
}

impl SpawnEntry {
    /// Zero at a depth where it does not appear.
    pub(crate) fn weight_at(&self, depth: i32) -> Ratio {
        if is_within_depths(depth, self.min_depth, self.max_depth) {
            self.weight
        } else {
            Ratio::ZERO
        }
    }

    pub(super) fn check(&self, rule: &str) -> Result<()> {
        let title = format!("entry \"{}\" of spawn rule \"{rule}\"", self.name);
        let read = PropertyReader::titled(&title);
        read.range("weight", self.weight, Ratio::ZERO..=Ratio::whole(1_000_000))?;
        read.range("cost", self.cost, 1..=MAX_COST)?;
        read.range("min_pack", self.min_pack, 1..=MAX_PACK)?;
        read.range("max_pack", self.max_pack, 1..=MAX_PACK)?;
        read.ordered(("min_pack", self.min_pack), ("max_pack", self.max_pack))?;
        read.range("max_count", self.max_count, -1..=i32::MAX)?;
        if self.max_count > 0 {
            read.ordered(("min_pack", self.min_pack), ("max_count", self.max_count))?;
        }
        read.depths(self.min_depth, self.max_depth)
    }
}
