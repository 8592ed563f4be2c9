//! `lock_doorways` and `lock_sides`.

use mapgen_core::Map;
use mapgen_core::grid::{Cell, Side};

use crate::support::{Cells, open_cells, parts, walk, warnings};

pub(super) fn check(map: &Map) {
    let recipe = map.recipe();
    for (id, lock) in map.locks().iter().enumerate() {
        let count = parts(lock.doors.iter().copied().collect()).len() as i32;
        let is_within = recipe.lock_doorways == 0 || count <= recipe.lock_doorways;
        ensure!(map, is_within, "lock {id} has {count} doorways");
    }
    if recipe.lock_sides == 15 {
        return;
    }
    let is_drawn = recipe.uses_flows() && map.mission().is_none();
    if is_drawn && is_warned(map) {
        return;
    }
    ensure!(map, !is_warned(map), "only a drawn flow may miss its sides");
    let mut open = open_cells(map);
    for door in map.locks().iter().flat_map(|lock| &lock.doors) {
        open.remove(door);
    }
    let all_doors = &open_cells(map) - &open;
    for (id, lock) in map.locks().iter().enumerate() {
        // A flow may have locks that are met from both sides, and keys in any order.
        let floor = if recipe.uses_flows() {
            let own: Cells = lock.doors.iter().copied().collect();
            &(&open | &all_doors) - &own
        } else {
            open.clone()
        };
        let before = walk(map.ends().unwrap().start, &floor);
        let is_before = |cell: Cell| {
            if lock.is_shortcut {
                cell == lock.key
            } else {
                before.contains_key(&cell)
            }
        };
        for doorway in parts(lock.doors.iter().copied().collect()) {
            let is_met_towards =
                |way: &Side| doorway.iter().any(|&door| is_before(door - way.step()));
            let is_allowed = |way: Side| recipe.lock_sides & i32::from(way.flag()) != 0;
            let mut ways = Side::ALL.into_iter().filter(is_met_towards);
            ensure!(
                map,
                ways.any(is_allowed),
                "lock {id} faces another side at {doorway:?}"
            );
        }
        open.extend(&lock.doors);
    }
}

pub(crate) fn is_warned(map: &Map) -> bool {
    warnings(map).concat().contains("lock_sides allows")
}
