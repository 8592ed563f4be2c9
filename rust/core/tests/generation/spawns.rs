use mapgen_core::grid::Cell;
use mapgen_core::map::{CellKind, Spawn};
use mapgen_core::recipe::{Algorithm, MAX_SPAWNS, Marker, Placement, Prefab, Revision, SpawnRule};
use mapgen_core::{Map, Ratio, Recipe};

use crate::checks;
use crate::support::is_indoors;
use crate::support::keys;
use crate::support::warnings;
use crate::support::{
    Cells, HOOK, SHRINE, assert_mentions, build, cells_where, maps, maps_of_all_algorithms,
    open_cells, prefab, rule, zone,
};

fn with(rules: impl Into<Vec<SpawnRule>>) -> Recipe {
    Recipe {
        spawn_rules: rules.into(),
        ..Recipe::default()
    }
}

fn spots(map: &Map, rule: usize) -> Cells {
    map.spawns()
        .filter(|spawn| spawn.rule == rule)
        .map(|spawn| spawn.cell)
        .collect()
}

fn one_in_thirty(name: &str) -> SpawnRule {
    SpawnRule {
        density: Ratio::from_f64(1.0 / 30.0).unwrap(),
        ..rule(name, Placement::Anywhere, 0)
    }
}

#[test]
fn one_rule_puts_a_chest_at_every_centre() {
    for map in maps_of_all_algorithms(with([rule("chest", Placement::RoomCenter, -1)]), 5) {
        assert_eq!(
            spots(&map, 0),
            map.rooms().list.iter().map(|room| room.center).collect()
        );
    }
}

#[test]
fn density_gives_each_room_its_share() {
    for map in maps_of_all_algorithms(with([one_in_thirty("enemy")]), 5) {
        for (id, room) in map.rooms().iter() {
            let enemies = map.spawns().filter(|spawn| spawn.room == id).count() as u32;
            ensure!(
                map,
                (enemies * 30).abs_diff(room.area) <= 30,
                "{enemies} enemies in {room:?}"
            );
        }
    }
}

#[test]
fn one_rule_caps_enemies_and_keeps_them_from_the_start() {
    let enemies = SpawnRule {
        max_per_room: 4,
        min_start_distance: 10,
        ..one_in_thirty("enemy")
    };
    for map in maps_of_all_algorithms(with([enemies]), 5) {
        checks::all(&map);
        ensure!(
            map,
            map.spawns().count() > map.rooms().list.len() && map.warnings().is_empty(),
            "too few"
        );
    }
}

#[test]
fn treasure_grows_with_depth() {
    let treasure = |depth| -> f64 {
        let growing = SpawnRule {
            growth_per_depth: Ratio::percent(50),
            ..one_in_thirty("gold")
        };
        maps(
            Recipe {
                depth,
                ..with([growing])
            },
            40,
        )
        .map(|map| map.spawns().count() as f64)
        .sum()
    };
    assert!((2.85..3.15).contains(&(treasure(4) / treasure(0))));
    let counted = SpawnRule {
        growth_per_depth: Ratio::percent(50),
        ..rule("gold", Placement::Anywhere, 10)
    };
    assert_eq!(
        build(&Recipe {
            depth: 3,
            ..with([counted])
        })
        .spawns()
        .count(),
        25
    );
}

#[test]
fn player_stairs_and_keys_get_their_cells_after_any_scattered_rule() {
    let rules = [
        SpawnRule {
            clearance: 1,
            ..rule("statue", Placement::Anywhere, -1)
        },
        rule("rubble", Placement::Anywhere, -1),
        rule("player", Placement::Start, 1),
        rule("stairs", Placement::Exit, 1),
        rule("key", Placement::Key, -1),
    ];
    for map in maps_of_all_algorithms(
        Recipe {
            lock_count: 3,
            ..with(rules)
        },
        5,
    ) {
        let ends = map.ends().unwrap();
        assert_eq!(
            [spots(&map, 2), spots(&map, 3)],
            [[ends.start].into(), [ends.exit].into()]
        );
        assert_eq!(spots(&map, 4), keys(&map).into_iter().collect());
    }
}

#[test]
fn a_door_rule_finds_every_door_and_knows_its_lock() {
    for map in maps_of_all_algorithms(
        Recipe {
            lock_count: 2,
            ..with([rule("door", Placement::Door, -1)])
        },
        5,
    ) {
        assert_eq!(
            spots(&map, 0),
            cells_where(&map, |state| state.kind() == CellKind::Door)
        );
        for spawn in map.spawns() {
            assert_eq!(
                spawn.lock,
                map.locks()
                    .iter()
                    .position(|lock| lock.doors.contains(&spawn.cell))
            );
        }
    }
}

#[test]
fn rules_find_markers_roles_and_zones() {
    let throne = Marker {
        name: "throne".into(),
        cell: Cell::new(3, 4),
    };
    let rules = [
        SpawnRule {
            marker: "throne".into(),
            ..rule("king", Placement::Marker, -1)
        },
        rule("guard", Placement::Marker, -1),
        SpawnRule {
            room_role: "boss".into(),
            ..rule("torch", Placement::ByWall, 3)
        },
        SpawnRule {
            zone_name: "cave".into(),
            ..rule("bat", Placement::Anywhere, 9)
        },
        rule("gem", Placement::DeadEnd, 2),
    ];
    let recipe = Recipe {
        zones: vec![
            zone("temple", Algorithm::Bsp),
            zone("cave", Algorithm::Caves),
        ],
        prefabs: vec![Prefab {
            markers: vec![throne],
            allow_rotation: true,
            ..prefab("boss", HOOK, Placement::Exit)
        }],
        ..with(rules)
    };
    for map in maps(recipe, 10) {
        checks::all(&map);
        assert_eq!(
            [0, 1, 2, 3, 4].map(|rule| spots(&map, rule).len()),
            [1, 2, 3, 9, 2]
        );
    }
}

#[test]
fn a_filter_that_names_nothing_is_warned_of() {
    let rules = [
        SpawnRule {
            zone_name: "Cave".into(),
            ..one_in_thirty("bat")
        },
        SpawnRule {
            room_role: "bos".into(),
            ..one_in_thirty("guard")
        },
        SpawnRule {
            marker: "x".into(),
            ..rule("king", Placement::Marker, -1)
        },
    ];
    let map = build(&Recipe {
        prefabs: vec![prefab("boss", HOOK, Placement::Exit)],
        ..with(rules)
    });
    let expected = [
        ["\"bat\"", "zone_name \"Cave\""],
        ["\"guard\"", "room_role \"bos\""],
        ["\"king\"", "marker \"x\""],
    ];
    assert_eq!(map.warnings().len(), 3);
    warnings(&map)
        .iter()
        .zip(expected)
        .for_each(|(warning, parts)| assert_mentions(warning, &parts));
}

#[test]
fn rules_keep_to_their_depths() {
    let deep = with([SpawnRule {
        min_depth: 2,
        max_depth: 3,
        ..rule("ogre", Placement::Anywhere, 1)
    }]);
    assert_eq!(
        [1, 2, 3, 4].map(|depth| build(&Recipe {
            depth,
            ..deep.clone()
        })
        .spawns()
        .count()),
        [0, 1, 1, 0]
    );
}

#[test]
fn as_many_blocking_spawns_as_fit_cut_nothing_off() {
    let blocking = |name, placement| SpawnRule {
        blocks_movement: true,
        ..rule(name, placement, -1)
    };
    let rules = [
        blocking("shelf", Placement::ByWall),
        blocking("altar", Placement::RoomCenter),
        blocking("crate", Placement::Anywhere),
    ];
    for map in maps_of_all_algorithms(
        Recipe {
            lock_count: 3,
            room_shapes: 15,
            ..with(rules)
        },
        4,
    ) {
        checks::all(&map);
        let in_sites: usize = map.rooms().list.iter().map(|room| room.area as usize).sum();
        ensure!(
            map,
            map.spawns().count() * 5
                > if is_indoors(&map) {
                    open_cells(&map).len()
                } else {
                    in_sites
                },
            "only {} spawns",
            map.spawns().count()
        );
    }
}

#[test]
fn spawns_that_occupy_nothing_share_cells() {
    let light = SpawnRule {
        occupies_cell: false,
        ..rule("light", Placement::RoomCenter, -1)
    };
    let map = build(&with([rule("chest", Placement::RoomCenter, -1), light]));
    assert_eq!(spots(&map, 0), spots(&map, 1));
}

#[test]
fn a_rule_that_falls_short_warns_with_the_numbers() {
    let map = build(&with([rule("chest", Placement::RoomCenter, 50)]));
    assert_mentions(&warnings(&map)[0], &["\"chest\"", "30 of its 50"]);
}

#[test]
fn spawns_stop_at_the_limit_with_a_warning() {
    let crowd = with([
        rule("ant", Placement::Anywhere, -1),
        rule("queen", Placement::Exit, 1),
    ]);
    let map = build(&Recipe {
        algorithm: Algorithm::Caves,
        map_width: 450,
        map_height: 450,
        ..crowd
    });
    assert_eq!(map.spawns().count(), MAX_SPAWNS);
    assert_mentions(
        &warnings(&map).join("\n"),
        &["\"ant\"", "\"queen\"", "100000"],
    );
}

#[test]
fn appending_a_rule_moves_no_wall_and_no_earlier_spawn() {
    let rules = [
        one_in_thirty("enemy"),
        SpawnRule {
            blocks_movement: true,
            ..rule("crate", Placement::ByWall, 40)
        },
        SpawnRule {
            min_start_distance: 20,
            clearance: 1,
            ..rule("trap", Placement::Anywhere, 10)
        },
    ];
    for map in maps_of_all_algorithms(
        Recipe {
            lock_count: 1,
            ..with(rules.clone())
        },
        3,
    ) {
        for count in 0..rules.len() {
            let fewer = build(&Recipe {
                spawn_rules: rules[..count].into(),
                ..map.recipe().clone()
            });
            assert_eq!(fewer.to_ascii(), map.to_ascii());
            assert!(
                fewer
                    .spawns()
                    .eq(map.spawns().filter(|spawn| spawn.rule < count))
            );
        }
    }
}

#[test]
fn ids_come_from_the_rules_name_and_an_ordinal() {
    let ids = |recipe: Recipe, rule: usize| -> Vec<i64> {
        build(&recipe)
            .spawns()
            .filter(|spawn| spawn.rule == rule)
            .map(|spawn: &Spawn| spawn.id)
            .collect()
    };
    let [rats, bats] = ["rat", "bat"].map(|name| rule(name, Placement::Anywhere, 3));
    assert_eq!(
        ids(with([rats.clone()]), 0),
        ids(
            Recipe {
                seed: 9,
                ..with([bats, rats])
            },
            1
        )
    );
}

#[test]
fn every_lock_gets_a_key_whatever_the_key_rules_count_and_filters_say() {
    let one_key = || rule("key", Placement::Key, 1);
    let far_key = SpawnRule {
        min_start_distance: 5000,
        ..one_key()
    };
    let on_all_keys = rule("chest", Placement::RoomCenter, -1);
    for rules in [
        vec![one_key()],
        vec![far_key],
        vec![one_key(), on_all_keys.clone()],
        vec![on_all_keys, one_key()],
    ] {
        let index = rules.iter().position(|rule| rule.name == "key").unwrap();
        for map in maps_of_all_algorithms(
            Recipe {
                lock_count: 3,
                ..with(rules)
            },
            3,
        )
        .filter(is_indoors)
        {
            assert_eq!(spots(&map, index), keys(&map).into_iter().collect());
            assert!(!warnings(&map).concat().contains("Spawn rule"));
            checks::all(&map);
        }
    }
}

#[test]
fn a_rule_for_each_key_and_a_first_revisions_lone_key_stay_as_they_are() {
    let colors = ["red", "green", "blue"].map(|name| rule(name, Placement::Key, 1));
    let three_locks = Recipe {
        lock_count: 3,
        ..with(colors.clone())
    };
    let map = build(&three_locks);
    assert_eq!([0, 1, 2].map(|index| spots(&map, index).len()), [1; 3]);
    let saved = Recipe {
        revision: Revision::FIRST,
        spawn_rules: colors[..1].into(),
        ..three_locks
    };
    assert_eq!(build(&saved).spawns().count(), 1);
}

#[test]
fn numbered_markers_match_unless_a_rule_names_them() {
    let names = [
        "foe", "foe2", "foe_3", "foe4", "foe_boss", "slot1", "slot12", "slot1_2",
    ];
    let cells = [1, 3]
        .into_iter()
        .flat_map(|y| (1..=4).map(move |x| Cell::new(x, y)));
    let markers: Vec<Marker> = cells
        .zip(names)
        .map(|(cell, name)| Marker {
            name: name.into(),
            cell,
        })
        .collect();
    let taking = |marker: &str| SpawnRule {
        marker: marker.into(),
        ..rule(marker, Placement::Marker, -1)
    };
    let taken_in = |revision| {
        let map = build(&Recipe {
            revision,
            prefabs: vec![Prefab {
                markers: markers.clone(),
                ..prefab("camp", SHRINE, Placement::Anywhere)
            }],
            ..with(["foe", "foe4", "slot1"].map(taking))
        });
        assert_eq!(warnings(&map), [""; 0]);
        [0, 1, 2].map(|index| {
            let of_rule = map.spawns().filter(|spawn| spawn.rule == index);
            let mut names: Vec<&str> = of_rule.map(|spawn| map.marker_of(spawn)).collect();
            names.sort_unstable();
            names.join(" ")
        })
    };
    assert_eq!(
        taken_in(Revision::NEWEST),
        ["foe foe2 foe_3", "foe4", "slot1 slot1_2"]
    );
    assert_eq!(taken_in(Revision::FIRST), ["foe", "foe4", "slot1"]);
}
