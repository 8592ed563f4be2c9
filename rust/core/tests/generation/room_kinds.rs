//! Which rooms get which kind.

use mapgen_core::recipe::{Algorithm, KindPlacement, Placement, RoomKind, SpawnRule};
use mapgen_core::{Map, Ratio, Recipe};

use crate::checks;
use crate::kinds::furnished;
use crate::support::{
    assert_mentions, build, maps, maps_of_all_algorithms, recipe, refusal, rule, warnings,
};

fn kind(role: &str) -> RoomKind {
    RoomKind {
        role: role.into(),
        ..RoomKind::default()
    }
}

fn with_kinds(room_kinds: Vec<RoomKind>) -> Recipe {
    Recipe {
        room_kinds,
        ..Recipe::default()
    }
}

fn count(map: &Map, role: &str) -> i32 {
    map.rooms()
        .list
        .iter()
        .filter(|room| map.role_of(room) == role)
        .count() as i32
}

#[test]
fn adding_kinds_moves_no_wall() {
    let bare = Recipe {
        lock_count: 2,
        secret_doors: 2,
        ..Recipe::default()
    };
    let with_kinds = maps_of_all_algorithms(furnished(bare.clone()), 2);
    for (before, after) in maps_of_all_algorithms(bare, 2).zip(with_kinds) {
        assert_eq!(before.to_ascii(), after.to_ascii());
    }
}

#[test]
fn a_required_kind_gives_way_to_one_that_has_no_other_room() {
    let rooms = build(&Recipe::default()).rooms().list.len() as i32;
    let only_at = |placement, role| RoomKind {
        placement,
        min_count: 1,
        ..kind(role)
    };
    let map = build(&with_kinds(vec![
        RoomKind {
            min_count: rooms - 3,
            ..kind("any")
        },
        only_at(KindPlacement::MainPath, "path"),
        only_at(KindPlacement::Start, "start"),
        only_at(KindPlacement::Exit, "exit"),
    ]));
    checks::all(&map);
    assert_eq!(
        ["any", "path", "start", "exit"].map(|role| count(&map, role)),
        [rooms - 3, 1, 1, 1]
    );
    assert!(map.warnings().is_empty());
}

#[test]
fn a_shortfall_warns_with_the_numbers() {
    let map = build(&with_kinds(vec![RoomKind {
        placement: KindPlacement::Exit,
        min_count: 3,
        ..kind("lair")
    }]));
    assert_mentions(&warnings(&map)[0], &["\"lair\"", "1 of the 3"]);
}

#[test]
fn kinds_come_by_weight() {
    let kinds = vec![
        RoomKind {
            weight: Ratio::whole(3),
            ..kind("common")
        },
        kind("rare"),
    ];
    let mut totals = [0, 0];
    for map in maps(with_kinds(kinds), 100) {
        totals[0] += count(&map, "common");
        totals[1] += count(&map, "rare");
    }
    assert!(
        (72..78).contains(&(100 * totals[0] / (totals[0] + totals[1]))),
        "{totals:?}"
    );
}

#[test]
fn secret_rooms_go_to_the_kind_that_is_made_for_them() {
    let kinds = vec![
        kind("any"),
        RoomKind {
            placement: KindPlacement::Secret,
            ..kind("hoard")
        },
    ];
    let recipe = Recipe {
        secret_doors: 4,
        ..with_kinds(kinds)
    };
    let hoards: i32 = maps(recipe, 5)
        .inspect(checks::all)
        .map(|map| count(&map, "hoard"))
        .sum();
    assert!(hoards > 0);
}

#[test]
fn a_missions_rooms_get_the_kind_of_their_role_and_other_rules_can_ask_for_it() {
    let in_lair = SpawnRule {
        room_role: "lair".into(),
        ..rule("dragon", Placement::Anywhere, 1)
    };
    let map = build(&Recipe {
        spawn_rules: vec![in_lair],
        ..with_kinds(vec![kind("lair")])
    });
    assert_eq!((map.spawns().count(), warnings(&map)), (1, vec![]));

    let map = build(&Recipe {
        room_kinds: vec![kind("combat")],
        ..recipe(Algorithm::Flow)
    });
    checks::all(&map);
    assert!(map.rooms().list.iter().any(|room| room.kind.is_some()));
}

#[test]
fn a_missions_plain_rooms_are_furnished_and_keep_their_role() {
    let map = build(&Recipe {
        room_kinds: vec![kind("library"), kind("boss")],
        ..recipe(Algorithm::Flow)
    });
    checks::all(&map);
    let rooms = &map.rooms().list;
    assert!(rooms.iter().any(|room| map.role_of(room) == "combat"));
    for room in rooms {
        let expected = match map.role_of(room) {
            "combat" => Some(0),
            "boss" => Some(1),
            _ => None,
        };
        assert_eq!(room.kind, expected);
    }
}

#[test]
fn bad_kinds_are_refused_by_name() {
    let refused = |kinds, parts: &[&str]| assert_mentions(&refusal(&with_kinds(kinds)), parts);
    refused(vec![kind("a"), kind("a")], &["room_kinds", "\"a\" twice"]);
    refused(
        vec![RoomKind {
            min_count: 2,
            max_count: 1,
            ..kind("a")
        }],
        &["min_count of room kind \"a\""],
    );
    refused(
        (0..65).map(|index| kind(&index.to_string())).collect(),
        &["room_kinds", "at most 64"],
    );
}
