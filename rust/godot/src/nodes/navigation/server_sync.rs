//! Tells the navigation node when the engine's map answers from all the changes made so far.

use godot::classes::NavigationServer2D;
use godot::prelude::*;

/// Waits for two iterations of a navigation map, which the engine builds on a thread. The first to
/// arrive may have been begun before the changes, but the second cannot have been. An empty region
/// joins the map and later leaves it, which forces both iterations.
pub(super) struct ServerSync {
    map: Rid,
    iteration: u32,
    /// The empty region, until the first iteration has arrived.
    region: Option<Rid>,
}

impl ServerSync {
    pub(super) fn start(map: Rid) -> Self {
        let mut server = NavigationServer2D::singleton();
        let region = server.region_create();
        server.region_set_map(region, map);
        Self {
            map,
            iteration: server.map_get_iteration_id(map),
            region: Some(region),
        }
    }

    pub(super) fn is_done(&mut self) -> bool {
        let iteration = NavigationServer2D::singleton().map_get_iteration_id(self.map);
        if self.region.is_some() && iteration != self.iteration {
            self.iteration = iteration;
            self.free_region();
        }
        iteration != self.iteration
    }

    fn free_region(&mut self) {
        if let Some(region) = self.region.take() {
            NavigationServer2D::singleton().free_rid(region);
        }
    }
}

impl Drop for ServerSync {
    fn drop(&mut self) {
        self.free_region();
    }
}
