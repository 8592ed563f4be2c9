//! Endless worlds: their guarantees, their changes and their saves.

use std::collections::BTreeSet;

use mapgen_core::grid::{Cell, Grid, Rect};
use mapgen_core::level::Pieces;
use mapgen_core::map::{CellKind, CellState, Change};
use mapgen_core::recipe::{Algorithm, Placement, Prefab, SpawnRule, Zone};
use mapgen_core::world::{REACH, World};
use mapgen_core::{Level, Map, Ratio, Recipe, Result, Save};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

const HOME: Cell = Cell::new(0, 0);

fn shrine() -> Prefab {
    let cells = "###+###\n#.....#\n+..a..#\n#.....#\n#######".into();
    Prefab {
        name: "shrine".into(),
        cells,
        min_count: 0,
        max_count: 2,
        allow_rotation: true,
        ..Prefab::default()
    }
}

fn furnished(algorithm: Algorithm, seed: i64) -> Recipe {
    let crates = SpawnRule {
        name: "crates".into(),
        count: 6,
        blocks_movement: true,
        ..SpawnRule::default()
    };
    Recipe {
        algorithm,
        seed,
        prefabs: vec![shrine()],
        spawn_rules: vec![crates],
        ..Recipe::default()
    }
}

fn caves() -> Level<World> {
    Level::new(World::new(&furnished(Algorithm::Caves, 7), 32).unwrap())
}

fn save(world: &Level<World>) -> String {
    Save::of(world).to_text().unwrap()
}

fn load(text: &str) -> Result<Level<World>> {
    Save::parse::<World>(text)?.restore()
}

fn state(world: &mut Level<World>, cell: Cell) -> CellState {
    world.ask(cell, Map::state).unwrap_or_default()
}

fn cells_of(world: &World, chunks: Rect) -> Rect {
    world
        .area_of(chunks.min)
        .union(world.area_of(chunks.end - Cell::splat(1)))
}

fn spawn_ids(world: &mut World, coords: Cell) -> Vec<i64> {
    world
        .chunk(coords)
        .unwrap()
        .spawns()
        .map(|spawn| spawn.id)
        .collect()
}

/// Pushes everything else out of the cache.
fn travel(world: &mut World) {
    (100..140).for_each(|x| _ = world.chunk(Cell::new(x, 9)));
}

fn is_one_region(cells: &Grid<CellState>) -> bool {
    let mut left: BTreeSet<Cell> = cells
        .bounds()
        .cells()
        .filter(|&cell| cells[cell].is_passable())
        .collect();
    let mut stack = vec![left.pop_first().expect("there is floor")];
    while let Some(cell) = stack.pop() {
        stack.extend(
            cell.neighbors()
                .into_iter()
                .filter(|next| left.remove(next)),
        );
    }
    left.is_empty()
}

fn is_closed(cells: &Grid<CellState>) -> bool {
    let mut open = cells
        .bounds()
        .cells()
        .filter(|&cell| cells[cell].is_passable());
    open.all(|cell| {
        cell.ring()
            .iter()
            .all(|&other| cells.get(other) != Some(CellState::Empty))
    })
}

prop_compose! {
    fn recipes()(
        // The land of the outdoors need not be in one piece, and has tests of its own.
        algorithm in prop::sample::select(&Algorithm::ALL[..Algorithm::Outdoors as usize]),
        seed: i64,
        corridor_width in 1..=5,
        (room_min_size, extra, max_rooms, room_shapes) in (3..=12, 0..40, 1..40, 1..=15),
        (grid_x, grid_y) in (3..=12, 3..=12),
        share in prop_oneof![Just(0), Just(100), 20..70i64],
        prefab_count in 0..6,
    ) -> Recipe {
        Recipe {
            corridor_width,
            room_min_size,
            room_max_size: room_min_size + extra,
            max_rooms,
            room_shapes,
            grid_room_size: Cell::new(grid_x, grid_y),
            cave_fill: Ratio::percent(share),
            coverage: Ratio::percent(share),
            prefabs: vec![Prefab { max_count: prefab_count, ..shrine() }],
            ..furnished(algorithm, seed)
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 200,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_rectangle_of_chunks_is_one_closed_region(
        recipe in recipes(),
        size in prop_oneof![16..24, 16..72],
        x in prop_oneof![-2..2, -10_000_000..10_000_000],
        y in -2..2,
    ) {
        let mut world = World::new(&recipe, size + 2 * (recipe.corridor_width - 1)).unwrap();
        let size = world.chunk_size();
        let first = Cell::new(x, y);
        for shape in [Cell::new(1, 1), Cell::new(2, 1), Cell::new(1, 2), Cell::new(2, 2)] {
            let area = cells_of(&world, Rect::new(first, shape));
            let mut cells = world.sample(area, Map::state);
            prop_assert!(is_closed(&cells) && is_one_region(&cells), "{}", world.chunk(first).unwrap().to_ascii());
            for coords in Rect::new(first, shape).cells() {
                let offset = (coords - first) * size;
                world.chunk(coords).unwrap().spawns().for_each(|s| cells[s.cell + offset] = CellState::Wall);
            }
            prop_assert!(is_one_region(&cells), "blocking spawns cut {}", world.chunk(first).unwrap().to_ascii());
        }
    }
}

#[test]
fn the_order_of_loading_changes_nothing_but_the_seed_does() {
    let chunks: Vec<Cell> = Rect::of_cell(HOME).grown(1).cells().collect();
    for algorithm in Algorithm::ALL {
        let prints = |seed: i64, order: Vec<usize>| {
            let mut world = World::new(&furnished(algorithm, seed), 32).unwrap();
            order
                .into_iter()
                .for_each(|index| _ = world.chunk(chunks[index]));
            chunks
                .iter()
                .map(|&coords| world.chunk(coords).unwrap().fingerprint())
                .collect::<Vec<_>>()
        };
        let forwards = prints(1, Vec::new());
        assert_eq!(prints(1, vec![8, 2, 6, 4, 7, 0]), forwards);
        assert_eq!(
            forwards
                .iter()
                .chain(&prints(2, Vec::new()))
                .collect::<BTreeSet<_>>()
                .len(),
            18
        );
    }
}

#[test]
fn caves_are_as_open_on_chunk_borders_as_elsewhere() {
    let cells = World::new(
        &Recipe {
            algorithm: Algorithm::Caves,
            ..Recipe::default()
        },
        32,
    )
    .unwrap()
    .sample(Rect::of_size(Cell::splat(320)), Map::state);
    let passages = |offset: i32| {
        let pairs = (0..9).flat_map(|n| {
            (0..320).map(move |y| [0, 1].map(|dx| Cell::new(n * 32 + offset + dx, y)))
        });
        pairs
            .filter(|pair| pair.iter().all(|&cell| cells[cell].is_passable()))
            .count()
    };
    assert!(
        passages(31) * 10 > passages(15) * 8,
        "{} and {}",
        passages(31),
        passages(15)
    );
}

#[test]
fn counts_are_per_chunk_and_ids_differ_between_chunks() {
    let mut world = World::new(&furnished(Algorithm::Rooms, 3), 40).unwrap();
    let mut ids = BTreeSet::new();
    let mut shrine_counts = BTreeSet::new();
    for coords in Rect::of_cell(HOME).grown(2).cells() {
        ids.extend(spawn_ids(&mut world, coords));
        let chunk = world.chunk(coords).unwrap();
        let shrines: Vec<_> = chunk
            .rooms()
            .list
            .iter()
            .filter(|room| room.prefab.is_some())
            .collect();
        assert!(
            shrines
                .iter()
                .all(|room| room.area == 15 && chunk.bounds().encloses(room.rect.grown(1)))
        );
        shrine_counts.insert(shrines.len());
    }
    assert_eq!((ids.len(), shrine_counts), (25 * 6, [0, 1, 2].into()));
}

#[test]
fn digging_on_a_corner_grows_walls_in_all_four_chunks() {
    let around = Rect::of_cell(HOME).grown(1);
    let mut worlds =
        (0..99).map(|seed| World::new(&furnished(Algorithm::Rooms, seed), 64).unwrap());
    let is_rock =
        |world: &mut World| world.sample(around, Map::state).values() == [CellState::Empty; 9];
    let mut world = Level::new(
        worlds
            .find_map(|mut world| is_rock(&mut world).then_some(world))
            .unwrap(),
    );
    world.set_cell(HOME, CellKind::Floor).unwrap();
    let logged = world.history().edits.since(0).unwrap();
    assert!(
        logged.len() == 9
            && around
                .cells()
                .all(|cell| logged.contains(&Change::Cell(cell)))
    );
    travel(&mut world);
    assert!(
        is_closed(&world.sample(around.grown(1), Map::state))
            && state(&mut world, HOME) == CellState::Floor
    );
    let refusal = world
        .set_cell(Cell::new(-1, -1), CellKind::Empty)
        .unwrap_err();
    assert!(
        refusal
            .to_string()
            .starts_with("Cell (-1, -1) touches floor")
    );
}

#[test]
fn a_doorway_across_a_border_opens_as_one() {
    let mut world = caves();
    let doors = [Cell::new(-1, 5), Cell::new(0, 5)];
    doors
        .iter()
        .for_each(|&door| world.set_cell(door, CellKind::Door).unwrap());
    world.set_door_open(doors[1], true).unwrap();
    assert_eq!(
        doors.map(|door| state(&mut world, door)),
        [CellState::OpenDoor; 2]
    );
    let refusal = world.set_door_open(Cell::new(-40, 70), true).unwrap_err();
    assert_eq!(refusal.to_string(), "Cell (-40, 70) is not a door.");
}

/// A world with every kind of change, and the two spawns that were changed.
fn played() -> (Level<World>, [i64; 2]) {
    let mut world = caves();
    let ids = [
        spawn_ids(&mut world, HOME)[0],
        spawn_ids(&mut world, Cell::new(-1, 2))[1],
    ];
    world.remove_spawn(ids[0]).unwrap();
    world.set_spawn_state(ids[1], "opened").unwrap();
    (-3..3).for_each(|x| world.set_cell(Cell::new(x, -1), CellKind::Door).unwrap());
    world.mark_explored([Cell::new(40_000, -7), Cell::new(3, 3)]);
    (world, ids)
}

fn assert_played(world: &mut Level<World>, ids: [i64; 2]) {
    assert_eq!(world.spawn_state(ids[1]), "opened");
    assert_eq!(spawn_ids(world, HOME), spawn_ids(&mut caves(), HOME)[1..]);
    assert!((-3..3).all(|x| state(world, Cell::new(x, -1)) == CellState::Door));
    assert_eq!(
        [40_000, 40_001].map(|x| world.ask(Cell::new(x, -7), Map::is_explored) == Some(true)),
        [true, false]
    );
}

#[test]
fn changes_survive_the_cache_and_a_save() {
    let (mut world, ids) = played();
    let text = save(&world);
    travel(&mut world);
    assert_eq!(save(&world), text);
    assert_played(&mut world, ids);
    let mut loaded = load(&text).unwrap();
    assert_eq!(save(&loaded), text);
    assert_played(&mut loaded, ids);
}

#[test]
fn the_spawns_of_a_pinned_chunk_stay_known_however_far_the_world_moves_on() {
    for is_pinned in [false, true] {
        let mut world = caves();
        let id = spawn_ids(&mut world, HOME)[0];
        world.set_pinned(HOME, is_pinned);
        travel(&mut world);
        assert_eq!(world.remove_spawn(id).is_ok(), is_pinned);
    }
}

#[test]
fn the_cache_is_bounded_but_holds_what_is_kept() {
    let mut world = caves();
    world.keep(vec![Rect::of_cell(HOME)]);
    let [kept, dropped] = [HOME, Cell::new(5, 5)].map(|coords| spawn_ids(&mut world, coords)[0]);
    travel(&mut world);
    assert_eq!(world.cached_chunks(), 65);
    assert_eq!(
        [kept, dropped].map(|id| world.remove_spawn(id).is_ok()),
        [true, false]
    );
}

#[test]
fn the_world_ends_without_overflow() {
    for size in [16, 255] {
        let mut world = Level::new(World::new(&furnished(Algorithm::Caves, 1), size).unwrap());
        for far in [REACH - 1, 1 - REACH] {
            assert!(world.ask(Cell::splat(far), Map::state).is_some());
        }
        for beyond in [i32::MAX, i32::MIN, REACH + 256].map(Cell::splat) {
            world.mark_explored([beyond]);
            assert_eq!(
                (
                    state(&mut world, beyond),
                    world.ask(beyond, Map::is_explored) == Some(true)
                ),
                (CellState::Empty, false)
            );
            assert!(
                world.set_cell(beyond, CellKind::Floor).is_err() && world.chunk(beyond).is_none()
            );
        }
    }
}

#[test]
fn damaged_saves_are_refused_with_the_cause() {
    let good: Value = serde_json::from_str(&save(&played().0)).unwrap();
    for (place, value, cause) in [
        ("/format", json!("map_generator"), "does not come from"),
        ("/chunk_size", json!(100_000), "chunk_size is 100000"),
        ("/recipe/seed", json!("8"), "fingerprint"),
        ("/recipe/corridor_width", json!(99), "corridor_width"),
        ("/chunks/0/0", json!([5, 5]), "out of order"),
        (
            "/chunks/0/0",
            json!([0, i32::MIN]),
            "the changes lie past the end of the world",
        ),
        (
            "/chunks/0/1/cells",
            json!([[30, 0, 9, "floor"]]),
            "in chunk (-1, -1)",
        ),
        ("/chunks/2/1/explored", json!([1000, 1000]), "past the end"),
    ] {
        let mut save = good.clone();
        *save.pointer_mut(place).unwrap() = value;
        let message = load(&save.to_string()).err().expect(place).to_string();
        assert!(message.contains(cause), "{place}: {message}");
    }
}

#[test]
fn a_chunk_is_built_only_when_needed_and_warns_if_its_changes_then_do_not_fit() {
    let good = save(&played().0);
    let mut save: Value = serde_json::from_str(&good).unwrap();
    let far = Cell::new(900, 900);
    let changes =
        json!([far, {"cells": [], "removed_spawns": ["12"], "spawn_states": [], "explored": []}]);
    save["chunks"].as_array_mut().unwrap().push(changes);
    let mut world = load(&save.to_string()).unwrap();
    assert_eq!(world.warnings, []);
    world.chunk(far).unwrap();
    let [warning] = &world.warnings[..] else {
        panic!("{:?}", world.warnings)
    };
    assert!(
        ["(900, 900)", "no spawn with id 12"]
            .iter()
            .all(|part| warning.to_string().contains(part)),
        "{warning}"
    );
}

#[test]
fn a_chunk_keeps_all_of_its_saved_changes_even_if_some_do_not_fit() {
    let mut fresh = caves();
    let far = Cell::new(900, 900);
    let chunk = fresh.chunk(far).unwrap();
    let floor = chunk.rooms().list[0].center;
    let is_rock = |&cell: &Cell| {
        Rect::of_cell(cell)
            .grown(1)
            .cells()
            .all(|other| chunk.cells().get(other) == Some(CellState::Empty))
    };
    let rock = chunk.bounds().cells().find(is_rock).unwrap();
    let mut cells = [(floor, "door"), (rock, "floor")];
    cells.sort();
    let cells = cells.map(|(cell, state)| json!([cell.x, cell.y, 1, state]));
    let mut edited: Value = serde_json::from_str(&save(&fresh)).unwrap();
    edited["chunks"] = json!([[far, {"cells": cells, "removed_spawns": ["12"], "spawn_states": [], "explored": []}]]);

    let mut world = load(&edited.to_string()).unwrap();
    let chunk = world.chunk(far).unwrap();
    assert_eq!(
        [chunk.state(floor), chunk.state(rock)],
        [CellState::Door, CellState::Floor]
    );
    assert_eq!(
        rock.ring().map(|cell| chunk.state(cell)),
        [CellState::Wall; 8]
    );
    assert_eq!(world.warnings.len(), 1);
    travel(&mut world);
    assert!(save(&world).contains(r#""removed_spawns":["12"]"#));

    edited["chunks"][0][1]["sealed_rooms"] = json!([0]);
    let refusal = load(&edited.to_string()).err().unwrap().to_string();
    assert!(refusal.contains("sealed"), "{refusal}");
}

#[test]
fn meaningless_settings_are_named_and_change_nothing() {
    let mut recipe = furnished(Algorithm::Rooms, 1);
    let print = |recipe: &Recipe| {
        World::new(recipe, 32)
            .unwrap()
            .chunk(HOME)
            .unwrap()
            .fingerprint()
    };
    let plain = print(&recipe);
    assert_eq!(World::new(&recipe, 32).unwrap().warnings, []);
    recipe.lock_count = 2;
    recipe.zones = vec![Zone::default()];
    recipe.map_width = 0;
    recipe.prefabs[0].min_count = 2;
    recipe.prefabs.push(Prefab {
        name: "lobby".into(),
        placement: Placement::Start,
        ..shrine()
    });
    recipe.spawn_rules[0].min_start_distance = 9;
    recipe.spawn_rules.push(SpawnRule {
        name: "key".into(),
        placement: Placement::Key,
        ..SpawnRule::default()
    });
    let topics = [
        "lock_count",
        "zones",
        "min_count",
        "lobby",
        "min_start_distance",
        "\"key\"",
    ];
    let warnings = World::new(&recipe, 32).unwrap().warnings;
    assert!(
        warnings.len() == 6
            && warnings
                .iter()
                .zip(topics)
                .all(|(w, topic)| w.to_string().contains(topic)),
        "{warnings:?}"
    );
    assert_eq!(print(&recipe), plain);
}

#[test]
fn rooms_too_large_for_a_chunk_are_refused() {
    let refusal = World::new(
        &Recipe {
            room_min_size: 13,
            room_max_size: 14,
            ..Recipe::default()
        },
        16,
    )
    .err();
    assert!(refusal.is_some_and(|error| error.to_string().contains("raise chunk_size")));
}

#[test]
fn chunks_dug_elsewhere_are_the_same_and_never_replace_an_edited_one() {
    let mut world = caves();
    let builder = world.builder();
    let missing = world.missing(HOME);
    assert_eq!(missing.len(), 9);
    let dig_all = move || {
        missing
            .into_iter()
            .rev()
            .map(|coords| builder.build(coords))
            .collect::<Vec<_>>()
    };
    std::thread::spawn(dig_all)
        .join()
        .unwrap()
        .into_iter()
        .for_each(|dug| world.insert_chunk(dug));
    assert_eq!(world.missing(HOME), []);
    assert_eq!(
        world.chunk(HOME).unwrap().to_ascii(),
        caves().chunk(HOME).unwrap().to_ascii()
    );

    world.set_cell(Cell::new(5, 5), CellKind::Door).unwrap();
    let again = world.builder().build(HOME);
    world.insert_chunk(again);
    assert_eq!(state(&mut world, Cell::new(5, 5)), CellState::Door);
}
