//! Chooses the start and the exit.

use std::cell::LazyCell;

use crate::draft::Draft;
use crate::foundation::Rng;
use crate::grid::Cell;
use crate::map::{Ends, RoomId, Rooms};
use crate::recipe::Placement;

/// A start or an exit whose cell an earlier stage has fixed.
#[derive(Clone, Copy)]
struct FixedEnd {
    cell: Cell,
    room: RoomId,
}

/// Prefabs and the layout may have fixed the start or the exit. An end that they leave open is
/// chosen far from the other.
pub(super) fn choose_ends(rooms: &Rooms, draft: &Draft, rng: &mut Rng) -> Option<Ends> {
    let in_reach = LazyCell::new(|| draft.floor_in_reach());
    // A fixed cell counts only if it is in a room, and a body can get to it.
    let [fixed_start, fixed_exit] = draft.fixed_ends().map(|cell| {
        let cell = cell?;
        let room = rooms.id_at(cell)?;
        in_reach.has(cell).then_some(FixedEnd { cell, room })
    });

    let start_prefab = prefab_room(rooms, Placement::Start);
    let exit_prefab = prefab_room(rooms, Placement::Exit);
    let given_exit = exit_prefab.or(unclaimed_room(fixed_exit, start_prefab));
    let given_start = start_prefab
        .or(unclaimed_room(fixed_start, exit_prefab))
        .or(suggested_start_room(rooms, draft, given_exit));
    let start_room = given_start.or_else(|| pick_start_room(rooms, given_exit, rng))?;
    let exit_room = given_exit.or_else(|| pick_exit_room(rooms, start_room, rng))?;

    let start = match fixed_start {
        Some(fixed) if fixed.room == start_room => fixed.cell,
        _ => rooms[start_room].center,
    };
    let exit = match fixed_exit {
        Some(fixed) if fixed.room == exit_room && fixed.cell != start => fixed.cell,
        _ if exit_room != start_room => rooms[exit_room].center,
        _ => rooms
            .cells(start_room)
            .filter(|&cell| in_reach.has(cell))
            .max_by_key(|cell| cell.distance_squared(start))?,
    };
    (exit != start).then_some(Ends { start, exit })
}

/// The first room that is a prefab with this placement.
fn prefab_room(rooms: &Rooms, placement: Placement) -> Option<RoomId> {
    rooms.ids().find(|&id| {
        let prefab = rooms[id].prefab.as_ref();
        prefab.is_some_and(|prefab| prefab.placement == placement)
    })
}

/// The room of a fixed end, unless a prefab has claimed that room for the other end.
fn unclaimed_room(end: Option<FixedEnd>, claimed: Option<RoomId>) -> Option<RoomId> {
    let room = end?.room;
    (Some(room) != claimed).then_some(room)
}

/// The room where the layout would have the start, unless that is the exit's room, or a prefab has
/// been built there.
fn suggested_start_room(rooms: &Rooms, draft: &Draft, exit_room: Option<RoomId>) -> Option<RoomId> {
    let room = rooms.id_at(draft.suggested_start()?)?;
    let is_free = rooms[room].prefab.is_none() && Some(room) != exit_room;
    is_free.then_some(room)
}

/// Any room. If the exit is given, one at least two thirds as far from it as the farthest room.
fn pick_start_room(rooms: &Rooms, exit_room: Option<RoomId>, rng: &mut Rng) -> Option<RoomId> {
    let Some(exit_room) = exit_room else {
        return pick_room(rooms, |_| true, rng);
    };
    let steps = rooms.steps_from(exit_room);
    let most_steps = *steps.iter().max()?;
    let least_steps = (most_steps * 2 + 2) / 3;
    pick_room(rooms, |id| steps[id.index()] >= least_steps, rng)
}

/// A dead end that is at most one step nearer than the farthest room, or else a farthest room.
fn pick_exit_room(rooms: &Rooms, start_room: RoomId, rng: &mut Rng) -> Option<RoomId> {
    let steps = rooms.steps_from(start_room);
    let most_steps = *steps.iter().max()?;
    let is_far_dead_end = |id: RoomId| {
        id != start_room && rooms[id].is_dead_end() && steps[id.index()] >= most_steps - 1
    };
    let is_farthest = |id: RoomId| steps[id.index()] == most_steps;
    pick_room(rooms, is_far_dead_end, rng).or_else(|| pick_room(rooms, is_farthest, rng))
}

/// A random room among the candidates. Prefabs have a purpose already, so they come last.
fn pick_room(
    rooms: &Rooms,
    is_candidate: impl Fn(RoomId) -> bool,
    rng: &mut Rng,
) -> Option<RoomId> {
    let candidates = rooms.ids().filter(|&id| is_candidate(id));
    let (plain, prefabs): (Vec<RoomId>, _) = candidates.partition(|&id| rooms[id].prefab.is_none());
    if plain.is_empty() {
        rng.pick(&prefabs)
    } else {
        rng.pick(&plain)
    }
}
