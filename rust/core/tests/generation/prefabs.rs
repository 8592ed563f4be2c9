use std::collections::BTreeSet;

use mapgen_core::grid::Cell;
use mapgen_core::map::PlacedPrefab;
use mapgen_core::recipe::{Algorithm, Marker, Placement, Prefab};
use mapgen_core::{Map, Ratio, Recipe};

use crate::checks;
use crate::support::is_indoors;
use crate::support::maps_of_unplanned_algorithms;
use crate::support::{
    HOOK, SHRINE, assert_mentions, build, maps, maps_of_all_algorithms, prefab, refusal, zone,
};

fn with(prefabs: impl Into<Vec<Prefab>>) -> Recipe {
    Recipe {
        prefabs: prefabs.into(),
        ..Recipe::default()
    }
}

fn shop(cells: &str) -> Prefab {
    prefab("shop", cells, Placement::Anywhere)
}

fn copies(map: &Map, index: usize) -> impl Iterator<Item = &PlacedPrefab> {
    map.rooms()
        .list
        .iter()
        .flat_map(|room| &room.prefab)
        .filter(move |placed| placed.index == index)
}

#[test]
fn every_placement_works_on_every_algorithm() {
    let prefabs = [
        prefab("hall", SHRINE, Placement::Start),
        prefab("boss", HOOK, Placement::Exit),
        Prefab {
            min_count: 2,
            max_count: 2,
            ..prefab("vault", SHRINE, Placement::DeadEnd)
        },
        Prefab {
            allow_rotation: true,
            ..shop(HOOK)
        },
    ];
    for map in maps_of_all_algorithms(
        Recipe {
            lock_count: 2,
            ..with(prefabs)
        },
        20,
    ) {
        checks::all(&map);
        ensure!(
            map,
            map.rooms().main_path.len() > if is_indoors(&map) { 3 } else { 2 },
            "the exit is close to the start"
        );
    }
}

#[test]
fn prefabs_count_towards_max_rooms() {
    let five = with([Prefab {
        min_count: 5,
        max_count: 5,
        ..shop(HOOK)
    }]);
    for map in
        maps_of_unplanned_algorithms(five, 30).filter(|map| !map.recipe().algorithm.is_organic())
    {
        ensure!(
            map,
            map.rooms().list.len() == 30,
            "{} rooms",
            map.rooms().list.len()
        );
    }
}

#[test]
fn text_as_people_type_it_gives_the_same_map() {
    let clean = build(&with([shop(HOOK)])).to_ascii();
    let each_line =
        |change: fn(&str) -> String| HOOK.lines().map(change).collect::<Vec<_>>().join("\n");
    let typed = [
        HOOK.replace('\n', "\r\n"),
        HOOK.replace('\n', "\r"),
        format!("\n  \n{HOOK}\n\n"),
        format!("\u{feff}{HOOK}\r\n"),
        each_line(|line| format!("{line:<12}")),
        each_line(|line| format!("    {line}")),
        each_line(|line| format!("\u{a0}{line}")),
        HOOK.replace('b', "é"),
        HOOK.replace('b', "e\u{301}"),
    ];
    for text in typed {
        assert_eq!(build(&with([shop(&text)])).to_ascii(), clean, "{text:?}");
    }
}

#[test]
fn a_flawed_drawing_is_refused_with_its_name_line_and_column() {
    let too_wide = format!("+{}", ".".repeat(256));
    let flawed = [
        ("#+##\n#\t.#\n####", "line 2, column 2: a tab"),
        ("\r\n#+##\r\n#.?#\r\n####", "line 3, column 3: '?'"),
        ("####\n#..#\n####", "no entrance"),
        (
            "#+###\n#.#.#\n#####",
            "line 2, column 4: this floor is cut off",
        ),
        ("+###\n#..#\n####", "line 1, column 1: an entrance needs"),
        (
            "#####\n#...#\n#.+.#\n#...#\n#####",
            "line 3, column 3: an entrance needs",
        ),
        ("#+#\n###", "floor"),
        (" \n", "empty"),
        (&too_wide, "line 1, column 257"),
    ];
    for (text, problem) in flawed {
        assert_mentions(&refusal(&with([shop(text)])), &["\"shop\"", problem]);
    }
    let stray = Marker {
        name: "till".into(),
        cell: Cell::new(i32::MAX, 0),
    };
    assert_mentions(
        &refusal(&with([Prefab {
            markers: vec![stray],
            ..shop(HOOK)
        }])),
        &["\"till\"", "not on floor"],
    );
}

#[test]
fn prefabs_turn_and_mirror_only_where_allowed() {
    for (allow_rotation, allow_mirror, expected) in [
        (false, false, 1),
        (false, true, 2),
        (true, false, 4),
        (true, true, 8),
    ] {
        let hooks = with([Prefab {
            allow_rotation,
            allow_mirror,
            min_count: 4,
            max_count: 4,
            ..shop(HOOK)
        }]);
        let mut looks = BTreeSet::new();
        for map in maps(hooks, 20) {
            looks.extend(
                copies(&map, 0).map(|placed| placed.markers[1].cell - placed.markers[0].cell),
            );
        }
        assert_eq!(looks.len(), expected);
        assert!(looks.contains(&Cell::new(5, 2)));
    }
}

#[test]
fn copies_above_the_minimum_follow_the_weights() {
    let optional = |name, weight| Prefab {
        min_count: 0,
        max_count: 3,
        weight: Ratio::whole(weight),
        ..prefab(name, SHRINE, Placement::Anywhere)
    };
    let all: Vec<Map> = maps(
        with([
            optional("never", 0),
            optional("rare", 1),
            optional("usual", 9),
        ]),
        100,
    )
    .collect();
    let [never, rare, usual] = [0, 1, 2].map(|index| {
        all.iter()
            .map(|map| copies(map, index).count())
            .sum::<usize>()
    });
    assert!(
        never == 0 && rare > 0 && usual * 2 > rare * 3,
        "{never}, {rare}, {usual}"
    );
    assert_eq!(
        all.iter()
            .map(|map| copies(map, 2).count())
            .collect::<BTreeSet<_>>(),
        (0..=3).collect()
    );
}

#[test]
fn prefabs_keep_to_their_depths() {
    let deep = with([Prefab {
        min_depth: 2,
        max_depth: 3,
        ..shop(HOOK)
    }]);
    let counts = [1, 2, 3, 4].map(|depth| {
        copies(
            &build(&Recipe {
                depth,
                ..deep.clone()
            }),
            0,
        )
        .count()
    });
    assert_eq!(counts, [0, 1, 1, 0]);
}

#[test]
fn a_required_prefab_that_cannot_be_placed_is_named() {
    assert_mentions(
        &refusal(&Recipe {
            map_width: 9,
            ..with([shop(HOOK)])
        }),
        &["\"shop\"", "8 by 6", "Enlarge"],
    );
    let two_starts = with(["first", "second"].map(|name| prefab(name, SHRINE, Placement::Start)));
    assert_mentions(&refusal(&two_starts), &["\"second\"", "one start room"]);
}

#[test]
fn no_door_breaks_through_a_prefab_where_two_room_grids_meet() {
    let inside = ["#......#"; 4].join("\n");
    let cells = format!("########\n{inside}\n+......#\n{inside}\n########");
    let vaults = Prefab {
        min_count: 3,
        max_count: 3,
        ..prefab("vault", &cells, Placement::Anywhere)
    };
    let recipe = Recipe {
        zones: ["east", "west"]
            .map(|name| zone(name, Algorithm::RoomGrid))
            .into(),
        prefabs: vec![vaults],
        ..Recipe::default()
    };
    for map in maps(recipe, 100) {
        checks::all(&map);
    }
}
