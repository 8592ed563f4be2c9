//! Draws the minimap's icons for the start, the exit and the viewer.

use godot::classes::RenderingServer;
use godot::prelude::*;

use super::MapGenMinimap;
use crate::nodes::following::FollowedCells;

/// In pixels, so that markers can be found at any zoom.
const LEAST_ICON_RADIUS: real = 3.0;

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Icon {
    /// Of a regular polygon with a flat top, unless `is_turned`.
    corners: u8,
    is_turned: bool,
    position: Vector2,
    radius: real,
    color: Color,
}

impl MapGenMinimap {
    pub(super) fn icons_on(&self, cells: &FollowedCells) -> Vec<Icon> {
        let plane = self.plane();
        let radius = (self.pitch() * self.fill() * 0.5).max(LEAST_ICON_RADIUS);
        let icon = |cell, corners, is_turned, scale: real, color| Icon {
            corners,
            is_turned,
            position: plane * self.middle_of(cell),
            radius: radius * scale,
            color,
        };
        let ends = cells.ends().into_iter();
        let ends = ends.flat_map(|it| {
            [
                (it.start, false, self.start_color),
                (it.exit, true, self.exit_color),
            ]
        });
        ends.filter(|&(cell, ..)| self.shows(cells, cell))
            .map(|(cell, is_turned, color)| icon(cell, 4, is_turned, real_consts::SQRT_2, color))
            .chain(
                self.viewer_cell
                    .map(|cell| icon(cell, 16, false, 1.0, self.viewer_color)),
            )
            .collect()
    }

    pub(super) fn set_icons(&mut self, icons: Vec<Icon>) {
        if icons != self.icons {
            self.icons = icons;
            self.base_mut().queue_redraw();
        }
    }

    pub(super) fn draw_icons(&mut self) {
        // The cells reach past the Control's edge, whatever `clip_contents` says.
        RenderingServer::singleton().canvas_item_set_clip(self.base().get_canvas_item(), true);
        for icon in self.icons.clone() {
            let outline = |radius: real| -> PackedVector2Array {
                let step = real_consts::TAU / real::from(icon.corners);
                let angle =
                    |corner| (real::from(corner) + if icon.is_turned { 0.0 } else { 0.5 }) * step;
                (0..icon.corners)
                    .map(|corner| Vector2::from_angle(angle(corner)) * radius)
                    .collect()
            };
            let mut base = self.base_mut();
            base.draw_set_transform(icon.position);
            base.draw_colored_polygon(
                &outline(icon.radius + 1.5),
                Color::BLACK.with_alpha(icon.color.a),
            );
            base.draw_colored_polygon(&outline(icon.radius), icon.color);
            base.draw_set_transform(Vector2::ZERO);
        }
    }
}
