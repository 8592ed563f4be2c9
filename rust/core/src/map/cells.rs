//! What a cell can be, and the questions that searches, edits and tiles ask of it.

use serde::{Deserialize, Serialize};

/// The numbers are the `CELL_` constants.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CellKind {
    Empty = 0,
    Floor = 1,
    Wall = 2,
    Door = 3,
}

impl CellKind {
    pub const ALL: [Self; 4] = [Self::Empty, Self::Floor, Self::Wall, Self::Door];
}

/// A cell's kind and, for a door, its state. The numbers are in fingerprints, and in the minimap's
/// shader.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum CellState {
    #[default]
    Empty = 0,
    Floor = 1,
    Wall = 2,
    Door = 3,
    OpenDoor = 4,
    LockedDoor = 5,
}

impl CellState {
    pub fn kind(self) -> CellKind {
        match self {
            Self::Empty => CellKind::Empty,
            Self::Floor => CellKind::Floor,
            Self::Wall => CellKind::Wall,
            Self::Door | Self::OpenDoor | Self::LockedDoor => CellKind::Door,
        }
    }

    /// Whether the cell lies inside the walls, so that no empty cell may touch it.
    pub fn is_walled_in(self) -> bool {
        !matches!(self, Self::Empty | Self::Wall)
    }

    /// Whether it can be walked on now.
    pub fn is_walkable(self) -> bool {
        matches!(self, Self::Floor | Self::Door | Self::OpenDoor)
    }

    /// Whether it can be walked on once every lock is open.
    pub fn is_passable(self) -> bool {
        self.is_walkable() || self == Self::LockedDoor
    }

    /// Whether tiles and autotiling treat it as floor.
    pub fn is_tiled_as_floor(self) -> bool {
        matches!(self.kind(), CellKind::Floor | CellKind::Door)
    }

    pub fn is_see_through(self) -> bool {
        matches!(self, Self::Floor | Self::OpenDoor)
    }

    pub(super) fn symbol(self) -> u8 {
        match self {
            Self::Empty => b' ',
            Self::Floor => b'.',
            Self::Wall => b'#',
            Self::Door => b'+',
            Self::OpenDoor => b'\'',
            Self::LockedDoor => b'L',
        }
    }
}

impl From<CellKind> for CellState {
    fn from(kind: CellKind) -> Self {
        match kind {
            CellKind::Empty => Self::Empty,
            CellKind::Floor => Self::Floor,
            CellKind::Wall => Self::Wall,
            CellKind::Door => Self::Door,
        }
    }
}
