use std::collections::BTreeSet;
use std::panic::catch_unwind;

use mapgen_core::recipe::{Algorithm, Placement};
use mapgen_core::{Error, Observer, Ratio, Recipe, Stage, generate, validate};

use crate::checks;
use crate::dice::Dice;
use crate::support::{
    SHRINE, assert_mentions, build, maps_of_all_algorithms, prefab, recipe, refusal,
};

/// Checks one map for each case. `validate` never reads the seed, so no seed may fail what it accepts.
fn check_random_maps(cases: impl Iterator<Item = u64>, draw: fn(&mut Dice) -> Recipe) {
    let check = |case: u64| {
        let mut dice = Dice::new(case);
        let recipe =
            std::iter::repeat_with(|| draw(&mut dice)).find(|recipe| validate(recipe).is_ok());
        let mut recipe = recipe.unwrap();
        if case.is_multiple_of(5) && !recipe.uses_flows() {
            // A sketch may leave a required prefab no place, which is an error.
            let unsketched = recipe.clone();
            for prefab in &mut recipe.prefabs {
                prefab.min_count = 0;
            }
            recipe.sketch = Some(dice.sketch(&recipe));
            // It may also wall off the side of a gate. The map is then checked without it.
            // Or it may leave no room for a side view's footholds.
            let walls_off = |error: Error| {
                matches!(error, Error::Unplayable { .. })
                    || error.to_string().contains("no passage from there")
            };
            if (!recipe.map_gates.is_empty() || recipe.is_side_view())
                && generate(&recipe, &mut ()).is_err_and(walls_off)
            {
                println!("the sketch of case {case} walls off a gate or a foothold");
                recipe = unsketched;
            }
        }
        checks::all(&build(&recipe));
    };
    let failed: Vec<u64> = cases
        .filter(|&case| catch_unwind(|| check(case)).is_err())
        .take(100)
        .collect();
    assert!(failed.is_empty(), "these cases failed: {failed:?}");
}

/// Checks a recipe on each line, in the newest revision.
fn check_listed_maps(lines: &str) {
    for line in lines.lines() {
        let recipe = Recipe {
            revision: Recipe::default().revision,
            ..serde_json::from_str(line).unwrap()
        };
        checks::all(&build(&recipe));
    }
}

#[test]
fn rare_combinations_give_valid_maps() {
    check_listed_maps(include_str!("rare_combinations.jsonl"));
}

#[test]
fn gates_that_no_seed_can_join_are_refused_before_any_is_tried() {
    for line in include_str!("walled_off_gates.jsonl").lines() {
        let message = refusal(&serde_json::from_str(line).unwrap());
        assert_mentions(&message, &["no passage from there"]);
    }
}

#[test]
fn random_settings_give_valid_maps() {
    check_random_maps(0..3000, Dice::recipe);
}

#[test]
fn random_gates_and_ways_in_give_valid_maps() {
    check_random_maps(0..250, Dice::recipe_with_ways_in);
    check_random_maps(250..500, Dice::recipe_with_gates_and_limited_locks);
}

#[test]
#[ignore = "takes minutes"]
fn a_hundred_thousand_maps_with_gates_limited_locks_and_furniture_are_valid() {
    check_random_maps(500..100_500, Dice::recipe_with_gates_and_limited_locks);
}

#[test]
fn random_outdoors_give_valid_maps() {
    check_random_maps(0..500, Dice::outdoor_recipe);
}

#[test]
#[ignore = "takes minutes"]
fn ten_thousand_random_outdoors_are_valid() {
    check_random_maps(500..10_500, Dice::outdoor_recipe);
}

#[test]
fn random_side_views_have_no_trap() {
    check_random_maps(0..600, Dice::side_view_recipe);
}

/// Among them are gaps that a body just scrapes into, a crate over a tall body's ledge, and a lock
/// that relies on lava.
#[test]
fn rare_side_views_are_valid() {
    check_listed_maps(include_str!("rare_side_views.jsonl"));
}

/// Its sketch leaves so little room that it may be refused.
#[test]
fn no_key_of_a_side_view_lies_where_its_own_lock_keeps_the_body_out() {
    let recipe = serde_json::from_str(include_str!("key_beside_its_lock.json")).unwrap();
    match generate(&recipe, &mut ()) {
        Ok(map) => checks::all(&map),
        Err(error) => assert!(matches!(error, Error::Unplayable { .. }), "{error}"),
    }
}

#[test]
#[ignore = "takes minutes"]
fn a_hundred_thousand_side_views_have_no_trap() {
    check_random_maps(600..100_600, Dice::side_view_recipe);
}

#[test]
fn a_later_lock_never_cuts_into_an_earlier_part() {
    check_listed_maps(include_str!("bypassed_locks.jsonl"));
}

#[test]
#[ignore = "takes minutes"]
fn a_hundred_thousand_random_maps_are_valid() {
    check_random_maps(3000..103_000, Dice::recipe);
}

#[test]
fn default_settings_give_valid_maps_and_no_warning() {
    for map in maps_of_all_algorithms(Recipe::default(), 20) {
        checks::all(&map);
        ensure!(map, map.warnings().is_empty(), "{:?}", map.warnings());
    }
}

#[test]
fn tiny_narrow_and_extreme_settings_give_valid_maps() {
    for (map_width, map_height) in [(8, 8), (8, 200), (200, 8), (64, 65)] {
        for share in [Ratio::ZERO, Ratio::ONE] {
            let extreme = Recipe {
                map_width,
                map_height,
                grid_room_size: [6, 6].into(),
                cave_fill: share,
                coverage: share,
                growth_chance: share,
                loop_ratio: share,
                lock_count: 2,
                ..Recipe::default()
            };
            maps_of_all_algorithms(extreme, 3).for_each(|map| checks::all(&map));
        }
    }
}

#[test]
fn a_map_crammed_with_required_prefabs_works_for_every_seed() {
    let crammed = |min_count| {
        let shrines = mapgen_core::recipe::Prefab {
            min_count,
            max_count: min_count,
            ..prefab("shrine", SHRINE, Placement::DeadEnd)
        };
        Recipe {
            map_width: 40,
            map_height: 30,
            prefabs: vec![shrines],
            ..Recipe::default()
        }
    };
    let most = (1..)
        .take_while(|&count| validate(&crammed(count)).is_ok())
        .last()
        .unwrap();
    assert_eq!(most, 16);
    maps_of_all_algorithms(crammed(most), 20).for_each(|map| checks::all(&map));
}

#[test]
fn each_seed_and_depth_has_its_own_map_whatever_ran_before() {
    for algorithm in Algorithm::ALL {
        let floors = [
            (0, 0),
            (-1, 0),
            (i64::MIN, 0),
            (i64::MAX, 0),
            (0, 1),
            (1, 0),
            (0, 1_000_000),
        ];
        let text = |&(seed, depth): &(i64, i32)| {
            build(&Recipe {
                seed,
                depth,
                ..recipe(algorithm)
            })
            .to_ascii()
        };
        let first: Vec<String> = floors.iter().map(text).collect();
        assert_eq!(
            BTreeSet::from_iter(&first).len(),
            floors.len(),
            "{algorithm:?}"
        );
        assert!(
            floors.iter().rev().map(text).eq(first.into_iter().rev()),
            "{algorithm:?}"
        );
    }
}

#[test]
fn an_observer_sees_the_stages_and_can_cancel_at_each() {
    struct Watcher(Vec<Stage>, usize);
    impl Observer for Watcher {
        fn begin(&mut self, stage: Stage) -> bool {
            self.0.push(stage);
            self.0.len() <= self.1
        }
    }
    let mut patient = Watcher(Vec::new(), usize::MAX);
    let watched = generate(&Recipe::default(), &mut patient).unwrap();
    assert_eq!(
        watched.fingerprint(),
        build(&Recipe::default()).fingerprint()
    );
    assert!(
        patient.0.len() == Stage::COUNT && patient.0.is_sorted_by_key(|stage| stage.progress())
    );
    for stages in 0..Stage::COUNT {
        assert_eq!(
            generate(&Recipe::default(), &mut Watcher(Vec::new(), stages)).err(),
            Some(Error::Cancelled)
        );
    }
}
