//! A map of `ALGORITHM_FLOW` against its flow, and a player who must be able to win it.

use std::collections::BTreeSet;

use mapgen_core::Map;
use mapgen_core::grid::Cell;
use mapgen_core::map::{CellState, RoomId};
use mapgen_core::recipe::{Flow, LinkKind};

use crate::support::{
    Cells, cells_where, gate_cells, is_open, is_secret, open_cells, outside_rooms, parts, steps,
    warnings,
};

pub(crate) fn check(map: &Map) {
    let flows = map.mission().into_iter().chain(
        map.recipe()
            .flows
            .iter()
            .filter(|_| map.mission().is_none()),
    );
    let mut faults: Vec<_> = flows.map(|flow| difference(map, flow)).collect();
    faults.sort();
    ensure!(
        map,
        faults[0].is_none(),
        "the map is not its flow: {faults:?}"
    );
    check_winnable(map);
    if let Some(mission) = map.mission() {
        check_mission(map, mission);
    }
}

fn name(map: &Map, id: RoomId) -> &str {
    &map.rooms()[id].label.as_ref().unwrap().name
}

fn rooms_beside(map: &Map, cells: &Cells) -> Vec<RoomId> {
    let ids = cells
        .iter()
        .flat_map(|cell| cell.ring())
        .filter_map(|cell| map.rooms().id_at(cell));
    BTreeSet::from_iter(ids).into_iter().collect()
}

/// What the cells say and the flow does not, or the reverse.
fn difference(map: &Map, flow: &Flow) -> Option<String> {
    let copies = |wanted: &str| {
        map.rooms()
            .ids()
            .filter(|&id| name(map, id) == wanted)
            .collect::<Vec<_>>()
    };
    let has_its_copies = flow.rooms.iter().all(|room| {
        let own = copies(&room.name);
        (room.min_count..=room.max_count).contains(&(own.len() as i32))
            && own
                .iter()
                .map(|&id| &map.rooms()[id])
                // A room that the flow gives no role may get that of a kind.
                .all(|it| {
                    map.role_of(it) == room.role || (room.role.is_empty() && it.kind.is_some())
                })
    });
    if !has_its_copies
        || map
            .rooms()
            .ids()
            .any(|id| flow.rooms.iter().all(|room| room.name != name(map, id)))
    {
        return Some("it has other rooms".into());
    }
    let describe = |mut ends: [&str; 2], kind: LinkKind, detail: &str| {
        ends.sort_unstable();
        format!("{ends:?} {kind:?} {detail}")
    };
    let mut links: Vec<_> = flow
        .links
        .iter()
        .map(|link| ([&*link.from, &*link.to], link.kind, &*link.key_room))
        .collect();
    for room in &flow.rooms {
        let count = copies(&room.name).len();
        let own: Vec<_> = links
            .extract_if(.., |link| count == 0 && link.0.contains(&&*room.name))
            .collect();
        let others: Vec<&str> = own
            .iter()
            .flat_map(|link| link.0)
            .filter(|&end| end != room.name)
            .collect();
        if let [a, b] = others[..]
            && a != b
            && !links
                .iter()
                .any(|link| link.1 == LinkKind::Open && [[a, b], [b, a]].contains(&link.0))
        {
            links.push(([a, b], LinkKind::Open, ""));
        }
        links.extend((1..count).map(|_| ([&*room.name; 2], LinkKind::Open, "")));
    }
    let detail = |&(ends, kind, key): &([&str; 2], LinkKind, &str)| match kind {
        LinkKind::Locked => describe(ends, kind, key),
        LinkKind::Shortcut => describe(ends, kind, ends[0]),
        _ => describe(ends, kind, ""),
    };
    let mut expected: Vec<String> = links.iter().map(detail).collect();

    let mut actual = Vec::new();
    let outside = &outside_rooms(map) - &gate_cells(map);
    for corridor in parts(outside.clone()) {
        let [a, b] = rooms_beside(map, &corridor)[..] else {
            return Some(format!("the corridor at {:?} forks", corridor.first()));
        };
        // A prefab's author may put two entrances corner to corner.
        let is_drawn = |cell: &&Cell| {
            cell.neighbors()
                .iter()
                .filter_map(|&it| map.rooms().id_at(it))
                .any(|id| map.rooms()[id].prefab.is_some())
        };
        if corridor
            .iter()
            .filter(|cell| !is_drawn(cell))
            .flat_map(|cell| cell.ring())
            .any(|cell| outside.contains(&cell) && !corridor.contains(&cell))
        {
            return Some(format!(
                "the corridor at {:?} touches another",
                corridor.first()
            ));
        }
        let ends = [a, b].map(|id| name(map, id));
        actual.push(
            match map
                .locks()
                .iter()
                .find(|lock| corridor.contains(&lock.doors[0]))
            {
                Some(lock) => describe(
                    ends,
                    if lock.is_shortcut {
                        LinkKind::Shortcut
                    } else {
                        LinkKind::Locked
                    },
                    name(map, map.rooms().id_at(lock.key)?),
                ),
                None if corridor.iter().any(|&cell| is_secret(map, cell)) => {
                    describe(ends, LinkKind::Secret, "")
                }
                None => describe(ends, LinkKind::Open, ""),
            },
        );
    }
    let ends = [map.start_room()?, map.exit_room()?]
        .map(|id| map.rooms()[id].center)
        .map(|cell| name(map, map.rooms().id_at(cell).unwrap()));
    let wanted = [
        (&flow.start_room, 0),
        (&flow.exit_room, flow.rooms.len() - 1),
    ];
    expected.push(format!(
        "{:?}",
        wanted.map(|(name, default)| if name.is_empty() {
            &flow.rooms[default].name
        } else {
            name
        })
    ));
    actual.push(format!("{ends:?}"));
    expected.sort();
    actual.sort();
    (expected != actual).then(|| format!("it has {actual:?} for {expected:?}"))
}

/// Where a player gets who opens each lock after standing on its key's cell, but never lock `spared`.
fn play(map: &Map, spared: Option<usize>, finds_secrets: bool) -> Cells {
    let mut reached = Cells::new();
    loop {
        let opens = |cell| {
            (0..).zip(map.locks()).any(|(id, lock)| {
                Some(id) != spared && lock.doors.contains(&cell) && reached.contains(&lock.key)
            })
        };
        let is_free = |&cell: &Cell| {
            is_open(map, cell)
                && (finds_secrets || !is_secret(map, cell))
                && (map.state(cell) != CellState::LockedDoor || opens(cell))
        };
        let now: Cells = steps(map.ends().unwrap().start, |cell| {
            cell.neighbors().into_iter().filter(is_free)
        })
        .into_keys()
        .collect();
        let has_new_key = map
            .locks()
            .iter()
            .any(|lock| now.contains(&lock.key) && !reached.contains(&lock.key));
        reached = now;
        if !has_new_key {
            return reached;
        }
    }
}

fn check_winnable(map: &Map) {
    let locks = map.locks();
    let ends = map.ends().unwrap();
    let doors: Cells = locks
        .iter()
        .flat_map(|lock| lock.doors.iter().copied())
        .collect();
    ensure!(
        map,
        doors == cells_where(map, |state| state == CellState::LockedDoor),
        "stray locked doors"
    );
    ensure!(
        map,
        locks.is_sorted_by_key(|lock| lock.is_shortcut),
        "a shortcut comes before a keyed lock"
    );
    ensure!(
        map,
        locks
            .iter()
            .all(|lock| parts(lock.doors.iter().copied().collect()).len() == 1),
        "a lock has two doorways"
    );
    let keys: Vec<Cell> = locks
        .iter()
        .filter(|lock| !lock.is_shortcut)
        .map(|lock| lock.key)
        .collect();
    ensure!(
        map,
        Cells::from_iter(keys.iter().copied().chain([ends.start])).len() == keys.len() + 1,
        "keys share a cell"
    );
    for shortcut in locks.iter().filter(|lock| lock.is_shortcut) {
        ensure!(
            map,
            shortcut
                .key
                .neighbors()
                .iter()
                .any(|cell| shortcut.doors.contains(cell)),
            "a shortcut opens from afar"
        );
    }
    let in_sight = play(map, None, false);
    ensure!(
        map,
        keys.iter()
            .chain([&ends.exit])
            .all(|cell| in_sight.contains(cell)),
        "it cannot be won"
    );
    ensure!(
        map,
        play(map, None, true) == open_cells(map),
        "a part never opens"
    );
}

fn check_mission(map: &Map, mission: &Flow) {
    let recipe = map.recipe();
    let exit = map.ends().unwrap().exit;
    let keyed: Vec<_> = map
        .locks()
        .iter()
        .filter(|lock| !lock.is_shortcut)
        .collect();
    for (made, wanted, what) in [
        (keyed.len(), recipe.lock_count, "locks"),
        (map.secret_doors().len(), recipe.secret_doors, "secret"),
    ] {
        let warned = warnings(map)
            .iter()
            .any(|text| text.contains(&format!("Only {made} of {wanted} {what}")));
        ensure!(
            map,
            made as i32 <= wanted && warned == ((made as i32) < wanted),
            "{made} {what}, warned: {warned}"
        );
    }
    let corridors = parts(outside_rooms(map));
    for (id, lock) in keyed.iter().enumerate() {
        let reached = play(map, Some(id), true);
        ensure!(map, !reached.contains(&exit), "lock {id} is not needed");
        ensure!(
            map,
            keyed[id + 1..]
                .iter()
                .all(|later| !reached.contains(&later.key)),
            "lock {id} is out of order"
        );
        let beside = rooms_beside(
            map,
            corridors
                .iter()
                .find(|corridor| corridor.contains(&lock.doors[0]))
                .unwrap(),
        );
        ensure!(
            map,
            !beside.contains(&map.rooms().id_at(lock.key).unwrap()),
            "key {id} lies beside its lock"
        );
    }
    let exit_room = &map.rooms()[map.exit_room().unwrap()];
    let may_lack_an_allowed_side = recipe.lock_sides != 15 && exit_room.prefab.is_some();
    let is_on_exit = |lock: &&mapgen_core::map::Lock| {
        lock.doors[0]
            .neighbors()
            .iter()
            .any(|&cell| map.rooms().id_at(cell) == map.exit_room())
    };
    ensure!(
        map,
        keyed.last().is_none_or(is_on_exit) || may_lack_an_allowed_side,
        "the last lock is not on the exit room"
    );
    ensure!(
        map,
        mission.rooms.len() as i32 <= recipe.max_rooms + recipe.rooms_per_depth * recipe.depth,
        "too many rooms"
    );
}
