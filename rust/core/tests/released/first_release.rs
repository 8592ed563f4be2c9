//! Recipes of 0.1.0, frozen as data, each with a hash of all that a script can read of its map.
//!
//! A line of `golden/released_maps.txt` or `released_worlds.txt` is a hash and a recipe. The recipe lists only what differs from the
//! defaults, which `golden/default_settings.txt` holds. If a test here fails, undo the change or put it behind
//! a revision. Never update a released line.

use mapgen_core::grid::{Cell, Rect};
use mapgen_core::recipe::{Prefab, Revision, SpawnRule, Zone};
use mapgen_core::world::World;
use mapgen_core::{Level, Recipe, generate};
use serde_json::{Value, json};

use crate::describe::{describe, hash, save_as_released};

#[test]
fn released_recipes_give_the_same_maps_and_saves() {
    check_lines(
        include_str!("../golden/released_maps.txt"),
        1000,
        describe_map,
    );
}

#[test]
fn released_recipes_give_the_same_chunks_and_world_saves() {
    check_lines(
        include_str!("../golden/released_worlds.txt"),
        120,
        describe_world,
    );
}

fn check_lines(file: &str, count: usize, describe: fn(Value) -> String) {
    assert_eq!(file.lines().count(), count);
    let has_changed = |line: &&str| {
        let (recorded, settings) = line.split_once(' ').unwrap();
        recorded != hash(&describe(serde_json::from_str(settings).unwrap()))
    };
    let changed: Vec<&str> = file.lines().filter(has_changed).collect();
    assert!(
        changed.is_empty(),
        "{} of {count} have changed. The first is {}",
        changed.len(),
        changed[0]
    );
}

fn describe_map(settings: Value) -> String {
    let map = generate(&recipe(settings), &mut ()).unwrap();
    describe(&map) + &save_as_released(&Level::new(map), 1)
}

fn describe_world(settings: Value) -> String {
    let (size, first, settings): (i32, Cell, Value) = serde_json::from_value(settings).unwrap();
    let mut world = World::new(&recipe(settings), size).unwrap();
    let chunks = Rect::new(first, Cell::splat(2)).cells();
    chunks
        .map(|coords| describe(world.chunk(coords).unwrap()))
        .collect::<String>()
        + &save_as_released(&Level::new(world), 1)
}

fn recipe(settings: Value) -> Recipe {
    let mut recipe = overlaid(
        json!(Recipe {
            revision: Revision::FIRST,
            ..Recipe::default()
        }),
        settings,
    );
    for (array, defaults) in [
        ("zones", json!(Zone::default())),
        ("prefabs", json!(Prefab::default())),
        ("spawn_rules", json!(SpawnRule::default())),
    ] {
        for entry in recipe[array].as_array_mut().unwrap() {
            *entry = overlaid(defaults.clone(), entry.take());
        }
    }
    serde_json::from_value(recipe).unwrap()
}

fn overlaid(mut defaults: Value, settings: Value) -> Value {
    defaults
        .as_object_mut()
        .unwrap()
        .extend(settings.as_object().unwrap().clone());
    defaults
}
