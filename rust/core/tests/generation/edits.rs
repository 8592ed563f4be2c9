use mapgen_core::grid::Cell;
use mapgen_core::map::{CellKind, CellState, Change};
use mapgen_core::recipe::Placement;
use mapgen_core::{Level, Map, Recipe};

use crate::checks;
use crate::dice::Dice;
use crate::support::{
    Cells, assert_mentions, build, cells_where, maps_of_all_algorithms, parts, rule,
};

pub(crate) fn playable() -> Recipe {
    let spawn_rules = vec![rule("chest", Placement::Anywhere, 5)];
    Recipe {
        map_width: 60,
        map_height: 40,
        max_rooms: 8,
        corridor_width: 2,
        lock_count: 1,
        spawn_rules,
        ..Recipe::default()
    }
}

/// Makes changes of every kind. Some are refused.
pub(crate) fn play(map: &mut Level<Map>, dice: &mut Dice, moves: usize) {
    let ids: Vec<i64> = map.spawns().map(|spawn| spawn.id).chain([-1]).collect();
    let doors = Vec::from_iter(cells_where(map, |state| state.kind() == CellKind::Door));
    let secrets = Vec::from_iter(map.hidden_cells());
    for _ in 0..moves {
        let cell = Cell::new(
            dice.between(-1, map.bounds().width()),
            dice.between(-1, map.bounds().height()),
        );
        _ = match dice.between(0, 19) {
            0 => map.unlock(dice.between(-1, 3).into()),
            1 => map.remove_spawn(dice.pick(&ids)),
            2 => map.set_spawn_state(
                dice.pick(&ids),
                dice.pick(&["", "open", "{\"gold\": 1.0}\r\n\\ é 🗝"]),
            ),
            3..=5 => map.set_door_open(dice.pick(&[&doors[..], &[cell]].concat()), dice.coin()),
            9..=11 => map.set_feature(cell, dice.pick(&["", "water", "grass", "none such"])),
            12 => map.reveal(dice.pick(&[&secrets[..], &[cell]].concat())),
            6..=8 => {
                map.mark_explored(cell.ring());
                Ok(())
            }
            _ => map.set_cell(cell, dice.pick(&CellKind::ALL)),
        };
    }
}

#[test]
fn any_changes_keep_the_map_closed_and_are_logged() {
    for (case, generated) in (0..).zip(maps_of_all_algorithms(playable(), 5).map(Level::new)) {
        let mut map = generated.clone();
        play(&mut map, &mut Dice::new(case), 2000);
        checks::closed(&map);
        assert_eq!(map.fingerprint(), generated.fingerprint());
        let log = map.history().edits.since(0).unwrap();
        for cell in map.bounds().cells() {
            assert_eq!(
                map.is_edited(cell),
                (map.state(cell), map.feature_id(cell))
                    != (generated.state(cell), generated.feature_id(cell))
            );
            assert!(!map.is_edited(cell) || log.contains(&Change::Cell(cell)));
        }
    }
}

#[test]
fn digging_grows_wall_around_the_hole_and_touches_nothing_else() {
    let mut map = build(&Recipe::default());
    let in_solid_rock = |cell: &Cell| {
        cell.ring()
            .iter()
            .all(|&c| map.cells().get(c) == Some(CellState::Empty))
    };
    let hole = map.bounds().cells().find(in_solid_rock).unwrap();
    map.set_cell(hole, CellKind::Floor).unwrap();
    assert_eq!(
        (map.state(hole), hole.ring().map(|cell| map.state(cell))),
        (CellState::Floor, [CellState::Wall; 8])
    );
    assert_eq!(map.history().edits.revision(), 9);
    map.set_cell(hole, CellKind::Floor).unwrap();
    assert_eq!(map.history().edits.since(9), Some(&[][..]));
}

#[test]
fn a_refused_change_names_the_cause_and_changes_nothing() {
    let mut map = build(&playable());
    let start = map.ends().unwrap().start;
    let locked = map.locks()[0].doors[0];
    let refused = [
        (map.set_cell(Cell::new(0, 5), CellKind::Floor), "border"),
        (map.set_cell(Cell::new(5, 39), CellKind::Door), "border"),
        (
            map.set_cell(Cell::new(i32::MAX, i32::MIN), CellKind::Wall),
            "outside",
        ),
        (map.set_cell(start, CellKind::Empty), "CELL_WALL"),
        (map.set_cell(locked, CellKind::Floor), "unlock()"),
        (map.set_door_open(locked, true), "unlock()"),
        (map.set_door_open(start, true), "not a door"),
        (map.unlock(1), "no lock with id 1"),
        (map.remove_spawn(7), "no spawn with id 7"),
        (map.set_spawn_state(7, "open"), "no spawn with id 7"),
    ];
    refused
        .into_iter()
        .for_each(|(result, cause)| assert_mentions(&result.unwrap_err().to_string(), &[cause]));
    assert_eq!(map.history().edits.revision(), 0);
}

#[test]
fn a_wide_door_opens_as_one() {
    let mut map = build(&playable());
    let open = |map: &Map| cells_where(map, |state| state == CellState::OpenDoor);
    for doorway in parts(cells_where(&map, |state| state == CellState::Door)) {
        map.set_door_open(*doorway.first().unwrap(), true).unwrap();
        assert_eq!(open(&map), doorway);
        map.set_door_open(*doorway.last().unwrap(), false).unwrap();
        assert_eq!(open(&map), Cells::new());
    }
}

#[test]
fn unlocking_leaves_ordinary_doors() {
    let mut map = build(&playable());
    let lock = map.locks()[0].clone();
    assert!(map.is_locked(&lock) && !map.state(lock.doors[0]).is_walkable());
    map.unlock(0).unwrap();
    assert!(
        !map.is_locked(&lock)
            && lock
                .doors
                .iter()
                .all(|&door| map.state(door) == CellState::Door)
    );
}

#[test]
fn a_removed_spawn_is_gone_and_the_others_keep_their_state() {
    let mut map = build(&playable());
    let ids: Vec<i64> = map.spawns().map(|spawn| spawn.id).collect();
    map.set_spawn_state(ids[1], "open").unwrap();
    assert_eq!(
        [map.remove_spawn(ids[0]), map.remove_spawn(ids[0])],
        [Ok(()), Ok(())]
    );
    assert!(
        map.spawns()
            .map(|spawn| spawn.id)
            .eq(ids[1..].iter().copied())
    );
    assert_eq!([ids[1], ids[2]].map(|id| map.spawn_state(id)), ["open", ""]);
    assert_eq!(
        map.history().edits.since(0),
        Some(&[Change::SpawnState(ids[1]), Change::SpawnRemoved(ids[0])][..])
    );
}

#[test]
fn the_log_forgets_old_changes() {
    let mut map = build(&playable());
    let start = map.ends().unwrap().start;
    (0..200_000).for_each(|turn| {
        map.set_cell(start, [CellKind::Wall, CellKind::Floor][turn % 2])
            .unwrap()
    });
    assert_eq!(
        (map.history().edits.revision(), map.history().edits.since(0)),
        (200_000, None)
    );
    assert_eq!(
        map.history().edits.since(199_999),
        Some(&[Change::Cell(start)][..])
    );
}
