//! Keeps the limits of `limited_camera` on the edges of the map.

use std::cell::Cell;

use godot::builtin::Side;
use godot::classes::{Camera2D, Engine};
use godot::prelude::*;

use super::{BAKED, MapGenerator};
use crate::engine::{NodeRef, WarnOnce, to_rect};

const SIDES: [Side; 4] = [Side::LEFT, Side::TOP, Side::RIGHT, Side::BOTTOM];

/// In the order of [`SIDES`].
type Edges = [i32; 4];

#[derive(Clone, Copy)]
struct HeldCamera {
    camera: NodeRef<Camera2D>,
    before: Edges,
    given: Edges,
}

#[derive(Default)]
pub(super) struct CameraLimits {
    held: Cell<Option<HeldCamera>>,
    warnings: WarnOnce,
}

impl CameraLimits {
    /// Writes only when the edges have moved, so that a game can narrow the limits to one room.
    fn hold(&self, mut camera: Gd<Camera2D>, edges: Edges) {
        let node = NodeRef::to(&camera);
        let before = match self.held.get() {
            Some(held) if held.camera == node && held.given == edges => return,
            Some(held) if held.camera == node => held.before,
            _ => {
                self.release();
                limits_of(&camera)
            }
        };
        self.held.set(Some(HeldCamera {
            camera: node,
            before,
            given: edges,
        }));
        set_limits(&mut camera, edges);
    }

    /// Gives the camera its own limits back, unless the game has set others since.
    fn release(&self) {
        if let Some(held) = self.held.take()
            && let Some(mut camera) = held.camera.get()
            && limits_of(&camera) == held.given
        {
            set_limits(&mut camera, held.before);
        }
    }
}

impl MapGenerator {
    /// Brings the limits up to date with the map, and with where its floor layer lies.
    pub(super) fn limit_camera(this: &Gd<Self>) {
        if Engine::singleton().is_editor_hint() {
            return;
        }
        let limits = this.bind().camera_limits.clone();
        let Some(camera) = this.bind().limited_camera.get() else {
            return limits.release();
        };
        if this.bind().streamer_link().is_some() {
            let warning = "limited_camera does nothing under a MapGenStreamer, whose world has no \
                           edges. Leave it empty.";
            limits.warnings.warn([warning]);
        }
        match Self::edges_of_map(this) {
            Some(edges) => limits.hold(camera, edges),
            None => limits.release(),
        }
    }

    /// Like [`MapGenerator::limit_camera`], but it also undoes what the game has set.
    pub(super) fn limit_camera_anew(this: &Gd<Self>) {
        let limits = this.bind().camera_limits.clone();
        if let Some(held) = limits.held.get()
            && let Some(mut camera) = held.camera.get()
            && this.bind().limited_camera == held.camera
        {
            set_limits(&mut camera, held.given);
        }
        Self::limit_camera(this);
    }

    fn edges_of_map(this: &Gd<Self>) -> Option<Edges> {
        let cells = match Self::scheduler(this).maps.current_map() {
            Some(map) => to_rect(map.bind().map.bounds()),
            None if this.is_inside_tree() && this.has_meta(BAKED) => {
                let own = this.bind();
                let size = Vector2i::new(own.map_width as i32, own.map_height as i32);
                Rect2i::new(Vector2i::ZERO, size)
            }
            None => return None,
        };
        let area = Self::geometry(this).ok()?.cells_to_global_rect(cells);
        let edges = [area.position.x, area.position.y, area.end().x, area.end().y];
        Some(edges.map(|edge| edge.round() as i32))
    }
}

fn limits_of(camera: &Gd<Camera2D>) -> Edges {
    SIDES.map(|side| camera.get_limit(side))
}

fn set_limits(camera: &mut Gd<Camera2D>, edges: Edges) {
    for (side, edge) in SIDES.into_iter().zip(edges) {
        camera.set_limit(side, edge);
    }
}
