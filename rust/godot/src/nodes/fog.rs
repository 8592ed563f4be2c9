//! The MapGenFog node.

use godot::classes::Engine;
use godot::classes::notify::CanvasItemNotification;
use godot::prelude::*;
use mapgen_core::grid::{Cell, Rect};

use super::following::{
    self, CellTexture, ChangeTracker, Companion, FollowedCells, Source, cells_under,
};
use crate::engine::{EachFrame, FrameLoop, NodeRef, to_cell, viewers_of};

const MAX_RADIUS: i64 = 256;
/// Above the tiles and whatever stands on them.
const Z_INDEX: i32 = 100;
/// The texture reaches this many cells past the viewer, for other viewports that show the same
/// world.
const TEXTURE_RADIUS: i32 = 96;
/// The fog reaches this many cells past the screen, so that a camera that jumps uncovers nothing.
const OVERHANG: i32 = 512;
/// Two overhangs, and the steps in which a texture moves.
const APART: i32 = 2 * OVERHANG + 64;

/// Fog of war: hides what `viewer` has never seen, and dims what it does not see now.
///
/// Add it as a child of a [MapGenerator] or a [MapGenStreamer]. What is seen is marked as explored
/// in the map, and so is saved with it.
#[derive(GodotClass)]
#[class(tool, init, base = Node2D)]
pub(crate) struct MapGenFog {
    /// The MapGenerator or MapGenStreamer to follow. If empty, the parent.
    #[export]
    generator: NodeRef<Node>,
    /// The node whose cell is the origin of sight. If empty, nothing is visible.
    #[export]
    viewer: NodeRef<Node2D>,
    /// Like [member viewer], for a map in a [GridMap].
    #[export]
    viewer_3d: NodeRef<Node3D>,
    /// Every [Node2D] or [Node3D] of this group is a viewer too, up to 64. They share what they see.
    #[export]
    viewer_group: StringName,
    /// How far the viewer sees, from 0 to 256.
    #[export(range = (0.0, 256.0, 1.0, suffix = "cells"))]
    #[init(val = 10)]
    radius: i64,
    /// Covers the cells that were never seen, and everything around the map.
    #[export]
    #[init(val = Color::BLACK)]
    unseen_color: Color,
    /// Covers the cells that were seen before.
    #[export]
    #[init(val = Color::BLACK.with_alpha(0.6))]
    explored_color: Color,

    /// Sight and the texture each have a tracker, because sight may be updated many times in a
    /// frame, and the texture only once.
    sight_tracker: ChangeTracker,
    texture_tracker: ChangeTracker,
    /// The viewers' cells and the radius that `visible` was computed for.
    eyes: Vec<(Cell, i32)>,
    /// The cells in sight, sorted.
    visible: Vec<Cell>,
    sight_has_changed: bool,
    /// One for the screen, and one for each viewer that is far from it.
    textures: Vec<CellTexture>,
    frame_loop: FrameLoop,
    base: Base<Node2D>,
}

#[godot_api]
impl INode2D for MapGenFog {
    fn on_notification(&mut self, what: CanvasItemNotification) {
        self.keep_running(what.into());
    }

    #[func(gd_self)]
    fn get_configuration_warnings(this: Gd<Self>) -> PackedStringArray {
        Self::show_warnings(&this)
    }
}

#[godot_api]
impl MapGenFog {
    /// The visible cells have changed. It is emitted at most once a frame.
    #[signal]
    fn sight_changed();

    /// Whether the viewer sees the cell from where it stands now.
    #[func(gd_self)]
    fn is_cell_visible(this: Gd<Self>, cell: Vector2i) -> bool {
        Self::update(&this, |fog| {
            fog.update_sight();
            fog.visible.binary_search(&to_cell(cell)).is_ok()
        })
    }
}

impl Companion for MapGenFog {
    fn followed(&self) -> NodeRef<Node> {
        self.generator
    }
}

impl EachFrame for MapGenFog {
    fn current_warnings(this: &Gd<Self>) -> PackedStringArray {
        let mut warnings = following::warnings(this, this.bind().generator);
        if this.bind().viewer.get().is_none()
            && this.bind().viewer_3d.get().is_none()
            && this.bind().viewer_group.is_empty()
        {
            warnings.push("Nothing is visible without a viewer. Set viewer to the player.");
        }
        warnings
    }

    fn frame_loop(&self) -> &FrameLoop {
        &self.frame_loop
    }

    fn end_frame(this: Gd<Self>) {
        let has_changed = Self::update(&this, |fog| {
            match fog.update_sight() {
                // In 3D the walls hide what is not in sight.
                Some(source) if source.geometry.grid().is_some() => fog.textures.clear(),
                Some(source) => fog.update_texture(&source),
                None => {}
            }
            std::mem::take(&mut fog.sight_has_changed)
        });
        if has_changed {
            this.signals().sight_changed().emit();
        }
    }
}

impl MapGenFog {
    /// Brings `visible` up to date. Returns what the fog follows, or `None` if there is no fog.
    fn update_sight(&mut self) -> Option<Source> {
        let source = match self.source() {
            // In the editor, fog would only hide the preview.
            Some(source) if !Engine::singleton().is_editor_hint() => source,
            _ => {
                self.reset();
                return None;
            }
        };
        let changes = self.sight_tracker.catch_up(&source.cells);
        let radius = self.radius.clamp(0, MAX_RADIUS) as i32;
        let cells = source.geometry.cells_of(&self.viewers());
        let eyes: Vec<(Cell, i32)> = cells.into_iter().map(|cell| (cell, radius)).collect();
        let is_near = |area: &Rect| eyes.iter().any(|&eye| reach_of(eye).intersects(*area));
        if changes.is_reset || eyes != self.eyes || changes.changed.iter().any(is_near) {
            let mut visible = Vec::new();
            for &eye in &eyes {
                visible.extend(seen_from(&source.cells, eye));
            }
            visible.sort();
            visible.dedup();
            self.eyes = eyes;
            self.set_visible_cells(visible);
            source.cells.mark_explored(self.visible.iter().copied());
        }
        Some(source)
    }

    fn viewers(&self) -> Vec<NodeRef<Node>> {
        viewers_of(
            &self.base(),
            self.viewer,
            self.viewer_3d,
            &self.viewer_group,
        )
    }

    fn reset(&mut self) {
        self.sight_tracker = ChangeTracker::default();
        self.texture_tracker = ChangeTracker::default();
        self.eyes.clear();
        self.textures.clear();
        self.set_visible_cells(Vec::new());
    }

    fn update_texture(&mut self, source: &Source) {
        let changes = self.texture_tracker.catch_up(&source.cells);
        let parent = self.base().get_canvas_item();
        let to_own = self.base().get_global_transform().affine_inverse();
        let tint = self.base().get_self_modulate();
        let to_screen = self.base().get_canvas_transform() * source.plane;
        let screen = cells_under(self.base().get_viewport_rect(), to_screen);
        let views = views_around(screen, &self.eyes);
        self.textures.truncate(views.len());
        self.textures.resize_with(views.len(), || {
            let mut texture = CellTexture::new(parent, Z_INDEX, include_str!("fog.gdshaderinc"));
            texture.set_in_sight(&self.visible);
            texture
        });
        let hexagons = source.geometry.tile_grid().hexagons();
        for (texture, view) in self.textures.iter_mut().zip(views) {
            texture.follow(source, &changes, view.grown(1));
            texture.set_uniform("unseen_color", self.unseen_color);
            texture.set_uniform("explored_color", self.explored_color);
            texture.set_uniform("tint", tint);
            texture.set_uniform("on_hexagons", hexagons.is_some());
            texture.set_uniform("upright", hexagons.is_some_and(|hexagons| hexagons.upright));
            texture.draw(view.grown(OVERHANG), to_own * source.plane);
        }
    }

    fn set_visible_cells(&mut self, cells: Vec<Cell>) {
        if cells != self.visible {
            self.visible = cells;
            self.sight_has_changed = true;
            for texture in &mut self.textures {
                texture.set_in_sight(&self.visible);
            }
        }
    }
}

/// The areas that need a texture. Those whose fog could overlap are joined, as it would be twice as
/// dark there.
fn views_around(screen: Rect, eyes: &[(Cell, i32)]) -> Vec<Rect> {
    let mut views = vec![screen];
    for &(cell, _) in eyes {
        let mut view = Rect::of_cell(cell).grown(TEXTURE_RADIUS);
        while let Some(near) = views
            .iter()
            .position(|other| other.intersects(view.grown(APART)))
        {
            view = view.union(views.remove(near));
        }
        views.push(view);
    }
    views
}

fn reach_of((cell, radius): (Cell, i32)) -> Rect {
    Rect::of_cell(cell).grown(radius)
}

/// The field of view, in reading order. It ends at the edge of the map or of the loaded chunks.
fn seen_from(cells: &FollowedCells, (origin, radius): (Cell, i32)) -> Vec<Cell> {
    cells.with_level(|level| level.view_with_whole_walls(origin, radius))
}
