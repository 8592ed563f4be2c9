use mapgen_core::recipe::{Algorithm, Placement};
use mapgen_core::{Ratio, Recipe, validate};

use crate::support::{SHRINE, assert_mentions, build, prefab, refusal, rule, warnings, zone};

fn changed(change: fn(&mut Recipe)) -> Recipe {
    let mut recipe = Recipe {
        prefabs: vec![prefab("shop", SHRINE, Placement::Anywhere)],
        spawn_rules: vec![rule("rat", Placement::Anywhere, 1)],
        ..Recipe::default()
    };
    change(&mut recipe);
    recipe
}

#[test]
fn a_bad_setting_is_refused_with_its_name_its_value_and_the_fix() {
    let refused = |change: fn(&mut Recipe), parts: &[&str]| {
        assert_mentions(&refusal(&changed(change)), parts)
    };
    refused(|r| r.map_width = 7, &["map_width is 7", "from 8 to 4096"]);
    refused(|r| r.map_width = -5, &["map_width is -5"]);
    refused(|r| r.map_height = 4097, &["map_height is 4097"]);
    refused(|r| r.map_height = i32::MAX, &["map_height"]);
    refused(|r| r.depth = -1, &["depth is -1"]);
    refused(|r| r.max_rooms = 0, &["max_rooms is 0", "from 1 to 100000"]);
    refused(|r| r.max_rooms = 100_001, &["max_rooms is 100001"]);
    refused(|r| r.room_min_size = 2, &["room_min_size is 2", "from 3"]);
    refused(
        |r| r.room_min_size = 13,
        &["room_min_size is 13", "room_max_size (12)"],
    );
    refused(
        |r| (r.room_min_size, r.room_max_size) = (99, 99),
        &["room_min_size is 99", "98", "map_width"],
    );
    refused(|r| r.room_shapes = 0, &["room_shapes is 0", "SHAPE_"]);
    refused(|r| r.room_shapes = 64, &["room_shapes is 64"]);
    refused(
        |r| r.corridor_width = 0,
        &["corridor_width is 0", "from 1 to 5"],
    );
    refused(|r| r.corridor_width = 6, &["corridor_width is 6"]);
    refused(
        |r| r.loop_ratio = Ratio::percent(-10),
        &["loop_ratio is -0.1", "from 0 to 1"],
    );
    refused(
        |r| r.coverage = Ratio::from_f64(1e300).unwrap(),
        &["coverage"],
    );
    refused(|r| r.cave_smoothing = 33, &["cave_smoothing is 33"]);
    refused(|r| r.lock_count = -1, &["lock_count is -1"]);
    refused(
        |r| (r.algorithm, r.map_width) = (Algorithm::RoomGrid, 14),
        &["grid_room_size is (13, 7)", "12"],
    );
    refused(
        |r| r.zones = vec![zone("a", Algorithm::Bsp); 2],
        &["zones", "\"a\" twice"],
    );
    refused(
        |r| r.prefabs[0].min_count = 2,
        &["min_count of prefab \"shop\" is 2", "max_count (1)"],
    );
    refused(
        |r| r.prefabs[0].placement = Placement::Key,
        &["placement of prefab \"shop\" is 7"],
    );
    refused(
        |r| r.spawn_rules[0].count = -2,
        &["count of spawn rule \"rat\" is -2"],
    );
    refused(
        |r| (r.spawn_rules[0].min_depth, r.spawn_rules[0].max_depth) = (3, 2),
        &["min_depth", "max_depth"],
    );
    refused(
        |r| {
            r.spawn_rules[0].placement = Placement::Exit;
            r.spawn_rules[0].blocks_movement = true;
        },
        &["blocks_movement of spawn rule \"rat\"", "placement"],
    );
}

#[test]
fn the_limits_themselves_are_accepted() {
    let largest = changed(|r| {
        r.map_width = 4096;
        r.map_height = 4096;
        r.max_rooms = 100_000;
        r.corridor_width = 5;
    });
    assert_eq!(validate(&largest), Ok(()));
    assert_eq!([f64::NAN, f64::INFINITY].map(Ratio::from_f64), [None; 2]);
}

#[test]
fn settings_that_the_algorithm_ignores_need_not_fit_the_map() {
    build(&Recipe {
        algorithm: Algorithm::Caves,
        map_width: 8,
        room_min_size: 50,
        ..Recipe::default()
    });
}

#[test]
fn too_many_rooms_give_a_warning_with_the_numbers() {
    for algorithm in [Algorithm::Rooms, Algorithm::Bsp, Algorithm::RoomGrid] {
        let map = build(&Recipe {
            algorithm,
            map_width: 32,
            map_height: 32,
            ..Recipe::default()
        });
        assert_mentions(
            &warnings(&map)[0],
            &[&format!("{} of 30 rooms", map.rooms().list.len())],
        );
    }
}
