//! Lists of fingerprints, for maps that are too many or too large to pin as drawings.

use mapgen_core::grid::{Cell, Rect};
use mapgen_core::recipe::{Algorithm, FeatureShape, Jumper, Placement, Prefab, Sketch, SketchRoom};
use mapgen_core::world::World;
use mapgen_core::{Ratio, Recipe};
use std::fmt::Write;

use crate::graphs;
use crate::recipes::{build, furnished, place, small, wide, zoned};

/// Many more maps than can be drawn, for the code that few seeds reach.
pub(crate) fn fingerprints() -> String {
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
pub(crate) fn wide_tunnel_fingerprints() -> String {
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

pub(crate) fn side_view_fingerprints() -> String {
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

pub(crate) fn outdoor_fingerprints() -> String {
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

pub(crate) fn place_fingerprints() -> String {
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

pub(crate) fn flow_fingerprints() -> String {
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
pub(crate) fn sketch_fingerprints() -> String {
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
pub(crate) fn long_corridor_fingerprints() -> String {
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
