//! `lock_doorways`, `lock_sides` and `PLACE_LOCK`.

use std::panic::catch_unwind;

use mapgen_core::recipe::{Algorithm, Placement, PropertyReader};
use mapgen_core::{Recipe, validate};

use crate::checks;
use crate::checks::lock_limits::is_warned;
use crate::dice::Dice;
use crate::support::indoor_algorithms;
use crate::support::{
    Cells, assert_mentions, build, keys, maps, maps_of_all_algorithms,
    maps_of_unplanned_algorithms, parts, refusal, rule,
};

fn three_locks(lock_doorways: i32, lock_sides: i32) -> Recipe {
    Recipe {
        lock_count: 3,
        lock_doorways,
        lock_sides,
        ..Recipe::default()
    }
}

/// How many of the first seeds get every lock.
fn full_maps(recipe: Recipe, seeds: i64) -> usize {
    let wanted = recipe.lock_count as usize;
    let is_full = |map: &_| keys(map).len() == wanted;
    maps(recipe, seeds).filter(is_full).count()
}

#[test]
fn limited_locks_keep_every_guarantee() {
    for (sides, body_size, wall_thickness) in [(15, 1, 1), (1, 1, 1), (8, 2, 1), (4, 1, 3)] {
        let recipe = Recipe {
            body_size,
            wall_thickness,
            ..three_locks(1, sides)
        };
        maps_of_all_algorithms(recipe, 2).for_each(|map| checks::all(&map));
    }
}

#[test]
fn limits_cost_hardly_any_locks() {
    for algorithm in indoor_algorithms() {
        for sides in [15, 1] {
            let recipe = Recipe {
                algorithm,
                ..three_locks(1, sides)
            };
            let full = full_maps(recipe, 12);
            assert!(full == 12, "{algorithm:?}, sides {sides}: {full} of 12");
        }
    }
}

#[test]
fn one_doorway_moves_neither_the_start_nor_the_exit() {
    for map in maps_of_unplanned_algorithms(three_locks(1, 15), 5) {
        let unlocked = build(&Recipe {
            lock_count: 0,
            ..map.recipe().clone()
        });
        ensure!(map, map.ends() == unlocked.ends(), "the ends have moved");
    }
}

#[test]
fn each_locked_doorway_gets_one_spawn() {
    let recipe = Recipe {
        corridor_width: 2,
        spawn_rules: vec![rule("door", Placement::Lock, -1)],
        ..three_locks(0, 15)
    };
    for map in maps_of_all_algorithms(recipe, 5) {
        let doors = map.locks().iter().flat_map(|lock| lock.doors.clone());
        let doorways = parts(doors.collect::<Cells>());
        let has_spawn = |doorway: &Cells| map.spawns().any(|spawn| doorway.contains(&spawn.cell));
        let is_one_each = map.spawns().count() == doorways.len() && doorways.iter().all(has_spawn);
        ensure!(map, is_one_each, "{} spawns", map.spawns().count());
    }
}

#[test]
fn bad_limits_and_placements_are_refused() {
    assert_mentions(&refusal(&three_locks(-1, 15)), &["lock_doorways", "-1"]);
    assert_mentions(&refusal(&three_locks(1, 0)), &["lock_sides", "1 to 15"]);
    let read = PropertyReader::default();
    assert_eq!(read.placement(17), Ok(Placement::Lock));
    let message = read.placement(99).unwrap_err().to_string();
    assert_mentions(&message, &["placement", "99", "17"]);
}

#[test]
#[ignore = "takes minutes"]
fn random_maps_with_limited_locks_are_valid() {
    let check = |case: u64| {
        let mut dice = Dice::new(case);
        let roll = || Recipe {
            lock_count: dice.between(1, 5),
            lock_doorways: dice.pick(&[0, 1, 1, 2]),
            lock_sides: dice.pick(&[1, 2, 4, 8, 5, 15]),
            map_width: dice.between(30, 90),
            map_height: dice.between(30, 90),
            body_size: dice.pick(&[1, 1, 1, 2, 3]),
            wall_thickness: dice.pick(&[1, 1, 2, 3]),
            ..dice.recipe()
        };
        let recipe = std::iter::repeat_with(roll).find(|recipe| validate(recipe).is_ok());
        let mut recipe = recipe.unwrap();
        if case.is_multiple_of(5) && !recipe.uses_flows() {
            // A sketch may leave a required prefab no place, which is an error.
            for prefab in &mut recipe.prefabs {
                prefab.min_count = 0;
            }
            recipe.sketch = Some(dice.sketch(&recipe));
        }
        let map = build(&recipe);
        if is_warned(&map) {
            println!("case {case} has a lock on another side");
        }
        checks::all(&map);
    };
    let failed: Vec<u64> = (0..3000)
        .filter(|&case| catch_unwind(|| check(case)).is_err())
        .collect();
    assert!(failed.is_empty(), "these cases failed: {failed:?}");
}

/// Prints the figures of the manual.
#[test]
#[ignore = "only measures"]
fn how_often_limited_locks_fit() {
    for (body_size, wall_thickness) in [(1, 1), (2, 2)] {
        println!("body {body_size}, wall {wall_thickness}: no limit, one doorway, also only up");
        for algorithm in Algorithm::ALL {
            let full = [(0, 15), (1, 15), (1, 1)].map(|(doorways, sides)| {
                let recipe = Recipe {
                    algorithm,
                    body_size,
                    wall_thickness,
                    ..three_locks(doorways, sides)
                };
                full_maps(recipe, 100)
            });
            println!("{algorithm:?}: {full:?} of 100");
        }
    }
}
