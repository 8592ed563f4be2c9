//! Opens the pinches: the places where two floor cells touch only by a corner.
//!
//! A body cannot pass a pinch though the eye can, and a diagonal step would slip past a lock.

use crate::draft::{Draft, FloorKind};
use crate::grid::BitGrid;

/// Opening one pinch can make another, but such chains die out quickly.
const ROUNDS: usize = 12;

/// Digs one of the two rock cells at each pinch.
pub(super) fn open(draft: &mut Draft, organic_zones: &BitGrid) {
    let mut floor = draft.floor();
    // The lower rock cell is tried first. The upper one is dug where the lower is a room's corner.
    for find_rock_cells in [BitGrid::pinches, upper_rock_cells] {
        for _ in 0..ROUNDS {
            let mut cells = find_rock_cells(&floor);
            cells.remove(draft.keep_out());
            if cells.is_empty() {
                break;
            }
            floor.add(&cells);
            draft.dig_cells(FloorKind::Corridor, &cells);
            cells.keep(organic_zones);
            draft.dig_cells(FloorKind::Organic, &cells);
        }
    }
}

/// The upper rock cell of each pinch. [`BitGrid::pinches`] gives the lower one.
fn upper_rock_cells(floor: &BitGrid) -> BitGrid {
    floor.map(|cells| {
        let [_, _, e, se, s, sw, w, _] = cells.ring;
        !cells.own & s & (w & !sw | e & !se)
    })
}
