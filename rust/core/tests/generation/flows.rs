//! What `ALGORITHM_FLOW` does, beyond what `checks` holds each of its maps to.

use std::collections::BTreeSet;

use mapgen_core::recipe::{Algorithm, Flow, LinkKind, Placement, Prefab, SpawnRule};
use mapgen_core::{CancelFlag, Error, Map, Recipe, generate, validate, validate_settings};

use crate::checks;
use crate::dice::Dice;
use crate::graphs::{recipe_of, recipes};
use crate::support::{
    assert_mentions, build, maps, outside_rooms, recipe, refusal, rule, warnings, zone,
};

fn check_graphs(seeds: i64) {
    for (name, recipe) in recipes() {
        let links = recipe.flows[0].links.len();
        let mut cells = 0;
        let mut prints = BTreeSet::new();
        for map in maps(recipe, seeds) {
            checks::all(&map);
            ensure!(map, map.warnings().is_empty(), "{:?}", map.warnings());
            cells += outside_rooms(&map).len();
            prints.insert(map.fingerprint());
        }
        let mean = cells as f64 / (links as f64 * seeds as f64);
        println!("{name}: corridors of {mean:.1} cells");
        // Among the half million pairs of a thousand seeds, a small graph may get one layout twice by chance.
        assert!(
            mean <= 10.0 && prints.len() as i64 >= seeds - seeds / 1000,
            "{name}: {mean} cells, {} maps",
            prints.len()
        );
    }
}

#[test]
fn the_eight_graphs_get_short_corridors_and_a_layout_for_each_seed() {
    check_graphs(10);
}

#[test]
#[ignore = "takes minutes"]
fn the_eight_graphs_do_so_for_a_thousand_seeds() {
    check_graphs(1000);
}

/// Half are missions, and half drawn flows.
fn check_random_levels(cases: std::ops::Range<u64>) {
    for case in cases {
        let dice = &mut Dice::new(case);
        let mut draw = || Recipe {
            seed: case as i64,
            map_width: dice.between(50, 70),
            map_height: 60,
            room_min_size: 3,
            room_max_size: 6,
            max_rooms: dice.between(4, 18),
            lock_count: dice.between(0, 5),
            secret_doors: dice.between(0, 2),
            loop_ratio: mapgen_core::Ratio::percent(dice.pick(&[0, 15, 40])),
            flows: (0..case % 2).map(|_| dice.flow()).collect(),
            ..recipe(Algorithm::Flow)
        };
        checks::flow::check(&build(
            &std::iter::repeat_with(&mut draw)
                .find(|recipe| validate(recipe).is_ok())
                .unwrap(),
        ));
    }
}

#[test]
fn random_flows_and_missions_can_be_won() {
    check_random_levels(0..1500);
}

#[test]
#[ignore = "takes minutes"]
fn a_hundred_thousand_flows_and_missions_can_be_won() {
    check_random_levels(1500..101_500);
}

#[test]
fn dense_bushy_and_large_graphs_lie_flat() {
    let join = |links: Vec<(i32, i32)>| {
        links
            .iter()
            .map(|(a, b)| format!("{a}-{b}"))
            .collect::<Vec<_>>()
            .join(" ")
    };
    let lattice = (0..196)
        .flat_map(|room| [(room, room + 1), (room, room + 14)])
        .filter(|&(a, b)| b < 196 && (b - a == 14 || b % 14 > 0));
    let octahedron = "0-1 0-2 0-3 0-4 5-1 5-2 5-3 5-4 1-2 2-3 3-4 4-1".to_string();
    let cube_with_dead_ends =
        "0-1 1-2 2-3 3-0 4-5 5-6 6-7 7-4 0-4 1-5 2-6 3-7 0-8 6-9 9-10 2-11 4-12".into();
    let tree = join((1..256).map(|room| ((room - 1) / 2, room)).collect());
    for links in [
        join(lattice.collect()),
        octahedron,
        cube_with_dead_ends,
        tree,
    ] {
        maps(recipe_of(&links), 1).for_each(|map| checks::flow::check(&map));
    }
    let hub = Recipe {
        prefabs: Vec::new(),
        ..recipe_of(&join((1..13).map(|room| (0, room)).collect()))
    };
    maps(hub, 5).for_each(|map| checks::all(&map));
}

fn edited(links: &str, edit: impl FnOnce(&mut Flow)) -> Recipe {
    let mut recipe = recipe_of(links);
    edit(&mut recipe.flows[0]);
    recipe
}

#[test]
fn a_bad_flow_is_refused_with_the_room_or_link_at_fault() {
    let lock = |flow: &mut Flow, key: &str| {
        flow.links[0].kind = LinkKind::Locked;
        flow.links[0].key_room = key.into();
    };
    let generated = |links| Recipe {
        prefabs: Vec::new(),
        ..recipe_of(links)
    };
    let cases: [(Recipe, &[&str]); 14] = [
        (
            edited("0-1", |flow| flow.links[0].to = "cellar".into()),
            &["link from \"0\" to \"cellar\"", "no room has that name"],
        ),
        (
            edited("0-1", |flow| flow.exit_room = "roof".into()),
            &["exit_room", "roof"],
        ),
        (
            edited("0-1", |flow| flow.rooms[1].name = "0".into()),
            &["room \"0\"", "same name"],
        ),
        (recipe_of("0-1 2-3"), &["room \"2\"", "cut off"]),
        (recipe_of("0-1 1-0"), &["link from \"1\"", "another link"]),
        (
            edited("0-1 1-2", |flow| lock(flow, "2")),
            &["link from \"0\"", "behind its own lock"],
        ),
        (
            edited("0-1 1-2", |flow| flow.links[1].kind = LinkKind::Secret),
            &["room \"2\"", "exit", "secret"],
        ),
        (
            edited("1-0", |flow| flow.links[0].kind = LinkKind::Shortcut),
            &["room \"1\"", "shortcut"],
        ),
        (
            edited("0-1", |flow| flow.rooms[0].min_count = 0),
            &["room \"0\"", "left out"],
        ),
        (
            edited("0-1", |flow| flow.rooms[0].max_count = 256),
            &["max_count", "at most 256"],
        ),
        (
            recipe_of("0-1 0-2 0-3 0-4 0-5"),
            &["room \"0\"", "5 links", "4 entrances"],
        ),
        (
            generated("0-1 0-2 0-3 0-4 1-2 1-3 1-4 2-3 2-4 3-4"),
            &["link from", "lie flat"],
        ),
        (
            generated("0-3 0-4 0-5 1-3 1-4 1-5 2-3 2-4 2-5"),
            &["link from", "lie flat"],
        ),
        (
            Recipe {
                map_width: 20,
                map_height: 20,
                ..recipe_of("0-1 1-2 2-3 3-4")
            },
            &["too small", "map_width"],
        ),
    ];
    for (recipe, words) in cases {
        assert_mentions(&refusal(&recipe), &[&["low 0"], words].concat());
    }
}

#[test]
fn prefabs_repeat_only_when_the_pool_runs_out_and_go_by_weight() {
    let uses = |map: &Map, index| {
        map.rooms()
            .list
            .iter()
            .filter(|room| room.prefab.as_ref().unwrap().index == index)
            .count()
    };
    for map in maps(recipe_of("0-1 1-2 2-3 3-4 4-5 5-6"), 20) {
        ensure!(
            map,
            (0..5).all(|index| (1..=2).contains(&uses(&map, index))),
            "the draw is uneven"
        );
    }
    let mut single = recipe_of("");
    single.prefabs[0].weight = mapgen_core::Ratio::whole(4);
    single.prefabs[1] = Prefab {
        placement: Placement::Exit,
        min_count: 3,
        max_count: 3,
        weight: mapgen_core::Ratio::ZERO,
        ..single.prefabs[1].clone()
    };
    let all: Vec<Map> = maps(single, 350).collect();
    let counts = [0, 1, 2].map(|index| all.iter().map(|map| uses(map, index)).sum::<usize>());
    assert!(
        (170..230).contains(&counts[0]) && counts[1] == 0 && (30..70).contains(&counts[2]),
        "{counts:?}"
    );
}

#[test]
fn flows_are_chosen_by_depth_and_weight_and_a_mission_stands_in() {
    let mut floors = edited("0-1", |flow| {
        flow.max_depth = 1;
        flow.weight = mapgen_core::Ratio::whole(3);
    });
    floors
        .flows
        .extend(edited("0-1 1-2", |flow| (flow.min_depth, flow.max_depth) = (1, 2)).flows);
    let pairs = |depth| {
        maps(
            Recipe {
                depth,
                ..floors.clone()
            },
            100,
        )
        .filter(|map| map.rooms().list.len() == 2)
        .count()
    };
    assert!(pairs(0) == 100 && (63..87).contains(&pairs(1)) && pairs(2) == 0);
    assert!(build(&Recipe { depth: 3, ..floors }).mission().is_some());
}

#[test]
fn missions_have_roles_and_shortcuts_and_keys_skip_those() {
    let spawn_rules = vec![
        rule("key", Placement::Key, -1),
        SpawnRule {
            room_role: "shop".into(),
            ..rule("keeper", Placement::RoomCenter, 1)
        },
    ];
    let mut roles = BTreeSet::new();
    let mut with_shortcut = 0;
    for map in maps(
        Recipe {
            lock_count: 3,
            secret_doors: 2,
            spawn_rules,
            ..recipe(Algorithm::Flow)
        },
        40,
    ) {
        checks::all(&map);
        ensure!(
            map,
            map.warnings().is_empty() && map.spawns().count() == 4,
            "{:?}",
            map.warnings()
        );
        roles.extend(
            map.rooms()
                .list
                .iter()
                .map(|room| map.role_of(room).to_string()),
        );
        with_shortcut += usize::from(map.locks().len() > 3);
        let kept = Recipe {
            flows: Vec::from_iter(map.mission().cloned()),
            ..map.recipe().clone()
        };
        checks::all(&build(&kept));
    }
    assert!(
        roles.iter().eq([
            "antechamber",
            "boss",
            "combat",
            "entrance",
            "key",
            "shop",
            "treasure"
        ]) && with_shortcut > 30
    );
}

#[test]
fn what_does_not_apply_to_a_flow_warns() {
    let mut zoned = Recipe {
        zones: vec![zone("cave", Algorithm::Caves)],
        ..recipe_of("0-1")
    };
    zoned.prefabs[0].role = "bx".into();
    assert_mentions(
        &warnings(&build(&zoned)).concat(),
        &["zones is ignored", "role \"bx\""],
    );
    assert_mentions(
        &refusal(&Recipe {
            zones: vec![zone("a", Algorithm::Flow)],
            ..Recipe::default()
        }),
        &["zone \"a\"", "whole map"],
    );
}

#[test]
fn only_the_full_check_searches_and_cancelling_ends_the_search() {
    let too_small = Recipe {
        map_width: 20,
        map_height: 20,
        ..recipe_of("0-1 1-2 2-3 3-4")
    };
    assert_eq!(validate_settings(&too_small), Ok(()));
    assert!(validate(&too_small).is_err());

    let mut cancelled = CancelFlag::default();
    cancelled.set();
    assert_eq!(
        generate(&too_small, &mut cancelled).err(),
        Some(Error::Cancelled)
    );
}
