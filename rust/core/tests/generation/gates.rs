//! Gates in the outer wall, and prefabs with a way in and a way out.

use mapgen_core::grid::Side;
use mapgen_core::recipe::{
    Algorithm, Flow, FlowLink, FlowRoom, LinkKind, MapGate, Placement, Prefab, PrefabDirection,
};
use mapgen_core::{Map, Recipe};

use crate::checks;
use crate::support::is_indoors;
use crate::support::{
    SHRINE, assert_mentions, keys, maps, maps_of_all_algorithms, maps_of_unplanned_algorithms,
    prefab, refusal, rule,
};

const ARENA: &str = "\
###+###
#.....#
#.....#
#.....#
###+###";

fn gate(name: &str, side: Side) -> MapGate {
    MapGate {
        name: name.into(),
        side,
        width: 2,
        is_start: false,
        is_exit: false,
    }
}

fn with_gates(map_gates: Vec<MapGate>) -> Recipe {
    Recipe {
        map_width: 64,
        map_height: 56,
        max_rooms: 10,
        map_gates,
        ..Recipe::default()
    }
}

fn crossroads() -> Recipe {
    with_gates(vec![
        MapGate {
            is_start: true,
            ..gate("south", Side::Down)
        },
        MapGate {
            is_exit: true,
            ..gate("north", Side::Up)
        },
        MapGate {
            width: 7,
            ..gate("east", Side::Right)
        },
        gate("west", Side::Left),
    ])
}

fn entered_from_below(cells: &str) -> Prefab {
    let direction = PrefabDirection {
        in_side: Some(Side::Down),
        ..PrefabDirection::default()
    };
    Prefab {
        direction,
        ..prefab("arena", cells, Placement::Anywhere)
    }
}

fn entrances_of_arena(map: &Map) -> usize {
    let arena = map.rooms().list.iter().find(|room| room.prefab.is_some());
    arena.unwrap().entrance_count
}

#[test]
fn every_algorithm_has_its_gates_with_a_lock_between_start_and_exit() {
    let recipe = Recipe {
        lock_count: 1,
        spawn_rules: vec![
            rule("south", Placement::Start, 1),
            rule("stairs", Placement::Exit, 1),
        ],
        ..crossroads()
    };
    for map in maps_of_all_algorithms(recipe, 6) {
        checks::all(&map);
        ensure!(
            map,
            (keys(&map).len() == 1 || !is_indoors(&map)) && map.spawns().count() == 6,
            "{:?}",
            map.warnings()
        );
    }
}

#[test]
fn gates_that_cannot_be_are_refused() {
    let wide = MapGate {
        width: 63,
        ..gate("wide", Side::Up)
    };
    assert_mentions(
        &refusal(&with_gates(vec![wide.clone()])),
        &["width of gate \"wide\" is 63", "62 cells", "map_width"],
    );
    let crowded = vec![MapGate { width: 60, ..wide }, gate("last", Side::Up)];
    assert_mentions(&refusal(&with_gates(crowded)), &["\"last\"", "other gates"]);
    let twins = vec![gate("twin", Side::Up), gate("twin", Side::Left)];
    assert_mentions(
        &refusal(&with_gates(twins)),
        &["map_gates", "\"twin\" twice"],
    );
    let starts = ["a", "b"].map(|name| MapGate {
        is_start: true,
        ..gate(name, Side::Up)
    });
    assert_mentions(
        &refusal(&with_gates(starts.into())),
        &["is_start of gate \"b\"", "\"a\""],
    );
    let tiny = Recipe {
        map_height: 12,
        ..crossroads()
    };
    assert_mentions(
        &refusal(&tiny),
        &["map_height is 12", "at least 18", "gates"],
    );
}

#[test]
fn a_gate_may_be_as_wide_as_its_side() {
    let wide = MapGate {
        width: 62,
        ..gate("wide", Side::Up)
    };
    maps_of_all_algorithms(with_gates(vec![wide]), 2).for_each(|map| checks::all(&map));
}

#[test]
fn a_prefab_is_passed_through_forwards_on_every_algorithm() {
    let recipe = Recipe {
        prefabs: vec![entered_from_below(ARENA)],
        ..with_gates(Vec::new())
    };
    for map in maps_of_unplanned_algorithms(recipe, 6) {
        checks::all(&map);
        ensure!(map, entrances_of_arena(&map) == 2, "the way out is shut");
    }
}

#[test]
fn a_flow_enters_a_prefab_by_its_way_in() {
    let link = |from: &str, to: &str| FlowLink {
        from: from.into(),
        to: to.into(),
        kind: LinkKind::Open,
        key_room: String::new(),
    };
    let flow = Flow {
        rooms: vec![
            FlowRoom::new("first", ""),
            FlowRoom::new("arena", "arena"),
            FlowRoom::new("last", ""),
        ],
        links: vec![link("arena", "first"), link("arena", "last")],
        ..Flow::default()
    };
    for (cells, allow_rotation) in [(ARENA, false), (SHRINE, true)] {
        let recipe = Recipe {
            algorithm: Algorithm::Flow,
            flows: vec![flow.clone()],
            prefabs: vec![Prefab {
                allow_rotation,
                ..entered_from_below(cells)
            }],
            ..crossroads()
        };
        for map in maps(recipe, 20) {
            checks::all(&map);
            ensure!(
                map,
                map.rooms()
                    .ids()
                    .all(|id| checks::is_entered_forwards(&map, id)),
                "it is entered backwards"
            );
        }
    }
}

#[test]
fn a_way_in_needs_an_entrance_on_its_side() {
    let recipe = Recipe {
        prefabs: vec![entered_from_below("#+#\n#.#\n#.#\n###")],
        ..Recipe::default()
    };
    assert_mentions(&refusal(&recipe), &["\"arena\"", "entrance_in_side"]);
}

#[test]
fn the_end_rooms_of_a_flow_with_gates_have_their_centres_in_the_middle() {
    let recipe = Recipe {
        algorithm: Algorithm::Flow,
        room_shapes: 1,
        ..crossroads()
    };
    for map in maps(recipe, 10) {
        for id in [map.start_room(), map.exit_room()] {
            let room = &map.rooms()[id.unwrap()];
            assert!(room.center.distance_squared(room.rect.center()) <= 2);
        }
    }
}
