//! What a pattern is told, and what it answers.

use crate::grid::Rect;
use crate::map::RoomId;
use crate::stages::spawns::arranged::offers::Offer;
use crate::stages::spawns::outcome::PlacedSpawn;

pub(crate) struct PatternBrief<'a> {
    pub room: RoomId,
    /// The most spawns that the budget can buy. With `None`, every offer that fits is taken.
    pub wanted: Option<i32>,
    /// The depth of the things that later rules put beside these.
    pub fringe: i32,
    /// The room's spawns of the rule's `beside_rule`.
    pub anchors: &'a [PlacedSpawn],
}

pub(crate) struct RoomPattern {
    pub offers: Vec<Offer>,
    /// What later rules must leave open, if any offer is taken.
    pub aisle: Option<Rect>,
}
