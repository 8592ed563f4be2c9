//! Builds one map up in a scene, follows its edits, and takes it down again.
//!
//! The view only decides what comes next. The surface and the instances do it, as far as the pacing
//! allows.

use std::cell::{Cell as StdCell, RefCell};
use std::rc::Rc;
use std::time::Duration;

use godot::prelude::*;
use mapgen_core::Map;
use mapgen_core::grid::Rect;
use mapgen_core::map::{Change, RoomId};
use mapgen_core::tiles::PieceShown;

use super::instances::{BuiltRoomInstances, Instances, RoomInstances, RoomScenes};
use super::pacing::{Limit, Pacing, Slice};
use super::paint_window::PaintWindow;
use super::placed_rooms::PlacedRooms;
use super::surface::Surface;
use super::{Hosts, MapAssets, ShownChunks, SpawnSite, Subject, Themes};
use crate::engine::NodeRef;
use crate::results::Removal;

/// Cells within this distance of the viewer are shown at once, whatever the budget.
const URGENT_RADIUS: i32 = 4;

/// The game's code runs inside `advance`, `keep_up` and `remove`, so hold no borrow across those.
pub(crate) struct MapView {
    pub subject: Subject,
    pub surface: Surface,
    pub instances: Instances,
    pacing: Pacing,
    /// `None` if the whole map is shown. Without a `paint_radius`, it picks only the instances.
    window: Option<RefCell<PaintWindow>>,
    is_leaving: StdCell<bool>,
}

impl MapView {
    /// Touches nothing yet. `hosts` are those of the assets, or stand in for them. With a
    /// `paint_radius`, it shows nothing until [`MapView::look_at`].
    pub(crate) fn new(
        subject: Subject,
        assets: Rc<MapAssets>,
        hosts: Hosts,
        site: SpawnSite,
        paint_radius: Option<i32>,
    ) -> Self {
        let is_partial = paint_radius.is_some();
        let (surface, rooms): (Surface, Box<dyn RoomScenes>) = match (&assets.themes, hosts.clone())
        {
            (Themes::Tiles(themes), Hosts::Layers(specs)) => {
                let placed =
                    Rc::new(subject.with_map(|map| PlacedRooms::of(map, themes, &assets.rooms)));
                let rooms = RoomInstances::new(subject.clone(), placed.clone(), themes, &specs);
                (
                    Surface::of_tiles(&subject, &assets, themes, specs, placed, is_partial),
                    Box::new(rooms),
                )
            }
            (Themes::Meshes(themes), Hosts::Grid(host)) => {
                let rooms = subject.with_map(|map| {
                    BuiltRoomInstances::new(map, themes, &assets.built_rooms, host)
                });
                (
                    Surface::of_meshes(&subject, &assets, themes, host, is_partial),
                    Box::new(rooms),
                )
            }
            _ => unreachable!("the hosts come from the assets"),
        };
        let instances = Instances::new(subject.clone(), assets, hosts, rooms, site);
        let radius = paint_radius.or_else(|| instances.radius_within_limits());
        let window = radius.map(|radius| PaintWindow::new(radius, subject.focus(), surface.area()));
        if window.is_none() {
            instances.show_all();
        }
        Self {
            subject,
            surface,
            instances,
            pacing: Pacing::default(),
            window: window.map(RefCell::new),
            is_leaving: false.into(),
        }
    }

    /// Claims the surface, then paints it from the start outwards, and then adds the instances.
    pub(crate) fn advance(&self, limit: Limit) {
        if limit == Limit::None {
            self.paint_all();
            // The viewer may have moved since the surface was claimed.
            while self.surface.blocks_to_paint() > 0 {
                self.surface.paint_some(|_| usize::MAX);
            }
            self.add_instances(limit);
        } else if self.claim() {
            if let Some(tiles) = self.surface.tiles() {
                tiles.prepare_for_slices();
            }
            self.update();
        } else if self.surface.blocks_to_paint() > 0 {
            self.pacing.measure(limit, || {
                let allowance = |layer| self.pacing.allowance(Slice::PaintLayer(layer), limit);
                let (layer, painted) = self.surface.paint_some(allowance);
                self.update();
                (Slice::PaintLayer(layer), painted)
            });
        } else if self.instances.has_unpainted_rooms() {
            self.pacing.run(Slice::PaintRooms, limit, |allowance| {
                self.instances.paint_rooms(allowance)
            });
        } else {
            self.add_instances(limit);
        }
    }

    /// The part of `advance` that is allowed while the scene tree cannot change: every cell, but no
    /// instance.
    pub(crate) fn paint_all(&self) {
        if self.claim() {
            self.surface.paint_at_once();
        }
    }

    /// Removes the instances, and then the cells. Returns whether nothing is left.
    pub(crate) fn remove(&self, limit: Limit) -> bool {
        self.halt();
        if limit == Limit::None {
            self.surface.wipe();
            self.remove_instances(limit);
            self.instances.clear_drops();
            if self.can_change_tree() {
                self.surface.update_wiped();
            }
            true
        } else if self.instances.has_any() {
            self.remove_instances(limit);
            false
        } else if self.surface.is_quick_to_wipe() {
            self.instances.clear_drops();
            self.surface.wipe();
            self.surface.update_wiped();
            true
        } else {
            self.erase(limit, Surface::erase_some);
            false
        }
    }

    /// Removes everything, running none of the game's code. The instances go at the end of the
    /// frame.
    pub(crate) fn abandon(&self) {
        self.halt();
        self.surface.wipe();
        while self.instances.remove_next(false) {}
        self.instances.clear_drops();
    }

    /// Nothing further will be painted or added.
    pub(crate) fn halt(&self) {
        self.is_leaving.set(true);
        self.surface.halt();
        self.instances.halt();
    }

    /// Brings the scene up to date with edits, which are in world cells and may lie outside a
    /// chunk.
    pub(crate) fn apply(&self, changes: &[Change], removal: Removal) {
        for change in changes {
            if let Change::SpawnRemoved(id) = *change {
                self.instances.remove_spawn(id, removal);
            }
        }
        let mut stale = self
            .surface
            .affected_by(changes.iter().filter_map(Change::edited_cell));
        stale.extend(self.surface.furniture_affected_by(changes));
        if !stale.is_empty() && !self.is_leaving() {
            self.instances.repaint_rooms(&stale);
            self.surface.repaint(&stale);
        }
    }

    /// With a `paint_radius`, decides what is to be shown. With no viewer, the shown part stays
    /// where it is. This runs none of the game's code.
    pub(crate) fn look_at(&self, mut viewers: Vec<NodeRef<Node>>) {
        if let Some(tiles) = self.surface.tiles() {
            let first = viewers.first().copied().unwrap_or_default();
            tiles.find_player(first);
            if viewers.is_empty() && !self.surface.is_partial() {
                viewers.push(tiles.viewer_or_camera(first));
            }
        }
        let Some(window) = self.moving_window() else {
            return;
        };
        let Some(floor) = self.surface.geometry() else {
            return;
        };
        let mut window = window.borrow_mut();
        if window.move_to(
            floor.cells_of(&viewers),
            self.subject.with_map(sealed_areas),
        ) {
            self.surface
                .show_only(&window.chunks.areas(), window.viewers[0]);
            self.instances.show_only(&window.chunks, &floor);
        }
    }

    /// With a `paint_radius`, does one frame's work. Ground for the viewer to stand on comes first.
    pub(crate) fn keep_up(&self, budget: Duration) {
        if self.surface.is_past_limits() && !self.is_leaving() {
            self.update();
        }
        let Some(window) = self.moving_window() else {
            return;
        };
        let viewers = window.borrow().viewers.clone();
        let mut has_painted = false;
        for viewer in viewers {
            let near = Rect::of_cell(viewer).grown(URGENT_RADIUS);
            self.instances.add_rooms_now(near);
            has_painted |= self.surface.is_partial() && self.surface.paint_now(near);
        }
        let work_left = self.surface.blocks_to_paint() + self.instances.work_left().min(1);
        if has_painted {
            self.update();
        } else if self.surface.unwanted_blocks() > work_left {
            self.erase(Limit::Frame(budget), Surface::erase_unwanted);
        } else if work_left > 0 {
            self.advance(Limit::Frame(budget));
        }
    }

    /// Whether instances or tiles still wait for the room to be cleared, or else to be entered.
    pub(crate) fn has_unreleased(&self, room: RoomId, on_clear: bool) -> bool {
        let moment = if on_clear {
            PieceShown::OnceCleared
        } else {
            PieceShown::OnceEntered
        };
        self.instances.has_unreleased(room, on_clear)
            || self.surface.has_unshown_furniture(room, moment)
    }

    /// Passes on to the internal layers what the game has changed on its own layers.
    pub(crate) fn follow_layers(&self) {
        if let Some(tiles) = self.surface.tiles() {
            tiles.follow_layers();
        }
    }

    pub(crate) fn follows_a_viewer(&self) -> bool {
        self.window.is_some() || self.surface.is_past_limits()
    }

    /// `None` if the whole map is shown.
    pub(crate) fn shown_chunks(&self) -> Option<ShownChunks> {
        let window = self.window.as_ref().filter(|_| self.surface.is_partial())?;
        Some(window.borrow().chunks.clone())
    }

    pub(crate) fn can_change_tree(&self) -> bool {
        self.surface.hosts.can_change_tree(self.instances.parent())
    }

    pub(crate) fn is_complete(&self) -> bool {
        self.surface.blocks_to_paint() == 0 && self.instances.work_left() == 0
    }

    /// Whether `advance` can get no further for now.
    pub(crate) fn is_stalled(&self) -> bool {
        self.instances.was_refused() || self.surface.geometry().is_none()
    }

    pub(crate) fn is_leaving(&self) -> bool {
        self.is_leaving.get()
    }

    /// The time that the engine will yet spend in this frame on the last step.
    pub(crate) fn take_time_owed(&self) -> Duration {
        self.pacing.time_owed.take()
    }

    fn update(&self) {
        self.pacing.time_owed.set(self.surface.update());
    }

    fn moving_window(&self) -> Option<&RefCell<PaintWindow>> {
        if self.is_leaving() {
            None
        } else {
            self.window.as_ref()
        }
    }

    /// Clears the way for this map. Returns false if that has been done, or never will be.
    fn claim(&self) -> bool {
        let has_claimed = self.surface.claim();
        // In an endless world, the duplicates were freed once for all chunks.
        if has_claimed && self.subject.map().is_some() {
            self.instances.free_duplicates();
        }
        has_claimed
    }

    fn erase(&self, limit: Limit, erase_some: fn(&Surface, usize) -> usize) {
        self.pacing.run(Slice::Erase, limit, |allowance| {
            let erased = erase_some(&self.surface, allowance);
            self.update();
            erased
        });
    }

    fn add_instances(&self, limit: Limit) {
        // An instance's `_ready` must find walls that collide, and no duplicate of itself.
        self.update();
        self.instances.detach_duplicates();
        self.instances.site().begin();
        let in_slices = limit != Limit::None;
        limit.repeat(|| {
            let has_added = self.instances.add_next(in_slices);
            // A large room gets its tiles before any further instance is added.
            has_added && !self.instances.has_unpainted_rooms()
        });
    }

    fn remove_instances(&self, limit: Limit) {
        let detach = self.can_change_tree();
        limit.repeat(|| self.instances.remove_next(detach));
    }
}

/// The sealed rooms with their walls, which stay shown wherever the viewer goes.
fn sealed_areas(map: &Map) -> Vec<Rect> {
    let with_walls = |&id| map.sealed_bounds(id).grown(map.recipe().wall_thickness);
    map.sealed_rooms().iter().map(with_walls).collect()
}
