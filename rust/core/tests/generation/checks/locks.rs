//! A solver that plays the finished cells.

use mapgen_core::Map;
use mapgen_core::grid::Cell;
use mapgen_core::map::CellState;

use crate::support::{Cells, cells_where, is_open, open_cells, steps, warnings};

pub(super) fn check(map: &Map) {
    let locks = map.locks();
    let wanted = map.recipe().lock_count as usize;
    let exit = map.ends().unwrap().exit;
    let shortfall = format!("Only {} of {wanted} locks", locks.len());
    let warned = warnings(map)
        .iter()
        .any(|warning| warning.contains(&shortfall));
    ensure!(
        map,
        locks.len() <= wanted && warned == (locks.len() < wanted),
        "{shortfall}, warned: {warned}"
    );
    let doors: Cells = locks
        .iter()
        .flat_map(|lock| lock.doors.iter().copied())
        .collect();
    ensure!(
        map,
        doors == cells_where(map, |state| state == CellState::LockedDoor),
        "stray locked doors"
    );

    for diagonal in [false, true].into_iter().filter(|_| !locks.is_empty()) {
        let mut before = Cells::new();
        for (id, lock) in locks.iter().enumerate() {
            let reached = reach(map, diagonal, |other| other < id);
            let in_new_part = reached.contains(&lock.key) && !before.contains(&lock.key);
            ensure!(
                map,
                in_new_part,
                "key {id} is not in the part that the lock before it opened"
            );
            let on_own_floor =
                map.state(lock.key) == CellState::Floor && lock.key != map.ends().unwrap().start;
            ensure!(
                map,
                on_own_floor && map.rooms().id_at(lock.key).is_some(),
                "key {id} is badly placed"
            );
            // Even a player who is handed every other key gets no further.
            let with_the_others = reach(map, diagonal, |other| other != id);
            ensure!(
                map,
                with_the_others == reached && !reached.contains(&exit),
                "lock {id} can be bypassed"
            );
            before = reached;
        }
        ensure!(
            map,
            reach(map, diagonal, |_| true) == open_cells(map),
            "the keys do not open the whole map"
        );
    }
}

/// Where a player can get. Diagonal steps may cut corners.
fn reach(map: &Map, diagonal: bool, has_key: impl Fn(usize) -> bool) -> Cells {
    let opens = |cell| {
        map.locks()
            .iter()
            .enumerate()
            .any(|(id, lock)| has_key(id) && lock.doors.contains(&cell))
    };
    let passable = |&cell: &Cell| {
        is_open(map, cell) && (map.state(cell) != CellState::LockedDoor || opens(cell))
    };
    let moves = |cell: Cell| {
        cell.ring()
            .into_iter()
            .step_by(if diagonal { 1 } else { 2 })
            .filter(passable)
    };
    steps(map.ends().unwrap().start, moves)
        .into_keys()
        .collect()
}
