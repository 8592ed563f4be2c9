//! Rooms that are furnished like a kind's example.

use mapgen_core::grid::{Cell, Rect};
use mapgen_core::map::{CellState, RoomId};
use mapgen_core::recipe::{FurnishedRoom, RoomKind, SpawnRule};
use mapgen_core::{Map, Recipe, validate};

use crate::checks;
use crate::checks::furniture::rule_of;
use crate::dice::Dice;
use crate::example_dice::thing_at;
use crate::support::{assert_mentions, build, maps, maps_of_all_algorithms, refusal};

const STUDY: [&str; 7] = [
    "..SSSSSS..",
    "..........",
    "..........",
    "...cTTc...",
    "..........",
    "..........",
    "X........X",
];
const HALL: [&str; 7] = [
    ".........",
    ".P..P..P.",
    ".........",
    ".P..P..P.",
    ".........",
    ".P..P..P.",
    ".........",
];

/// Each letter is a piece of one cell, and a capital one is solid.
fn like(rows: &[&str]) -> Recipe {
    let size = Cell::new(rows[0].len() as i32, rows.len() as i32);
    let mut spawn_rules: Vec<SpawnRule> = Vec::new();
    let mut things = Vec::new();
    for cell in Rect::of_size(size).cells() {
        let name = &rows[cell.y as usize][cell.x as usize..][..1];
        if name == "." {
            continue;
        }
        let known = spawn_rules.iter().position(|rule| rule.name == name);
        let piece = known.unwrap_or(spawn_rules.len());
        things.push(thing_at(piece, Rect::of_cell(cell), size));
        if known.is_none() {
            spawn_rules.push(SpawnRule {
                name: name.into(),
                kind: "den".into(),
                is_of_example: true,
                blocks_movement: name == name.to_uppercase(),
                ..SpawnRule::default()
            });
        }
    }
    let kind = RoomKind {
        role: "den".into(),
        example: vec![FurnishedRoom { size, things }],
        ..RoomKind::default()
    };
    Recipe {
        room_kinds: vec![kind],
        spawn_rules,
        map_width: 80,
        map_height: 60,
        room_min_size: 8,
        room_max_size: 16,
        ..Recipe::default()
    }
}

fn cells_of(map: &Map, name: &str, room: RoomId) -> Vec<Cell> {
    let spawns = map
        .spawns()
        .filter(|it| it.room == room && rule_of(map, it).name == name);
    let mut cells: Vec<Cell> = spawns.map(|spawn| spawn.cell).collect();
    cells.sort();
    cells
}

#[test]
fn things_stay_by_their_wall_in_their_corner_and_together() {
    let mut tables = 0;
    let mut rooms = 0;
    let mut longest_run = 0;
    for map in maps(like(&STUDY), 6) {
        checks::all(&map);
        let is_wall = |cell: Cell, x, y| map.state(cell + Cell::new(x, y)) == CellState::Wall;
        for room in map.rooms().ids() {
            rooms += 1;
            let shelves = cells_of(&map, "S", room);
            longest_run = longest_run.max(shelves.len());
            assert!(shelves.iter().all(|&cell| is_wall(cell, 0, -1)));
            for cell in cells_of(&map, "X", room) {
                assert!(is_wall(cell, 0, 1) && (is_wall(cell, -1, 0) || is_wall(cell, 1, 0)));
            }
            let table = cells_of(&map, "T", room);
            let mut seats = Vec::new();
            if let Some(&left) = table.first() {
                tables += 1;
                assert_eq!(table, [left, left + Cell::new(1, 0)]);
                seats = vec![left - Cell::new(1, 0), left + Cell::new(2, 0)];
            }
            assert_eq!(cells_of(&map, "c", room), seats);
        }
    }
    assert!(10 * tables >= 9 * rooms, "{tables} tables in {rooms} rooms");
    assert!(longest_run > 6);
}

#[test]
fn rows_keep_their_spacing_and_grow_with_the_room() {
    let mut most = 0;
    for map in maps(like(&HALL), 4) {
        for room in map.rooms().ids() {
            let pillars = cells_of(&map, "P", room);
            most = most.max(pillars.len());
            for &pillar in &pillars {
                let offset = pillar - pillars[0];
                assert_eq!([offset.x % 3, offset.y % 2], [0, 0]);
            }
        }
    }
    assert!(most >= 20, "at most {most} in a room");
}

#[test]
fn examples_keep_the_guarantees_for_every_algorithm_and_body() {
    for body_size in 1..=3 {
        let recipe = Recipe {
            body_size,
            lock_count: 1,
            ..like(&STUDY)
        };
        maps_of_all_algorithms(recipe, 1).for_each(|map| checks::all(&map));
    }
}

fn check_random_examples(cases: std::ops::Range<u64>) {
    for case in cases {
        let mut dice = Dice::new(case);
        let roll = || {
            let mut recipe = dice.recipe();
            recipe.room_kinds.push(RoomKind {
                role: "den".into(),
                ..RoomKind::default()
            });
            let kind = recipe.room_kinds.len() - 1;
            dice.add_example(&mut recipe, kind);
            recipe
        };
        let recipe = std::iter::repeat_with(roll).find(|recipe| validate(recipe).is_ok());
        checks::all(&build(&recipe.unwrap()));
    }
}

#[test]
fn maps_with_random_examples_are_valid() {
    check_random_examples(0..150);
}

#[test]
#[ignore = "takes a minute"]
fn thousands_of_maps_with_random_examples_are_valid() {
    check_random_examples(150..3000);
}

#[test]
fn a_damaged_example_is_refused() {
    let mut astray = like(&STUDY);
    astray.room_kinds[0].example[0].things[0].at.x = i32::MAX;
    assert_mentions(&refusal(&astray), &["den", "example"]);
    let mut unknown = like(&STUDY);
    unknown.room_kinds[0].example[0].things[0].piece = 9;
    assert_mentions(&refusal(&unknown), &["den", "example"]);
}
