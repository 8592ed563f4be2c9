use mapgen_core::grid::Cell;
use mapgen_core::map::{CellKind, CellState};
use mapgen_core::recipe::Algorithm;
use mapgen_core::{Level, Map, Recipe, Result, Save};
use serde_json::{Value, json};

use crate::checks;
use crate::dice::Dice;
use crate::edits::{play, playable};
use crate::support::{assert_mentions, build, maps_of_all_algorithms};

const MAX_SAVE_BYTES: usize = 64 << 20;

pub(crate) fn save(map: &Level<Map>) -> String {
    Save::of(map).to_text().unwrap()
}

pub(crate) fn load(text: &str) -> Result<Level<Map>> {
    Save::parse::<Map>(text)?.restore::<Map>()
}

/// All that a player could tell two maps apart by.
fn describe(map: &Map) -> String {
    let spawns: Vec<_> = map
        .spawns()
        .map(|spawn| (spawn, map.spawn_state(spawn.id)))
        .collect();
    let explored: Vec<_> = map
        .bounds()
        .cells()
        .filter(|&cell| map.is_explored(cell))
        .collect();
    // A save leaves the colours to the resources.
    let mut recipe = map.recipe().clone();
    recipe.map_features.iter_mut().for_each(|it| it.color = 0);
    format!("{}\n{spawns:?}\n{explored:?}\n{:?}", map.to_ascii(), recipe)
}

fn played() -> Level<Map> {
    let mut map = build(&Recipe {
        seed: i64::MIN + 1,
        ..playable()
    });
    play(&mut map, &mut Dice::new(1), 100);
    map
}

#[test]
fn loading_restores_a_played_map() {
    for (case, mut map) in (0..).zip(maps_of_all_algorithms(playable(), 8).map(Level::new)) {
        play(
            &mut map,
            &mut Dice::new(case),
            [0, 30, 3000][case as usize % 3],
        );
        if case % 4 == 0 {
            map.mark_explored(map.bounds().cells());
        }
        let loaded = load(&save(&map)).unwrap();
        assert_eq!(describe(&loaded), describe(&map));
        assert_eq!(save(&loaded), save(&map));
    }
}

#[test]
fn an_untouched_map_takes_under_two_kilobytes_at_any_size() {
    for side in [100, 4096] {
        assert!(
            save(&build(&Recipe {
                map_width: side,
                map_height: side,
                ..Recipe::default()
            }))
            .len()
                < 2000
        );
    }
}

#[test]
fn changing_one_cell_again_and_again_does_not_grow_the_save() {
    let mut map = build(&Recipe::default());
    let untouched = save(&map);
    let cell = map.ends().unwrap().start;
    map.set_cell(cell, CellKind::Wall).unwrap();
    let changed_once = save(&map);
    for _ in 0..5000 {
        [CellKind::Door, CellKind::Wall]
            .into_iter()
            .for_each(|kind| map.set_cell(cell, kind).unwrap());
    }
    assert_eq!(save(&map), changed_once);
    map.set_cell(cell, CellKind::Floor).unwrap();
    assert_eq!(save(&map), untouched);
}

/// Every value in the document, as a JSON pointer.
fn pointers(value: &Value, at: String) -> Vec<String> {
    let children: Vec<(String, &Value)> = match value {
        Value::Array(items) => items
            .iter()
            .enumerate()
            .map(|(index, item)| (index.to_string(), item))
            .collect(),
        Value::Object(fields) => fields
            .iter()
            .map(|(key, field)| (key.clone(), field))
            .collect(),
        _ => Vec::new(),
    };
    children
        .into_iter()
        .flat_map(|(key, child)| pointers(child, format!("{at}/{key}")))
        .chain([at.clone()])
        .collect()
}

#[test]
fn a_save_survives_other_json_writers() {
    let map = played();
    // `Value` sorts its keys.
    let mut floats: Value = serde_json::from_str(&save(&map)).unwrap();
    for pointer in pointers(&floats, String::new()) {
        let value = floats.pointer_mut(&pointer).unwrap();
        *value = value.as_f64().map_or(value.clone(), Value::from);
    }
    let pretty = format!("{floats:#}");
    assert!(pretty.contains("\"version\": 3.0") && pretty.contains("150000.0"));
    let on_windows = format!("\u{feff}{}\r\n", pretty.replace('\n', "\r\n"));
    for text in [
        floats.to_string(),
        pretty.replace("150000.0", "1.5e+05"),
        on_windows,
    ] {
        assert_eq!(describe(&load(&text).unwrap()), describe(&map));
    }
}

#[test]
fn control_characters_survive_as_gdscript_writes_them() {
    let mut map = build(&playable());
    let id = map.spawns().next().unwrap().id;
    map.set_spawn_state(id, "a\u{1f}b\u{b}c\\v").unwrap();
    let rewritten = save(&map).replace(r"a\u001fb\u000bc\\v", "a\u{1f}b\\vc\\\\v");
    assert_ne!(rewritten, save(&map));
    assert_eq!(
        load(&rewritten).unwrap().spawn_state(id),
        map.spawn_state(id)
    );
}

#[test]
fn the_fingerprint_hashes_the_documented_bytes_of_the_map_as_generated() {
    let map = build(played().recipe());
    let pair = |cell: Cell| [cell.x.to_le_bytes(), cell.y.to_le_bytes()].concat();
    let mut bytes = pair(map.bounds().size());
    bytes.extend(map.bounds().cells().map(|cell| match map.state(cell) {
        CellState::LockedDoor => 5,
        state => state.kind() as u8,
    }));
    bytes.extend(
        [
            pair(map.ends().unwrap().start),
            pair(map.ends().unwrap().exit),
        ]
        .concat(),
    );
    for room in &map.rooms().list {
        bytes.extend(
            [
                pair(room.rect.min),
                pair(room.rect.size()),
                pair(room.center),
            ]
            .concat(),
        );
    }
    bytes.extend(map.locks().iter().flat_map(|lock| pair(lock.key)));
    bytes.extend(
        map.spawns()
            .flat_map(|spawn| [spawn.id.to_le_bytes().to_vec(), pair(spawn.cell)].concat()),
    );
    let fnv = |hash: u64, byte: u8| (hash ^ u64::from(byte)).wrapping_mul(1_099_511_628_211);
    let expected = bytes.into_iter().fold(14_695_981_039_346_656_037, fnv);
    assert_eq!(played().fingerprint(), format!("{expected:016x}"));
}

#[test]
fn a_bad_save_is_refused_with_the_cause() {
    let text = save(&played());
    let with = |pointer: &str, value: Value| {
        let mut document: Value = serde_json::from_str(&text).unwrap();
        *document.pointer_mut(pointer).unwrap() = value;
        document.to_string()
    };
    let bad = [
        (String::new(), "empty"),
        (text[..text.len() / 2].into(), "cut short"),
        ("<?xml version=\"1.0\"?>".into(), "not JSON"),
        ("{\"player\": {\"gold\": 3}}".into(), "save_state()"),
        ("[1, 2]".into(), "save_state()"),
        (
            format!("{}{}", "[".repeat(100_000), "]".repeat(100_000)),
            "save_state()",
        ),
        (" ".repeat(MAX_SAVE_BYTES + 1), "64 MiB"),
        (with("/version", json!(4)), "newer format version 4"),
        (with("/version", json!("one")), "version"),
        (with("/recipe/revision", json!(99)), "Update the addon"),
        (with("/recipe/revision", json!(0)), "revision"),
        (
            with("/fingerprint", json!("0000000000000000")),
            "fingerprint",
        ),
        (with("/recipe/seed", json!("5")), "fingerprint"),
        (
            with("/recipe/map_width", json!(2_000_000_000)),
            "map_width is 2000000000",
        ),
        (with("/recipe/map_width", json!(1e30)), "recipe.map_width"),
        (with("/recipe/max_rooms", json!(2.5)), "recipe.max_rooms"),
        (
            with("/recipe/algorithm", json!("res://evil.gd")),
            "recipe.algorithm",
        ),
        (
            with("/changes/cells", json!([[1, 1, 2_000_000_000, "wall"]])),
            "not inside the map",
        ),
        (
            with("/changes/cells", json!([[0, 0, 1, "floor"]])),
            "leave the map open",
        ),
        (
            with(
                "/changes/cells",
                json!([[1, 1, 9, "wall"], [1, 1, 9, "wall"]]),
            ),
            "out of order",
        ),
        (
            with("/changes/explored", json!([0, 4_000_000_000_u32])),
            "explored",
        ),
        (
            with("/changes/removed_spawns", json!(["12"])),
            "no spawn with id 12",
        ),
        (
            text.replacen("\"depth\"", "\"script\":\"a.gd\",\"depth\"", 1),
            "unknown field `script`",
        ),
    ];
    for (text, cause) in bad {
        let message = load(&text)
            .err()
            .unwrap_or_else(|| panic!("loaded {text:.2000}"))
            .to_string();
        assert_mentions(&message, &["The save cannot be loaded", cause]);
    }
}

fn fixture(algorithm: Algorithm) -> String {
    let name = serde_json::to_value(algorithm).unwrap();
    let path = format!(
        "{}/../../tests/fixtures/saves/{}.json",
        env!("CARGO_MANIFEST_DIR"),
        name.as_str().unwrap()
    );
    std::fs::read_to_string(path).unwrap()
}

/// A save that has been released must open for good, so these files never change.
#[test]
fn the_committed_saves_still_open() {
    for algorithm in Algorithm::ALL {
        let map = load(&fixture(algorithm)).unwrap();
        assert_eq!(map.recipe().algorithms().next(), Some(algorithm));
        assert!(
            map.rooms()
                .list
                .iter()
                .any(|room| map.role_of(room) == "boss")
        );
        assert_eq!(
            map.locks()
                .iter()
                .map(|lock| map.is_locked(lock))
                .collect::<Vec<_>>(),
            [false, true]
        );
        assert_eq!(
            map.spawns()
                .filter(|spawn| map.spawn_state(spawn.id) == "open")
                .count(),
            1
        );
        assert!(map.is_explored(map.ends().unwrap().start));
        let [written, committed] =
            [save(&map), fixture(algorithm)].map(|text| text.parse::<Value>().unwrap());
        assert_eq!(written["changes"], committed["changes"]);
    }
}

#[test]
fn a_mutated_save_is_refused_or_gives_a_closed_map() {
    let odd_values = json!([
        null,
        true,
        "",
        "wall",
        "-1",
        [],
        {},
        [0, 0],
        -1,
        0,
        1,
        2,
        7,
        33,
        0.5,
        1e18,
        i32::MAX,
        i32::MIN,
        u64::MAX
    ]);
    let saves = Algorithm::ALL.map(fixture);
    let mut loaded = 0;
    for case in 0..3000 {
        let dice = &mut Dice::new(case);
        let mut document: Value = dice.pick(&saves).parse().unwrap();
        let text = if dice.coin() {
            let pointer = dice.pick(&pointers(&document, String::new()));
            *document.pointer_mut(&pointer).unwrap() = dice.pick(odd_values.as_array().unwrap());
            document.to_string()
        } else {
            let mut text = document.to_string();
            let at = dice.between(0, text.len() as i32 - 4) as usize;
            text.replace_range(
                at..at + dice.pick(&[0, 1, 3]),
                dice.pick(&["", "1", "-", "\"", "\\", ",", "]", "e9", "é"]),
            );
            text
        };
        match load(&text) {
            Ok(map) => {
                checks::closed(&map);
                loaded += 1;
            }
            Err(error) => assert_mentions(&error.to_string(), &["The save cannot be loaded"]),
        }
    }
    assert!(
        (50..1500).contains(&loaded),
        "{loaded} mutated saves loaded"
    );
}
