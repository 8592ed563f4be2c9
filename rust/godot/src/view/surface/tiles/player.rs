//! Where a surface takes the player to be, for a map that is past the engine's limits.

use godot::prelude::*;

use super::TilePainter;
use crate::engine::NodeRef;
use crate::view::Geometry;
use crate::view::engine_limits::NEAR_PLAYER;
use mapgen_core::grid::Cell;

impl TilePainter {
    pub(crate) fn is_past_limits(&self) -> bool {
        self.writer.is_past_limits()
    }

    /// Whether the map is large enough for its tiles to be counted.
    pub(crate) fn may_pass_limits(&self) -> bool {
        self.writer.is_counted()
    }

    /// The viewer or, if the game has set none, the camera.
    pub(crate) fn viewer_or_camera(&self, viewer: NodeRef<Node>) -> NodeRef<Node> {
        if viewer.get().is_some() {
            return viewer;
        }
        let floor = self.writer.specs[0].host.get();
        let camera = floor.and_then(|floor| floor.get_viewport()?.get_camera_2d());
        camera.map_or(viewer, |camera| NodeRef::to(&camera.upcast()))
    }

    /// The next update keeps the viewer's surroundings whole. Until there is a viewer or a camera,
    /// it is those of the start.
    pub(crate) fn find_player(&self, viewer: NodeRef<Node>) {
        let viewer = self.viewer_or_camera(viewer);
        if let Some(cell) = self
            .geometry()
            .and_then(|floor| Geometry::Tiles(floor).cell_of(&viewer.get()?))
        {
            // Beyond this, nothing of the map is near.
            let reach = self.area.grown(4 * NEAR_PLAYER);
            let x = cell.x.clamp(reach.min.x, reach.end.x);
            let y = cell.y.clamp(reach.min.y, reach.end.y);
            self.player.set(Cell::new(x, y));
        }
    }
}
