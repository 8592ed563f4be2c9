//! What sets a whole map apart from a chunk of an endless world. The pipeline makes it, and the
//! draft holds it.

use crate::foundation::{CancelFlag, Seed};
use crate::grid::{Cell, Rect};

#[derive(Clone)]
pub(crate) struct MapContext {
    pub size: Cell,
    /// Where floor may be.
    pub inner: Rect,
    /// Where the floor of a built room may be.
    pub room_area: Rect,
    /// Floor on the edge, where a chunk meets its neighbours.
    pub crossings: Vec<Rect>,
    /// Whether down is down, so that doors lie at floor level.
    pub is_side_view: bool,
    pub seed: Seed,
    /// The source of the spawns' ids: the same for every map, but different for each chunk of a
    /// world.
    pub spawn_ids: Seed,
    /// For a chunk: the world's seed, and the world cell of the chunk's corner.
    pub world: Option<(Seed, Cell)>,
    /// Once this is set, a stage may leave its work half done, as the pipeline then stops.
    pub cancelled: CancelFlag,
}
