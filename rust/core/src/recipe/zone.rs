//! An entry of a recipe's `zones`.

use serde::{Deserialize, Serialize};

use super::Algorithm;
use crate::foundation::Ratio;

/// A share of the map with a layout of its own.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Zone {
    pub name: String,
    /// The zone's index in the node's array, where empty slots count too. It is only reported, and
    /// has no effect on the map.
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
