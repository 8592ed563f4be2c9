//! Where a prefab or a spawn may go.

use serde::{Deserialize, Serialize};

/// Where something may go. Prefabs use the first four. The numbers are those of the `PLACE_`
/// constants, and have gaps.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Placement {
    Anywhere = 0,
    DeadEnd = 1,
    Start = 2,
    Exit = 3,
    RoomCenter = 4,
    ByWall = 5,
    Marker = 6,
    Key = 7,
    Door = 8,
    Doorway = 9,
    Corridor = 10,
    Focus = 11,
    Corner = 12,
    Rows = 13,
    Beside = 14,
    Ceiling = 15,
    Air = 16,
    Lock = 17,
}

impl Placement {
    /// In the order of the `PLACE_` constants.
    pub const ALL: [Self; 18] = [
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
        Self::Focus,
        Self::Corner,
        Self::Rows,
        Self::Beside,
        Self::Ceiling,
        Self::Air,
        Self::Lock,
    ];
    pub const FOR_PREFABS: &[Self] = Self::ALL.split_at(4).0;

    /// Whether a spawn stands for a whole doorway, in whose middle it is.
    pub(crate) fn fills_a_doorway(self) -> bool {
        matches!(self, Self::Doorway | Self::Lock)
    }

    /// Whether spawns may take any of a room's ordinary cells, and not only a few particular ones.
    pub(crate) fn scatters(self) -> bool {
        matches!(self, Self::Anywhere | Self::DeadEnd | Self::ByWall) || self.needs_side_view()
    }

    pub(crate) fn needs_side_view(self) -> bool {
        matches!(self, Self::Ceiling | Self::Air)
    }

    /// Whether an arranged rule fills a room in an order that follows from the room's shape.
    pub(crate) fn follows_room(self) -> bool {
        matches!(
            self,
            Self::ByWall | Self::Focus | Self::Corner | Self::Rows | Self::Beside
        )
    }

    /// Whether `mirrored` applies. The other placements name their cells.
    pub fn allows_pairs(self) -> bool {
        self.scatters() || self.follows_room()
    }

    /// Whether footprints and packs apply. A door or a key is one thing on one cell.
    pub fn allows_several_cells(self) -> bool {
        !matches!(self, Self::Key | Self::Door | Self::Doorway)
    }
}
