//! The settings that the golden maps are made from.

use mapgen_core::recipe::{Algorithm, CorridorStyle, Placement, Prefab, SpawnRule, Zone};
use mapgen_core::{Map, Ratio, Recipe, generate};

pub(crate) fn small(algorithm: Algorithm) -> Recipe {
    Recipe {
        seed: 1,
        algorithm,
        map_width: 76,
        map_height: 44,
        max_rooms: 12,
        ..Recipe::default()
    }
}

pub(crate) fn wide(recipe: Recipe) -> Recipe {
    Recipe {
        corridor_width: 3,
        corridor_style: CorridorStyle::Zigzag,
        ..recipe
    }
}

pub(crate) fn zoned(recipe: Recipe) -> Recipe {
    let temple = Zone {
        name: "temple".into(),
        algorithm: recipe.algorithm,
        ..Zone::default()
    };
    let density = Ratio::percent(80);
    let cave = Zone {
        name: "cave".into(),
        algorithm: Algorithm::Caves,
        density,
        ..Zone::default()
    };
    Recipe {
        zones: vec![temple, cave],
        ..recipe
    }
}

pub(crate) fn furnished(recipe: Recipe) -> Recipe {
    let lair = Prefab {
        name: "lair".into(),
        cells: "#####\n#b..#\n#...####\n+.#....#\n#......#\n#####+##".into(),
        placement: Placement::Exit,
        allow_rotation: true,
        allow_mirror: true,
        ..Prefab::default()
    };
    let shrine = Prefab {
        name: "shrine".into(),
        cells: "###+###\n#.....#\n+.....+\n#.....#\n###+###".into(),
        max_count: 3,
        ..Prefab::default()
    };
    let rule = |name: &str, placement, count| SpawnRule {
        name: name.into(),
        placement,
        count,
        ..SpawnRule::default()
    };
    let spawn_rules = vec![
        rule("Boss", Placement::Marker, 1),
        SpawnRule {
            blocks_movement: true,
            spacing: 6,
            ..rule("Chest", Placement::ByWall, 5)
        },
        SpawnRule {
            density: Ratio::percent(2),
            min_start_distance: 10,
            ..rule("Enemy", Placement::Anywhere, 0)
        },
    ];
    Recipe {
        prefabs: vec![lair, shrine],
        spawn_rules,
        lock_count: 2,
        ..recipe
    }
}

/// With the ready-made features, all shapes, secret doors and aligned stairs.
pub(crate) fn place(recipe: Recipe) -> Recipe {
    let map_features = serde_json::from_str(include_str!("../ready_made_features.json")).unwrap();
    let door_chance = Ratio::percent(70);
    Recipe {
        map_features,
        room_shapes: 63,
        secret_doors: 2,
        door_chance,
        align_stairs: true,
        ..recipe
    }
}

pub(crate) fn build(recipe: &Recipe) -> Map {
    generate(recipe, &mut ()).unwrap()
}
