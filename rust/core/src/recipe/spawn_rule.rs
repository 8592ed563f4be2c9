//! An entry of a recipe's `spawn_rules`.

use serde::{Deserialize, Serialize};

use super::Placement;
use super::limits::is_within_depths;
use crate::foundation::{Ratio, is_default};

/// How many of something to place, and where.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SpawnRule {
    pub name: String,
    pub placement: Placement,
    pub count: i32,
    pub density: Ratio,
    pub growth_per_depth: Ratio,
    pub max_per_room: i32,
    pub min_start_distance: i32,
    pub spacing: i32,
    pub clearance: i32,
    pub occupies_cell: bool,
    pub blocks_movement: bool,
    pub room_role: String,
    pub zone_name: String,
    pub marker: String,
    /// Only saves of the first revision have it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub matches_numbered: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub on_feature: String,
    pub min_depth: i32,
    pub max_depth: i32,
    /// Whether it stands for the gate of its name. See [`Recipe::with_gate_rules`].
    #[serde(default, skip_serializing_if = "is_default")]
    pub is_of_gate: bool,
}

impl Default for SpawnRule {
    fn default() -> Self {
        Self {
            name: String::new(),
            placement: Placement::Anywhere,
            count: 1,
            density: Ratio::ZERO,
            growth_per_depth: Ratio::ZERO,
            max_per_room: 0,
            min_start_distance: 0,
            spacing: 0,
            clearance: 0,
            occupies_cell: true,
            blocks_movement: false,
            room_role: String::new(),
            zone_name: String::new(),
            marker: String::new(),
            matches_numbered: false,
            on_feature: String::new(),
            min_depth: 0,
            max_depth: -1,
            is_of_gate: false,
        }
    }
}

impl SpawnRule {
    pub(crate) fn appears_at(&self, depth: i32) -> bool {
        is_within_depths(depth, self.min_depth, self.max_depth)
    }
}
