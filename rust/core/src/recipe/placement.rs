//! Where a prefab or a spawn may go.

use serde::{Deserialize, Serialize};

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
