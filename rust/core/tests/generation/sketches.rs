//! What sketches and `min_main_path` do, beyond what `checks` holds every map to.

use mapgen_core::grid::{Cell, Grid, Rect};
use mapgen_core::map::CellState;
use mapgen_core::recipe::{Algorithm, Placement, Sketch, SketchRoom};
use mapgen_core::{Level, Map, Recipe, Save, generate};

use crate::checks;
use crate::dice::Dice;
use crate::support::{
    SHRINE, assert_mentions, build, cells_where, maps, maps_of_unplanned_algorithms, open_cells,
    prefab, ready_made_features, warnings,
};

fn sketched(side: i32, kind: impl Fn(Cell) -> u8) -> Recipe {
    let kinds: Vec<u8> = Rect::square(Cell::default(), side)
        .cells()
        .map(kind)
        .collect();
    Recipe {
        map_width: side,
        map_height: side,
        sketch: Some(Sketch::of_cells(&kinds, &[])),
        ..Recipe::default()
    }
}

/// A perfect maze, by a depth-first walk.
fn maze(case: u64) -> Recipe {
    let dice = &mut Dice::new(case);
    let mut kinds = Grid::new(Cell::splat(41), 2);
    let mut trail = vec![Cell::splat(1)];
    while let Some(&cell) = trail.last() {
        kinds[cell] = 1;
        let ways = Vec::from_iter(
            cell.neighbors()
                .into_iter()
                .filter(|&next| kinds.get(next * 2 - cell) == Some(2)),
        );
        if ways.is_empty() {
            trail.pop();
        } else {
            let next = dice.pick(&ways);
            kinds[next] = 1;
            trail.push(next * 2 - cell);
        }
    }
    sketched(41, |cell| kinds[cell])
}

#[test]
fn a_maze_stays_as_drawn_and_has_dead_ends_and_locks() {
    for case in 0..20 {
        let map = build(&Recipe {
            lock_count: 2,
            ..maze(case)
        });
        checks::all(&map);
        ensure!(
            map,
            open_cells(&map).len() == 2 * 20 * 20 - 1 && map.warnings().is_empty(),
            "{:?}",
            map.warnings()
        );
        ensure!(
            map,
            map.metrics().dead_ends >= 2 && map.metrics().loops == 0 && map.locks().len() == 2,
            "{:?}",
            map.metrics()
        );
    }
}

#[test]
fn every_algorithm_fills_a_round_tower_around_its_drawn_hall() {
    let hall = Rect::new(Cell::new(34, 64), Cell::new(12, 6));
    let mut tower = sketched(80, |cell| {
        if hall.contains(cell) {
            1
        } else {
            3 * u8::from(cell.distance_squared(Cell::splat(40)) > 37 * 37)
        }
    });
    let sketch = tower.sketch.as_mut().unwrap();
    sketch.start = Some(Cell::new(36, 68));
    sketch.rooms = vec![SketchRoom {
        corner: hall.min,
        size: hall.size(),
        role: "hall".into(),
    }];
    for map in maps_of_unplanned_algorithms(
        Recipe {
            lock_count: 1,
            ..tower
        },
        5,
    ) {
        checks::all(&map);
        let room = &map.rooms()[map.rooms().id_at(map.ends().unwrap().start).unwrap()];
        ensure!(
            map,
            (room.rect, map.role_of(room)) == (hall, "hall") && open_cells(&map).len() > 500,
            "{room:?}"
        );
        assert_eq!(
            Save::parse::<Map>(&Save::of(&Level::new(map.clone())).to_text().unwrap())
                .unwrap()
                .restore::<Map>()
                .unwrap()
                .to_ascii(),
            map.to_ascii()
        );
    }
}

#[test]
fn rooms_that_are_drawn_wall_to_wall_get_doors() {
    let mut packed = sketched(25, |cell| {
        if cell.x % 6 > 0 && cell.y % 6 > 0 {
            1
        } else {
            2
        }
    });
    let room = |slot: Cell| SketchRoom {
        corner: slot * 6 + Cell::splat(1),
        size: Cell::splat(5),
        role: String::new(),
    };
    packed.sketch.as_mut().unwrap().rooms =
        Rect::square(Cell::default(), 4).cells().map(room).collect();
    let map = build(&packed);
    checks::all(&map);
    assert_eq!(
        (
            map.rooms().list.len(),
            cells_where(&map, |state| state == CellState::Door).len()
        ),
        (16, 15)
    );
    let is_in_the_middle = |door: &Cell| door.x % 6 == 3 || door.y % 6 == 3;
    ensure!(
        map,
        cells_where(&map, |state| state == CellState::Door)
            .iter()
            .all(is_in_the_middle),
        "off centre"
    );
}

#[test]
fn islands_are_joined_by_the_bridges_of_their_sea() {
    let inner = Rect::square(Cell::splat(1), 28);
    let sea: Vec<u8> = Rect::square(Cell::default(), 30)
        .cells()
        .map(|cell| u8::from(cell.y / 10 != 1 || cell.x / 10 == 1))
        .collect();
    let mut islands = sketched(30, |cell| 2 - u8::from(inner.contains(cell)));
    islands.map_features = ready_made_features();
    islands
        .map_features
        .iter_mut()
        .for_each(|feature| feature.coverage = mapgen_core::Ratio::ZERO);
    islands.sketch.as_mut().unwrap().feature_runs = Sketch::of_cells(&[], &sea).feature_runs;
    let map = build(&islands);
    checks::all(&map);
    assert_eq!(
        ["water", "bridge"].map(|name| map.feature_cells(name).len()),
        [28 * 28 - 180 - 10, 10]
    );
}

#[test]
fn a_bad_sketch_is_refused_with_the_cause() {
    let refusal = |recipe: &Recipe| generate(recipe, &mut ()).unwrap_err().to_string();
    let sealed = sketched(30, |cell| {
        if cell == Cell::new(5, 6) {
            1
        } else {
            3 * u8::from(cell.distance_squared(Cell::new(5, 6)) < 3)
        }
    });
    assert_mentions(&refusal(&sealed), &["(5, 6)", "sealed off"]);
    assert_mentions(&refusal(&sketched(30, |_| 3)), &["too little floor"]);
    assert_mentions(
        &refusal(&Recipe {
            map_width: 20,
            ..maze(0)
        }),
        &["more cells than"],
    );
    assert_mentions(
        &refusal(&Recipe {
            prefabs: vec![prefab("vault", SHRINE, Placement::Anywhere)],
            ..maze(0)
        }),
        &["vault", "free cells"],
    );
}

#[test]
fn min_main_path_is_met_or_the_longest_is_kept() {
    let lair = vec![prefab("lair", SHRINE, Placement::Exit)];
    for (algorithm, prefabs) in [(Algorithm::Rooms, lair), (Algorithm::Caves, Vec::new())] {
        let plain = Recipe {
            algorithm,
            prefabs,
            max_rooms: 14,
            ..Recipe::default()
        };
        let lengths = |min_main_path| {
            Vec::from_iter(
                maps(
                    Recipe {
                        min_main_path,
                        ..plain.clone()
                    },
                    12,
                )
                .inspect(checks::all)
                .map(|map| map.rooms().main_path.len()),
            )
        };
        let before = lengths(0);
        let longest = *lengths(0).iter().max().unwrap();
        let after = lengths(longest as i32);
        assert!(
            before.iter().any(|&length| length < longest)
                && after.iter().all(|&length| length >= longest),
            "{before:?} {after:?}"
        );
        let hopeless = build(&Recipe {
            min_main_path: 999,
            ..plain
        });
        assert_mentions(
            &warnings(&hopeless).concat(),
            &["128 tries", "min_main_path is 999"],
        );
        assert!(hopeless.rooms().main_path.len() >= longest);
    }
}
