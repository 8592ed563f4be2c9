//! Sealing rooms, on every algorithm.

use mapgen_core::map::{CellKind, CellState};
use mapgen_core::search::{SideSteps, distance_map};
use mapgen_core::{Level, Map, Recipe, Save};

use crate::checks;
use crate::dice::Dice;
use crate::edits::play;
use crate::support::{Cells, maps_of_all_algorithms, ready_made_features, walk};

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
