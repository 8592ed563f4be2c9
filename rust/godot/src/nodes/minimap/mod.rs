//! The MapGenMinimap node.

mod icons;
mod input;

use godot::classes::notify::ControlNotification;
use godot::classes::{Control, IControl, InputEvent};
use godot::prelude::*;
use mapgen_core::Map;
use mapgen_core::grid::{Cell, Rect};

use super::following::{
    self, CellChanges, CellTexture, ChangeTracker, Companion, FollowedCells, Source, cell_at,
    cells_under, corner_of,
};
use crate::engine::{EachFrame, FrameLoop, NodeRef, to_cell, to_vector, viewers_of};
use icons::Icon;
use input::Press;

const LEAST_ZOOM: f64 = 1.0 / 16.0;
const MOST_ZOOM: f64 = 16.0;
/// The upper limit of `cell_size` and `cell_gap`.
const MOST_PIXELS: f64 = 256.0;

/// A small map that pans and zooms. It marks the start, the exit, the doors and `viewer`.
///
/// Dragging pans it, and the wheel or a pinch zooms it. Set `mouse_filter` to Ignore to turn that
/// off.
#[derive(GodotClass)]
#[class(tool, init, base = Control)]
pub(crate) struct MapGenMinimap {
    /// The MapGenerator or MapGenStreamer to follow. If empty, the parent.
    #[export]
    generator: NodeRef<Node>,
    /// The node to mark and to keep in the middle. If empty, the minimap opens on the start.
    #[export]
    viewer: NodeRef<Node2D>,
    /// Like [member viewer], for a map in a [GridMap].
    #[export]
    viewer_3d: NodeRef<Node3D>,
    /// Every [Node2D] or [Node3D] of this group is a viewer too, up to 64. All are marked, and the
    /// first is kept in the middle.
    #[export]
    viewer_group: StringName,
    /// Shows only the cells that a MapGenFog or `mark_explored` has marked.
    #[export]
    explored_only: bool,
    /// The side of a cell.
    #[export(range = (1.0, 256.0, 1.0, suffix = "px"))]
    #[init(val = 4.0)]
    cell_size: f64,
    /// The space between two cells.
    #[export(range = (0.0, 256.0, 1.0, suffix = "px"))]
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

    tracker: ChangeTracker,
    viewer_cells: Vec<Cell>,
    /// The point in the middle of the Control, in cells.
    center: Vector2,
    press: Option<Press>,
    texture: Option<CellTexture>,
    icons: Vec<Icon>,
    frame_loop: FrameLoop,
    base: Base<Control>,
}

#[godot_api]
impl IControl for MapGenMinimap {
    fn on_notification(&mut self, what: ControlNotification) {
        self.keep_running(what.into());
        if what == ControlNotification::DRAW {
            self.draw_icons();
        }
    }

    #[func(gd_self)]
    fn gui_input(this: Gd<Self>, event: Gd<InputEvent>) {
        let clicked = Self::refreshed(&this, |minimap| minimap.take_input(event));
        if let Some(cell) = clicked {
            this.signals().cell_clicked().emit(to_vector(cell));
        }
    }

    #[func(gd_self)]
    fn get_configuration_warnings(this: Gd<Self>) -> PackedStringArray {
        Self::show_warnings(&this)
    }
}

#[godot_api]
impl MapGenMinimap {
    /// A shown cell was clicked with the left button, without dragging.
    #[signal]
    fn cell_clicked(cell: Vector2i);

    /// Pans so that the cell is in the middle, until the viewer enters another cell.
    #[func(gd_self)]
    fn center_on(this: Gd<Self>, cell: Vector2i) {
        Self::refreshed(&this, |minimap| {
            minimap.center = minimap.middle_of(to_cell(cell))
        });
    }

    /// The middle of the cell, in this Control's own pixels. Use it for markers of your own.
    #[func(gd_self)]
    fn cell_to_local(this: Gd<Self>, cell: Vector2i) -> Vector2 {
        Self::refreshed(&this, |minimap| {
            minimap.plane() * minimap.middle_of(to_cell(cell))
        })
    }

    /// The cell at a position in this Control's own pixels.
    #[func(gd_self)]
    fn local_to_cell(this: Gd<Self>, position: Vector2) -> Vector2i {
        Self::refreshed(&this, |minimap| to_vector(minimap.cell_under(position)))
    }
}

impl Companion for MapGenMinimap {
    fn followed(&self) -> NodeRef<Node> {
        self.generator
    }
}

impl EachFrame for MapGenMinimap {
    fn current_warnings(this: &Gd<Self>) -> PackedStringArray {
        following::warnings(this, this.bind().generator)
    }

    fn frame_loop(&self) -> &FrameLoop {
        &self.frame_loop
    }

    fn end_frame(this: Gd<Self>) {
        Self::update(&this, Self::refresh);
    }
}

impl MapGenMinimap {
    /// Like `update`, but it brings the minimap up to date before `work`.
    fn refreshed<T: Default>(this: &Gd<Self>, work: impl FnOnce(&mut Self) -> T) -> T {
        Self::update(this, |minimap| {
            minimap.refresh();
            work(minimap)
        })
    }

    fn refresh(&mut self) {
        let Some(source) = self.source() else {
            self.tracker = ChangeTracker::default();
            self.viewer_cells.clear();
            self.texture = None;
            self.set_icons(Vec::new());
            return;
        };
        let cells = &source.cells;
        let changes = self.tracker.catch_up(cells);
        let viewers = viewers_of(
            &self.base(),
            self.viewer,
            self.viewer_3d,
            &self.viewer_group,
        );
        let viewer_cells = source.geometry.cells_of(&viewers);
        let viewer_cell = viewer_cells.first().copied();
        if changes.is_reset
            || (viewer_cell.is_some() && viewer_cells.first() != self.viewer_cells.first())
        {
            let start = cells.ends().map(|ends| ends.start);
            self.center = self.middle_of(viewer_cell.or(start).unwrap_or_default());
        }
        self.viewer_cells = viewer_cells;
        self.update_texture(&source, &changes);
        self.set_icons(self.icons_on(cells));
    }

    fn update_texture(&mut self, source: &Source, changes: &CellChanges) {
        let parent = self.base().get_canvas_item();
        let plane = self.plane();
        let fill = self.fill();
        let view = cells_under(Rect2::new(Vector2::ZERO, self.base().get_size()), plane);
        let tint = self.base().get_self_modulate();
        let new_texture = || CellTexture::new(parent, 0, include_str!("minimap.gdshaderinc"));
        let texture = self.texture.get_or_insert_with(new_texture);
        texture.follow(source, changes, view);
        if changes.is_reset {
            let features = source.cells.recipe().map_features;
            let colors = features
                .iter()
                .map(|feature| Color::from_u32_rgba(feature.color, ColorChannelOrder::RGBA));
            texture.set_uniform("feature_colors", colors.collect::<PackedColorArray>());
        }
        texture.set_uniform("background_color", self.background_color);
        texture.set_uniform("floor_color", self.floor_color);
        texture.set_uniform("wall_color", self.wall_color);
        texture.set_uniform("door_color", self.door_color);
        texture.set_uniform("locked_door_color", self.locked_door_color);
        texture.set_uniform("explored_only", self.explored_only);
        texture.set_uniform("fill", fill);
        texture.set_uniform("tint", tint);
        texture.draw(view, plane);
    }

    fn shows(&self, cells: &FollowedCells, cell: Cell) -> bool {
        let is_shown = |map: &Map, cell| !self.explored_only || map.is_explored(cell);
        cells.sample(Rect::of_cell(cell), is_shown).values()[0]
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
        Transform2D::IDENTITY
            .scaled(Vector2::splat(self.pitch()))
            .translated(origin)
    }

    /// Pixels from one cell to the next.
    fn pitch(&self) -> real {
        let zoom = within(self.zoom, LEAST_ZOOM, MOST_ZOOM);
        ((self.side() + self.gap()) * zoom) as real
    }

    /// The share of the pitch that is not gap.
    fn fill(&self) -> real {
        (self.side() / (self.side() + self.gap())) as real
    }

    /// `cell_size`, kept within its range.
    fn side(&self) -> f64 {
        within(self.cell_size, 1.0, MOST_PIXELS)
    }

    /// `cell_gap`, kept within its range.
    fn gap(&self) -> f64 {
        within(self.cell_gap, 0.0, MOST_PIXELS)
    }
}

/// Like `clamp`, but NaN becomes `least`.
fn within(value: f64, least: f64, most: f64) -> f64 {
    value.max(least).min(most)
}
