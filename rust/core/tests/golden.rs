//! Golden maps. A save holds a recipe and no cells, so a released recipe must give the same map for good.
//!
//! The files in `golden/` are compiled in, so that `cargo xtask cross-check` can run this under an emulator.
//! If a test here fails, undo the change or put it behind a new setting. Never update a released file.

#[path = "support/flows.rs"]
mod graphs;

use std::fmt::Write;

use mapgen_core::grid::{Cell, Rect};
use mapgen_core::map::RoomId;
use mapgen_core::recipe::{
    Algorithm, CorridorStyle, FeatureShape, Jumper, Placement, Prefab, Revision, Sketch,
    SketchRoom, SpawnRule, Zone,
};
use mapgen_core::world::World;
use mapgen_core::{Map, Ratio, Recipe, generate};

macro_rules! golden {
    ($name:ident, $actual:expr) => {
        #[test]
        fn $name() {
            compare(
                stringify!($name),
                include_str!(concat!("golden/", stringify!($name), ".txt")),
                &$actual,
            );
        }
    };
}

golden!(default_settings, defaults_as_json());
golden!(default_map, drawing(&Recipe::default()));
golden!(
    rooms,
    drawing(&Recipe {
        room_shapes: 15,
        ..small(Algorithm::Rooms)
    })
);
golden!(bsp, drawing(&small(Algorithm::Bsp)));
golden!(caves, drawing(&small(Algorithm::Caves)));
golden!(drunkard, drawing(&small(Algorithm::Drunkard)));
golden!(growth, drawing(&small(Algorithm::Growth)));
golden!(room_grid, drawing(&small(Algorithm::RoomGrid)));
golden!(wide_zigzags, drawing(&wide(small(Algorithm::Rooms))));
golden!(zones, drawing(&zoned(small(Algorithm::Rooms))));
golden!(
    prefabs_locks_and_spawns,
    drawing(&furnished(small(Algorithm::Bsp)))
);
golden!(catalogue, fingerprints());
golden!(wide_tunnels, wide_tunnel_fingerprints());
golden!(accretion, drawing(&place(small(Algorithm::Accretion))));
golden!(places, place_fingerprints());
golden!(
    mission,
    drawing(&Recipe {
        map_height: 76,
        lock_count: 2,
        ..place(small(Algorithm::Flow))
    })
);
golden!(flows, flow_fingerprints());
golden!(sketches, sketch_fingerprints());
golden!(
    side_view,
    drawing(&Recipe {
        side_view: Some(Jumper::default()),
        ..small(Algorithm::Caves)
    })
);
golden!(side_views, side_view_fingerprints());
golden!(island, drawing(&small(Algorithm::Outdoors)));
golden!(outdoors, outdoor_fingerprints());
golden!(long_corridors, long_corridor_fingerprints());

fn compare(name: &str, golden: &str, actual: &str) {
    if !golden.lines().eq(actual.lines()) {
        let path = format!("{}/{name}.txt", env!("CARGO_TARGET_TMPDIR"));
        let saved = std::fs::write(&path, actual).map(|()| path);
        panic!("golden/{name}.txt has\n{golden}\nbut the result ({saved:?}) is\n{actual}");
    }
}

fn small(algorithm: Algorithm) -> Recipe {
    Recipe {
        seed: 1,
        algorithm,
        map_width: 76,
        map_height: 44,
        max_rooms: 12,
        ..Recipe::default()
    }
}

fn wide(recipe: Recipe) -> Recipe {
    Recipe {
        corridor_width: 3,
        corridor_style: CorridorStyle::Zigzag,
        ..recipe
    }
}

fn zoned(recipe: Recipe) -> Recipe {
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

fn furnished(recipe: Recipe) -> Recipe {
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

fn build(recipe: &Recipe) -> Map {
    generate(recipe, &mut ()).unwrap()
}

/// Scene files leave out the values that equal a default, so the defaults are frozen too.
fn defaults_as_json() -> String {
    let recipe = Recipe {
        revision: Revision::FIRST,
        zones: vec![Zone::default()],
        prefabs: vec![Prefab::default()],
        spawn_rules: vec![SpawnRule::default()],
        ..Recipe::default()
    };
    serde_json::to_string_pretty(&recipe).unwrap() + "\n"
}

/// The cells, with each spawn as the first letter of its rule, and then the survey.
fn drawing(recipe: &Recipe) -> String {
    let map = build(recipe);
    let mut rows: Vec<String> = map.to_ascii().lines().map(String::from).collect();
    for spawn in map.spawns() {
        let x = spawn.cell.x as usize;
        rows[spawn.cell.y as usize].replace_range(x..=x, &recipe.spawn_rules[spawn.rule].name[..1]);
    }
    let numbers = |ids: &[RoomId]| ids.iter().map(|id| id.0).collect::<Vec<_>>();
    let mut text = format!("fingerprint {}\n", map.fingerprint());
    rows.iter()
        .for_each(|row| writeln!(text, "{}", row.trim_end()).unwrap());
    writeln!(text, "main path {:?}", numbers(&map.rooms().main_path)).unwrap();
    for (id, room) in map.rooms().iter() {
        let center = room.center;
        let area = room.area;
        let neighbors = numbers(&map.rooms().neighbors(id));
        writeln!(
            text,
            "room {} at {center}, {area} cells, leads to {neighbors:?}",
            id.0
        )
        .unwrap();
    }
    text
}

/// Many more maps than can be drawn, for the code that few seeds reach.
fn fingerprints() -> String {
    let mut text = String::new();
    // An algorithm that comes later gets a file of its own.
    for &algorithm in &Algorithm::ALL[..=Algorithm::RoomGrid as usize] {
        let plain = Recipe {
            algorithm,
            ..Recipe::default()
        };
        let crowded = Recipe {
            max_rooms: 500,
            room_min_size: 3,
            loop_ratio: Ratio::ONE,
            ..plain.clone()
        };
        let cave_fill = Ratio::percent(58);
        let coverage = Ratio::percent(90);
        let variants = [
            ("plain", plain.clone()),
            ("wide", wide(plain.clone())),
            ("zoned", zoned(plain.clone())),
            ("furnished", furnished(plain.clone())),
            (
                "everything",
                furnished(zoned(wide(Recipe {
                    depth: 3,
                    room_shapes: 15,
                    ..plain.clone()
                }))),
            ),
            (
                "crowded",
                Recipe {
                    cave_fill,
                    coverage,
                    straighten_corridors: false,
                    ..crowded
                },
            ),
            (
                "narrow",
                Recipe {
                    map_width: 300,
                    map_height: 9,
                    lock_count: 3,
                    ..plain.clone()
                },
            ),
            (
                "large",
                Recipe {
                    map_width: 700,
                    map_height: 500,
                    max_rooms: 1000,
                    ..plain.clone()
                },
            ),
        ];
        let mut line = |name: &str, prints: Vec<String>| {
            writeln!(
                text,
                "{:<20} {}",
                format!("{algorithm:?} {name}"),
                prints.join(" ")
            )
            .unwrap();
        };
        for (name, recipe) in variants {
            let print = |seed| {
                build(&Recipe {
                    seed,
                    ..recipe.clone()
                })
                .fingerprint()
            };
            line(name, [0, -1, i64::MIN, i64::MAX].map(print).into());
        }
        let mut world = World::new(&furnished(plain), 48).unwrap();
        let chunks = Rect::new(Cell::splat(-1), Cell::splat(2)).cells();
        line(
            "chunks",
            chunks
                .map(|coords| world.chunk(coords).unwrap().fingerprint())
                .collect(),
        );
    }
    text
}

/// Organic layouts use `corridor_width` only in tunnels, and a plain walk or growth needs none. So the catalogue's
/// "wide" rows for them equal the plain ones. These maps have prefabs and locks, which do need tunnels and doors.
fn wide_tunnel_fingerprints() -> String {
    let mut text = String::new();
    for algorithm in [Algorithm::Drunkard, Algorithm::Growth] {
        for seed in 0..4 {
            let narrow = furnished(Recipe {
                seed,
                algorithm,
                ..Recipe::default()
            });
            let print = build(&wide(narrow.clone())).fingerprint();
            assert_ne!(
                print,
                build(&narrow).fingerprint(),
                "the width changes nothing in {algorithm:?} {seed}"
            );
            writeln!(text, "{algorithm:?} {seed} {print}").unwrap();
        }
    }
    text
}

/// With the ready-made features, all shapes, secret doors and aligned stairs.
fn place(recipe: Recipe) -> Recipe {
    let map_features = serde_json::from_str(include_str!("ready_made_features.json")).unwrap();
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

fn side_view_fingerprints() -> String {
    let climber = Jumper {
        climbs_ladders: true,
        drops_through: true,
        ..Jumper::default()
    };
    let mut text = String::new();
    for algorithm in Algorithm::ALL
        .into_iter()
        .filter(|&it| it != Algorithm::Outdoors)
    {
        for jumper in [Jumper::default(), climber.clone()] {
            let recipe = Recipe {
                algorithm,
                side_view: Some(jumper),
                lock_count: 1,
                ..Recipe::default()
            };
            writeln!(text, "{algorithm:?}: {}", build(&recipe).fingerprint()).unwrap();
        }
    }
    text
}

fn outdoor_fingerprints() -> String {
    let island = Recipe {
        algorithm: Algorithm::Outdoors,
        ..Recipe::default()
    };
    let mainland = Recipe {
        island: false,
        land_scale: 20,
        body_size: 2,
        ..island.clone()
    };
    let large = Recipe {
        map_width: 600,
        map_height: 500,
        ..island.clone()
    };
    let mut text = String::new();
    for (name, recipe) in [
        ("island", island.clone()),
        ("mainland", place(mainland)),
        ("large", large),
        ("zones", furnished(zoned(island.clone()))),
    ] {
        for seed in 0..2 {
            let map = build(&Recipe {
                seed,
                ..recipe.clone()
            });
            writeln!(text, "{name} {seed}: {}", map.fingerprint()).unwrap();
        }
    }
    let mut world = World::new(&island, 32).unwrap();
    for coords in [[0, 0], [-1, 0], [5, -7], [20_000_000, 3]].map(Cell::from) {
        writeln!(
            text,
            "chunk {coords}: {}",
            world.chunk(coords).unwrap().fingerprint()
        )
        .unwrap();
    }
    text
}

fn place_fingerprints() -> String {
    let mut text = String::new();
    for &algorithm in &Algorithm::ALL[..=Algorithm::Accretion as usize] {
        let plain = place(Recipe {
            algorithm,
            ..Recipe::default()
        });
        let mut rivers = Recipe {
            wall_thickness: 2,
            body_size: 2,
            align_stairs: false,
            ..plain.clone()
        };
        rivers.map_features[0].shape = FeatureShape::River;
        for (name, recipe) in [
            ("plain", plain.clone()),
            ("furnished", furnished(zoned(plain))),
            ("rivers", rivers),
        ] {
            let maps = (0..3).map(|seed| {
                build(&Recipe {
                    seed,
                    ..recipe.clone()
                })
                .fingerprint()
            });
            let chunk = World::new(&recipe, 48)
                .unwrap()
                .chunk(Cell::new(-1, 2))
                .unwrap()
                .fingerprint();
            writeln!(
                text,
                "{algorithm:?} {name} {} {chunk}",
                Vec::from_iter(maps).join(" ")
            )
            .unwrap();
        }
    }
    text
}

/// One line of a golden file, with the maps of a few seeds.
fn seeds_of(name: &str, recipe: &Recipe) -> String {
    let prints = (0..3).map(|seed| {
        build(&Recipe {
            seed,
            ..recipe.clone()
        })
        .fingerprint()
    });
    format!("{name} {}\n", Vec::from_iter(prints).join(" "))
}

fn flow_fingerprints() -> String {
    let mission = Recipe {
        algorithm: Algorithm::Flow,
        lock_count: 3,
        max_rooms: 20,
        ..Recipe::default()
    };
    let thick = Recipe {
        wall_thickness: 3,
        body_size: 2,
        map_width: 160,
        map_height: 160,
        ..mission.clone()
    };
    let missions = [
        ("mission", mission.clone()),
        ("place", furnished(place(mission))),
        ("thick", thick),
    ];
    graphs::recipes()
        .chain(missions)
        .map(|(name, recipe)| seeds_of(name, &recipe))
        .collect()
}

/// A round tower with a drawn hall, and a path that is long enough.
fn sketch_fingerprints() -> String {
    let hall = Rect::new(Cell::new(44, 84), Cell::new(12, 6));
    let kind = |cell: Cell| match cell.distance_squared(Cell::splat(50)).isqrt() {
        _ if hall.contains(cell) => 1,
        ..44 => 0,
        44..47 => 2,
        _ => 3,
    };
    let mut sketch = Sketch::of_cells(
        &Vec::from_iter(Rect::square(Cell::default(), 100).cells().map(kind)),
        &[],
    );
    sketch.rooms.push(SketchRoom {
        corner: hall.min,
        size: hall.size(),
        role: "hall".into(),
    });
    let tower = Recipe {
        sketch: Some(sketch),
        lock_count: 1,
        min_main_path: 7,
        ..Recipe::default()
    };
    let line = |&algorithm: &Algorithm| {
        seeds_of(
            &format!("{algorithm:?}"),
            &Recipe {
                algorithm,
                ..tower.clone()
            },
        )
    };
    Algorithm::ALL[..=Algorithm::Accretion as usize]
        .iter()
        .map(line)
        .collect()
}

/// Many dead ends that all lead to one room, so that each corridor is searched for among the others.
fn long_corridor_fingerprints() -> String {
    let cells = "#######\n#.....#\n#.....#\n#.....#\n###+###".into();
    let placement = Placement::DeadEnd;
    let prefab = Prefab {
        cells,
        placement,
        min_count: 60,
        max_count: 60,
        allow_rotation: true,
        ..Prefab::default()
    };
    let grid = Recipe {
        map_width: 260,
        map_height: 200,
        prefabs: vec![prefab],
        ..small(Algorithm::RoomGrid)
    };
    seeds_of("narrow", &grid) + &seeds_of("wide", &wide(grid))
}
