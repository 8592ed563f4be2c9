//! The enums behind the `ALGORITHM_`, `CORRIDOR_` and `SHAPE_` constants. Their order is frozen.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Algorithm {
    Rooms,
    Bsp,
    Caves,
    Drunkard,
    Growth,
    RoomGrid,
    Accretion,
    Flow,
    Outdoors,
}

impl Algorithm {
    /// In the order of the `ALGORITHM_` constants.
    pub const ALL: [Self; 9] = [
        Self::Rooms,
        Self::Bsp,
        Self::Caves,
        Self::Drunkard,
        Self::Growth,
        Self::RoomGrid,
        Self::Accretion,
        Self::Flow,
        Self::Outdoors,
    ];

    /// The name that the inspector shows.
    pub fn title(self) -> &'static str {
        match self {
            Self::Rooms => "Rooms",
            Self::Bsp => "BSP",
            Self::Caves => "Caves",
            Self::Drunkard => "Drunkard's Walk",
            Self::Growth => "Growth",
            Self::RoomGrid => "Room Grid",
            Self::Accretion => "Accretion",
            Self::Flow => "Flow",
            Self::Outdoors => "Outdoors",
        }
    }

    /// Whether a zone can use this algorithm. `Flow` cannot be used there, as it plans a whole map.
    pub fn suits_a_zone(self) -> bool {
        self != Self::Flow
    }

    /// Whether its floor is free-form, with no built rooms.
    pub fn is_organic(self) -> bool {
        matches!(
            self,
            Self::Caves | Self::Drunkard | Self::Growth | Self::Outdoors
        )
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum CorridorStyle {
    L,
    Zigzag,
}

impl CorridorStyle {
    /// In the order of the `CORRIDOR_` constants.
    pub const ALL: [Self; 2] = [Self::L, Self::Zigzag];
}

/// The flags of `room_shapes`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    Rectangle = 1,
    Round = 2,
    L = 4,
    Composite = 8,
    Cross = 16,
    Cavern = 32,
}

impl Shape {
    pub const ALL: [Self; 6] = [
        Self::Rectangle,
        Self::Round,
        Self::L,
        Self::Composite,
        Self::Cross,
        Self::Cavern,
    ];
}
