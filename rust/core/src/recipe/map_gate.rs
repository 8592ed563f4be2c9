//! An entry of a recipe's `map_gates`.

use serde::{Deserialize, Serialize};

use crate::grid::Side;

/// A named opening in the map's outer wall.
///
/// It begins with a straight *porch* of its full width, which holds the mouth and the arrival cell.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct MapGate {
    pub name: String,
    pub side: Side,
    pub width: i32,
    pub is_start: bool,
    pub is_exit: bool,
}
