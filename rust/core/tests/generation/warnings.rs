//! A map that cannot meet a wish must say so, and no setting may act while hidden.

use mapgen_core::recipe::{Algorithm, Placement, Prefab, Revision, SETTINGS};
use mapgen_core::{Map, Recipe, generate};

use crate::dice::Dice;
use crate::support::{SHRINE, maps, outside_rooms, parts, prefab, recipe, warnings};

/// Checks that exactly the maps for which `text_for` gives a text have a warning with it, and that some do.
fn check_warned(
    maps: impl Iterator<Item = Map>,
    topic: &str,
    text_for: impl Fn(&Map) -> Option<String>,
) {
    let mut warned = 0;
    for map in maps {
        let found = warnings(&map)
            .into_iter()
            .find(|warning| warning.contains(topic));
        let expected = text_for(&map);
        ensure!(
            map,
            found.is_some() == expected.is_some(),
            "{found:?}, not {expected:?}"
        );
        ensure!(
            map,
            found
                .iter()
                .zip(&expected)
                .all(|(found, text)| found.contains(text)),
            "{found:?}"
        );
        warned += usize::from(found.is_some());
    }
    assert!(warned > 0);
}

#[test]
fn prefabs_beyond_max_rooms_are_warned_of() {
    let shrines = Prefab {
        min_count: 0,
        max_count: 9,
        ..prefab("shrine", SHRINE, Placement::Anywhere)
    };
    check_warned(
        maps(
            Recipe {
                max_rooms: 4,
                prefabs: vec![shrines],
                ..Recipe::default()
            },
            40,
        ),
        "max_rooms allows 4",
        |map| {
            Some(map.rooms().list.len())
                .filter(|&rooms| rooms > 4)
                .map(|rooms| format!("has {rooms} rooms"))
        },
    );
}

#[test]
fn a_room_grid_that_falls_apart_is_warned_of() {
    let shrines = Prefab {
        min_count: 0,
        max_count: 25,
        ..prefab("shrine", SHRINE, Placement::DeadEnd)
    };
    let grid = Recipe {
        max_rooms: 12,
        prefabs: vec![shrines],
        ..recipe(Algorithm::RoomGrid)
    };
    check_warned(maps(grid, 40), "no place on the room grid", |map| {
        parts(outside_rooms(map))
            .iter()
            .any(|corridor| corridor.len() > 1)
            .then(String::new)
    });
}

#[test]
fn an_exit_prefab_lies_beside_the_start_only_in_a_saved_map_which_warns() {
    let small = Recipe {
        max_rooms: 5,
        prefabs: vec![
            prefab("hall", SHRINE, Placement::Start),
            prefab("lair", SHRINE, Placement::Exit),
        ],
        ..Recipe::default()
    };
    let text_for = |map: &Map| {
        let farthest = map
            .rooms()
            .list
            .iter()
            .map(|room| room.steps_from_start)
            .max()
            .unwrap();
        (map.rooms().main_path.len() == 2 && farthest > 1)
            .then(|| format!("others are {farthest} away"))
    };
    let saved = Recipe {
        revision: Revision::FIRST,
        ..small.clone()
    };
    check_warned(maps(saved.clone(), 200), "from the start", text_for);
    for (new, old) in maps(small, 200).zip(maps(saved, 200)) {
        assert_eq!(text_for(&new), None);
        assert_eq!(new.to_ascii() == old.to_ascii(), text_for(&old).is_none());
    }
}

#[test]
fn a_setting_that_the_inspector_hides_changes_no_map() {
    for case in 0..500 {
        let mut dice = Dice::new(case);
        let recipe = dice.recipe();
        let other = serde_json::json!(dice.recipe());
        let algorithms: Vec<_> = recipe.algorithms().collect();
        let mut fields = serde_json::json!(recipe);
        for hidden in SETTINGS
            .iter()
            .filter(|it| !it.applies_to(&algorithms, !recipe.prefabs.is_empty()))
        {
            match other.get(hidden.name) {
                Some(value) => fields[hidden.name] = value.clone(),
                None => _ = fields.as_object_mut().unwrap().remove(hidden.name),
            }
        }
        if let (Ok(map), Ok(twin)) = (
            generate(&recipe, &mut ()),
            generate(&serde_json::from_value(fields).unwrap(), &mut ()),
        ) {
            ensure!(
                map,
                map.fingerprint() == twin.fingerprint(),
                "it differs from {}",
                serde_json::json!(twin.recipe())
            );
        }
    }
}
