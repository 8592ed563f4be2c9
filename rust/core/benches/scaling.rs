//! How the time of generation grows with the map.

#[path = "../tests/support/flows.rs"]
mod graphs;
#[path = "../tests/support/room_kinds.rs"]
mod kinds;
mod support;

use std::hint::black_box;

use cpu_time::ThreadTime;
use mapgen_core::recipe::{Algorithm, Jumper, Placement, Prefab};
use mapgen_core::{Recipe, generate};
use support::{furnished, row, square};

const ROUNDS: i64 = 9;

fn side_view(recipe: Recipe) -> Recipe {
    Recipe {
        side_view: Some(Jumper::default()),
        ..recipe
    }
}

fn main() {
    row(
        "side view: Caves over top-down ones, 80x48",
        "x",
        Some(25.0),
        || {
            let from_above = Recipe {
                map_height: 48,
                ..square(Algorithm::Caves, 80)
            };
            let from_the_side = side_view(from_above.clone());
            median(|round| {
                milliseconds(&from_the_side, round, 100) / milliseconds(&from_above, round, 100)
            })
        },
    );
    for algorithm in [Algorithm::Caves, Algorithm::Rooms] {
        let title = format!("side view: {algorithm:?}, 1024x1024 over 324x324");
        row(&title, "x", Some(14.0), || {
            let time = |side, round, count| {
                milliseconds(&side_view(square(algorithm, side)), round, count)
            };
            median(|round| time(1024, round, 1) / time(324, round, 1))
        });
    }
    row(
        "places: accretion with features over Rooms, 79x29",
        "x",
        Some(20.0),
        || {
            let level = Recipe {
                map_width: 79,
                map_height: 29,
                max_rooms: 30,
                ..place(8)
            };
            let rooms = Recipe {
                algorithm: Algorithm::Rooms,
                map_features: Vec::new(),
                secret_doors: 0,
                ..level.clone()
            };
            median(|round| milliseconds(&level, round, 50) / milliseconds(&rooms, round, 50))
        },
    );
    row(
        "furnished: Caves over bare ones, 1024x1024",
        "x",
        Some(3.0),
        || {
            let bare = square(Algorithm::Caves, 1024);
            let furnished = furnished(square(Algorithm::Caves, 1024));
            median(|round| milliseconds(&furnished, round, 1) / milliseconds(&bare, round, 1))
        },
    );
    for algorithm in [Algorithm::Rooms, Algorithm::Accretion, Algorithm::Caves] {
        let with_kinds = |side| kinds::furnished(square(algorithm, side));
        let title = format!("room kinds: {algorithm:?} over bare, 1024x1024");
        row(&title, "x", Some(4.0), || {
            let bare = square(algorithm, 1024);
            median(|round| {
                milliseconds(&with_kinds(1024), round, 1) / milliseconds(&bare, round, 1)
            })
        });
        let title = format!("room kinds: {algorithm:?}, 1024x1024 over 324x324");
        row(&title, "x", Some(14.0), || {
            median(|round| {
                milliseconds(&with_kinds(1024), round, 1)
                    / milliseconds(&with_kinds(324), round, 10)
            })
        });
    }
    row(
        "prefabs: 1,000 dead ends in a room grid over anywhere",
        "x",
        Some(5.0),
        || {
            let [dead_ends, anywhere] =
                [Placement::DeadEnd, Placement::Anywhere].map(grid_with_prefabs);
            median_of(3, |round| {
                milliseconds(&dead_ends, round, 1) / milliseconds(&anywhere, round, 1)
            })
        },
    );
    row("missions: 300 rooms over 30", "x", Some(14.0), || {
        let mission = |side, max_rooms| Recipe {
            max_rooms,
            ..square(Algorithm::Flow, side)
        };
        median(|round| {
            milliseconds(&mission(632, 300), round, 5) / milliseconds(&mission(200, 30), round, 50)
        })
    });
    row(
        "places: 1024x1024, with features over bare",
        "x",
        Some(4.0),
        || {
            let bare = square(Algorithm::Accretion, 1024);
            median(|round| milliseconds(&place(1024), round, 1) / milliseconds(&bare, round, 1))
        },
    );
    for (name, flow) in graphs::recipes() {
        let rooms = Recipe {
            algorithm: Algorithm::Rooms,
            prefabs: Vec::new(),
            ..flow.clone()
        };
        row(
            &format!("flows: {name} over Rooms"),
            "x",
            Some(30.0),
            || {
                let median_of =
                    |recipe: &Recipe| median_of(201, |seed| milliseconds(recipe, seed, 1));
                median_of(&flow) / median_of(&rooms)
            },
        );
    }
    for (small, large) in [(100, 316), (324, 1024)] {
        row(
            &format!("places: {large}x{large} over {small}x{small}"),
            "x",
            Some(14.0),
            || {
                median(|round| {
                    milliseconds(&place(large), round, 1) / milliseconds(&place(small), round, 10)
                })
            },
        );
    }
    row("island: 1024x1024, 30 sites", "ms", None, || {
        let island = Recipe {
            max_rooms: 30,
            ..square(Algorithm::Outdoors, 1024)
        };
        median_of(41, |round| milliseconds(&island, round, 1))
    });
    row("places: 1024x1024", "ms", None, || {
        median(|round| milliseconds(&place(1024), round, 1))
    });
    for algorithm in Algorithm::ALL
        .into_iter()
        .filter(|&it| it != Algorithm::Flow)
    {
        for (small, large) in [(100, 316), (324, 1024), (1295, 4096)] {
            let title = format!("scaling: {algorithm:?}, {large}x{large} over {small}x{small}");
            row(&title, "x", Some(14.0), || {
                let maps = (1024 / i64::from(large)).max(1);
                let small = square(algorithm, small);
                let large = square(algorithm, large);
                median(|round| {
                    milliseconds(&large, round, maps) / milliseconds(&small, round, 10 * maps)
                })
            });
        }
    }
    for algorithm in Algorithm::ALL
        .into_iter()
        .filter(|&it| it != Algorithm::Flow)
    {
        let plain = square(algorithm, 1024);
        for (recipe, extra) in [
            (plain.clone(), ""),
            (furnished(plain), ", locks and spawns"),
        ] {
            let title = format!("generate: {algorithm:?}, 1024x1024{extra}");
            row(&title, "ms", None, || {
                median(|round| milliseconds(&recipe, round, 1))
            });
        }
    }
}

/// An accretion that fills its map, with the ready-made features and a secret door.
fn place(side: i32) -> Recipe {
    let map_features = serde_json::from_str(include_str!("../tests/ready_made_features.json"))
        .expect("it is valid");
    Recipe {
        max_rooms: 100_000,
        room_min_size: 3,
        room_shapes: 63,
        secret_doors: 1,
        map_features,
        ..square(Algorithm::Accretion, side)
    }
}

/// The grid has too few rooms for them, so nearly all get a corridor.
fn grid_with_prefabs(placement: Placement) -> Recipe {
    let cells = "#######\n#.....#\n#.....#\n#.....#\n###+###".into();
    let prefab = Prefab {
        cells,
        placement,
        min_count: 1000,
        max_count: 1000,
        ..Prefab::default()
    };
    Recipe {
        max_rooms: 30,
        prefabs: vec![prefab],
        ..square(Algorithm::RoomGrid, 1000)
    }
}

fn median(measure: impl Fn(i64) -> f64) -> f64 {
    median_of(ROUNDS, measure)
}

fn median_of(rounds: i64, measure: impl Fn(i64) -> f64) -> f64 {
    let mut values: Vec<f64> = (0..rounds).map(measure).collect();
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

/// The mean processor time of one map, over seeds that no other round uses.
fn milliseconds(recipe: &Recipe, round: i64, maps: i64) -> f64 {
    let start = ThreadTime::now();
    for seed in round * maps..(round + 1) * maps {
        black_box(
            generate(
                &Recipe {
                    seed,
                    ..recipe.clone()
                },
                &mut (),
            )
            .expect("the recipe is valid"),
        );
    }
    start.elapsed().as_secs_f64() * 1000.0 / maps as f64
}
