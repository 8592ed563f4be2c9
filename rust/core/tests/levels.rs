//! What must hold in play for a finite map and an endless world alike. Each test runs on both.

use mapgen_core::grid::{Cell, Rect};
use mapgen_core::map::{CellKind, CellState, Change};
use mapgen_core::recipe::{Algorithm, Feature, FeatureShape, SpawnRule};
use mapgen_core::world::World;
use mapgen_core::{Level, Map, Recipe, Savable, Save, generate};

/// The cells that the tests play in: the whole of the map, and four chunks of the world.
const AREA: Rect = Rect {
    min: Cell::new(0, 0),
    end: Cell::new(64, 64),
};

fn recipe() -> Recipe {
    let mud = Feature {
        name: "mud".into(),
        shape: FeatureShape::None,
        move_cost: 9,
        ..Feature::default()
    };
    Recipe {
        algorithm: Algorithm::Rooms,
        map_width: 64,
        map_height: 64,
        max_rooms: 8,
        secret_doors: 1,
        map_features: vec![mud],
        spawn_rules: vec![SpawnRule {
            name: "chest".into(),
            count: 3,
            ..SpawnRule::default()
        }],
        ..Recipe::default()
    }
}

fn map() -> Level<Map> {
    Level::new(generate(&recipe(), &mut ()).unwrap())
}

fn world() -> Level<World> {
    let mut world = World::new(&recipe(), 32).unwrap();
    for coords in AREA.blocks(32).cells() {
        world.set_pinned(coords, true);
        world.chunk(coords);
        world.loaded.insert(coords);
    }
    Level::new(world)
}

macro_rules! on_both {
    ($($test:ident,)*) => {
        mod on_a_map {
            $(#[test]
            fn $test() {
                super::$test(super::map);
            })*
        }

        mod on_a_world {
            $(#[test]
            fn $test() {
                super::$test(super::world);
            })*
        }
    };
}

on_both! {
    digging_grows_walls,
    a_refused_edit_changes_nothing,
    repeating_an_edit_is_no_change,
    every_edit_survives_a_save,
    every_edit_reaches_a_guest_who_does_not_send_it_on,
    saving_changes_nothing,
    paths_are_cheapest_and_go_by_edits,
    sight_is_mutual_and_stops_at_walls,
}

type NewLevel<P> = fn() -> Level<P>;

fn state<P: Savable>(level: &mut Level<P>, cell: Cell) -> CellState {
    level.ask(cell, Map::state).unwrap_or_default()
}

fn cells_of<P: Savable>(level: &mut Level<P>, wanted: CellState) -> Vec<Cell> {
    AREA.cells()
        .filter(|&cell| state(level, cell) == wanted)
        .collect()
}

fn solid_rock<P: Savable>(level: &mut Level<P>) -> Cell {
    let is_rock = |&cell: &Cell| {
        Rect::of_cell(cell)
            .grown(1)
            .cells()
            .all(|other| state(level, other) == CellState::Empty)
    };
    AREA.grown(-2).cells().find(is_rock).unwrap()
}

fn spawn_ids<P: Savable>(level: &mut Level<P>) -> Vec<i64> {
    let ids = |piece: &Map, _| {
        piece
            .generated_spawns()
            .iter()
            .map(|spawn| spawn.id)
            .collect()
    };
    level.ask(AREA.min, ids).unwrap()
}

fn text_of<P: Savable>(level: &Level<P>) -> String {
    Save::of(level).to_text().unwrap()
}

/// One edit of each kind that both have, at places that do not depend on earlier edits. Making
/// them twice must change nothing more, so an edit that toggles needs a test of its own.
fn edit_everything<P: Savable>(level: &mut Level<P>, fresh: &mut Level<P>) {
    let ids = spawn_ids(fresh);
    let is_hidden = |piece: &Map, local| piece.hidden_cells().any(|cell| cell == local);
    let secret = AREA
        .cells()
        .find(|&cell| fresh.ask(cell, is_hidden).unwrap())
        .unwrap();
    level.set_cell(solid_rock(fresh), CellKind::Floor).unwrap();
    level
        .set_door_open(cells_of(fresh, CellState::Door)[0], true)
        .unwrap();
    level
        .set_feature(cells_of(fresh, CellState::Floor)[0], "mud")
        .unwrap();
    level.reveal(secret).unwrap();
    level.remove_spawn(ids[0]).unwrap();
    level.set_spawn_state(ids[1], "open").unwrap();
}

/// All that a player could tell two levels apart by.
fn describe<P: Savable>(level: &mut Level<P>) -> String {
    let of_cell = |piece: &Map, local| {
        (
            piece.state(local),
            piece.feature_id(local),
            piece.is_explored(local),
        )
    };
    let cells: Vec<_> = AREA.cells().map(|cell| level.ask(cell, of_cell)).collect();
    let left = level.ask(AREA.min, |piece, _| piece.spawns().count());
    let states: Vec<String> = spawn_ids(level)
        .into_iter()
        .map(|id| level.spawn_state(id).into())
        .collect();
    format!("{cells:?} {left:?} {states:?}")
}

fn digging_grows_walls<P: Savable>(new: NewLevel<P>) {
    let level = &mut new();
    let hole = solid_rock(level);
    let (result, mut changes) = level.track(|level| level.set_cell(hole, CellKind::Floor));
    changes.sort();
    assert_eq!(result, Ok(()));
    assert_eq!(
        changes,
        Vec::from_iter(Rect::of_cell(hole).grown(1).cells().map(Change::Cell))
    );
    assert_eq!(
        hole.ring().map(|cell| state(level, cell)),
        [CellState::Wall; 8]
    );
}

fn a_refused_edit_changes_nothing<P: Savable>(new: NewLevel<P>) {
    let level = &mut new();
    let floor = cells_of(level, CellState::Floor)[40];
    let rock = solid_rock(level);
    let before = text_of(level);
    let refusals = [
        (level.set_cell(floor, CellKind::Empty), "CELL_WALL"),
        (
            level.set_cell(Cell::splat(i32::MIN), CellKind::Wall),
            "Cell (-2147483648, -2147483648) is",
        ),
        (level.set_door_open(floor, true), "not a door"),
        (level.set_feature(rock, "mud"), "not floor"),
        (level.set_feature(floor, "lava"), "no such feature"),
        (level.reveal(floor), "no secret door"),
        (level.unlock(0), "no lock with id 0"),
        (level.set_room_sealed(999, true), "no room with id 999"),
        (level.remove_spawn(7), "spawn with id 7"),
        (level.set_spawn_state(7, "open"), "spawn with id 7"),
    ];
    for (result, cause) in refusals {
        let message = result.unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
    assert_eq!(text_of(level), before);
    assert_eq!(level.take_delta(), Ok(None));
}

fn repeating_an_edit_is_no_change<P: Savable>(new: NewLevel<P>) {
    let level = &mut new();
    edit_everything(level, &mut new());
    assert!(level.take_delta().unwrap().is_some());
    let ((), changes) = level.track(|level| edit_everything(level, &mut new()));
    assert_eq!(changes, []);
    assert_eq!(level.take_delta(), Ok(None));
}

fn every_edit_survives_a_save<P: Savable>(new: NewLevel<P>) {
    let level = &mut new();
    edit_everything(level, &mut new());
    level.mark_explored([Cell::new(31, 31), Cell::new(32, 32)]);
    let text = text_of(level);
    let loaded: &mut Level<P> = &mut Save::parse::<P>(&text).unwrap().restore().unwrap();
    assert!(text.contains(r#""version":3"#));
    assert_eq!(text_of(loaded), text);
    assert_eq!(describe(loaded), describe(level));
    assert_ne!(describe(loaded), describe(&mut new()));
    assert_eq!(loaded.take_delta(), Ok(None));
}

fn every_edit_reaches_a_guest_who_does_not_send_it_on<P: Savable>(new: NewLevel<P>) {
    let host = &mut new();
    let guest = &mut new();
    edit_everything(host, &mut new());
    guest
        .apply_delta(&host.take_delta().unwrap().unwrap())
        .unwrap();
    assert_eq!(describe(guest), describe(host));
    assert_eq!(text_of(guest), text_of(host));
    assert_eq!(guest.take_delta(), Ok(None));
}

fn saving_changes_nothing<P: Savable>(new: NewLevel<P>) {
    let saved = &mut new();
    let unsaved = &mut new();
    edit_everything(saved, &mut new());
    edit_everything(unsaved, &mut new());
    text_of(saved);
    assert_eq!(saved.take_delta(), unsaved.take_delta());
}

fn paths_are_cheapest_and_go_by_edits<P: Savable>(new: NewLevel<P>) {
    let level = &mut new();
    let hall = Rect::new(Cell::new(26, 30), Cell::new(12, 4));
    for cell in hall.grown(1).cells() {
        let kind = if hall.contains(cell) {
            CellKind::Floor
        } else {
            CellKind::Wall
        };
        level.set_cell(cell, kind).unwrap();
    }
    let from = hall.min;
    let to = from + Cell::new(11, 0);
    assert_eq!(
        level.find_path(from, to, false, &[]),
        Vec::from_iter(Rect::new(from, Cell::new(12, 1)).cells())
    );
    assert_eq!(
        level
            .find_path(from, hall.end - Cell::splat(1), true, &[])
            .len(),
        12
    );

    let middle = Cell::new(32, 30);
    assert_eq!(level.find_path(from, to, false, &[middle]).len(), 14);
    level.set_feature(middle, "mud").unwrap();
    let round_the_mud = level.find_path(from, to, false, &[]);
    assert!(round_the_mud.len() == 14 && !round_the_mud.contains(&middle));

    for y in hall.min.y..hall.end.y {
        level.set_cell(Cell::new(31, y), CellKind::Wall).unwrap();
    }
    assert_eq!(level.find_path(from, to, false, &[]), []);
    assert_eq!(level.find_path(from, Cell::splat(i32::MAX), true, &[]), []);
}

fn sight_is_mutual_and_stops_at_walls<P: Savable>(new: NewLevel<P>) {
    let level = &mut new();
    let hall = Rect::square(Cell::splat(29), 6);
    for cell in hall.grown(1).cells() {
        let kind = if hall.contains(cell) {
            CellKind::Floor
        } else {
            CellKind::Wall
        };
        level.set_cell(cell, kind).unwrap();
    }
    let far_corner = hall.end - Cell::splat(1);
    assert_eq!(
        level.field_of_view(hall.min, i32::MAX),
        Vec::from_iter(hall.grown(1).cells())
    );
    assert!(
        level.has_line_of_sight(hall.min, far_corner)
            && level.has_line_of_sight(far_corner, hall.min)
    );
    level.set_cell(Cell::splat(32), CellKind::Wall).unwrap();
    assert!(
        !level.has_line_of_sight(hall.min, far_corner)
            && !level.has_line_of_sight(far_corner, hall.min)
    );
    assert_eq!(level.field_of_view(Cell::splat(-1), 5), []);
}

#[test]
fn a_worlds_searches_keep_to_the_loaded_chunks() {
    let level = &mut world();
    let row = Rect::new(Cell::new(60, 5), Cell::new(8, 1));
    for cell in row.cells() {
        level.set_cell(cell, CellKind::Floor).unwrap();
    }
    let beyond = Cell::new(67, 5);
    assert_eq!(level.find_path(row.min, beyond, false, &[]), []);
    assert!(
        level
            .field_of_view(row.min, 99)
            .iter()
            .all(|&cell| AREA.contains(cell))
    );

    // A chunk that is left from before a teleport must not make the search huge.
    let far = Cell::splat(20_000_000);
    level.chunk(far);
    level.loaded.extend([Cell::new(2, 0), far]);
    assert_eq!(level.find_path(row.min, beyond, false, &[]).len(), 8);
    assert!(level.has_line_of_sight(row.min, beyond));
}

#[test]
fn a_misspelt_filter_gives_a_map_and_a_world_the_same_warning() {
    let mut recipe = recipe();
    recipe.spawn_rules[0].room_role = "vualt".into();
    recipe.map_features[0].shape = FeatureShape::Patch;
    recipe.map_features[0].room_role = "libary".into();
    let of_world = World::new(&recipe, 32).unwrap().warnings;
    assert_eq!(of_world.len(), 2);
    assert_eq!(generate(&recipe, &mut ()).unwrap().warnings(), of_world);
}

#[test]
fn a_save_with_the_fields_of_the_other_kind_is_refused() {
    let with_chunks = text_of(&map()).replace(r#""changes":"#, r#""chunks":[],"changes":"#);
    let error = Save::parse::<Map>(&with_chunks)
        .unwrap()
        .restore::<Map>()
        .unwrap_err();
    assert!(
        error.to_string().contains("both a map and a world"),
        "{error}"
    );
}
