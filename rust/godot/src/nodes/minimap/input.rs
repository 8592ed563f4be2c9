//! Panning, zooming and clicking on the minimap.

use godot::classes::{
    InputEvent, InputEventMagnifyGesture, InputEventMouseButton, InputEventMouseMotion,
    InputEventPanGesture,
};
use godot::global::MouseButton;
use godot::prelude::*;
use mapgen_core::grid::Cell;

use super::{LEAST_ZOOM, MOST_ZOOM, MapGenMinimap, within};
use crate::nodes::following::Companion;

const ZOOM_PER_NOTCH: f64 = 1.25;
/// A press that moves no farther, in pixels, is a click.
const CLICK_SLACK: real = 4.0;
const PIXELS_PER_PAN_STEP: real = 16.0;

/// The left button, held down.
pub(super) struct Press {
    /// Where the map was last moved to.
    position: Vector2,
    is_drag: bool,
}

impl MapGenMinimap {
    /// Pans or zooms. Returns the cell that was clicked, if any.
    pub(super) fn take_input(&mut self, event: Gd<InputEvent>) -> Option<Cell> {
        let mut clicked = None;
        match_class! { event,
            button @ InputEventMouseButton => {
                let position = button.get_position();
                match (button.get_button_index(), button.is_pressed()) {
                    (MouseButton::LEFT, true) => self.press_at(position),
                    (MouseButton::LEFT, false) => clicked = self.release_at(position),
                    (MouseButton::WHEEL_UP, true) => self.zoom_at(position, ZOOM_PER_NOTCH),
                    (MouseButton::WHEEL_DOWN, true) => self.zoom_at(position, 1.0 / ZOOM_PER_NOTCH),
                    _ => return None,
                }
            },
            motion @ InputEventMouseMotion => self.drag_to(motion.get_position())?,
            pinch @ InputEventMagnifyGesture => {
                self.zoom_at(pinch.get_position(), pinch.get_factor().into());
            },
            swipe @ InputEventPanGesture => {
                self.center += swipe.get_delta() * PIXELS_PER_PAN_STEP / self.pitch();
            },
            _ => return None,
        }
        self.base_mut().accept_event();
        let cells = self.source()?.cells;
        clicked.filter(|&cell| self.shows(&cells, cell))
    }

    fn press_at(&mut self, position: Vector2) {
        self.press = Some(Press {
            position,
            is_drag: false,
        });
    }

    /// Ends the press. Returns the cell under the pointer if it was a click, and not a drag.
    fn release_at(&mut self, position: Vector2) -> Option<Cell> {
        let press = self.press.take()?;
        if press.is_drag {
            return None;
        }
        Some(self.cell_under(position))
    }

    /// Pans with the pointer. Returns `None` if no button is held.
    fn drag_to(&mut self, position: Vector2) -> Option<()> {
        let pitch = self.pitch();
        let press = self.press.as_mut()?;
        press.is_drag |= press.position.distance_to(position) > CLICK_SLACK;
        if press.is_drag {
            self.center -= (position - press.position) / pitch;
            press.position = position;
        }
        Some(())
    }

    /// Zooms by `factor`, and keeps the point under the pointer where it is.
    fn zoom_at(&mut self, position: Vector2, factor: f64) {
        let offset = position - self.base().get_size() / 2.0;
        let before = self.pitch();
        self.zoom = within(self.zoom * factor, LEAST_ZOOM, MOST_ZOOM);
        self.center += offset / before - offset / self.pitch();
    }
}
