//! A child canvas item for the fog, the minimap and the overlay to draw on. That leaves the node's
//! own `material` and `_draw` free for the game.

use godot::classes::RenderingServer;
use godot::prelude::*;

pub(crate) struct ChildCanvasItem(pub Rid);

impl ChildCanvasItem {
    pub(crate) fn new(parent: Rid, z_index: i32) -> Self {
        let mut server = RenderingServer::singleton();
        let item = server.canvas_item_create();
        server.canvas_item_set_parent(item, parent);
        server.canvas_item_set_z_index(item, z_index);
        // The item jumps from place to place, which must not be smoothed.
        server.canvas_item_set_interpolated(item, false);
        Self(item)
    }
}

impl Drop for ChildCanvasItem {
    fn drop(&mut self) {
        RenderingServer::singleton().free_rid(self.0);
    }
}
