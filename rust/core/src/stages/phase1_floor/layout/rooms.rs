//! The layout of `ALGORITHM_ROOMS`: rooms scattered at random.

use async_trait::async_trait;

use super::algorithm::Layout;
use super::area::ZoneArea;
use super::room_limit::RoomLimit;
use super::room_style::RoomStyle;
use crate::draft::Draft;
use crate::foundation::{Result, Rng};
use crate::grid::Cell;
use crate::recipe::{Recipe, Zone};

/// So many misses in a row mean that the area is full.
const MAX_MISSES: usize = 1000;
const ATTEMPTS_PER_ROOM: usize = 40;

pub(super) struct Scattered {
    pub style: RoomStyle,
}

impl Scattered {
    pub(super) fn of(zone: &Zone, recipe: &Recipe) -> Self {
        Self {
            style: RoomStyle::of(zone, recipe),
        }
    }
}

#[async_trait(?Send)]
impl Layout for Scattered {
    async fn fill(&self, draft: &mut Draft, area: &ZoneArea<'_>, rng: &mut Rng) -> Option<Cell> {
        let built = self.style.build_around_ends(draft, area, rng);
        let missing = area.rooms.saturating_sub(built);
        scatter(draft, area, missing, &self.style, rng);
        None
    }

    fn check(&self, limit: &RoomLimit) -> Result<()> {
        self.style.check(limit)
    }
}

/// Adds up to `rooms` rooms, and then sorts all rooms of the zone.
pub(super) fn scatter(
    draft: &mut Draft,
    area: &ZoneArea,
    rooms: usize,
    style: &RoomStyle,
    rng: &mut Rng,
) {
    let space = area.room_bounds(draft);
    let goal = draft.rooms().len() + rooms;
    // Rooms leave space for a wide corridor between them, until no more fit that way.
    for gap in [style.wide_gap, style.least_gap] {
        let mut misses = 0;
        for _ in 0..rooms * ATTEMPTS_PER_ROOM + MAX_MISSES {
            if draft.rooms().len() == goal || misses == MAX_MISSES {
                break;
            }
            if let Some(rect) = style.propose(space, rng)
                && area.has_space(draft, rect, gap)
            {
                style.build(draft, area, rect, rng);
                misses = 0;
            } else {
                misses += 1;
            }
        }
    }
    // In reading order, rooms that are close on the map are close in memory for every later stage.
    draft.sort_rooms_of_zone(area.zone);
}
