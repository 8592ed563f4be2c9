use godot::classes::notify::ControlNotification;
use godot::classes::{
    Control, IControl, InputEvent, InputEventMagnifyGesture, InputEventMouseButton, InputEventMouseMotion,
    InputEventPanGesture, RenderingServer,
};
use godot::global::MouseButton;
use godot::prelude::*;
use mapgen_core::grid::{Cell, Rect};

use super::cell_texture::{CellTexture, cell_at, cells_under, corner_of};
use super::land::{Follower, Land};
use super::source::{self, Source};
use crate::engine::{EachFrame, NodeRef, to_cell, to_vector};

const LEAST_ZOOM: f64 = 1.0 / 16.0;
const MOST_ZOOM: f64 = 16.0;
const ZOOM_PER_NOTCH: f64 = 1.25;
/// A press that moves no farther, in pixels, is a click.
const CLICK_SLACK: real = 4.0;
/// In pixels, so that markers can be found at any zoom.
const LEAST_MARKER_RADIUS: real = 3.0;
const PIXELS_PER_PAN_STEP: real = 16.0;

/// A small map that pans and zooms. It marks the start, the exit, the doors and `viewer`.
///
/// Dragging pans it, and the wheel or a pinch zooms it. Set `mouse_filter` to Ignore to turn that off.
#[derive(GodotClass)]
#[class(tool, init, base = Control)]
pub(crate) struct MapGenMinimap {
    /// The MapGenerator or MapGenStreamer to follow. If empty, the parent.
    #[export]
    generator: NodeRef<Node>,
    /// The node to mark and to keep in the middle. If empty, the minimap opens on the start.
    #[export]
    viewer: NodeRef<Node2D>,
    /// Shows only the cells that a MapGenFog or `mark_explored` has marked.
    #[export]
    explored_only: bool,
    /// The side of a cell.
    #[export(range = (1.0, 64.0, 1.0, or_greater, suffix = "px"))]
    #[init(val = 4.0)]
    cell_size: f64,
    /// The space between two cells.
    #[export(range = (0.0, 16.0, 1.0, or_greater, suffix = "px"))]
    cell_gap: f64,
    /// Multiplies `cell_size` and `cell_gap`, from 1/16 to 16.
    #[export(range = (0.0625, 16.0, 0.0025, exp))]
    #[init(val = 1.0)]
    zoom: f64,

    /// Behind the cells, and wherever none is shown.
    #[export_group(name = "Colors")]
    #[export]
    #[init(val = Color::from_rgba8(13, 12, 20, 216))]
    background_color: Color,
    /// The color of floor cells.
    #[export]
    #[init(val = Color::from_rgba8(139, 147, 175, 255))]
    floor_color: Color,
    /// The color of wall cells.
    #[export]
    #[init(val = Color::from_rgba8(53, 55, 80, 255))]
    wall_color: Color,
    /// The color of open and closed doors.
    #[export]
    #[init(val = Color::from_rgba8(240, 170, 70, 255))]
    door_color: Color,
    /// The color of locked doors.
    #[export]
    #[init(val = Color::from_rgba8(235, 70, 80, 255))]
    locked_door_color: Color,
    /// The color of the square on the start.
    #[export]
    #[init(val = Color::from_rgba8(95, 220, 120, 255))]
    start_color: Color,
    /// The color of the diamond on the exit.
    #[export]
    #[init(val = Color::from_rgba8(80, 200, 255, 255))]
    exit_color: Color,
    /// The color of the disc on the viewer.
    #[export]
    #[init(val = Color::WHITE)]
    viewer_color: Color,

    follower: Follower,
    viewer_cell: Option<Cell>,
    /// The point in the middle of the Control, in cells.
    center: Vector2,
    press: Option<Press>,
    texture: Option<CellTexture>,
    markers: Vec<Marker>,
    warnings: PackedStringArray,
    base: Base<Control>,
}

/// The left button, held down.
struct Press {
    /// Where the map was last moved to.
    position: Vector2,
    is_drag: bool,
}

#[derive(Clone, Copy, PartialEq)]
struct Marker {
    /// Of a regular polygon with a flat top, unless `is_turned`.
    corners: u8,
    is_turned: bool,
    position: Vector2,
    radius: real,
    color: Color,
}

#[godot_api]
impl IControl for MapGenMinimap {
    fn on_notification(&mut self, what: ControlNotification) {
        self.keep_running(what.into());
        if what == ControlNotification::DRAW {
            self.draw_markers();
        }
    }

    #[func(gd_self)]
    fn gui_input(mut this: Gd<Self>, event: Gd<InputEvent>) {
        let clicked = this.bind_mut().take_input(event);
        if let Some(cell) = clicked {
            this.signals().cell_clicked().emit(to_vector(cell));
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        source::warnings(&self.base(), self.generator)
    }
}

#[godot_api]
impl MapGenMinimap {
    /// A cell that is shown got a left click that was no drag.
    #[signal]
    fn cell_clicked(cell: Vector2i);

    /// Pans so that the cell is in the middle, until the viewer enters another cell.
    #[func]
    fn center_on(&mut self, cell: Vector2i) {
        self.refresh();
        self.center = self.middle_of(to_cell(cell));
    }

    /// The middle of the cell, in this Control's own pixels. Use it for markers of your own.
    #[func]
    fn cell_to_local(&mut self, cell: Vector2i) -> Vector2 {
        self.refresh();
        self.plane() * self.middle_of(to_cell(cell))
    }

    /// The cell at a position in this Control's own pixels.
    #[func]
    fn local_to_cell(&mut self, position: Vector2) -> Vector2i {
        self.refresh();
        to_vector(self.cell_under(position))
    }
}

impl EachFrame for MapGenMinimap {
    fn review_warnings(&mut self) -> bool {
        let now = self.get_configuration_warnings();
        std::mem::replace(&mut self.warnings, now) != self.warnings
    }

    fn end_frame(mut this: Gd<Self>) {
        this.bind_mut().refresh();
    }
}

impl MapGenMinimap {
    fn refresh(&mut self) {
        let Some(source) = Source::find(&self.base(), self.generator) else {
            (self.follower, self.viewer_cell, self.texture) = Default::default();
            return self.set_markers(Vec::new());
        };
        let land = &source.land;
        let news = self.follower.catch_up(land);
        let viewer_cell = source.cell_of(self.viewer);
        if news.is_fresh || (viewer_cell.is_some() && viewer_cell != self.viewer_cell) {
            let start = land.ends().map(|ends| ends.start);
            self.center = self.middle_of(viewer_cell.or(start).unwrap_or_default());
        }
        self.viewer_cell = viewer_cell;

        let (parent, plane, fill) = (self.base().get_canvas_item(), self.plane(), self.fill());
        let view = cells_under(Rect2::new(Vector2::ZERO, self.base().get_size()), plane);
        let new_texture = || CellTexture::new(parent, 0, include_str!("minimap.gdshaderinc"));
        let texture = self.texture.get_or_insert_with(new_texture);
        texture.follow(land, &news, view);
        texture.set_uniform("background_color", self.background_color);
        texture.set_uniform("floor_color", self.floor_color);
        texture.set_uniform("wall_color", self.wall_color);
        texture.set_uniform("door_color", self.door_color);
        texture.set_uniform("locked_door_color", self.locked_door_color);
        texture.set_uniform("explored_only", self.explored_only);
        texture.set_uniform("fill", fill);
        texture.draw(view, plane);
        self.set_markers(self.markers_on(land));
    }

    fn markers_on(&self, land: &Land) -> Vec<Marker> {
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

    fn set_markers(&mut self, markers: Vec<Marker>) {
        if markers != self.markers {
            self.markers = markers;
            self.base_mut().queue_redraw();
        }
    }

    fn draw_markers(&mut self) {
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

    /// Pans or zooms. Returns the cell that was clicked, if any.
    fn take_input(&mut self, event: Gd<InputEvent>) -> Option<Cell> {
        self.refresh();
        let mut clicked = None;
        match_class! { event,
            button @ InputEventMouseButton => match (button.get_button_index(), button.is_pressed()) {
                (MouseButton::LEFT, true) => {
                    self.press = Some(Press { position: button.get_position(), is_drag: false });
                }
                (MouseButton::LEFT, false) => {
                    let is_click = self.press.take().is_some_and(|press| !press.is_drag);
                    clicked = is_click.then(|| self.cell_under(button.get_position()));
                }
                (MouseButton::WHEEL_UP, true) => self.zoom_at(button.get_position(), ZOOM_PER_NOTCH),
                (MouseButton::WHEEL_DOWN, true) => self.zoom_at(button.get_position(), 1.0 / ZOOM_PER_NOTCH),
                _ => return None,
            },
            motion @ InputEventMouseMotion => self.drag_to(motion.get_position())?,
            pinch @ InputEventMagnifyGesture => self.zoom_at(pinch.get_position(), pinch.get_factor().into()),
            swipe @ InputEventPanGesture => self.center += swipe.get_delta() * PIXELS_PER_PAN_STEP / self.pitch(),
            _ => return None,
        }
        self.base_mut().accept_event();
        let land = Source::find(&self.base(), self.generator)?.land;
        clicked.filter(|&cell| self.shows(&land, cell))
    }

    /// `None` if no button is held.
    fn drag_to(&mut self, position: Vector2) -> Option<()> {
        let pitch = self.pitch();
        let press = self.press.as_mut()?;
        press.is_drag |= press.position.distance_to(position) > CLICK_SLACK;
        if press.is_drag {
            self.center -= (position - std::mem::replace(&mut press.position, position)) / pitch;
        }
        Some(())
    }

    /// Keeps the point under the pointer where it is.
    fn zoom_at(&mut self, position: Vector2, factor: f64) {
        let (offset, before) = (position - self.base().get_size() / 2.0, self.pitch());
        self.zoom = (self.zoom * factor).clamp(LEAST_ZOOM, MOST_ZOOM);
        self.center += offset / before - offset / self.pitch();
    }

    fn shows(&self, land: &Land, cell: Cell) -> bool {
        land.sample(Rect::of_cell(cell), |map, cell| !self.explored_only || map.is_explored(cell)).values()[0]
    }

    fn cell_under(&self, position: Vector2) -> Cell {
        cell_at(self.plane().affine_inverse() * position)
    }

    fn middle_of(&self, cell: Cell) -> Vector2 {
        corner_of(cell) + Vector2::splat(self.fill() / 2.0)
    }

    /// Takes cells to the Control's pixels. Cells begin on whole pixels, so that gaps are even.
    fn plane(&self) -> Transform2D {
        let origin = (self.base().get_size() / 2.0 - self.center * self.pitch()).round();
        Transform2D::IDENTITY.scaled(Vector2::splat(self.pitch())).translated(origin)
    }

    /// Pixels from one cell to the next.
    fn pitch(&self) -> real {
        let [size, gap] = self.size_and_gap();
        ((size + gap) * LEAST_ZOOM.max(self.zoom).min(MOST_ZOOM)) as real
    }

    /// The share of the pitch that is not gap.
    fn fill(&self) -> real {
        let [size, gap] = self.size_and_gap();
        (size / (size + gap)) as real
    }

    fn size_and_gap(&self) -> [f64; 2] {
        [self.cell_size.max(1.0), self.cell_gap.max(0.0)]
    }
}
