//! Budgets, weights, packs and caps.

use mapgen_core::map::Spawn;
use mapgen_core::recipe::{Algorithm, Placement, RoomKind, SpawnEntry, SpawnRule};
use mapgen_core::{Map, Ratio, Recipe};

use crate::checks;
use crate::support::{assert_mentions, maps, parts, refusal, rule};

fn entry(name: &str, weight: i64, cost: i32) -> SpawnEntry {
    SpawnEntry {
        name: name.into(),
        weight: Ratio::whole(weight),
        cost,
        ..SpawnEntry::default()
    }
}

fn table(budget: i32, entries: Vec<SpawnEntry>) -> Recipe {
    let spawn_rules = vec![SpawnRule {
        entries,
        ..rule("table", Placement::Anywhere, budget)
    }];
    Recipe {
        spawn_rules,
        ..Recipe::default()
    }
}

fn in_each_room(mut recipe: Recipe) -> Recipe {
    recipe.room_kinds = vec![RoomKind {
        role: "den".into(),
        ..RoomKind::default()
    }];
    recipe.spawn_rules[0].kind = "den".into();
    recipe
}

fn cost_of<'a>(map: &Map, spawns: impl Iterator<Item = &'a Spawn>) -> i32 {
    let entries = &map.recipe().spawn_rules[0].entries;
    spawns.map(|spawn| entries[spawn.entry.unwrap()].cost).sum()
}

#[test]
fn entries_of_equal_cost_come_by_weight() {
    let mut counts = [0.0_f64; 3];
    for map in maps(
        table(
            1000,
            vec![entry("a", 2, 1), entry("b", 3, 1), entry("c", 5, 1)],
        ),
        100,
    ) {
        map.spawns()
            .for_each(|spawn| counts[spawn.entry.unwrap()] += 1.0);
    }
    assert_eq!(counts.iter().sum::<f64>(), 100_000.0);
    for (count, expected) in counts.into_iter().zip([20_000.0, 30_000.0, 50_000.0]) {
        assert!((count / expected - 1.0).abs() < 0.02, "{counts:?}");
    }
}

#[test]
fn each_room_spends_its_budget_until_no_entry_fits_and_has_its_own_caps() {
    let boss = SpawnEntry {
        max_count: 1,
        ..entry("boss", 1000, 5)
    };
    let late = SpawnEntry {
        min_depth: 3,
        ..entry("late", 1000, 1)
    };
    for map in maps(
        in_each_room(table(12, vec![boss, entry("rat", 1, 2), late])),
        5,
    ) {
        checks::all(&map);
        for id in map.rooms().ids() {
            let spent = cost_of(&map, map.spawns().filter(|spawn| spawn.room == id));
            assert_eq!(spent, 11);
        }
    }
}

#[test]
fn a_pack_stands_together() {
    let wolves = SpawnEntry {
        min_pack: 5,
        max_pack: 5,
        ..entry("wolf", 1, 1)
    };
    for algorithm in [Algorithm::Rooms, Algorithm::Caves] {
        for map in maps(
            Recipe {
                algorithm,
                ..table(9, vec![wolves.clone()])
            },
            20,
        ) {
            let groups = parts(map.spawns().map(|spawn| spawn.cell).collect());
            assert_eq!(
                groups.iter().map(|group| group.len()).collect::<Vec<_>>(),
                [5]
            );
        }
    }
}

#[test]
fn the_budget_grows_with_depth_and_with_distance() {
    let mut recipe = in_each_room(Recipe {
        depth: 2,
        ..table(2, vec![entry("rat", 1, 1)])
    });
    recipe.spawn_rules[0].growth_per_depth = Ratio::percent(50);
    recipe.spawn_rules[0].growth_with_distance = Ratio::whole(2);
    for map in maps(recipe, 5) {
        let mut rooms: Vec<_> = map.rooms().iter().collect();
        rooms.sort_by_key(|(_, room)| room.steps_from_start);
        let count = |id| map.spawns().filter(|spawn| spawn.room == id).count();
        assert_eq!([rooms[0].0, rooms[rooms.len() - 1].0].map(count), [4, 12]);
    }
}

#[test]
fn bad_tables_are_refused_by_name() {
    let refused = |entries, parts: &[&str]| assert_mentions(&refusal(&table(1, entries)), parts);
    refused(vec![entry("a", 0, 1)], &["weight", "\"table\""]);
    refused(
        vec![entry("a", 1, 0)],
        &["cost of entry \"a\" of spawn rule \"table\""],
    );
    refused(
        vec![SpawnEntry {
            min_pack: 2,
            ..entry("a", 1, 1)
        }],
        &["min_pack", "max_pack"],
    );
    refused(
        (0..65)
            .map(|index| entry(&index.to_string(), 1, 1))
            .collect(),
        &["entries", "at most 64"],
    );
}
