//! What every layout algorithm implements.

use async_trait::async_trait;

use super::area::ZoneArea;
use super::room_limit::RoomLimit;
use crate::draft::Draft;
use crate::foundation::{Result, Rng};
use crate::grid::{Cell, Rect, Side};

/// One algorithm, with its settings.
#[async_trait(?Send)]
pub(crate) trait Layout {
    /// Adds rooms or organic floor, which need not be connected. Returns the start, if the layout
    /// has one. Long work should pause now and then.
    async fn fill(&self, draft: &mut Draft, area: &ZoneArea<'_>, rng: &mut Rng) -> Option<Cell>;

    /// Refuses settings that contradict each other, or that leave no space for a single room.
    fn check(&self, _limit: &RoomLimit) -> Result<()> {
        Ok(())
    }

    /// Whether a prefab is added wall to wall with one of the rooms. Otherwise it takes a room's
    /// place.
    fn attaches_prefabs(&self) -> bool {
        false
    }

    /// Whether `max_rooms` is only a cap, so that fewer rooms are no cause for a warning.
    fn fills_the_area(&self) -> bool {
        false
    }

    /// Whether it has work to do even where a sketch leaves no cell free.
    fn covers_fixed_cells(&self) -> bool {
        false
    }

    /// How far along `edge` the doors lie when the layout fills `space`, if they have fixed places.
    fn door_offsets(&self, _space: Rect, _edge: Side, _width: i32) -> Vec<i32> {
        Vec::new()
    }
}
