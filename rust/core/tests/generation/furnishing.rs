//! Footprints, facings and arrangements.

use mapgen_core::grid::{Cell, Rect, Side};
use mapgen_core::map::{RoomId, Spawn};
use mapgen_core::recipe::{Algorithm, Placement, SpawnRule};
use mapgen_core::{Level, Map, Recipe, validate};

use crate::checks;
use crate::checks::furniture::rule_of;
use crate::dice::Dice;
use crate::kinds::furnished;
use crate::saves::{load, save};
use crate::support::{
    assert_mentions, build, maps, maps_of_all_algorithms, open_cells, recipe, refusal, rule, walk,
    warnings,
};

/// The map, with each spawn as the first letter of its rule.
fn drawing(map: &Map) -> String {
    let mut rows: Vec<Vec<char>> = map
        .to_ascii()
        .lines()
        .map(|row| row.chars().collect())
        .collect();
    for spawn in map.spawns() {
        for cell in spawn.rect.cells() {
            rows[cell.y as usize][cell.x as usize] =
                rule_of(map, spawn).name.chars().next().unwrap();
        }
    }
    rows.into_iter()
        .map(String::from_iter)
        .collect::<Vec<_>>()
        .join("\n")
}

fn named<'a>(map: &'a Map, name: &str, room: RoomId) -> Vec<&'a Spawn> {
    let is_it = |spawn: &&Spawn| spawn.room == room && rule_of(map, spawn).name == name;
    map.spawns().filter(is_it).collect()
}

fn with_rules(spawn_rules: Vec<SpawnRule>) -> Recipe {
    Recipe {
        spawn_rules,
        ..Recipe::default()
    }
}

#[test]
#[ignore = "only prints maps to look at"]
fn draw_furnished_maps() {
    for (algorithm, room_shapes, body_size) in [
        (Algorithm::Bsp, 1, 1),
        (Algorithm::Accretion, 62, 1),
        (Algorithm::Caves, 1, 1),
        (Algorithm::Bsp, 1, 2),
    ] {
        let recipe = Recipe {
            map_width: 90,
            map_height: 36,
            room_shapes,
            body_size,
            ..recipe(algorithm)
        };
        println!("{}\n", drawing(&build(&furnished(recipe))));
    }
}

fn check_random_furnished_maps(cases: std::ops::Range<u64>) {
    let check = |case: u64| {
        let mut dice = Dice::new(case);
        let roll = || {
            let mut recipe = Recipe {
                room_kinds: Vec::new(),
                spawn_rules: Vec::new(),
                ..dice.recipe()
            };
            recipe
                .spawn_rules
                .extend((0..dice.between(0, 2)).map(|index| dice.rule(&index.to_string())));
            dice.furnish(&mut recipe);
            recipe
        };
        let recipe = std::iter::repeat_with(roll).find(|recipe| validate(recipe).is_ok());
        checks::all(&build(&recipe.unwrap()));
    };
    let has_failed = |&case: &u64| std::panic::catch_unwind(|| check(case)).is_err();
    let failed: Vec<u64> = cases.filter(has_failed).take(100).collect();
    assert!(failed.is_empty(), "these cases failed: {failed:?}");
}

#[test]
fn random_furnished_maps_are_valid() {
    check_random_furnished_maps(0..300);
}

#[test]
#[ignore = "takes minutes"]
fn a_hundred_thousand_random_furnished_maps_are_valid() {
    check_random_furnished_maps(300..100_300);
}

#[test]
fn furnished_rooms_are_valid_for_every_algorithm_and_body() {
    for body_size in 1..=3 {
        let recipe = Recipe {
            body_size,
            map_width: 70,
            map_height: 60,
            lock_count: 1,
            ..Recipe::default()
        };
        maps_of_all_algorithms(furnished(recipe), 2).for_each(|map| checks::all(&map));
    }
}

#[test]
fn an_altar_faces_the_way_in_from_the_far_side_and_pews_face_it_in_pairs() {
    let mut chapels = 0;
    for map in maps(furnished(Recipe::default()), 6) {
        let steps = walk(map.ends().unwrap().start, &open_cells(&map));
        for (id, room) in map
            .rooms()
            .iter()
            .filter(|(_, room)| map.role_of(room) == "chapel")
        {
            let [altar] = named(&map, "Altar", id)[..] else {
                panic!("{id:?}\n{}", drawing(&map))
            };
            let entrances = map.rooms().entrances(id);
            let nearest = entrances.iter().map(|(cell, _)| steps[cell]).min().unwrap();
            assert!(
                entrances
                    .iter()
                    .any(|&(cell, side)| steps[&cell] == nearest && side == altar.facing)
            );
            let doubled_middle = |rect: Rect| rect.min + rect.end;
            let off_center = doubled_middle(altar.rect) - doubled_middle(room.rect);
            let step = altar.facing.step();
            assert!(off_center.x * step.x + off_center.y * step.y <= 0);

            let pews = named(&map, "=", id);
            for pew in &pews {
                assert_eq!(pew.facing.step(), step * -1);
                let offset = doubled_middle(room.rect) - doubled_middle(pew.rect);
                let image = pew
                    .rect
                    .moved(Cell::new(offset.x * step.y.abs(), offset.y * step.x.abs()));
                assert!(pews.iter().any(|other| other.rect == image));
            }
            chapels += usize::from(pews.len() >= 4);
        }
    }
    assert!(chapels >= 15, "{chapels}");
}

#[test]
fn art_that_faces_only_down_keeps_to_the_top_wall() {
    let down_only = |name, placement| SpawnRule {
        facings: 4,
        ..rule(name, placement, -1)
    };
    let rules = vec![
        down_only("throne", Placement::Focus),
        down_only("shelf", Placement::ByWall),
    ];
    let map = build(&with_rules(rules));
    for (id, room) in map.rooms().iter() {
        assert_eq!(named(&map, "throne", id).len(), 1);
        assert!(
            named(&map, "shelf", id)
                .iter()
                .all(|shelf| shelf.cell.y == room.rect.min.y)
        );
    }
    assert!(map.spawns().all(|spawn| spawn.facing == Side::Down));
}

#[test]
fn a_plain_rule_by_a_wall_faces_the_room() {
    let map = build(&with_rules(vec![rule("torch", Placement::ByWall, 100)]));
    assert!(
        map.spawns()
            .all(|spawn| !map.is_walkable(spawn.cell - spawn.facing.step()))
    );
}

#[test]
fn a_count_for_the_map_is_met_by_each_arrangement() {
    for placement in [
        Placement::Anywhere,
        Placement::RoomCenter,
        Placement::ByWall,
        Placement::Focus,
        Placement::Corner,
        Placement::Rows,
    ] {
        let tables = SpawnRule {
            footprint: Cell::new(2, 1),
            blocks_movement: true,
            ..rule("table", placement, 12)
        };
        // It comes first, and so has to wait for the tables.
        let chairs = SpawnRule {
            beside_rule: "table".into(),
            ..rule("chair", Placement::Beside, 12)
        };
        let map = build(&with_rules(vec![chairs, tables]));
        checks::all(&map);
        assert_eq!(
            (map.spawns().count(), warnings(&map)),
            (24, vec![]),
            "{placement:?}"
        );
    }
}

#[test]
fn removing_a_piece_frees_its_whole_footprint_also_after_loading() {
    let mut map = build(&furnished(Recipe::default()));
    let table = map
        .spawns()
        .find(|spawn| spawn.rect.area() == 3)
        .unwrap()
        .clone();
    map.remove_spawn(table.id).unwrap();
    let loaded: Level<Map> = load(&save(&map)).unwrap();
    assert!(loaded.spawns().eq(map.spawns()));
    assert!(table.rect.cells().all(|cell| loaded.move_cost(cell) == 1));
}

#[test]
fn what_cannot_work_gets_a_message_that_names_the_rule() {
    let beside = |name, anchor: &str| SpawnRule {
        beside_rule: anchor.into(),
        ..rule(name, Placement::Beside, 1)
    };
    let sized = |x, y| SpawnRule {
        footprint: Cell::new(x, y),
        ..rule("bed", Placement::Rows, 1)
    };
    let refused = |rules, parts: &[&str]| assert_mentions(&refusal(&with_rules(rules)), parts);
    refused(vec![beside("chair", "tabel")], &["\"chair\"", "\"tabel\""]);
    refused(
        vec![beside("a", "b"), beside("b", "a")],
        &["\"a\"", "circle"],
    );
    refused(vec![sized(0, 1)], &["footprint.x", "\"bed\""]);
    refused(
        vec![SpawnRule {
            facings: 0,
            ..sized(1, 1)
        }],
        &["facings", "\"bed\""],
    );
    assert_mentions(
        &warnings(&build(&with_rules(vec![sized(20, 2)])))[0],
        &["\"bed\"", "footprint (20, 2)"],
    );

    let mut cramped = furnished(Recipe::default());
    cramped.room_kinds[2].max_cells = 2;
    assert_mentions(&refusal(&cramped), &["\"hall/Table\"", "max_cells"]);
}
