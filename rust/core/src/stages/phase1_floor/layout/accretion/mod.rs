//! The layout of `ALGORITHM_ACCRETION`: each new room slides along the others until a doorway fits.

mod cluster;
mod first_rooms;
mod growing;
mod loops;
mod outline;

use async_trait::async_trait;

use super::algorithm::Layout;
use super::area::ZoneArea;
use super::room_limit::RoomLimit;
use super::rooms::Scattered;
use crate::draft::Draft;
use crate::foundation::steps;
use crate::foundation::{Ratio, Result, Rng};
use crate::grid::Cell;
use crate::recipe::{Recipe, Zone};
use cluster::Cluster;

pub(super) struct Accretion {
    /// Has the style of the rooms, and is the layout to fall back on.
    scattered: Scattered,
    door_width: i32,
    loop_ratio: Ratio,
}

impl Accretion {
    pub(super) fn of(zone: &Zone, recipe: &Recipe) -> Self {
        Self {
            scattered: Scattered::of(zone, recipe),
            door_width: recipe.passage_width(),
            loop_ratio: recipe.loop_ratio,
        }
    }
}

#[async_trait(?Send)]
impl Layout for Accretion {
    async fn fill(&self, draft: &mut Draft, area: &ZoneArea<'_>, rng: &mut Rng) -> Option<Cell> {
        // Rooms that lie wall to wall could leave the packed prefabs no way out.
        if area.will_pack_prefabs {
            return self.scattered.fill(draft, area, rng).await;
        }
        draft.allow_interlocking_rooms();
        let style = &self.scattered.style;
        let goal = draft.rooms().len() + area.rooms;
        let mut cluster = Cluster::new(draft, area.zone, self.door_width);
        first_rooms::add_around_ends(&mut cluster, area, style, rng);
        if cluster.room_count() < goal {
            first_rooms::add_large_room(&mut cluster, area, style, rng);
        }
        growing::grow(&mut cluster, area, style, goal, rng).await;
        steps::pause().await;
        loops::open(&mut cluster, self.loop_ratio, rng);
        None
    }

    fn check(&self, limit: &RoomLimit) -> Result<()> {
        self.scattered.check(limit)
    }

    fn fills_the_area(&self) -> bool {
        true
    }
}
