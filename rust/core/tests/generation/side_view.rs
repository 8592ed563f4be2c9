use mapgen_core::grid::Cell;
use mapgen_core::jumping::{Flight, MoveKind, PathMove};
use mapgen_core::map::CellKind;
use mapgen_core::recipe::{Algorithm, Feature, FeatureShape, Jumper, Placement, Prefab, SpawnRule};

use mapgen_core::{Map, Ratio, Recipe};

use crate::checks;
use crate::dice::Dice;
use crate::platformer::{Attempt, Platformer, Tile, tile_of};
use crate::support::{
    assert_mentions, build, indoor_algorithms, maps, prefab, recipe, refusal, rule,
};

fn side_view(algorithm: Algorithm) -> Recipe {
    Recipe {
        side_view: Some(Jumper::default()),
        ..recipe(algorithm)
    }
}

fn small(algorithm: Algorithm) -> Recipe {
    Recipe {
        map_width: 80,
        map_height: 48,
        max_rooms: 8,
        ..side_view(algorithm)
    }
}

fn with_jumper(change: impl FnOnce(&mut Jumper)) -> Recipe {
    let mut recipe = small(Algorithm::Caves);
    change(recipe.side_view.as_mut().unwrap());
    recipe
}

fn liquid(name: &str, walkable: bool) -> Feature {
    Feature {
        name: name.into(),
        shape: FeatureShape::Lake,
        walkable,
        ..Feature::default()
    }
}

fn count(map: &Map, test: impl Fn(Cell) -> bool) -> usize {
    map.bounds().cells().filter(|&cell| test(cell)).count()
}

#[test]
fn default_caves_have_few_platforms_and_little_ground_out_of_reach() {
    let mut figures = Vec::new();
    for map in maps(side_view(Algorithm::Caves), 12) {
        let game = Platformer::of(&map);
        let start = game.spots_on(map.ends().unwrap().start).next().unwrap();
        let [reached, _] = game.explore(start, &game.spots_around(start), |_, _| [true; 2]);
        let standable = count(&map, |cell| {
            game.spots_on(cell).any(|spot| spot.x == 2 * cell.x + 1)
        });
        let in_reach = count(&map, |cell| {
            game.spots_on(cell)
                .any(|spot| spot.x == 2 * cell.x + 1 && reached[spot])
        });
        let open = count(&map, |cell| map.is_passable(cell));
        let platforms = count(&map, |cell| tile_of(&map, cell) == Tile::Platform);
        figures.push([1000 * platforms / open, 1000 * in_reach / standable]);
    }
    println!("platforms and ground in reach, in thousandths: {figures:?}");
    assert!(
        figures
            .iter()
            .all(|&[platforms, in_reach]| platforms < 60 && in_reach >= 900),
        "{figures:?}"
    );
}

#[test]
fn every_algorithm_gives_a_valid_side_view_and_no_warning() {
    for map in indoor_algorithms().flat_map(|algorithm| maps(side_view(algorithm), 2)) {
        checks::all(&map);
        ensure!(map, map.warnings().is_empty(), "{:?}", map.warnings());
    }
}

#[test]
fn doors_of_generated_rooms_are_at_floor_level() {
    for algorithm in [
        Algorithm::Rooms,
        Algorithm::Bsp,
        Algorithm::RoomGrid,
        Algorithm::Accretion,
    ] {
        for map in maps(side_view(algorithm), 6) {
            ensure!(map, !map.doorways().is_empty(), "it has no door");
            for doorway in map.doorways() {
                let sill = Cell::new(doorway.rect.min.x, doorway.rect.end.y);
                let beside = [-1, 1].map(|x| sill + Cell::new(x, 0));
                let is_in_room = |cell| map.rooms().id_at(cell).is_some();
                ensure!(
                    map,
                    !beside.into_iter().any(is_in_room),
                    "the door above {sill} is high in its wall"
                );
            }
        }
    }
}

/// Each jump to the side of a path is played by the naive platformer, early and late, slow and fast.
#[test]
fn no_move_of_a_path_needs_perfect_timing() {
    let mut played = 0;
    for case in 0..120 {
        let mut dice = Dice::new(case);
        let jumper = std::iter::repeat_with(|| dice.jumper())
            .find(|it| Flight::checked(it).is_ok())
            .unwrap();
        let algorithm = dice.pick(&[Algorithm::Caves, Algorithm::Rooms]);
        let map = build(&Recipe {
            seed: case as i64,
            side_view: Some(jumper.clone()),
            ..small(algorithm)
        });
        let ends = map.ends().unwrap();
        let mut path = map.find_jump_path(ends.start, ends.exit);
        ensure!(
            map,
            path.first().map(|it| it.from) == Some(ends.start),
            "no path begins at the start"
        );
        ensure!(
            map,
            path.last().map(|it| it.to) == Some(ends.exit),
            "no path ends at the exit"
        );
        path.extend(map.find_jump_path(ends.exit, ends.start));

        for (rate, percent, lateness) in [
            (30.0, 100, 0.0),
            (60.0, 96, 0.016),
            (240.0, 104, -0.03),
            (240.0, 96, 0.028),
        ] {
            let mut game = Platformer::new(
                Platformer::of(&map).tiles,
                &Jumper {
                    run_speed: Ratio::from_f64(
                        jumper.run_speed.to_f64() * f64::from(percent) / 100.0,
                    )
                    .unwrap(),
                    ..jumper.clone()
                },
            );
            game.steps_a_second = rate;
            let x_of = |cell: Cell, offset: i32| f64::from(2 * cell.x + 1 + offset) / 2.0;
            let is_sideways = |step: &&PathMove| {
                x_of(step.from, step.offsets[0]) != x_of(step.to, step.offsets[1])
            };
            for step in path
                .iter()
                .filter(|step| step.kind == MoveKind::Jump)
                .filter(is_sideways)
            {
                let attempt = Attempt {
                    hangs: false,
                    jumps: true,
                    drops: false,
                    delay: f64::from(step.delay) / 1000.0 + lateness,
                    x: x_of(step.to, step.offsets[1]),
                };
                let landing = game.play(x_of(step.from, step.offsets[0]), step.from.y, attempt);
                let is_there =
                    landing.is_some_and(|(x, row)| row == step.to.y && (x - attempt.x).abs() < 1.6);
                ensure!(
                    map,
                    is_there,
                    "{step:?} ends at {landing:?}, at {rate} steps a second"
                );
                played += 1;
            }
        }
    }
    assert!(played > 2000, "{played}");
}

#[test]
fn a_jump_path_follows_digging_and_building() {
    let mut map = build(&small(Algorithm::Caves));
    let ends = map.ends().unwrap();
    let below = ends.start + Cell::new(0, 1);
    assert!(map.is_standable(ends.start) && !map.is_standable(ends.start - Cell::new(0, 1)));

    map.set_cell(below, CellKind::Floor).unwrap();
    assert!(!map.is_standable(ends.start) && map.is_standable(below));
    assert_eq!(
        map.find_jump_path(ends.exit, below).last().unwrap().to,
        below
    );

    map.set_cell(ends.start, CellKind::Wall).unwrap();
    assert_eq!(map.find_jump_path(ends.exit, below), []);
}

#[test]
fn a_view_from_above_has_nothing_to_stand_on() {
    let recipe = Recipe {
        spawn_rules: vec![rule("bat", Placement::Ceiling, 3)],
        ..Recipe::default()
    };
    let map = build(&recipe);
    let ends = map.ends().unwrap();
    assert!(map.bounds().cells().all(|cell| !map.is_standable(cell)));
    assert_eq!(map.find_jump_path(ends.start, ends.exit), []);
    assert_mentions(
        &crate::support::warnings(&map).concat(),
        &["\"bat\"", "side view"],
    );
}

#[test]
fn liquids_lie_level_in_basins() {
    let mut pools = 0;
    for algorithm in [Algorithm::Caves, Algorithm::Rooms] {
        let recipe = Recipe {
            map_features: vec![liquid("water", true), liquid("lava", false)],
            ..small(algorithm)
        };
        for map in maps(recipe, 8) {
            checks::all(&map);
            for name in ["water", "lava"] {
                let cells = map.feature_cells(name);
                let is_missed = crate::support::warnings(&map).concat().contains(name);
                ensure!(
                    map,
                    cells.is_empty() == is_missed,
                    "{name} is missing, and nothing says so"
                );
                pools += usize::from(!cells.is_empty());
                let holds = |cell| cells.contains(&cell) || tile_of(&map, cell) == Tile::Rock;
                for &cell in &cells {
                    let [_, right, down, left] = cell.neighbors();
                    ensure!(
                        map,
                        [right, down, left].into_iter().all(holds),
                        "{name} spills at {cell}"
                    );
                }
            }
        }
    }
    assert!(pools >= 30, "{pools} of 32");
}

#[test]
fn spawns_stand_hang_or_float_as_they_ask() {
    let crates = SpawnRule {
        blocks_movement: true,
        ..rule("crate", Placement::Anywhere, 6)
    };
    let spawn_rules = vec![
        crates,
        rule("bat", Placement::Ceiling, 20),
        rule("coin", Placement::Air, 20),
        rule("slime", Placement::Anywhere, 20),
    ];
    for map in maps(
        Recipe {
            spawn_rules,
            ..small(Algorithm::Caves)
        },
        5,
    ) {
        checks::all(&map);
        assert_eq!(map.spawns().count(), 66);
    }
}

#[test]
fn the_ready_made_kinds_furnish_a_side_view() {
    for map in maps(crate::kinds::furnished(small(Algorithm::Bsp)), 4) {
        checks::all(&map);
        ensure!(
            map,
            map.spawns().count() >= 8,
            "its rooms are bare: {}",
            map.spawns().count()
        );
    }
}

const TOWER: &str = "\
########
#......+
#......+
#...####
#......#
#......#
+......#
+......#
########";

#[test]
fn a_prefab_that_cannot_be_crossed_is_refused_with_its_entrance() {
    let with = |cells: &str| Recipe {
        prefabs: vec![Prefab {
            allow_rotation: true,
            allow_mirror: true,
            ..prefab("tower", cells, Placement::Anywhere)
        }],
        ..small(Algorithm::Rooms)
    };
    assert_mentions(
        &refusal(&with(TOWER)),
        &["\"tower\"", "line 2, column 8", "entrance", "platform"],
    );

    let mended = TOWER.replace(
        "#......#\n#......#\n+......#",
        "#.==...#\n#......#\n+.==...#",
    );
    for map in maps(with(&mended), 8) {
        checks::all(&map);
        let (id, _) = map
            .rooms()
            .iter()
            .find(|(_, room)| room.prefab.is_some())
            .unwrap();
        let platforms = map
            .rooms()
            .cells(id)
            .filter(|&cell| tile_of(&map, cell) == Tile::Platform);
        assert_eq!(
            platforms.count(),
            4,
            "it keeps its own platforms, and gets no others"
        );
    }
}

#[test]
fn a_prefab_with_low_doors_still_takes_part() {
    let hut = prefab(
        "hut",
        "#######\n#.....#\n+.....+\n#######",
        Placement::Anywhere,
    );
    for algorithm in [Algorithm::Rooms, Algorithm::Caves] {
        for map in maps(
            Recipe {
                prefabs: vec![hut.clone()],
                ..small(algorithm)
            },
            8,
        ) {
            checks::all(&map);
            ensure!(map, map.warnings().is_empty(), "{:?}", map.warnings());
        }
    }
}

#[test]
fn a_pit_that_a_body_just_scrapes_into_is_a_trap() {
    let well = "#########\n+.......+\n+.......+\n+.......+\n####.####\n####.####\n####.####\n####.####\n#########";
    let with_width = |percent| Recipe {
        prefabs: vec![prefab("well", well, Placement::Anywhere)],
        ..with_jumper(|it| it.body_width = Ratio::percent(percent))
    };
    assert_mentions(&refusal(&with_width(100)), &["\"well\"", "cannot get back"]);
    checks::all(&build(&with_width(110)));
}

#[test]
fn a_climber_cannot_walk_over_a_gap_that_they_just_fit_into() {
    let lava = Feature {
        name: "lava".into(),
        symbol: "~".into(),
        walkable: false,
        shape: FeatureShape::None,
        ..Feature::default()
    };
    let hall = "#########\n+.......+\n+.......+\n+.......+\n####~####\n#########";
    let with_width = |percent| Recipe {
        prefabs: vec![prefab("hall", hall, Placement::Anywhere)],
        map_features: vec![lava.clone()],
        ..with_jumper(|it| {
            it.body_width = Ratio::percent(percent);
            it.jump_speed = Ratio::ZERO;
            it.climbs_ladders = true;
        })
    };
    assert_mentions(&refusal(&with_width(95)), &["\"hall\"", "entrance"]);
    checks::all(&build(&with_width(150)));
}

#[test]
fn impossible_jumpers_are_refused_with_the_reason() {
    let weak = with_jumper(|it| it.jump_speed = Ratio::whole(10));
    assert_mentions(&refusal(&weak), &["0.82 cells high", "climbs_ladders"]);
    assert_mentions(
        &refusal(&with_jumper(|it| it.gravity = Ratio::ZERO)),
        &["gravity of side_view"],
    );
    assert_mentions(
        &refusal(&with_jumper(|it| it.run_speed = Ratio::ZERO)),
        &["run_speed"],
    );
    assert_mentions(
        &refusal(&with_jumper(|it| it.jump_speed = Ratio::whole(90))),
        &["at most 32"],
    );
    assert_mentions(
        &refusal(&with_jumper(|it| it.body_width = Ratio::whole(3))),
        &["body", "2.875"],
    );
    assert_mentions(
        &refusal(&small(Algorithm::Outdoors)),
        &["ALGORITHM_OUTDOORS", "side_view"],
    );

    let climber = with_jumper(|it| {
        it.jump_speed = Ratio::ZERO;
        it.climbs_ladders = true;
    });
    checks::all(&build(&climber));
}

#[test]
fn a_sealed_fight_reaches_only_where_the_player_can_jump() {
    let map = build(&small(Algorithm::Caves));
    let start = map.ends().unwrap().start;
    let room = map.rooms().id_at(start).unwrap();
    let reach = mapgen_core::map::Arena::of(&map, room).reach(&map, start);
    assert!(reach.contains(&start) && reach.contains(&(start - Cell::new(0, 1))));
    let has_ground_near =
        |cell: Cell| (0..=2).any(|drop| map.is_standable(cell + Cell::new(0, drop)));
    assert!(reach.iter().all(|&cell| has_ground_near(cell)));
    assert!(map.rooms().cells(room).any(|cell| !reach.contains(&cell)));
}
