use std::collections::BTreeSet;

use mapgen_core::Map;
use mapgen_core::grid::{Cell, Rect};
use mapgen_core::map::{CellState, RoomId};
use mapgen_core::recipe::Placement;

use crate::support::{
    Cells, beside_room, fail, is_arrival, is_reshaped, is_secret, outside_rooms, parts, steps,
};

pub(super) fn check(map: &Map) {
    if map.recipe().has_outdoors() {
        return check_with_roads(map);
    }
    let rooms = map.rooms();
    let ends = map.ends().unwrap();
    let corridors = parts(outside_rooms(map));
    let rooms_beside = |cells: &Cells| -> BTreeSet<RoomId> {
        cells
            .iter()
            .flat_map(|cell| cell.neighbors())
            .filter_map(|cell| rooms.id_at(cell))
            .collect()
    };
    let along_corridors: Vec<_> = corridors.iter().map(rooms_beside).collect();
    let mut graph = Vec::new();
    let mut entrance_counts = Vec::new();
    for (id, room) in rooms.iter() {
        let cells: Cells = rooms.cells(id).collect();
        check_room(map, id, &cells);
        let nets: Vec<_> = along_corridors
            .iter()
            .filter(|net| net.contains(&id))
            .collect();
        let mut neighbors = rooms_beside(&cells);
        neighbors.remove(&id);
        let count = if room.is_chamber {
            neighbors.len() + nets.len()
        } else {
            parts(beside_room(map, id)).len()
        };
        ensure!(
            map,
            room.entrance_count == count,
            "{id:?} has {count} entrances: {room:?}"
        );
        neighbors.extend(nets.into_iter().flatten().filter(|&&other| other != id));
        ensure!(
            map,
            neighbors.iter().eq(&rooms.neighbors(id)),
            "{id:?} is beside {neighbors:?}"
        );
        graph.push(neighbors);
        entrance_counts.push(count);
    }

    let [start, exit] =
        [(ends.start, map.start_room()), (ends.exit, map.exit_room())].map(|(cell, room)| {
            if is_arrival(map, cell) {
                room
            } else {
                rooms.id_at(cell)
            }
        });
    let has_end_at_gate = is_arrival(map, ends.start) || is_arrival(map, ends.exit);
    ensure!(
        map,
        start.is_some() && exit.is_some(),
        "the start or the exit is in no room"
    );
    let start = start.unwrap();
    let exit = exit.unwrap();
    let is_fixed = map.recipe().align_stairs && rooms[start].prefab.is_some();
    ensure!(
        map,
        ends.start == rooms[start].center || is_fixed || is_arrival(map, ends.start),
        "the start is no centre"
    );
    let mut from_start = steps(start, |id| graph[id.index()].iter().copied());
    // Steps and the main path take no secret door, unless there is no other way.
    let in_sight = parts(
        outside_rooms(map)
            .into_iter()
            .filter(|&cell| !is_secret(map, cell))
            .collect(),
    );
    let nets: Vec<_> = in_sight.iter().map(rooms_beside).collect();
    for id in rooms.ids().filter(|_| !map.secret_doors().is_empty()) {
        graph[id.index()] = rooms_beside(&rooms.cells(id).collect());
        graph[id.index()].extend(nets.iter().filter(|net| net.contains(&id)).flatten());
    }
    from_start.extend(steps(start, |id| graph[id.index()].iter().copied()));
    let path = &rooms.main_path;
    for (id, room) in rooms.iter() {
        ensure!(
            map,
            from_start.get(&id) == Some(&room.steps_from_start),
            "wrong steps for {room:?}"
        );
        ensure!(
            map,
            room.on_main_path == path.contains(&id),
            "wrong on_main_path for {room:?}"
        );
    }
    let is_shortest_route = (path.first(), path.last()) == (Some(&start), Some(&exit))
        && path.len() as i32 == from_start[&exit] + 1
        && path
            .windows(2)
            .all(|pair| graph[pair[0].index()].contains(&pair[1]));
    ensure!(map, is_shortest_route, "the main path is {path:?}");
    ensure!(
        map,
        start != exit
            || graph.len() == 1
            || map.recipe().uses_flows()
            || map.recipe().align_stairs
            || map.recipe().sketch.is_some()
            || has_end_at_gate
            || is_reshaped(map),
        "the exit is in the start room"
    );

    // A prefab may be the exit by request, and locks may reshape chambers after the exit is chosen.
    let exit_prefab = rooms[exit]
        .prefab
        .as_ref()
        .map(|placed| &map.recipe().prefabs[placed.index]);
    // Limited locks also wall up doorways.
    let is_limited = map.recipe().lock_doorways > 0 || map.recipe().lock_sides != 15;
    let is_organic = map
        .recipe()
        .algorithms()
        .any(|algorithm| algorithm.is_organic());
    let reshaped = !map.locks().is_empty() && (is_organic || is_limited);
    if exit_prefab.is_none_or(|prefab| prefab.placement != Placement::Exit)
        && !reshaped
        && !is_arrival(map, ends.exit)
        && !map.recipe().uses_flows()
        && map.recipe().sketch.is_none()
        && !is_reshaped(map)
        && !map.recipe().align_stairs
    {
        let most = *from_start.values().max().unwrap();
        let is_far_dead_end = |id: RoomId| {
            id != start && entrance_counts[id.index()] == 1 && from_start[&id] >= most - 1
        };
        let has_one = rooms.ids().any(is_far_dead_end);
        ensure!(
            map,
            if has_one {
                is_far_dead_end(exit)
            } else {
                from_start[&exit] == most
            },
            "wrong exit"
        );
    }
}

/// Outdoors, roads make sites neighbours. So the graph cannot be read from the floor, but it must be
/// whole, and all else must follow from it.
fn check_with_roads(map: &Map) {
    let rooms = map.rooms();
    let start = map
        .start_room()
        .unwrap_or_else(|| fail(map, "no main path".into()));
    let from_start = steps(start, |id| rooms.neighbors(id));
    for (id, room) in rooms.iter() {
        check_room(map, id, &rooms.cells(id).collect());
        let is_mutual = rooms
            .neighbors(id)
            .iter()
            .all(|&other| rooms.neighbors(other).contains(&id));
        ensure!(
            map,
            is_mutual,
            "{room:?} has a neighbour that does not know it"
        );
        let is_right =
            |&steps: &i32| steps == room.steps_from_start || !map.secret_doors().is_empty();
        ensure!(
            map,
            from_start.get(&id).is_some_and(is_right),
            "wrong steps for {room:?}"
        );
    }
    let ends = map.ends().unwrap();
    for (cell, room) in [(ends.start, map.start_room()), (ends.exit, map.exit_room())] {
        ensure!(
            map,
            is_arrival(map, cell) || rooms.id_at(cell) == room,
            "{cell} is not at an end of the main path"
        );
    }
    let path = &rooms.main_path;
    let is_unbroken = path
        .windows(2)
        .all(|pair| rooms.neighbors(pair[0]).contains(&pair[1]));
    ensure!(
        map,
        is_unbroken && rooms[start].steps_from_start == 0,
        "the main path is {path:?}"
    );
}

fn check_room(map: &Map, id: RoomId, cells: &Cells) {
    let room = &map.rooms()[id];
    let is_own_floor =
        |&cell: &Cell| map.state(cell) == CellState::Floor && map.rooms().id_at(cell) == Some(id);
    ensure!(
        map,
        cells.contains(&room.center) && cells.iter().all(is_own_floor),
        "{room:?} is not on floor"
    );
    let bounds = cells.iter().copied().map(Rect::of_cell).reduce(Rect::union);
    ensure!(
        map,
        (Some(room.rect), room.area as usize) == (bounds, cells.len()),
        "{room:?} is mismeasured"
    );
    ensure!(
        map,
        parts(cells.clone()).len() == 1,
        "{room:?} is in pieces"
    );
    if !room.is_chamber {
        let entrances: Cells = map
            .rooms()
            .entrances(id)
            .into_iter()
            .map(|(cell, _)| cell)
            .collect();
        ensure!(
            map,
            entrances == beside_room(map, id),
            "{room:?} has other entrances"
        );
        let mut around = cells.iter().flat_map(|cell| cell.ring());
        ensure!(
            map,
            map.has_features()
                || room.label.is_some() && map.recipe().sketch.is_some()
                || around.all(|c| map.rooms().id_at(c).is_none_or(|o| o == id)),
            "{room:?} touches another"
        );
    }
}
