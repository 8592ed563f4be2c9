//! Tells the navigation node when the engine's map answers from all the changes made so far.

use godot::prelude::*;

use super::space::Space;

/// Waits for two iterations of a navigation map, which the engine builds on a thread. The first to
/// arrive may have been begun before the changes, but the second cannot have been. An empty region
/// joins the map and later leaves it, which forces both iterations.
pub(super) struct ServerSync {
    space: Space,
    iteration: i64,
    /// The empty region, until the first iteration has arrived.
    region: Option<Rid>,
}

impl ServerSync {
    pub(super) fn start(mut space: Space) -> Self {
        let region: Rid = space.server.call("region_create", &[]).to();
        space
            .server
            .call("region_set_map", vslice![region, space.map]);
        Self {
            iteration: space.iteration(),
            space,
            region: Some(region),
        }
    }

    pub(super) fn is_done(&mut self) -> bool {
        let iteration = self.space.iteration();
        if self.region.is_some() && iteration != self.iteration {
            self.iteration = iteration;
            self.free_region();
        }
        iteration != self.iteration
    }

    fn free_region(&mut self) {
        if let Some(region) = self.region.take() {
            self.space.server.call("free_rid", vslice![region]);
        }
    }
}

impl Drop for ServerSync {
    fn drop(&mut self) {
        self.free_region();
    }
}
