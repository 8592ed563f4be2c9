use std::collections::BTreeSet;

use mapgen_core::grid::{Cell, Rect};
use mapgen_core::map::CellState;
use mapgen_core::recipe::{Algorithm, CorridorStyle};
use mapgen_core::{Map, Observer, Ratio, Recipe, generate};

use crate::support::{assert_mentions, build, cells_where, maps, outside_rooms, parts, recipe};

const WITH_CORRIDORS: [Algorithm; 2] = [Algorithm::Rooms, Algorithm::Bsp];

#[test]
fn corridors_and_doorways_have_the_width_asked_for() {
    for (algorithm, corridor_style) in WITH_CORRIDORS
        .into_iter()
        .flat_map(|a| CorridorStyle::ALL.map(|s| (a, s)))
    {
        for corridor_width in 1..=5 {
            let wide = Recipe {
                corridor_width,
                corridor_style,
                max_rooms: 15,
                ..recipe(algorithm)
            };
            for map in maps(wide, 15) {
                for doorway in parts(cells_where(&map, |state| state == CellState::Door)) {
                    ensure!(
                        map,
                        doorway.len() == corridor_width as usize,
                        "the doorway {doorway:?}"
                    );
                }
                let size = Cell::splat(corridor_width);
                for cell in outside_rooms(&map) {
                    let mut squares = Rect::of_size(size)
                        .cells()
                        .map(|back| Rect::new(cell - back, size));
                    let is_wide = squares
                        .any(|square| square.cells().all(|cell| map.state(cell).is_passable()));
                    ensure!(map, is_wide, "the corridor is narrow at {cell}");
                }
            }
        }
    }
}

#[test]
fn no_corridor_leads_nowhere() {
    for algorithm in WITH_CORRIDORS {
        for map in maps(
            Recipe {
                room_shapes: 15,
                loop_ratio: Ratio::percent(50),
                ..recipe(algorithm)
            },
            50,
        ) {
            for cell in outside_rooms(&map) {
                let ways = cell
                    .neighbors()
                    .into_iter()
                    .filter(|&next| map.state(next).is_passable())
                    .count();
                ensure!(map, ways >= 2, "a stub at {cell}");
            }
        }
    }
}

/// Where three corridor cells in a row have a parallel run beside them, with at most two cells between.
fn double_lanes(map: &Map) -> Vec<Cell> {
    let corridors = outside_rooms(map);
    let is_double = |&cell: &Cell| {
        [
            (Cell::new(1, 0), Cell::new(0, 1)),
            (Cell::new(0, 1), Cell::new(1, 0)),
        ]
        .into_iter()
        .any(|(along, across)| {
            let runs = |from: Cell| (0..3).all(|i| corridors.contains(&(from + along * i)));
            runs(cell) && (1..=3).any(|apart| runs(cell + across * apart))
        })
    };
    corridors.iter().copied().filter(is_double).collect()
}

#[test]
fn straightening_leaves_no_double_lane() {
    for (algorithm, corridor_style) in WITH_CORRIDORS
        .into_iter()
        .flat_map(|a| CorridorStyle::ALL.map(|s| (a, s)))
    {
        let straightened = Recipe {
            corridor_style,
            loop_ratio: Ratio::percent(50),
            ..recipe(algorithm)
        };
        let plain = Recipe {
            straighten_corridors: false,
            ..straightened.clone()
        };
        let spoiled = maps(plain, 200)
            .filter(|map| !double_lanes(map).is_empty())
            .count();
        assert!(
            spoiled > 100,
            "without straightening only {spoiled} of 200 maps have a double lane"
        );
        for map in maps(straightened, 200) {
            ensure!(
                map,
                double_lanes(&map).is_empty(),
                "double lanes at {:?}",
                double_lanes(&map)
            );
        }
    }
}

/// Places where a straight corridor stops, and another carries on in line after one or two cells of rock.
fn small_gaps(map: &Map) -> usize {
    let corridors = outside_rooms(map);
    let has_gap = |&(cell, along): &(Cell, Cell)| {
        let line: String = (0..6)
            .map(|i| cell + along * i)
            .map(|cell| match map.state(cell) {
                CellState::Floor if corridors.contains(&cell) => '.',
                CellState::Wall => '#',
                _ => '?',
            })
            .collect();
        line.starts_with("..#..") || line == "..##.."
    };
    corridors
        .iter()
        .flat_map(|&cell| [(cell, Cell::new(1, 0)), (cell, Cell::new(0, 1))])
        .filter(has_gap)
        .count()
}

#[test]
fn straightening_joins_corridors_that_lie_in_line() {
    let gaps = |straighten_corridors| -> usize {
        let busy = Recipe {
            straighten_corridors,
            loop_ratio: Ratio::ONE,
            ..Recipe::default()
        };
        maps(busy, 300).map(|map| small_gaps(&map)).sum()
    };
    let on = gaps(true);
    let off = gaps(false);
    assert!(
        off >= 10 && on * 10 <= off,
        "{on} gaps with straightening, and {off} without"
    );
}

/// The rectangles of each corridor, in the order they were dug.
#[derive(Default)]
struct Dug(Vec<Vec<Rect>>);

impl Observer for Dug {
    fn dug(&mut self, parts: &[Rect]) {
        self.0.push(parts.to_vec());
    }
}

fn corridors_of(recipe: Recipe) -> Vec<Vec<Rect>> {
    let mut dug = Dug::default();
    generate(
        &Recipe {
            straighten_corridors: false,
            ..recipe
        },
        &mut dug,
    )
    .unwrap();
    dug.0
}

#[test]
fn loop_ratio_adds_its_share_of_links() {
    for algorithm in WITH_CORRIDORS {
        for (percent, links) in [(0, 29), (15, 33), (30, 38)] {
            for seed in 0..30 {
                let looped = Recipe {
                    seed,
                    loop_ratio: Ratio::percent(percent),
                    ..recipe(algorithm)
                };
                assert_eq!(
                    corridors_of(looped).len(),
                    links,
                    "{algorithm:?}, seed {seed}, {percent}%"
                );
            }
        }
    }
}

#[test]
fn links_that_find_no_route_are_warned_of() {
    let three_in_a_row = Recipe {
        map_height: 8,
        max_rooms: 3,
        loop_ratio: Ratio::ONE,
        ..Recipe::default()
    };
    assert_mentions(
        &build(&three_in_a_row).warnings()[0].to_string(),
        &["0 of the 2", "loop_ratio"],
    );
}

#[test]
fn extra_links_are_loops_that_a_player_can_walk() {
    // Each loop encloses a piece of rock.
    let loops = |percent| -> usize {
        let islands = |map: Map| parts(cells_where(&map, |state| !state.is_passable())).len() - 1;
        maps(
            Recipe {
                loop_ratio: Ratio::percent(percent),
                ..Recipe::default()
            },
            30,
        )
        .map(islands)
        .sum()
    };
    let none = loops(0);
    let some = loops(15);
    assert!(
        none <= 6 && some >= 4 * 30,
        "{none} loops at 0, and {some} at 0.15"
    );
}

#[test]
fn l_corridors_bend_once_and_zigzags_jog() {
    let bends = |corridor_style| -> Vec<usize> {
        let sparse = |seed| Recipe {
            seed,
            corridor_style,
            max_rooms: 8,
            ..Recipe::default()
        };
        // Two of a corridor's rectangles are its doorways.
        (0..40)
            .flat_map(|seed| corridors_of(sparse(seed)))
            .map(|parts| parts.len() - 3)
            .collect()
    };
    let share_that_jogs =
        |bends: Vec<usize>| bends.iter().filter(|&&bends| bends > 1).count() * 100 / bends.len();
    assert!(share_that_jogs(bends(CorridorStyle::L)) < 15);
    assert!(share_that_jogs(bends(CorridorStyle::Zigzag)) > 70);
}

#[test]
fn l_corridors_bend_in_either_order() {
    let bent = (0..20).flat_map(|seed| {
        corridors_of(Recipe {
            seed,
            ..Recipe::default()
        })
    });
    let first_legs: BTreeSet<bool> = bent
        .filter(|parts| parts.len() == 4)
        .map(|parts| parts[0].width() > 1)
        .collect();
    assert_eq!(first_legs.len(), 2);
}

#[test]
fn turning_doors_off_moves_nothing() {
    let doorless = build(&Recipe {
        place_doors: false,
        ..Recipe::default()
    });
    assert_eq!(
        doorless.to_ascii(),
        build(&Recipe::default()).to_ascii().replace('+', ".")
    );
}
