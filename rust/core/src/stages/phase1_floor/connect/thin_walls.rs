//! The stage's last step, which keeps `wall_thickness`: digs away the rock that is too thin.
//!
//! What remains is made of whole squares of that thickness. Digging cuts nothing off, and the
//! squares lie within one chunk, so chunks need not know of each other. The walls of rooms are
//! built thick, and are left alone.

use super::pinches;
use crate::draft::{Draft, FloorKind};
use crate::grid::BitGrid;
use crate::search::{connected_parts, walking};

/// Opening a pinch can leave thin rock, and the reverse, but such chains die out quickly.
const ROUNDS: usize = 12;

/// New floor in `organic_zones` becomes part of the caves there.
pub(super) fn remove(draft: &mut Draft, organic_zones: &BitGrid) {
    let mut interiors = BitGrid::new(draft.size());
    for room in draft.rooms() {
        if room.prefab.is_none() && room.parts.is_empty() {
            interiors.fill(room.interior());
        }
    }
    for round in 1..=ROUNDS {
        let mut open = draft.floor();
        // A hedge or a river may be as thin as it likes.
        if let Some(land) = draft.land() {
            open.add(if land.has_hedges {
                &land.country
            } else {
                &land.blocked
            });
        }
        let mut thin = open.gaps_narrower_than(draft.wall_thickness());
        if draft.land().is_some() {
            thin.keep(&BitGrid::filled(draft.size(), draft.context().inner));
        }
        draft.dig_cells(FloorKind::Room, &thin.shared_with(&interiors));
        thin.remove(draft.keep_out());
        if thin.is_empty() {
            break;
        }
        draft.dig_cells(FloorKind::Organic, &thin.shared_with(organic_zones));
        draft.dig_cells(FloorKind::Corridor, &thin);
        if round < ROUNDS {
            pinches::open(draft, organic_zones);
        }
    }
    // Thin rock that touched no floor has left pockets, which are filled in again.
    let connected = connected_parts(&walking(&draft.floor())).largest(draft.size());
    draft.fill_in_all_but(FloorKind::Organic, &connected);
    draft.fill_in_all_but(FloorKind::Corridor, &connected);
}
