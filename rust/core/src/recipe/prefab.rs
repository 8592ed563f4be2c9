//! An entry of a recipe's `prefabs`.

use serde::{Deserialize, Serialize};
use unicode_normalization::UnicodeNormalization;

use super::Placement;
use super::limits::is_within_depths;
use crate::foundation::{Ratio, is_default};
use crate::grid::{Cell, Side};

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
    #[serde(default, skip_serializing_if = "is_default")]
    pub direction: PrefabDirection,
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
            direction: PrefabDirection::default(),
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
    /// Whether one of the prefab's markers `matches`, or a letter in its text.
    pub(crate) fn has_marker(&self, matches: impl Fn(&str) -> bool) -> bool {
        let is_wanted_letter = |letter: char| matches(letter.encode_utf8(&mut [0; 4]));
        self.markers.iter().any(|marker| matches(&marker.name))
            || self.cells.nfc().any(is_wanted_letter)
    }

    pub(crate) fn appears_at(&self, depth: i32) -> bool {
        is_within_depths(depth, self.min_depth, self.max_depth)
    }
}

/// A named floor cell of a prefab, for spawn rules to find.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Marker {
    pub name: String,
    pub cell: Cell,
}

/// What a prefab says of its direction. With the default, any entrance serves either way.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PrefabDirection {
    /// The entrances of this side, as drawn, are the ways in.
    #[serde(default, skip_serializing_if = "is_default")]
    pub in_side: Option<Side>,
    /// The cells of a painted room's `entrance_in` markers.
    #[serde(default, skip_serializing_if = "is_default")]
    pub in_cells: Vec<Cell>,
    /// The cells of its `entrance_out` markers.
    #[serde(default, skip_serializing_if = "is_default")]
    pub out_cells: Vec<Cell>,
}
