//! Sealing rooms, on every algorithm.

use mapgen_core::grid::{Cell, Rect};
use mapgen_core::map::{Arena, CellKind, CellState, Spawn};
use mapgen_core::recipe::{Placement, SpawnRule};
use mapgen_core::search::{SideSteps, distance_map};
use mapgen_core::{Level, Map, Recipe, Save};

use crate::checks;
use crate::dice::Dice;
use crate::edits::play;
use crate::support::{Cells, maps_of_all_algorithms, parts, ready_made_features, rule, walk};

fn level() -> Recipe {
    let door_chance = mapgen_core::Ratio::percent(50);
    let map_features = ready_made_features();
    Recipe {
        map_width: 70,
        map_height: 60,
        max_rooms: 10,
        lock_count: 2,
        secret_doors: 1,
        door_chance,
        map_features,
        ..Recipe::default()
    }
}

#[test]
fn nobody_leaves_a_sealed_room_and_opening_it_leaves_no_trace() {
    for mut map in maps_of_all_algorithms(level(), 2).map(Level::new) {
        let before = (map.to_ascii(), Save::of(&map).to_text());
        for id in map.rooms().ids().take(12) {
            map.set_room_sealed(id.0.into(), true).unwrap();
            let walkable: Cells = map
                .bounds()
                .cells()
                .filter(|&cell| map.is_walkable(cell))
                .collect();
            let reached = walk(map.rooms()[id].center, &walkable).into_keys();
            ensure!(map, reached.eq(map.rooms().cells(id)), "{id:?} is not shut");
            let steps = distance_map(&SideSteps(&*map), &[map.rooms()[id].center], &[]);
            let searched = map.bounds().cells().filter(|&cell| steps[cell] >= 0);
            ensure!(
                map,
                searched.eq(map.rooms().cells(id)),
                "a search leaves {id:?}"
            );
            ensure!(
                map,
                map.locks().iter().all(|lock| map.is_locked(lock)),
                "a lock has opened"
            );
            map.set_room_sealed(id.0.into(), false).unwrap();
        }
        assert_eq!((map.to_ascii(), Save::of(&map).to_text()), before);
    }
}

#[test]
fn a_lock_that_is_opened_under_a_seal_stays_shut_until_the_seal_goes() {
    let mut map = maps_of_all_algorithms(level(), 1)
        .map(Level::new)
        .next()
        .unwrap();
    let door = map.locks()[0].doors[0];
    let room = door
        .neighbors()
        .into_iter()
        .find_map(|cell| map.rooms().id_at(cell))
        .unwrap()
        .0
        .into();
    map.set_room_sealed(room, true).unwrap();
    map.unlock(0).unwrap();
    assert!(!map.is_locked(&map.locks()[0]) && !map.is_walkable(door));
    assert!(
        map.set_cell(door, CellKind::Floor)
            .unwrap_err()
            .to_string()
            .contains("sealed room")
    );
    map.set_room_sealed(room, false).unwrap();
    assert_eq!(map.state(door), CellState::Door);
    assert!(map.set_room_sealed(999, true).is_err());
}

#[test]
fn seals_survive_play_and_a_save() {
    for (case, mut map) in (0..).zip(
        maps_of_all_algorithms(
            Recipe {
                map_features: Vec::new(),
                secret_doors: 0,
                ..level()
            },
            2,
        )
        .map(Level::new),
    ) {
        (0..4).for_each(|room| _ = map.set_room_sealed(room, true));
        play(&mut map, &mut Dice::new(case), 2000);
        let text = Save::of(&map).to_text().unwrap();
        let mut loaded = Save::parse::<Map>(&text).unwrap().restore::<Map>().unwrap();
        assert!(text.contains("\"version\":3") && loaded.sealed_rooms() == map.sealed_rooms());
        assert_eq!(loaded.to_ascii(), map.to_ascii());
        (0..4).for_each(|room| {
            [&mut map, &mut loaded]
                .into_iter()
                .for_each(|map| _ = map.set_room_sealed(room, false))
        });
        assert_eq!(loaded.to_ascii(), map.to_ascii());
        checks::closed(&map);
    }
}

/// The top left cells of the squares that a body can stand on.
fn body_positions(map: &Map, body: i32, solids: &Cells) -> Cells {
    let is_free = |cell| map.is_walkable(cell) && !solids.contains(&cell);
    let fits = |&corner: &Cell| Rect::square(corner, body).cells().all(is_free);
    map.bounds().cells().filter(fits).collect()
}

#[test]
fn neither_barrels_nor_a_wide_body_let_a_seal_divide_a_room() {
    let barrels = SpawnRule {
        blocks_movement: true,
        ..rule("barrel", Placement::ByWall, 60)
    };
    let mut rooms_with_detours = 0;
    for body_size in 1..=3 {
        let recipe = Recipe {
            map_width: 50,
            map_height: 44,
            max_rooms: 6,
            body_size,
            spawn_rules: vec![barrels.clone()],
            ..Recipe::default()
        };
        for mut map in maps_of_all_algorithms(recipe, 6).map(Level::new) {
            let solids: Cells = map.spawns().map(|spawn| spawn.cell).collect();
            let unsealed = map.to_ascii();
            let open_parts = parts(body_positions(&map, body_size, &solids));
            for id in map.rooms().ids() {
                map.set_room_sealed(id.0.into(), true).unwrap();
                let room: Cells = map.rooms().cells(id).collect();
                let is_inside = |&corner: &Cell| {
                    Rect::square(corner, body_size)
                        .cells()
                        .all(|cell| room.contains(&cell))
                };
                let count = |parts: &[Cells]| {
                    parts
                        .iter()
                        .filter(|part| part.iter().any(is_inside))
                        .count()
                };
                let sealed_parts = parts(body_positions(&map, body_size, &solids));
                ensure!(
                    map,
                    count(&sealed_parts) == count(&open_parts),
                    "{id:?} is divided"
                );

                let arena = Arena::of(&map, id);
                let reached = walk(
                    *room.first().unwrap(),
                    &body_positions(&map, 1, &Cells::new()),
                );
                ensure!(
                    map,
                    reached.keys().all(|&cell| arena.contains(&map, cell)),
                    "{id:?} is not shut"
                );
                rooms_with_detours += usize::from(reached.len() > room.len());
                map.set_room_sealed(id.0.into(), false).unwrap();
            }
            assert_eq!(map.to_ascii(), unsealed);
        }
    }
    assert!(rooms_with_detours > 0);
}

#[test]
fn waiting_spawns_arrive_clear_of_the_player_and_alike_for_a_guest() {
    let enemies = SpawnRule {
        max_per_room: 4,
        ..rule("enemy", Placement::Anywhere, -1)
    };
    let recipe = Recipe {
        spawn_rules: vec![enemies],
        ..level()
    };
    for mut host in maps_of_all_algorithms(recipe, 2).map(Level::new) {
        let mut guest = host.clone();
        let spawns: Vec<Spawn> = host.spawns().cloned().collect();
        for id in host.rooms().ids() {
            let waiting: Vec<&Spawn> = spawns.iter().filter(|spawn| spawn.room == id).collect();
            let Some(player) = waiting.first().map(|spawn| spawn.cell) else {
                continue;
            };
            host.enter_room(id, &[player]).unwrap();
            guest
                .apply_delta(&host.take_delta().unwrap().unwrap())
                .unwrap();
            let text = Save::of(&host).to_text().unwrap();
            assert_eq!(Save::of(&guest).to_text().unwrap(), text);

            let cells = host.arrival_cells(id, &waiting);
            assert_eq!(guest.arrival_cells(id, &waiting), cells);
            assert_eq!(Cells::from_iter(cells.clone()).len(), cells.len());
            let is_far = |cell: &Cell| !Rect::of_cell(player).grown(2).contains(*cell);
            let has_space = host.rooms().cells(id).filter(is_far).count() >= waiting.len();
            for (spawn, cell) in waiting.iter().zip(cells) {
                assert_eq!(host.rooms().id_at(cell), Some(id));
                assert!(is_far(&cell) || !has_space);
                assert!(cell == spawn.cell || !is_far(&spawn.cell));
            }
        }
        let text = Save::of(&host).to_text().unwrap();
        let loaded = Save::parse::<Map>(&text).unwrap().restore::<Map>().unwrap();
        assert_eq!(Save::of(&loaded).to_text().unwrap(), text);
    }
}
