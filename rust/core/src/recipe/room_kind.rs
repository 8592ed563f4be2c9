//! An entry of a recipe's `room_kinds`. Its rules are among the recipe's `spawn_rules`.

use serde::{Deserialize, Serialize};

use super::PropertyReader;
use super::furnished_room::FurnishedRoom;
use super::limits::is_within_depths;
use crate::foundation::{Ratio, Result, is_default};

/// A set of kinds fits in the bits of a `u64`.
pub(super) const MAX_ROOM_KINDS: usize = 64;
pub(super) const MAX_REQUIRED_ROOMS: i32 = 1000;

/// Which rooms may get a kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum KindPlacement {
    Anywhere,
    DeadEnd,
    Start,
    Exit,
    MainPath,
    Secret,
}

impl KindPlacement {
    /// In the order of the `PLACE_` constants.
    pub const ALL: [Self; 6] = [
        Self::Anywhere,
        Self::DeadEnd,
        Self::Start,
        Self::Exit,
        Self::MainPath,
        Self::Secret,
    ];
}

/// What a generated room may become.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct RoomKind {
    /// It also names the kind, so it is unique and never empty.
    pub role: String,
    pub placement: KindPlacement,
    pub weight: Ratio,
    pub min_count: i32,
    /// -1 is no limit.
    pub max_count: i32,
    pub min_cells: i32,
    /// -1 and 0 are no limit.
    pub max_cells: i32,
    pub min_depth: i32,
    pub max_depth: i32,
    pub zone_name: String,
    /// The rooms that its own are furnished like.
    #[serde(default, skip_serializing_if = "is_default")]
    pub example: Vec<FurnishedRoom>,
}

impl Default for RoomKind {
    fn default() -> Self {
        Self {
            role: String::new(),
            placement: KindPlacement::Anywhere,
            weight: Ratio::ONE,
            min_count: 0,
            max_count: -1,
            min_cells: 0,
            max_cells: -1,
            min_depth: 0,
            max_depth: -1,
            zone_name: String::new(),
            example: Vec::new(),
        }
    }
}

impl RoomKind {
    pub(crate) fn appears_at(&self, depth: i32) -> bool {
        is_within_depths(depth, self.min_depth, self.max_depth)
    }

    pub(crate) fn suits_area(&self, cells: i64) -> bool {
        cells >= self.min_cells.into() && (self.max_cells <= 0 || cells <= self.max_cells.into())
    }

    pub(super) fn check(&self) -> Result<()> {
        let read = PropertyReader::named("room kind", &self.role);
        if self.role.is_empty() {
            return Err(read.error("role", "empty", "must be a name"));
        }
        read.range("weight", self.weight, Ratio::ZERO..=Ratio::whole(1000))?;
        read.range("min_count", self.min_count, 0..=MAX_REQUIRED_ROOMS)?;
        read.range("max_count", self.max_count, -1..=i32::MAX)?;
        if self.max_count >= 0 {
            read.ordered(("min_count", self.min_count), ("max_count", self.max_count))?;
        }
        read.range("min_cells", self.min_cells, 0..=i32::MAX)?;
        read.range("max_cells", self.max_cells, -1..=i32::MAX)?;
        if self.max_cells > 0 {
            read.ordered(("min_cells", self.min_cells), ("max_cells", self.max_cells))?;
        }
        read.depths(self.min_depth, self.max_depth)
    }
}
