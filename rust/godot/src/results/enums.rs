//! The enums that scripts see on a map and its rooms.

use mapgen_core::grid::Side;
use mapgen_core::jumping::MoveKind;
use mapgen_core::map::CellKind;

use super::{GeneratedMap, GeneratedMove, GeneratedRoom};
use crate::engine::{Enumerator, register_enum, register_flags};

pub(crate) fn register_enums() {
    register_enum::<GeneratedMap>(
        "CellKind",
        &[
            Enumerator::new(
                "CELL_EMPTY",
                CellKind::Empty as i64,
                "Solid rock that no floor touches.",
            ),
            Enumerator::new(
                "CELL_FLOOR",
                CellKind::Floor as i64,
                "The floor of a room, a corridor or a cave.",
            ),
            Enumerator::new("CELL_WALL", CellKind::Wall as i64, "A wall."),
            Enumerator::new(
                "CELL_DOOR",
                CellKind::Door as i64,
                "A door, whether closed, open or locked.",
            ),
        ],
    );
    register_enum::<GeneratedMove>(
        "Kind",
        &[
            Enumerator::new("WALK", MoveKind::Walk as i64, "Along level ground."),
            Enumerator::new(
                "JUMP",
                MoveKind::Jump as i64,
                "A full jump. Straight up through close platforms, it may take several.",
            ),
            Enumerator::new(
                "FALL",
                MoveKind::Fall as i64,
                "Off a ledge or, if both ends are in one column, through a platform or off a ladder.",
            ),
            Enumerator::new(
                "CLIMB",
                MoveKind::Climb as i64,
                "Along a ladder, onto one or off one.",
            ),
        ],
    );
    register_flags::<GeneratedRoom>(
        "DoorSide",
        &[
            Enumerator::new(
                "DOOR_UP",
                Side::Up.flag() as i64,
                "An entrance in the top wall.",
            ),
            Enumerator::new(
                "DOOR_RIGHT",
                Side::Right.flag() as i64,
                "An entrance in the right wall.",
            ),
            Enumerator::new(
                "DOOR_DOWN",
                Side::Down.flag() as i64,
                "An entrance in the bottom wall.",
            ),
            Enumerator::new(
                "DOOR_LEFT",
                Side::Left.flag() as i64,
                "An entrance in the left wall.",
            ),
        ],
    );
}
