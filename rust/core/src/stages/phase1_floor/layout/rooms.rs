//! The layout of `ALGORITHM_ROOMS`: rooms scattered at random.

use super::shapes::RoomStyle;
use super::{Layout, RoomLimit, ZoneArea};
use crate::draft::Draft;
use crate::foundation::{Result, Rng};
use crate::grid::Cell;

/// So many misses in a row mean that the area is full.
const MAX_MISSES: usize = 1000;
const ATTEMPTS_PER_ROOM: usize = 40;

pub(super) struct Scattered(pub RoomStyle);

impl Layout for Scattered {
    fn fill(&self, draft: &mut Draft, area: &ZoneArea, rng: &mut Rng) -> Option<Cell> {
        let built = self.0.build_around_ends(draft, area, rng);
        scatter(draft, area, area.rooms.saturating_sub(built), &self.0, rng);
        None
    }

    fn check(&self, limit: &RoomLimit) -> Result<()> {
        self.0.check(limit)
    }
}

/// Adds up to `rooms` rooms, and then sorts all of the zone's.
pub(super) fn scatter(
    draft: &mut Draft,
    area: &ZoneArea,
    rooms: usize,
    style: &RoomStyle,
    rng: &mut Rng,
) {
    let space = area.bounds.intersection(draft.context().room_area);
    let goal = draft.rooms().len() + rooms;
    // Rooms move closer than a wide corridor would like only when they would not fit otherwise.
    for gap in [style.wide_gap, style.least_gap] {
        let mut misses = 0;
        for _ in 0..rooms * ATTEMPTS_PER_ROOM + MAX_MISSES {
            if draft.rooms().len() == goal || misses == MAX_MISSES {
                break;
            }
            misses += 1;
            if let Some(rect) = style
                .propose(space, rng)
                .filter(|&rect| area.has_space(draft, rect, gap))
            {
                style.build(draft, area, rect, rng);
                misses = 0;
            }
        }
    }
    // In reading order, rooms that are close on the map are close in memory for every later stage.
    draft.sort_rooms_of_zone(area.zone);
}
