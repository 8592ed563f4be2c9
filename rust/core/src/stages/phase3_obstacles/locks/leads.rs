//! The rooms' leads, and the parts that a threshold divides the floor into.

use crate::grid::{BitGrid, Cell};
use crate::map::{RoomId, Rooms};

pub(super) struct Leads<'a> {
    rooms: &'a Rooms,
    from_start: Vec<i32>,
    to_exit: Vec<i32>,
    /// The steps from the start to the exit.
    pub steps: i32,
}

impl<'a> Leads<'a> {
    /// The rooms must have a main path.
    pub(super) fn of(rooms: &'a Rooms) -> Self {
        let start = rooms.main_path[0];
        let exit = rooms.main_path[rooms.main_path.len() - 1];
        let from_start = rooms.steps_from(start);
        Self {
            rooms,
            steps: from_start[exit.index()],
            from_start,
            to_exit: rooms.steps_from(exit),
        }
    }

    /// The thresholds from `first_step` on, best first, for the first of `count` locks.
    pub(super) fn thresholds(&self, first_step: i32, ideal_step: i32, count: i32) -> Vec<i32> {
        // Each step of the main path raises the lead by 2, so it offers two thresholds. They count
        // from the start's own lead, which is `-steps`.
        let mut thresholds: Vec<i32> = (2 * first_step..2 * self.steps).collect();
        let last_step_that_leaves_room = self.steps - count;
        thresholds.sort_by_key(|threshold| {
            let step = threshold / 2;
            (step > last_step_that_leaves_room, (step - ideal_step).abs())
        });
        thresholds
    }

    pub(super) fn cells_behind(&self, threshold: i32, size: Cell) -> BitGrid {
        let is_behind = |id: RoomId| {
            let lead = self.from_start[id.index()] - self.to_exit[id.index()];
            lead + self.steps > threshold
        };
        cells_behind(self.rooms, size, is_behind)
    }
}

/// The floor on the exit's side of a barrier, given the rooms that are on that side.
fn cells_behind(rooms: &Rooms, size: Cell, is_behind: impl Fn(RoomId) -> bool) -> BitGrid {
    let is_place_behind: Vec<bool> = (0..rooms.graph.node_count())
        .map(|place| match rooms.room_of(place) {
            Some(id) => is_behind(id),
            None => is_corridor_behind(rooms, place, &is_behind),
        })
        .collect();
    let mut behind = BitGrid::new(size);
    for &run in rooms.places.all() {
        if is_place_behind[run.label as usize] {
            behind.fill_run(run);
        }
    }
    behind
}

/// A corridor is behind if all its rooms are. If it touches chambers, only those count, which puts
/// the barrier in a built room's doorway where that is possible.
fn is_corridor_behind(rooms: &Rooms, corridor: usize, is_behind: impl Fn(RoomId) -> bool) -> bool {
    let touching_rooms = || {
        rooms
            .graph
            .neighbors(corridor)
            .filter_map(|place| rooms.room_of(place))
    };
    let has_chamber = touching_rooms().any(|id| rooms[id].is_chamber);
    touching_rooms()
        .filter(|&id| rooms[id].is_chamber == has_chamber)
        .all(is_behind)
}
