//! The minimap's signs for the start, the exit and the viewer.

use godot::classes::RenderingServer;
use godot::prelude::*;

use super::MapGenMinimap;
use crate::companions::land::Land;

/// In pixels, so that markers can be found at any zoom.
const LEAST_MARKER_RADIUS: real = 3.0;

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Marker {
    /// Of a regular polygon with a flat top, unless `is_turned`.
    corners: u8,
    is_turned: bool,
    position: Vector2,
    radius: real,
    color: Color,
}

impl MapGenMinimap {
    pub(super) fn markers_on(&self, land: &Land) -> Vec<Marker> {
        let (plane, radius) = (self.plane(), (self.pitch() * self.fill() * 0.5).max(LEAST_MARKER_RADIUS));
        let marker = |cell, corners, is_turned, scale: real, color| Marker {
            corners,
            is_turned,
            position: plane * self.middle_of(cell),
            radius: radius * scale,
            color,
        };
        let ends = land
            .ends()
            .into_iter()
            .flat_map(|ends| [(ends.start, false, self.start_color), (ends.exit, true, self.exit_color)]);
        ends.filter(|&(cell, ..)| self.shows(land, cell))
            .map(|(cell, is_turned, color)| marker(cell, 4, is_turned, real_consts::SQRT_2, color))
            .chain(self.viewer_cell.map(|cell| marker(cell, 16, false, 1.0, self.viewer_color)))
            .collect()
    }

    pub(super) fn set_markers(&mut self, markers: Vec<Marker>) {
        if markers != self.markers {
            self.markers = markers;
            self.base_mut().queue_redraw();
        }
    }

    pub(super) fn draw_markers(&mut self) {
        // The cells reach past the Control's edge, whatever `clip_contents` says.
        RenderingServer::singleton().canvas_item_set_clip(self.base().get_canvas_item(), true);
        for marker in self.markers.clone() {
            let outline = |radius: real| -> PackedVector2Array {
                let step = real_consts::TAU / real::from(marker.corners);
                let angle = |corner| (real::from(corner) + if marker.is_turned { 0.0 } else { 0.5 }) * step;
                (0..marker.corners).map(|corner| Vector2::from_angle(angle(corner)) * radius).collect()
            };
            let mut base = self.base_mut();
            base.draw_set_transform(marker.position);
            base.draw_colored_polygon(&outline(marker.radius + 1.5), Color::BLACK.with_alpha(marker.color.a));
            base.draw_colored_polygon(&outline(marker.radius), marker.color);
            base.draw_set_transform(Vector2::ZERO);
        }
    }
}
