//! One world's chunks in the scene, and the order in which they come and go. The controller
//! advances it.
//!
//! The game's code runs inside each step, and may edit the world or end the stream. No borrow is
//! held across it.

use std::cell::{Cell as StdCell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;
use std::time::{Duration, Instant};

use godot::classes::TileMapLayer;
use godot::prelude::*;
use mapgen_core::grid::{Cell, Rect};
use mapgen_core::level::Pieces;
use mapgen_core::map::Change;
use mapgen_core::world::World;
use mapgen_core::{Level, Result};

use super::MapGenStreamer;
use super::budget::FrameBudget;
use super::worker::{Worker, lacking};
use crate::engine::{NodeRef, to_vector};
use crate::nodes::generator::{MapGenerator, Remembering};
use crate::results::Removal;
use crate::view::{
    Geometry, GridHost, Hosts, LayerCopies, LayerTemplates, Limit, LoadArea, MapAssets, MapView,
    OriginShift, SharedWorld, SpawnSite, Subject, TileGeometry,
};

struct Chunk {
    view: MapView,
    /// Dropping these removes the chunk's layers. There are none in 3D.
    layers: Option<LayerCopies>,
}

/// The time that one call of [`Stream::advance`] has.
struct StreamTurn {
    deadline: Option<Instant>,
    /// Another step is begun only if one this long would still fit.
    longest_step: Duration,
    may_go_on: bool,
}

pub(crate) struct Stream {
    pub world: SharedWorld,
    pub budget: Rc<FrameBudget>,
    /// The generator whose settings the world came from.
    pub(super) generator: NodeRef<MapGenerator>,
    pub(super) area: RefCell<LoadArea>,
    node: NodeRef<MapGenStreamer>,
    assets: Rc<MapAssets>,
    hosts: Hosts,
    /// `None` in 3D.
    templates: Option<LayerTemplates>,
    /// What the engine has yet to spend on the last step, later in this frame.
    time_owed: StdCell<Duration>,
    site: SpawnSite,
    origin_shift: OriginShift,
    /// Every chunk in the scene, whether it is loading, loaded or leaving.
    chunks: RefCell<BTreeMap<Cell, Rc<Chunk>>>,
    worker: RefCell<Worker>,
    has_ended: StdCell<bool>,
    _remembering: Option<Remembering>,
}

impl Stream {
    pub(super) fn new(
        node: NodeRef<MapGenStreamer>,
        generator: NodeRef<MapGenerator>,
        world: SharedWorld,
        assets: MapAssets,
        site: SpawnSite,
        remembering: Option<Remembering>,
    ) -> Self {
        Self {
            world,
            budget: Rc::default(),
            generator,
            area: LoadArea::around(Cell::default(), 0).into(),
            node,
            hosts: assets.hosts(),
            templates: assets
                .tiles()
                .map(|themes| LayerTemplates::claim(&themes.specs)),
            time_owed: StdCell::default(),
            assets: assets.into(),
            site,
            origin_shift: OriginShift::default(),
            chunks: RefCell::default(),
            worker: RefCell::default(),
            has_ended: StdCell::default(),
            _remembering: remembering,
        }
    }

    /// The world cells of the chunks that may stay loaded.
    pub(crate) fn extent(&self) -> Rect {
        let chunks = self.area.borrow().bounds();
        let size = self.world.borrow().chunk_size();
        Rect {
            min: chunks.min * size,
            end: chunks.end * size,
        }
    }

    /// The grid that the world started with. `None` if the floor layer was freed.
    pub(crate) fn geometry(&self) -> Option<Geometry> {
        self.assets.geometry_on(&self.hosts)
    }

    /// Lends `read` the view of a chunk, if that is in the scene.
    pub(super) fn with_view<T>(&self, coords: Cell, read: impl FnOnce(&MapView) -> T) -> Option<T> {
        let chunk = self.chunks.borrow().get(&coords).cloned()?;
        Some(read(&chunk.view))
    }

    /// Whether the engine would let nodes be added and removed right now.
    pub(super) fn can_change_tree(&self) -> bool {
        self.hosts.can_change_tree(self.site.parent)
    }

    pub(super) fn is_running(&self) -> bool {
        !self.has_ended.get()
    }

    /// Whether every chunk in range is loaded.
    pub(super) fn is_caught_up(&self) -> bool {
        self.wanted(&self.area.borrow()).is_empty()
    }

    /// Loads and unloads until the deadline, and for at least one step. With no deadline, it does
    /// all that there is to do.
    pub(super) fn advance(&self, deadline: Option<Instant>) -> Result<()> {
        self.follow_layers();
        self.origin_shift.follow(self.site.parent);
        self.keep_up_past_limits();
        let area = &self.area.borrow().clone();
        self.world.borrow_mut().keep(area.remembered());
        let wanted = self.wanted(area);
        let unwanted = self.unwanted(area);
        if let Some(end) = deadline {
            let time = end.saturating_duration_since(Instant::now()) / 3;
            self.worker
                .borrow_mut()
                .serve(&mut self.world.borrow_mut(), &wanted, time)?;
        }

        // Ground to stand on comes first, unless the viewer is so fast that nothing would ever be
        // unloaded.
        let is_crowded = self.chunks.borrow().len() as i64 > area.most_chunks();
        let (first, last): (Vec<Cell>, Vec<Cell>) = wanted.into_iter().partition(|&coords| {
            !is_crowded && area.is_urgent(coords) && !unwanted.contains(&coords)
        });
        let mut turn = StreamTurn {
            deadline,
            longest_step: Duration::ZERO,
            may_go_on: true,
        };
        self.load_chunks(&first, &mut turn);
        for coords in unwanted {
            self.repeat_step(&mut turn, || self.unload_step(coords));
        }
        self.load_chunks(&last, &mut turn);
        self.site
            .free_wanderers(|node, _| !self.is_near_viewer(node));
        Ok(())
    }

    /// Loads the chunks in order. Under a deadline, it skips those that the worker has yet to
    /// build.
    fn load_chunks(&self, chunks: &[Cell], turn: &mut StreamTurn) {
        for &coords in chunks {
            if turn.may_go_on && (turn.deadline.is_none() || self.is_built(coords)) {
                self.repeat_step(turn, || self.load_step(coords));
            }
        }
    }

    /// Calls `step` until it returns true, the turn's time is up or the stream has ended.
    fn repeat_step(&self, turn: &mut StreamTurn, step: impl Fn() -> bool) {
        let mut is_done = false;
        while turn.may_go_on && !is_done {
            let began = Instant::now();
            is_done = step();
            let owed = self.time_owed.take();
            turn.longest_step = turn.longest_step.max(began.elapsed() + owed);
            turn.deadline = turn
                .deadline
                .map(|end| end.checked_sub(owed).unwrap_or(end));
            let another_fits = turn
                .deadline
                .is_none_or(|end| Instant::now() + turn.longest_step < end);
            turn.may_go_on = another_fits && !self.has_ended.get();
        }
    }

    /// Changes the world, and the chunks in the scene with it.
    pub(super) fn edit(
        &self,
        removal: Removal,
        change: impl FnOnce(&mut Level<World>) -> Result<()>,
    ) -> Result<()> {
        let (result, changes) = self.world.borrow_mut().track(change);
        for chunk in self.chunks.borrow().values() {
            chunk.view.apply(&changes, removal);
        }
        for change in changes {
            if let Change::SpawnRemoved(removed) = change
                && removal == Removal::FreesInstance
            {
                self.site.free_wanderers(|_, id| id == removed);
            }
        }
        result
    }

    pub(super) fn instance_of(&self, spawn_id: i64) -> Option<Gd<Node>> {
        let chunks = self.chunks.borrow();
        let mut found = chunks
            .values()
            .filter_map(|chunk| chunk.view.instances.of_spawn(spawn_id));
        found.next().or_else(|| self.site.stray_of(spawn_id))
    }

    /// Emits `chunk_unloaded` for each loaded chunk, while the game can still read and change this
    /// world. Then it removes the chunks.
    pub(super) fn end(&self) {
        self.has_ended.set(true);
        let loaded = self.world.borrow().loaded.clone();
        for coords in loaded {
            self.announce_unloaded(coords);
        }
        // Remove the nodes now if possible, so that the next world's first signal does not find
        // this world's bodies.
        if self.can_change_tree() {
            let chunks = self.chunks.borrow().clone();
            for chunk in chunks.values() {
                chunk.view.remove(Limit::None);
            }
        }
        self.abandon();
    }

    /// Removes all chunks at once, running none of the game's code. Their spawns stay known to the
    /// world.
    pub(super) fn abandon(&self) {
        self.has_ended.set(true);
        let chunks = self.chunks.take();
        for chunk in chunks.values() {
            chunk.view.abandon();
        }
        self.site.free_wanderers(|_, _| true);
        self.site.clear_drops();
        if let Some(templates) = &self.templates {
            templates.give_back();
        }
    }

    /// Copies the game's changes to the generator's layers over to each chunk's layers.
    fn follow_layers(&self) {
        let changes = self
            .templates
            .as_ref()
            .map(LayerTemplates::changes)
            .unwrap_or_default();
        if changes.is_empty() {
            return;
        }
        let chunks = self.chunks.borrow().clone();
        for chunk in chunks.values() {
            if let Some(layers) = &chunk.layers {
                layers.apply(&changes);
            }
            chunk.view.follow_layers();
        }
    }

    /// Serves the chunks for which the engine has had no room.
    fn keep_up_past_limits(&self) {
        let is_due = |chunk: &&Rc<Chunk>| chunk.view.follows_a_viewer();
        let chunks: Vec<_> = self
            .chunks
            .borrow()
            .values()
            .filter(is_due)
            .cloned()
            .collect();
        for chunk in chunks {
            let viewers = self.node.get().map(|node| MapGenStreamer::viewers(&node));
            chunk.view.look_at(viewers.unwrap_or_default());
            chunk.view.keep_up(Duration::ZERO);
        }
    }

    /// The chunks in range that are not loaded, nearest first.
    fn wanted(&self, area: &LoadArea) -> Vec<Cell> {
        let world = self.world.borrow();
        let mut wanted = Vec::from_iter(area.wanted());
        wanted.retain(|coords| world.chunks().contains(*coords) && !world.loaded.contains(coords));
        wanted.sort_by_key(|&coords| area.distance_to(coords));
        wanted
    }

    /// The chunks that are out of range, and those that were left half built or half taken down.
    fn unwanted(&self, area: &LoadArea) -> Vec<Cell> {
        let world = self.world.borrow();
        let mut unwanted = Vec::new();
        for (&coords, chunk) in self.chunks.borrow().iter() {
            let stays = if world.loaded.contains(&coords) {
                area.tolerates(coords)
            } else {
                area.wants(coords)
            };
            if !stays || chunk.view.is_leaving() {
                unwanted.push(coords);
            }
        }
        unwanted
    }

    fn is_built(&self, coords: Cell) -> bool {
        lacking(&mut self.world.borrow_mut(), coords)
            .next()
            .is_none()
    }

    /// Returns whether there is nothing more to do for the chunk in this turn.
    fn load_step(&self, coords: Cell) -> bool {
        let known = self.chunks.borrow().get(&coords).cloned();
        let chunk = known.unwrap_or_else(|| self.add_chunk(coords));
        chunk.view.advance(Limit::OneStep);
        self.time_owed.set(chunk.view.take_time_owed());
        let is_complete = chunk.view.is_complete();
        if is_complete && !self.has_ended.get() {
            self.world.borrow_mut().loaded.insert(coords);
            self.emit("chunk_loaded", coords);
        }
        is_complete || chunk.view.is_stalled()
    }

    fn add_chunk(&self, coords: Cell) -> Rc<Chunk> {
        let corner = self.world.borrow().area_of(coords).min;
        let tile_grid = self.assets.tile_grid();
        self.world.borrow_mut().set_pinned(coords, true);
        let offset_on = |layer: &Gd<TileMapLayer>| {
            let geometry = TileGeometry {
                layer: layer.clone(),
                tile_set: layer.get_tile_set().unwrap_or_default(),
                tile_grid,
            };
            geometry.offset_of(corner)
        };
        let name = format!("Chunk_{}_{}", coords.x, coords.y);
        let layers = self
            .templates
            .as_ref()
            .map(|templates| templates.copies(&name, offset_on));
        let hosts = match &self.hosts {
            &Hosts::Grid(host) => Hosts::Grid(GridHost {
                corner,
                is_filled: false,
                ..host
            }),
            Hosts::Layers(_) => Hosts::Layers(
                layers
                    .iter()
                    .flat_map(|layers| layers.specs.clone())
                    .collect(),
            ),
        };
        let subject = Subject::Chunk(self.world.clone(), coords);
        let view = MapView::new(subject, self.assets.clone(), hosts, self.site.clone(), None);
        let chunk = Rc::new(Chunk { view, layers });
        if self.has_ended.get() {
            // A copied layer's script has ended the world.
            chunk.view.halt();
        } else {
            if let (Some(tiles), Some(templates)) = (chunk.view.surface.tiles(), &self.templates) {
                tiles.lie_over(templates.own_cells.clone());
            }
            self.chunks.borrow_mut().insert(coords, chunk.clone());
        }
        chunk
    }

    /// Returns whether the chunk is gone.
    fn unload_step(&self, coords: Cell) -> bool {
        let Some(chunk) = self.chunks.borrow().get(&coords).cloned() else {
            return true;
        };
        if !chunk.view.is_leaving() {
            chunk.view.halt();
            self.announce_unloaded(coords);
            self.leave_strays(coords, &chunk.view);
        }
        let is_gone = chunk.view.remove(Limit::OneStep);
        self.time_owed.set(chunk.view.take_time_owed());
        if is_gone {
            self.chunks.borrow_mut().remove(&coords);
            self.world.borrow_mut().set_pinned(coords, false);
        }
        is_gone
    }

    /// An instance that has followed the viewer, or is being carried, outlasts its chunk.
    fn leave_strays(&self, coords: Cell, view: &MapView) {
        let ids = view
            .instances
            .leave_strays(|node| self.is_running() && self.is_near_viewer(node));
        let mut world = self.world.borrow_mut();
        let home = world.area_of(coords).min;
        for id in ids {
            world.remember_spawn_home(id, home);
        }
    }

    /// Whether the node stands in a chunk that is loaded or is to be.
    fn is_near_viewer(&self, node: &Gd<Node>) -> bool {
        let Some(cell) = self.geometry().and_then(|grid| grid.cell_of(node)) else {
            return false;
        };
        let world = self.world.borrow();
        let coords = world.chunk_of(cell);
        let area = self.area.borrow();
        area.wants(coords) || (area.tolerates(coords) && world.loaded.contains(&coords))
    }

    fn announce_unloaded(&self, coords: Cell) {
        let was_loaded = self.world.borrow_mut().loaded.remove(&coords);
        if was_loaded {
            self.emit("chunk_unloaded", coords);
        }
    }

    fn emit(&self, signal: &str, coords: Cell) {
        let Some(node) = self.node.get() else {
            self.has_ended.set(true);
            return;
        };
        node.upcast::<Object>()
            .emit_signal(signal, vslice![to_vector(coords)]);
    }
}

impl Drop for Stream {
    fn drop(&mut self) {
        self.abandon();
    }
}
