//! Draws the minimap's icons for the start, the exit and the viewer.

use godot::classes::RenderingServer;
use godot::prelude::*;

use super::MapGenMinimap;
use crate::nodes::following::FollowedCells;

/// In pixels. It keeps icons large enough to find at any zoom.
const LEAST_ICON_RADIUS: real = 3.0;

/// A regular polygon.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Icon {
    corners: u8,
    /// Whether it is turned by half a side, which makes a square into a diamond.
    is_turned: bool,
    position: Vector2,
    radius: real,
    color: Color,
}

impl Icon {
    /// The corners at this distance around (0, 0).
    fn outline(&self, radius: real) -> PackedVector2Array {
        let step = real_consts::TAU / real::from(self.corners);
        let offset = if self.is_turned { 0.0 } else { 0.5 };
        (0..self.corners)
            .map(|corner| Vector2::from_angle((real::from(corner) + offset) * step) * radius)
            .collect()
    }
}

impl MapGenMinimap {
    pub(super) fn icons_on(&self, cells: &FollowedCells) -> Vec<Icon> {
        let plane = self.plane();
        let radius = (self.pitch() * self.fill() * 0.5).max(LEAST_ICON_RADIUS);
        let mut icons = Vec::new();
        if let Some(ends) = cells.ends() {
            let marks = [
                (ends.start, false, self.start_color),
                (ends.exit, true, self.exit_color),
            ];
            for (cell, is_turned, color) in marks {
                if self.shows(cells, cell) {
                    icons.push(Icon {
                        corners: 4,
                        is_turned,
                        position: plane * self.middle_of(cell),
                        radius: radius * real_consts::SQRT_2,
                        color,
                    });
                }
            }
        }
        for &cell in &self.viewer_cells {
            icons.push(Icon {
                corners: 16,
                is_turned: false,
                position: plane * self.middle_of(cell),
                radius,
                color: self.viewer_color,
            });
        }
        icons
    }

    pub(super) fn set_icons(&mut self, icons: Vec<Icon>) {
        if icons != self.icons {
            self.icons = icons;
            self.base_mut().queue_redraw();
        }
    }

    pub(super) fn draw_icons(&mut self) {
        // The cells reach past the Control's edge, so they are clipped whatever `clip_contents`
        // says.
        RenderingServer::singleton().canvas_item_set_clip(self.base().get_canvas_item(), true);
        for icon in self.icons.clone() {
            let mut base = self.base_mut();
            base.draw_set_transform(icon.position);
            base.draw_colored_polygon(
                &icon.outline(icon.radius + 1.5),
                Color::BLACK.with_alpha(icon.color.a),
            );
            base.draw_colored_polygon(&icon.outline(icon.radius), icon.color);
            base.draw_set_transform(Vector2::ZERO);
        }
    }
}
