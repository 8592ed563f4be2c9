//! The stage that reads the finished floor, and finds its rooms, their graph, the start, the exit
//! and the main path.

mod again;
mod chambers;
mod cut_rooms;
mod ends;
mod entrances;
mod paths;
mod rooms;
mod wilds;

pub(crate) use again::revise;
pub(crate) use chambers::MIN_CHAMBER_AREA;
pub(crate) use paths::trace_paths;
pub(crate) use rooms::{find_rooms, find_rooms_and_stretches};

use crate::draft::Draft;
use crate::grid::Cell;
use crate::map::{Ends, Rooms};

/// What the survey has found.
pub(crate) struct Survey {
    pub rooms: Rooms,
    /// `None` for a chunk of an endless world, and for a floor with no place for the two ends.
    pub ends: Option<Ends>,
}

pub(crate) fn survey(draft: &Draft) -> Survey {
    let [fixed_start, fixed_exit] = draft.fixed_ends();
    let pinned: Vec<Cell> = [draft.suggested_start(), fixed_exit, fixed_start]
        .into_iter()
        .flatten()
        .collect();
    let mut rooms = find_rooms(draft, &pinned);
    if draft.context().world.is_some() {
        return Survey { rooms, ends: None };
    }
    let rng = &mut draft.context().seed.named("ends").rng();
    let ends = ends::choose_ends(&rooms, draft, rng);
    if let Some(ends) = ends {
        trace_paths(&mut rooms, ends);
    }
    Survey { rooms, ends }
}
