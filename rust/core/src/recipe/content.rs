//! The entries of a recipe's three arrays: zones, prefabs and spawn rules. Their resources fill them in.

use serde::{Deserialize, Serialize};
use unicode_normalization::UnicodeNormalization;

use super::settings::is_default;
use super::{Algorithm, MinWidths, PrefabShape};
use crate::foundation::Ratio;
use crate::grid::Cell;

/// A share of the map with a layout of its own.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Zone {
    pub name: String,
    /// Its index in the node's array, where empty slots count too. It is reported, and shapes nothing.
    pub slot: u32,
    pub weight: Ratio,
    pub algorithm: Algorithm,
    pub room_min_size: i32,
    pub room_max_size: i32,
    pub density: Ratio,
}

impl Default for Zone {
    fn default() -> Self {
        Self {
            name: String::new(),
            slot: 0,
            weight: Ratio::ONE,
            algorithm: Algorithm::Rooms,
            room_min_size: 6,
            room_max_size: 12,
            density: Ratio::ONE,
        }
    }
}

/// A hand-made room.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Prefab {
    pub name: String,
    pub role: String,
    /// The room as text. A painted room is turned into text before it gets here.
    pub cells: String,
    /// Markers with longer names than the letters in `cells`.
    pub markers: Vec<Marker>,
    /// The floor cells of a painted room that have a feature, each with that feature's name.
    #[serde(default, skip_serializing_if = "is_default")]
    pub features: Vec<Marker>,
    pub placement: Placement,
    pub min_count: i32,
    pub max_count: i32,
    pub weight: Ratio,
    pub allow_rotation: bool,
    pub allow_mirror: bool,
    pub min_depth: i32,
    pub max_depth: i32,
}

impl Default for Prefab {
    fn default() -> Self {
        Self {
            name: String::new(),
            role: String::new(),
            cells: String::new(),
            markers: Vec::new(),
            features: Vec::new(),
            placement: Placement::Anywhere,
            min_count: 1,
            max_count: 1,
            weight: Ratio::ONE,
            allow_rotation: false,
            allow_mirror: false,
            min_depth: 0,
            max_depth: -1,
        }
    }
}

impl Prefab {
    /// Whether its cells make a room that can be entered.
    pub fn has_valid_cells(&self) -> bool {
        PrefabShape::of(self, MinWidths::ONE, &[]).is_ok()
    }

    pub(crate) fn has_marker_for(&self, rule: &SpawnRule) -> bool {
        self.markers
            .iter()
            .any(|marker| rule.matches_marker(&marker.name))
            || self
                .cells
                .nfc()
                .any(|letter| rule.marker.chars().eq([letter]))
    }

    pub(crate) fn appears_at(&self, depth: i32) -> bool {
        within(depth, self.min_depth, self.max_depth)
    }
}

/// A named floor cell of a prefab, for spawn rules to find.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Marker {
    pub name: String,
    pub cell: Cell,
}

/// Where something may go. Prefabs use the first four.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Placement {
    Anywhere,
    DeadEnd,
    Start,
    Exit,
    RoomCenter,
    ByWall,
    Marker,
    Key,
    Door,
    Doorway,
    Corridor,
}

impl Placement {
    /// In the order of the `PLACE_` constants.
    pub const ALL: [Self; 11] = [
        Self::Anywhere,
        Self::DeadEnd,
        Self::Start,
        Self::Exit,
        Self::RoomCenter,
        Self::ByWall,
        Self::Marker,
        Self::Key,
        Self::Door,
        Self::Doorway,
        Self::Corridor,
    ];
    pub const FOR_PREFABS: &[Self] = Self::ALL.split_at(4).0;

    /// Whether spawns may take any of a room's ordinary cells, and not only a few particular ones.
    pub(crate) fn scatters(self) -> bool {
        matches!(self, Self::Anywhere | Self::DeadEnd | Self::ByWall)
    }
}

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
    #[serde(default, skip_serializing_if = "is_default")]
    pub matches_numbered: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub on_feature: String,
    pub min_depth: i32,
    pub max_depth: i32,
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
        }
    }
}

impl SpawnRule {
    pub(crate) fn matches_marker(&self, name: &str) -> bool {
        self.marker.is_empty()
            || self.marker == name
            || self.matches_numbered && self.is_numbered_marker(name)
    }

    /// Whether `name` is the rule's marker with a number after it, as "enemy2" and "enemy_2" are for "enemy".
    pub(crate) fn is_numbered_marker(&self, name: &str) -> bool {
        let rest = name
            .strip_prefix(&self.marker)
            .filter(|_| !self.marker.is_empty())
            .unwrap_or_default();
        let number = rest.trim_start_matches([' ', '_', '-']);
        !number.is_empty() && number.bytes().all(|byte| byte.is_ascii_digit())
    }

    pub(crate) fn appears_at(&self, depth: i32) -> bool {
        within(depth, self.min_depth, self.max_depth)
    }
}

pub(super) fn within(depth: i32, min_depth: i32, max_depth: i32) -> bool {
    depth >= min_depth && (max_depth == -1 || depth <= max_depth)
}
