//! An entry of a recipe's `spawn_rules`.

use serde::{Deserialize, Serialize};

use super::Placement;
use super::SpawnEntry;
use super::limits::{ALL_SIDES, is_within_depths};
use crate::foundation::{Ratio, is_default};
use crate::grid::{Cell, Side};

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
    /// Whether it stands for the gate of its name. See `Recipe::with_gate_rules`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub is_of_gate: bool,
    /// Whether it stands for a piece of its kind's example, which tells where it goes. Its
    /// footprint is never turned.
    #[serde(default, skip_serializing_if = "is_default")]
    pub is_of_example: bool,
    /// The role of the room kind that the rule belongs to. Empty for one of the generator's own.
    #[serde(default, skip_serializing_if = "is_default")]
    pub kind: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub beside_rule: String,
    /// For a thing that faces down.
    #[serde(default = "one_cell", skip_serializing_if = "is_one_cell")]
    pub footprint: Cell,
    #[serde(default, skip_serializing_if = "is_default")]
    pub mirrored: bool,
    /// The flags of the sides that it may face.
    #[serde(default = "all_facings", skip_serializing_if = "is_all_facings")]
    pub facings: i32,
    #[serde(default, skip_serializing_if = "is_default")]
    pub entries: Vec<SpawnEntry>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub growth_with_distance: Ratio,
}

fn one_cell() -> Cell {
    Cell::splat(1)
}

fn is_one_cell(size: &Cell) -> bool {
    *size == one_cell()
}

fn all_facings() -> i32 {
    ALL_SIDES
}

fn is_all_facings(facings: &i32) -> bool {
    *facings == ALL_SIDES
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
            is_of_example: false,
            kind: String::new(),
            beside_rule: String::new(),
            footprint: one_cell(),
            mirrored: false,
            facings: ALL_SIDES,
            entries: Vec::new(),
            growth_with_distance: Ratio::ZERO,
        }
    }
}

impl SpawnRule {
    /// What messages call the rule: "chest", or "library/shelf" for one of a kind.
    pub fn title(&self) -> String {
        Self::title_of(&self.kind, &self.name)
    }

    pub fn title_of(kind: &str, name: &str) -> String {
        if kind.is_empty() {
            name.into()
        } else {
            format!("{kind}/{name}")
        }
    }

    /// Whether it asks for more than single cells drawn at random.
    pub fn is_arranged(&self) -> bool {
        (self.placement.follows_room() && self.placement != Placement::ByWall)
            || !self.kind.is_empty()
            || !is_one_cell(&self.footprint)
            || self.is_paired()
            || self.facings != ALL_SIDES
            || !self.entries.is_empty()
            || self.growth_with_distance != Ratio::ZERO
    }

    /// The footprint, where the placement has a use for one.
    pub fn size(&self) -> Cell {
        if self.placement.allows_several_cells() {
            self.footprint
        } else {
            one_cell()
        }
    }

    pub(crate) fn is_paired(&self) -> bool {
        self.mirrored && self.placement.allows_pairs()
    }

    pub(crate) fn may_face(&self, side: Side) -> bool {
        self.facings & i32::from(side.flag()) != 0
    }

    pub(crate) fn takes_space(&self) -> bool {
        self.occupies_cell || self.blocks_movement
    }

    /// Applies `growth_per_depth` to an amount in millionths.
    pub(crate) fn grown_to_depth(&self, millionths: i64, depth: i32) -> i128 {
        let growth = self.growth_per_depth.millionths() * i64::from(depth);
        let factor = (Ratio::ONE.millionths() + growth).max(0);
        i128::from(millionths) * i128::from(factor) / 1_000_000
    }

    pub(crate) fn appears_at(&self, depth: i32) -> bool {
        is_within_depths(depth, self.min_depth, self.max_depth)
    }
}
