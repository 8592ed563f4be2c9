use std::collections::{BTreeMap, BTreeSet};

use mapgen_core::Map;
use mapgen_core::grid::{Cell, Rect};
use mapgen_core::map::{CellKind, CellState, Spawn};
use mapgen_core::recipe::{Placement, SpawnRule};

use crate::support::{Cells, is_arrival, is_open, keys, open_cells, parts, walk};
use crate::support::{is_rim, is_wall_or_rim};

pub(super) fn check(map: &Map) {
    check_keys(map);
    let spawns: Vec<&Spawn> = map.spawns().collect();
    if spawns.is_empty() {
        return;
    }
    let ids: BTreeSet<i64> = spawns
        .iter()
        .map(|spawn| spawn.id)
        .filter(|id| (0..1 << 53).contains(id))
        .collect();
    ensure!(
        map,
        ids.len() == spawns.len(),
        "spawn ids repeat, or are too large"
    );

    let rule_of = |spawn: &Spawn| &map.recipe().spawn_rules[spawn.rule];
    let mut spawns = spawns;
    spawns.retain(|spawn| !rule_of(spawn).is_of_gate);
    // A lock must have its key, even where the rule's filters and distances forbid that cell.
    let (only_keys, spawns): (Vec<&Spawn>, Vec<&Spawn>) = spawns.into_iter().partition(|spawn| {
        rule_of(spawn).placement == Placement::Key && keys_on(map, spawn.cell) == 1
    });
    for key in only_keys {
        ensure!(
            map,
            is_in_place(map, key, rule_of(key)),
            "the key at {} is astray",
            key.cell
        );
    }
    let mut occupied = Cells::new();
    for spawn in spawns.iter().filter(|spawn| rule_of(spawn).occupies_cell) {
        ensure!(
            map,
            spawn.rect.cells().all(|cell| occupied.insert(cell)),
            "two spawns occupy {}",
            spawn.cell
        );
    }

    let from_start = walk(map.ends().unwrap().start, &open_cells(map));
    let mut per_room = BTreeMap::new();
    let mut taken = BTreeSet::new();
    for spawn in &spawns {
        let rule = rule_of(spawn);
        let cell = spawn.cell;
        let name = format!("the spawn of rule {} at {cell}", rule.name);
        ensure!(
            map,
            is_in_place(map, spawn, rule),
            "{name} is not at {:?}",
            rule.placement
        );
        ensure!(
            map,
            passes_filters(map, spawn, rule),
            "{name} ignores a filter"
        );
        ensure!(
            map,
            from_start
                .get(&cell)
                .is_none_or(|&steps| steps >= rule.min_start_distance),
            "{name} is too near the start"
        );

        // Pairs, packs and footprints have their own check of space.
        if rule.is_arranged() {
            continue;
        }
        let is_free = |other| other == cell || map.is_passable(other) && !occupied.contains(&other);
        ensure!(
            map,
            clearance_of(map, spawn).cells().all(is_free),
            "{name} lacks clearance"
        );
        let is_near =
            |other: &Cell| other.distance_squared(cell) < i64::from(rule.spacing.max(1)).pow(2);
        let mut near = Rect::of_cell(cell)
            .grown(rule.spacing)
            .cells()
            .filter(is_near);
        ensure!(
            map,
            near.all(|other| !taken.contains(&(spawn.rule, other))),
            "{name} lacks spacing"
        );
        taken.insert((spawn.rule, cell));

        let in_room = per_room
            .entry((spawn.rule, spawn.room))
            .and_modify(|count| *count += 1)
            .or_insert(1);
        ensure!(
            map,
            rule.max_per_room == 0 || *in_room <= rule.max_per_room,
            "{name} is one too many"
        );
    }
    let blocking = spawns.iter().filter(|spawn| rule_of(spawn).blocks_movement);
    let on_floor = |rect: &Rect| rect.cells().any(|cell| is_open(map, cell));
    let pieces: Vec<Rect> = blocking.map(|spawn| spawn.rect).filter(on_floor).collect();
    check_blocking(map, &pieces);
}

/// In a side view, it ends at the ground or the ceiling that holds the spawn.
pub(super) fn clearance_of(map: &Map, spawn: &Spawn) -> Rect {
    let rule = &map.recipe().spawn_rules[spawn.rule];
    let mut around = spawn.rect.grown(rule.clearance);
    if map.recipe().is_side_view() && rule.placement == Placement::Ceiling {
        around.min.y = spawn.rect.min.y;
    } else if map.recipe().is_side_view() && rule.placement != Placement::Air {
        around.end.y = spawn.rect.end.y;
    }
    around
}

fn keys_on(map: &Map, cell: Cell) -> usize {
    let is_key = |spawn: &&Spawn| map.recipe().spawn_rules[spawn.rule].placement == Placement::Key;
    map.spawns()
        .filter(is_key)
        .filter(|key| key.cell == cell)
        .count()
}

/// If any lock has a key, all have.
fn check_keys(map: &Map) {
    let counts: Vec<usize> = keys(map)
        .into_iter()
        .map(|cell| keys_on(map, cell))
        .collect();
    let all_or_none = !counts.contains(&0) || counts.iter().all(|&count| count == 0);
    ensure!(map, all_or_none, "the locks have {counts:?} keys");
}

fn is_in_place(map: &Map, spawn: &Spawn, rule: &SpawnRule) -> bool {
    let cell = spawn.cell;
    let room = &map.rooms()[spawn.room];
    let ends = map.ends().unwrap();
    let in_room = |cell| map.rooms().id_at(cell) == Some(spawn.room);
    let is_outside = map.rooms().id_at(cell).is_none();
    let on_floor = map.state(cell) == CellState::Floor
        && (in_room(cell) || is_outside && !rule.on_feature.is_empty());
    let mut markers = room
        .prefab
        .iter()
        .flat_map(|placed| &placed.markers)
        .filter(|marker| marker.cell == cell);
    // Only the first of a pack stands on the placement's own cell.
    let has_packs = rule.entries.iter().any(|entry| entry.max_pack > 1);
    if has_packs && rule.placement.allows_several_cells() && !rule.placement.allows_pairs() {
        return map.state(cell) == CellState::Floor;
    }
    let is_lock_in_the_wilds = map.recipe().has_outdoors() && spawn.lock.is_some();
    match rule.placement {
        Placement::Anywhere | Placement::Focus | Placement::Rows | Placement::Beside => on_floor,
        Placement::Ceiling | Placement::Air => on_floor && map.recipe().is_side_view(),
        Placement::DeadEnd => on_floor && room.is_dead_end(),
        Placement::Start => (on_floor || is_arrival(map, cell)) && cell == ends.start,
        Placement::Exit => (on_floor || is_arrival(map, cell)) && cell == ends.exit,
        // A side view has these on the ground, which its own check looks at.
        Placement::RoomCenter if map.recipe().is_side_view() && room.is_chamber => on_floor,
        Placement::ByWall | Placement::Corner
            if map.recipe().is_side_view() && rule.is_arranged() =>
        {
            on_floor
        }
        Placement::RoomCenter => on_floor && cell == room.center,
        Placement::ByWall | Placement::Corner => {
            let mut around = spawn.rect.cells().flat_map(Cell::neighbors);
            on_floor && around.any(|other| is_wall_or_rim(map, spawn, other))
        }
        Placement::Marker => {
            on_floor && markers.any(|marker| rule.marker.is_empty() || rule.marker == marker.name)
        }
        Placement::Key => on_floor && spawn.lock.is_some_and(|id| map.locks()[id].key == cell),
        Placement::Door => {
            map.state(cell).kind() == CellKind::Door
                && (cell.neighbors().into_iter().any(in_room) || is_lock_in_the_wilds)
        }
        Placement::Corridor => {
            map.is_walkable(cell)
                && map.state(cell) == CellState::Floor
                && (is_outside || room.is_chamber && map.is_reserved(cell))
        }
        Placement::Lock => spawn.doorway.is_some_and(|doorway| {
            let is_its_lock = |id: usize| map.locks()[id].doors.contains(&cell);
            map.doorways().contains(&doorway)
                && cell == doorway.rect.center()
                && spawn.lock.is_some_and(is_its_lock)
        }),
        Placement::Doorway => spawn.doorway.is_some_and(|doorway| {
            let mut beside = doorway.rect.cells().flat_map(Cell::neighbors);
            map.doorways().contains(&doorway)
                && cell == doorway.rect.center()
                && (beside.any(in_room) || is_lock_in_the_wilds)
        }),
    }
}

fn passes_filters(map: &Map, spawn: &Spawn, rule: &SpawnRule) -> bool {
    let zone = map
        .zone_at(spawn.cell)
        .map_or("", |zone| &map.recipe().zones[zone].name);
    ["", zone].contains(&&*rule.zone_name)
        && match &*rule.on_feature {
            "" => map.is_passable(spawn.cell),
            name => map.feature(spawn.cell).is_some_and(|it| it.name == name),
        }
        && ["", map.role_of(&map.rooms()[spawn.room])].contains(&&*rule.room_role)
}

fn check_blocking(map: &Map, pieces: &[Rect]) {
    let blocked: &Cells = &pieces.iter().flat_map(|rect| rect.cells()).collect();
    // With every lock open, and with every lock shut.
    for floor in [
        open_cells(map),
        map.bounds()
            .cells()
            .filter(|&cell| map.is_walkable(cell))
            .collect(),
    ] {
        let free = &floor - blocked;
        let is_reachable = |rect: &Rect| {
            rect.cells()
                .flat_map(Cell::neighbors)
                .any(|other| free.contains(&other))
        };
        ensure!(
            map,
            pieces.iter().all(is_reachable),
            "a blocking spawn is walled in: {blocked:?}"
        );
        ensure!(
            map,
            parts(free).len() == parts(floor).len(),
            "floor is cut off by {blocked:?}"
        );
    }
    let ends = map.ends().unwrap();
    let is_entrance = |&cell: &Cell| {
        cell.neighbors()
            .iter()
            .any(|&other| is_elsewhere(map, cell, other))
    };
    let entrances = open_cells(map)
        .into_iter()
        .filter(|&cell| map.is_passable(cell))
        .filter(is_entrance);
    for cell in entrances
        .chain([ends.start, ends.exit])
        .chain(map.locks().iter().map(|lock| lock.key))
    {
        ensure!(
            map,
            !blocked.contains(&cell) && map.is_reserved(cell),
            "{cell} is not kept free"
        );
    }
}

fn is_elsewhere(map: &Map, cell: Cell, other: Cell) -> bool {
    // Only a road or a door is a way into a clearing.
    let leads_over_rim = |inside: Cell, outside: Cell| {
        map.rooms()
            .id_at(inside)
            .is_some_and(|id| is_rim(map, id, outside))
    };
    is_open(map, other)
        && map.rooms().id_at(other) != map.rooms().id_at(cell)
        && !leads_over_rim(cell, other)
        && !leads_over_rim(other, cell)
}
