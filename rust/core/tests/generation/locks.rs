use mapgen_core::grid::Cell;
use mapgen_core::map::CellState;
use mapgen_core::recipe::Algorithm;
use mapgen_core::{Ratio, Recipe};

use crate::checks;
use crate::support::indoor_algorithms;
use crate::support::{build, cells_where, maps, maps_of_all_algorithms, recipe};
use crate::support::{keys, maps_of_unplanned_algorithms};

fn three_locks() -> Recipe {
    Recipe {
        lock_count: 3,
        ..Recipe::default()
    }
}

#[test]
fn default_maps_nearly_always_get_three_locks() {
    for algorithm in indoor_algorithms() {
        let full = maps(
            Recipe {
                algorithm,
                ..three_locks()
            },
            500,
        )
        .filter(|map| keys(map).len() == 3)
        .count();
        assert!(
            full >= if algorithm.is_organic() { 450 } else { 495 },
            "{algorithm:?}: {full} of 500"
        );
    }
}

#[test]
fn the_solver_needs_every_key_despite_loops_and_wide_corridors() {
    for (corridor_width, loops) in [(1, 15), (1, 100), (3, 50)] {
        let recipe = Recipe {
            corridor_width,
            loop_ratio: Ratio::percent(loops),
            place_doors: loops < 100,
            ..three_locks()
        };
        maps_of_all_algorithms(recipe, 8).for_each(|map| checks::all(&map));
    }
}

#[test]
fn keys_mostly_lie_off_the_main_path() {
    for algorithm in indoor_algorithms() {
        let mut off_path = 0;
        for map in maps(
            Recipe {
                algorithm,
                ..three_locks()
            },
            40,
        ) {
            let rooms = map
                .locks()
                .iter()
                .map(|lock| &map.rooms()[map.rooms().id_at(lock.key).unwrap()]);
            off_path += rooms.filter(|room| !room.on_main_path).count();
        }
        assert!(off_path > 80, "{algorithm:?}: {off_path} of 120 keys");
    }
}

#[test]
fn locks_never_move_the_start_or_the_exit() {
    for map in maps_of_unplanned_algorithms(three_locks(), 20) {
        let unlocked = build(&Recipe {
            lock_count: 0,
            ..map.recipe().clone()
        });
        ensure!(
            map,
            map.ends() == unlocked.ends(),
            "they were at {:?}",
            unlocked.ends()
        );
    }
}

#[test]
fn locks_have_doors_when_rooms_have_none() {
    let map = build(&Recipe {
        place_doors: false,
        lock_count: 3,
        ..recipe(Algorithm::Bsp)
    });
    assert!(cells_where(&map, |state| state == CellState::LockedDoor).len() >= 3);
    assert!(cells_where(&map, |state| state == CellState::Door).is_empty());
}

#[test]
fn keys_lie_in_the_open_where_rooms_have_any() {
    for map in maps(
        Recipe {
            lock_count: 3,
            ..Recipe::default()
        },
        30,
    ) {
        let by_wall = |key: Cell| {
            key.ring()
                .iter()
                .any(|&cell| map.state(cell) != CellState::Floor)
        };
        ensure!(
            map,
            !map.locks().iter().any(|lock| by_wall(lock.key)),
            "a key lies by a wall"
        );
    }
}
