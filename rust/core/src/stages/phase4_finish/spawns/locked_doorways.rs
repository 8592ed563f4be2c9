//! The candidates of `PLACE_LOCK`.

use std::collections::BTreeSet;

use crate::grid::Cell;
use crate::map::{Map, RoomId};

/// For each room, the middles of the locked doorways beside it. One that is beside no room, as in a
/// tunnel, goes to the room with the nearest centre.
pub(super) fn by_room(map: &Map) -> Vec<Vec<Cell>> {
    let rooms = map.rooms();
    let mut middles = vec![Vec::new(); rooms.list.len()];
    for &door in map.locks().iter().flat_map(|lock| &lock.doors) {
        let doorway = map.doorway_at(door).rect;
        if door != doorway.center() {
            continue;
        }
        let beside = doorway.cells().flat_map(Cell::neighbors);
        let mut owners: BTreeSet<RoomId> = beside.filter_map(|cell| rooms.id_at(cell)).collect();
        if owners.is_empty() {
            let distance = |&id: &RoomId| rooms[id].center.distance_squared(door);
            owners.extend(rooms.ids().min_by_key(distance));
        }
        for id in owners {
            middles[id.index()].push(door);
        }
    }
    middles
}
