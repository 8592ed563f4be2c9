//! Edits of a world, its cache and its saves.

use mapgen_core::grid::{Cell, Rect};
use mapgen_core::level::Pieces;
use mapgen_core::map::{CellKind, CellState, Change};
use mapgen_core::recipe::Algorithm;
use mapgen_core::world::World;
use mapgen_core::{Level, Map};
use serde_json::{Value, json};

use crate::support::{HOME, caves, furnished, is_closed, load, save, spawn_ids, state, travel};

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
