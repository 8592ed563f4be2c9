//! One world's chunks in the scene, and the order in which they come and go.
//!
//! The game's code runs inside each step, and may edit the world or end the stream. No borrow is held across it.

use std::cell::{Cell as Slot, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;
use std::time::{Duration, Instant};

use godot::classes::TileMapLayer;
use godot::prelude::*;
use mapgen_core::Result;
use mapgen_core::grid::{Cell, Rect};
use mapgen_core::map::Change;
use mapgen_core::world::World;

use super::MapGenStreamer;
use super::budget::Budget;
use super::chunk::Chunk;
use super::reach::Reach;
use super::worker::{Worker, lacking};
use crate::engine::{NodeRef, to_vector};
use crate::scene::{Geometry, Look, Originals, can_change_tree};

/// A world whose pinned chunks are the loaded ones. Companions share it.
pub(crate) type SharedWorld = Rc<RefCell<World>>;

pub(crate) struct Stream {
    pub world: SharedWorld,
    pub budget: Rc<Budget>,
    pub(super) reach: Slot<Reach>,
    node: NodeRef<MapGenStreamer>,
    look: Rc<Look>,
    originals: Originals,
    spawn_parent: NodeRef<Node>,
    /// Loading, loaded and leaving.
    chunks: RefCell<BTreeMap<Cell, Rc<Chunk>>>,
    worker: RefCell<Worker>,
    has_ended: Slot<bool>,
}

impl Stream {
    pub(super) fn new(
        node: NodeRef<MapGenStreamer>,
        world: World,
        look: Look,
        parent: NodeRef<Node>,
    ) -> Self {
        let (reach, chunks, worker, has_ended, budget) = Default::default();
        let (world, originals) = (Rc::new(world.into()), Originals::claim(&look.art.sheets));
        let (look, spawn_parent) = (look.into(), parent);
        Self { world, budget, reach, node, look, originals, spawn_parent, chunks, worker, has_ended }
    }

    /// The world cells of the chunks that may stay loaded.
    pub(crate) fn extent(&self) -> Rect {
        let (chunks, size) = (self.reach.get().tolerated(), self.world.borrow().chunk_size());
        Rect { min: chunks.min * size, end: chunks.end * size }
    }

    /// The grid that the world started with. `None` if the floor layer was freed.
    pub(crate) fn geometry(&self) -> Option<Geometry> {
        Geometry::of(&self.look.art.sheets[0], self.look.art.tiler.lattice)
    }

    /// Whether the engine would let nodes be added and removed right now.
    pub(super) fn can_change_tree(&self) -> bool {
        can_change_tree(&self.look.art.sheets, self.spawn_parent)
    }

    pub(super) fn is_running(&self) -> bool {
        !self.has_ended.get()
    }

    /// Whether every chunk in reach is loaded.
    pub(super) fn is_caught_up(&self) -> bool {
        self.wanted(self.reach.get()).is_empty()
    }

    /// Loads and unloads until the deadline, and for at least one step. With none, it finishes.
    pub(super) fn advance(&self, deadline: Option<Instant>) {
        let reach = self.reach.get();
        self.world.borrow_mut().keep(reach.remembered());
        let (wanted, unwanted) = (self.wanted(reach), self.unwanted(reach));
        if deadline.is_some() {
            self.worker.borrow_mut().serve(&mut self.world.borrow_mut(), &wanted);
        }

        // Ground to stand on comes first, unless the viewer is so fast that nothing would ever be unloaded.
        let is_crowded = self.chunks.borrow().len() as i64 > reach.tolerated().area() + reach.urgent().area();
        let (first, last): (Vec<Cell>, Vec<Cell>) = wanted.into_iter().partition(|&coords| {
            !is_crowded && reach.urgent().contains(coords) && !unwanted.contains(&coords)
        });
        let (may_go_on, longest_step) = (Slot::new(true), Slot::new(Duration::ZERO));
        let repeat = |step: &dyn Fn() -> bool| {
            let mut is_done = false;
            while may_go_on.get() && !is_done {
                let began = Instant::now();
                is_done = step();
                longest_step.update(|longest| longest.max(began.elapsed()));
                let another_fits = deadline.is_none_or(|end| Instant::now() + longest_step.get() < end);
                may_go_on.set(another_fits && !self.has_ended.get());
            }
        };
        let can_load = |&coords: &Cell| may_go_on.get() && (deadline.is_none() || self.is_dug(coords));
        first.into_iter().filter(can_load).for_each(|coords| repeat(&|| self.load_step(coords)));
        unwanted.into_iter().for_each(|coords| repeat(&|| self.unload_step(coords)));
        last.into_iter().filter(can_load).for_each(|coords| repeat(&|| self.load_step(coords)));
    }

    /// Changes the world, and the chunks in the scene with it.
    pub(super) fn edit(&self, change: impl FnOnce(&mut World) -> Result<()>) -> Result<()> {
        let world = &mut self.world.borrow_mut();
        let before = world.revision();
        let result = change(world);
        let (chunks, mut cells) = (self.chunks.borrow(), Vec::new());
        for &change in world.changes_since(before).unwrap_or_default() {
            match change {
                Change::Cell(cell) => cells.push(cell),
                Change::SpawnRemoved(id) => chunks.values().for_each(|chunk| chunk.view.remove_spawn(id)),
                Change::Explored(_) => {}
            }
        }
        chunks.values().for_each(|chunk| chunk.repaint(world, &cells));
        result
    }

    /// Tells the game of each loaded chunk's end, while it can still read and change this world.
    pub(super) fn announce_end(&self) {
        self.has_ended.set(true);
        let loaded = self.world.borrow().pinned().clone();
        loaded.into_iter().for_each(|coords| self.announce_unloaded(coords));
    }

    /// Removes all chunks at once, running none of the game's code.
    pub(super) fn abandon(&self) {
        self.has_ended.set(true);
        self.chunks.take().values().for_each(|chunk| chunk.view.abandon());
    }

    /// The chunks in reach that are not loaded, nearest first.
    fn wanted(&self, reach: Reach) -> Vec<Cell> {
        let world = self.world.borrow();
        let in_reach = reach.wanted().intersection(world.chunks()).cells();
        let mut wanted: Vec<Cell> = in_reach.filter(|coords| !world.pinned().contains(coords)).collect();
        wanted.sort_by_key(|coords| coords.distance_squared(reach.center));
        wanted
    }

    /// The chunks that are out of reach, and those that were left half built or half taken down.
    fn unwanted(&self, reach: Reach) -> Vec<Cell> {
        let world = self.world.borrow();
        let may_stay = |chunk: &Chunk| {
            let zone =
                if world.pinned().contains(&chunk.coords) { reach.tolerated() } else { reach.wanted() };
            zone.contains(chunk.coords) && !chunk.is_leaving.get()
        };
        self.chunks.borrow().values().filter(|chunk| !may_stay(chunk)).map(|chunk| chunk.coords).collect()
    }

    fn is_dug(&self, coords: Cell) -> bool {
        lacking(&mut self.world.borrow_mut(), coords).next().is_none()
    }

    /// Returns whether there is nothing more to do for the chunk in this turn.
    fn load_step(&self, coords: Cell) -> bool {
        let known = self.chunks.borrow().get(&coords).cloned();
        let Some(chunk) = known else { return self.add_chunk(coords).is_none() };
        let is_complete = chunk.build_up(&self.world);
        if is_complete && !self.has_ended.get() {
            self.world.borrow_mut().set_pinned(coords, true);
            self.emit("chunk_loaded", coords);
        }
        is_complete || chunk.view.is_stalled()
    }

    fn add_chunk(&self, coords: Cell) -> Option<()> {
        let (corner, lattice) = (self.world.borrow().area_of(coords).min, self.look.art.tiler.lattice);
        let layers = self.originals.stand_ins(|layer: &Gd<TileMapLayer>| {
            let place = |cell| layer.map_to_local(to_vector(lattice.to_layer(cell)));
            place(corner) - place(Cell::default())
        });
        let chunk = Chunk::new(&self.world, coords, self.look.clone(), layers, self.spawn_parent)?;
        self.chunks.borrow_mut().insert(coords, chunk.into());
        Some(())
    }

    /// Returns whether the chunk is gone.
    fn unload_step(&self, coords: Cell) -> bool {
        let Some(chunk) = self.chunks.borrow().get(&coords).cloned() else { return true };
        if !chunk.is_leaving.replace(true) {
            chunk.view.halt();
            self.announce_unloaded(coords);
        }
        let is_gone = chunk.take_down();
        if is_gone {
            self.chunks.borrow_mut().remove(&coords);
        }
        is_gone
    }

    fn announce_unloaded(&self, coords: Cell) {
        let was_loaded = self.world.borrow_mut().set_pinned(coords, false);
        if was_loaded {
            self.emit("chunk_unloaded", coords);
        }
    }

    fn emit(&self, signal: &str, coords: Cell) {
        match self.node.get() {
            Some(node) => _ = node.upcast::<Object>().emit_signal(signal, vslice![to_vector(coords)]),
            None => self.has_ended.set(true),
        }
    }
}

impl Drop for Stream {
    fn drop(&mut self) {
        self.abandon();
    }
}
