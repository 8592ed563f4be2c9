//! Chooses the cell of each key.

use crate::foundation::Rng;
use crate::grid::{BitGrid, Cell, Rect};
use crate::map::{Ends, RoomId, Rooms};

/// A cell for a key on this `floor`: off the main path if possible, and best of all in a dead end.
pub(super) fn key_in_section(floor: &BitGrid, rooms: &Rooms, ends: Ends, rng: &mut Rng) -> Cell {
    let mut candidates: Vec<RoomId> = rooms
        .ids()
        .filter(|&id| floor.has(rooms[id].center))
        .collect();
    // A wide body may get to only a part of a chamber, which need not hold its centre.
    if candidates.is_empty()
        && let Some(id) = floor.cells().find_map(|cell| rooms.id_at(cell))
    {
        candidates.push(id);
    }
    rng.shuffle(&mut candidates);
    let rank = |&id: &RoomId| {
        (
            rooms[id].center == ends.start,
            rooms[id].on_main_path,
            !rooms[id].is_dead_end(),
        )
    };
    let id = candidates
        .into_iter()
        .min_by_key(rank)
        .expect("a barrier is built only behind a room");
    key_cell(rooms, id, floor, ends, rng)
}

/// The room's best cell for a key. It lies on `floor`, unless none of the room does.
pub(super) fn key_cell(
    rooms: &Rooms,
    id: RoomId,
    floor: &BitGrid,
    ends: Ends,
    rng: &mut Rng,
) -> Cell {
    let mut cells: Vec<Cell> = rooms.cells(id).collect();
    rng.shuffle(&mut cells);
    let rank = |&cell: &Cell| {
        (
            !floor.has(cell),
            cell == ends.start,
            key_penalties(rooms, id, cell),
        )
    };
    cells
        .into_iter()
        .min_by_key(rank)
        .expect("every room has floor")
}

/// The drawbacks of a key on this cell of a room, worst first. Centres and markers are for spawn
/// rules.
fn key_penalties(rooms: &Rooms, id: RoomId, cell: Cell) -> [bool; 5] {
    let room = &rooms[id];
    let is_marked = room
        .prefab
        .iter()
        .flat_map(|placed| &placed.markers)
        .any(|marker| marker.cell == cell);
    // In a corner or a crack a key is easy to miss.
    let is_at_edge = cell
        .ring()
        .into_iter()
        .any(|other| rooms.id_at(other) != Some(id));
    let is_near_center = Rect::of_cell(room.center).grown(2).contains(cell);
    [
        cell == room.center,
        is_marked,
        rooms.is_threshold(cell),
        is_at_edge,
        is_near_center,
    ]
}
