//! How far each room is from the start, and which rooms lie on the way to the exit.

use crate::map::{Ends, RoomId, Rooms};

/// Fills in each room's steps from the start, and marks the main path.
pub(crate) fn trace_paths(rooms: &mut Rooms, ends: Ends) {
    let Some(start) = rooms.id_at(ends.start) else {
        return;
    };
    let Some(exit) = rooms.id_at(ends.exit) else {
        return;
    };
    let steps = rooms.steps_from(start);
    for (room, steps) in rooms.list.iter_mut().zip(steps) {
        room.steps_from_start = steps;
    }

    let step_towards_start = |&id: &RoomId| {
        rooms
            .neighbors(id)
            .into_iter()
            .find(|&other| rooms[other].steps_from_start < rooms[id].steps_from_start)
    };
    let mut path: Vec<RoomId> = std::iter::successors(Some(exit), step_towards_start).collect();
    path.reverse();
    for id in &path {
        rooms.list[id.index()].on_main_path = true;
    }
    rooms.main_path = path;
}
