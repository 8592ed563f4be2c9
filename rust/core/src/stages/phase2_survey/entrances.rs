//! Counts the ways into each room.

use petgraph::unionfind::UnionFind;

use crate::draft::Draft;
use crate::grid::Cell;
use crate::map::Rooms;

/// Sets each room's `entrance_count`. A chamber has an entrance for each place that it touches,
/// and a clearing for each neighbour.
pub(super) fn count_entrances(rooms: &mut Rooms, draft: &Draft) {
    if draft.has_interlocking_rooms() {
        count_openings(rooms, draft);
    } else {
        count_doorways(rooms, draft);
    }
    for (id, room) in rooms.ids().zip(draft.rooms()) {
        if room.is_clearing() {
            rooms.list[id.index()].entrance_count = rooms.neighbors(id).len();
        }
    }
    for chamber in draft.rooms().len()..rooms.list.len() {
        rooms.list[chamber].entrance_count = rooms.graph.neighbors(chamber).count();
    }
}

/// Gives each built room an entrance for each doorway in its wall.
fn count_doorways(rooms: &mut Rooms, draft: &Draft) {
    // A doorway is counted by its first cell, which has no doorway above it or to its left.
    let mut first_cells = draft.doorways().map(|cells| {
        let [above, _, _, _, _, _, left, _] = cells.ring;
        cells.own & !above & !left
    });
    for end in draft.doorless_ends() {
        first_cells.set(end.span.min, true);
    }
    for (room, built) in rooms.list.iter_mut().zip(draft.rooms()) {
        room.entrance_count = first_cells.count_in(built.interior().grown(1)) as usize;
    }
}

/// Gives each built room an entrance for each connected group of floor beside it. This is for
/// interlocking rooms, whose bounds may hold the doorways of other rooms.
fn count_openings(rooms: &mut Rooms, draft: &Draft) {
    let room_floor = draft.room_floor();
    let other_floor = draft.floor().without(room_floor);
    let openings = room_floor.with_neighbors().shared_with(&other_floor);
    let mut cells_beside = vec![Vec::new(); draft.rooms().len()];
    for cell in openings.cells() {
        for neighbor in cell.neighbors() {
            if room_floor.has(neighbor)
                && let Some(id) = rooms.id_at(neighbor)
            {
                cells_beside[id.index()].push(cell);
            }
        }
    }
    for (room, cells) in rooms.list.iter_mut().zip(&cells_beside) {
        room.entrance_count = count_connected_groups(cells);
    }
}

/// The cells must be in reading order. A cell may be listed more than once.
fn count_connected_groups(cells: &[Cell]) -> usize {
    let mut groups = UnionFind::new(cells.len());
    let mut count = cells.len();
    for (index, &cell) in cells.iter().enumerate() {
        let left = cell - Cell::new(1, 0);
        let above = cell - Cell::new(0, 1);
        for other in [cell, left, above] {
            if let Ok(earlier) = cells[..index].binary_search(&other) {
                let were_apart = groups.union(index, earlier);
                if were_apart {
                    count -= 1;
                }
            }
        }
    }
    count
}
