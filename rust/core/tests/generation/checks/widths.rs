//! `wall_thickness` and `body_size`.

use mapgen_core::Map;
use mapgen_core::grid::{Cell, Rect};
use mapgen_core::map::{CellState, RoomId};

use super::prefabs::{drawn_cells, is_floor_symbol};
use crate::support::{Cells, cells_where, gate_cells, is_open, walk};

pub(super) fn check(map: &Map) {
    check_thickness(map);
    let is_blocking = |rule: usize| map.recipe().spawn_rules[rule].blocks_movement;
    // The body of a side view is its jumper, which has a check of its own.
    if map.recipe().body_size > 1 && !map.recipe().is_side_view() {
        check_body(
            map,
            &map.spawns()
                .filter(|spawn| is_blocking(spawn.rule))
                .flat_map(|spawn| spawn.rect.cells())
                .collect(),
        );
    }
}

fn check_thickness(map: &Map) {
    let thickness = map.recipe().wall_thickness;
    let solid = super::sketch::drawn(map, 3);
    let drawings: Vec<Rect> = map
        .rooms()
        .ids()
        .filter_map(|id| drawing(map, id))
        .collect();
    let at_gates = gate_cells(map);
    for cell in cells_where(map, CellState::is_walled_in) {
        ensure!(
            map,
            map.bounds().grown(-thickness).contains(cell) || at_gates.contains(&cell),
            "{cell} is near the edge"
        );
        for way in [Cell::new(1, 0), Cell::new(0, 1)] {
            let next_floor =
                (1..=thickness).find(|&distance| map.state(cell + way * distance).is_passable());
            let is_drawn = drawings.iter().any(|drawing| drawing.contains(cell + way))
                || (1..thickness).any(|distance| solid.contains(&(cell + way * distance)));
            ensure!(
                map,
                next_floor.is_none_or(|distance| distance == 1
                    || (1..distance).any(|at| map.is_hedge(cell + way * at)))
                    || is_drawn,
                "thin wall after {cell}"
            );
        }
    }
}

/// The bounds of a prefab's floor as drawn, inside which its author decides. The room's own bounds
/// are smaller where a feature has taken floor.
fn drawing(map: &Map, id: RoomId) -> Option<Rect> {
    let placed = map.rooms()[id].prefab.as_ref()?;
    Rect::around(drawn_cells(map, placed, &is_floor_symbol))
}

/// Plays the map with a square body, opening each lock once the body has touched its key.
pub(crate) fn check_body(map: &Map, blocked: &Cells) {
    let body = map.recipe().body_size;
    let ends = map.ends().unwrap();
    let reach = |opened: usize| -> Cells {
        let locked: Cells = map.locks()[opened..]
            .iter()
            .flat_map(|lock| lock.doors.iter().copied())
            .collect();
        let is_free =
            |cell| is_open(map, cell) && !locked.contains(&cell) && !blocked.contains(&cell);
        let fits = |&corner: &Cell| Rect::square(corner, body).cells().all(is_free);
        let positions: Cells = map.bounds().cells().filter(fits).collect();
        let at_start = Rect::square(ends.start - Cell::splat(body - 1), body)
            .cells()
            .filter(fits);
        let farthest = at_start
            .map(|corner| walk(corner, &positions))
            .max_by_key(|reached| reached.len());
        farthest
            .unwrap_or_default()
            .into_keys()
            .flat_map(|corner| Rect::square(corner, body).cells())
            .collect()
    };
    for (id, lock) in map.locks().iter().enumerate() {
        // A flow may need a shortcut on the way to a key, and has its own check of the order.
        let opened = if map.recipe().uses_flows() {
            map.locks().len()
        } else {
            id
        };
        ensure!(
            map,
            reach(opened).contains(&lock.key),
            "a body cannot get to key {id}, past {blocked:?}"
        );
    }
    let reached = reach(map.locks().len());
    ensure!(
        map,
        reached.contains(&ends.exit),
        "a body cannot get to the exit, past {blocked:?}"
    );
    for gate in map.gates() {
        ensure!(
            map,
            reached.contains(&gate.arrival),
            "a body cannot get to {gate:?}, past {blocked:?}"
        );
    }
    for (id, room) in map.rooms().iter() {
        let is_entered = map.rooms().cells(id).any(|cell| reached.contains(&cell));
        ensure!(
            map,
            is_entered,
            "a body cannot get to the room at {}, past {blocked:?}",
            room.center
        );
    }
}
