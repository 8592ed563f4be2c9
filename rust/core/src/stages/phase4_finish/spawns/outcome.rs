//! What a rule has placed, before its spawns get their ids.

use crate::foundation::Warning;
use crate::grid::{Cell, Rect, Side};
use crate::map::RoomId;

/// Where a thing stands, and which way it looks.
#[derive(Clone, Copy)]
pub(crate) struct Pose {
    pub rect: Rect,
    pub facing: Side,
}

#[derive(Clone, Copy)]
pub(crate) struct PlacedSpawn {
    pub cell: Cell,
    pub room: RoomId,
    pub pose: Pose,
    pub entry: Option<usize>,
}

impl PlacedSpawn {
    pub(super) fn on_cell(cell: Cell, room: RoomId) -> Self {
        let pose = Pose {
            rect: Rect::of_cell(cell),
            facing: Side::Down,
        };
        Self {
            cell,
            room,
            pose,
            entry: None,
        }
    }
}

/// What came of one rule.
pub(crate) struct RuleOutcome {
    /// An index into the recipe's spawn rules.
    pub rule: usize,
    pub placed: Vec<PlacedSpawn>,
    pub warning: Option<Warning>,
}
