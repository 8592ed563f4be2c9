//! The enums that scripts see on MapGenerator.

use mapgen_core::recipe::{Algorithm, CorridorStyle, Shape};

use super::MapGenerator;
use crate::engine::{Enumerator, register_enum, register_flags};

pub(crate) fn register_enums() {
    register_enum::<MapGenerator>(
        "Algorithm",
        &[
            Enumerator::new(
                "ALGORITHM_ROOMS",
                Algorithm::Rooms as i64,
                "Rooms at random places, joined by corridors.",
            ),
            Enumerator::new(
                "ALGORITHM_BSP",
                Algorithm::Bsp as i64,
                "Rooms that fill the map evenly, by binary space partition.",
            ),
            Enumerator::new(
                "ALGORITHM_CAVES",
                Algorithm::Caves as i64,
                "Open caves, from smoothed noise.",
            ),
            Enumerator::new(
                "ALGORITHM_DRUNKARD",
                Algorithm::Drunkard as i64,
                "Winding diggings, from random walks.",
            ),
            Enumerator::new(
                "ALGORITHM_GROWTH",
                Algorithm::Growth as i64,
                "A coral-like shape that grows from the centre.",
            ),
            Enumerator::new(
                "ALGORITHM_ROOM_GRID",
                Algorithm::RoomGrid as i64,
                "Equal rooms on a lattice, with a door between neighbours.",
            ),
            Enumerator::new(
                "ALGORITHM_ACCRETION",
                Algorithm::Accretion as i64,
                "Rooms grown onto each other wall to wall, from one large room, until they fill \
                 the map.",
            ),
            Enumerator::new(
                "ALGORITHM_FLOW",
                Algorithm::Flow as i64,
                "Exactly the rooms and links of one of the [member flows], or of an invented \
                 mission.",
            ),
            Enumerator::new(
                "ALGORITHM_OUTDOORS",
                Algorithm::Outdoors as i64,
                "Land with biomes, rivers and trees, and roads between its sites.",
            ),
        ],
    );
    register_flags::<MapGenerator>(
        "RoomShape",
        &[
            Enumerator::new(
                "SHAPE_RECTANGLE",
                Shape::Rectangle as i64,
                "Rectangular rooms.",
            ),
            Enumerator::new("SHAPE_ROUND", Shape::Round as i64, "Round and oval rooms."),
            Enumerator::new("SHAPE_L", Shape::L as i64, "L-shaped rooms."),
            Enumerator::new(
                "SHAPE_COMPOSITE",
                Shape::Composite as i64,
                "Rooms of two to four overlapping rectangles.",
            ),
            Enumerator::new("SHAPE_CROSS", Shape::Cross as i64, "Cross-shaped rooms."),
            Enumerator::new(
                "SHAPE_CAVERN",
                Shape::Cavern as i64,
                "Rooms with the lumpy outline of a cave.",
            ),
        ],
    );
    register_enum::<MapGenerator>(
        "CorridorStyle",
        &[
            Enumerator::new(
                "CORRIDOR_L",
                CorridorStyle::L as i64,
                "Corridors with one bend.",
            ),
            Enumerator::new(
                "CORRIDOR_ZIGZAG",
                CorridorStyle::Zigzag as i64,
                "Corridors with a jog partway along a leg.",
            ),
        ],
    );
}
