//! Starts and ends a streamer's worlds, and gives the current one its time in each frame.
//!
//! This state lives outside the node, which the game may call or free from any signal.

use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};
use std::time::Duration;

use godot::classes::Engine;
use godot::prelude::*;
use mapgen_core::tiles::Lattice;
use mapgen_core::world::{World, ignored_settings};
use mapgen_core::{Error, Result, check_save_length};

use super::MapGenStreamer;
use super::reach::Reach;
use super::stream::Stream;
use crate::engine::NodeRef;
use crate::generator::{MapGenerator, Tenant};
use crate::scene::Look;

pub(super) struct Keeper {
    node: NodeRef<MapGenStreamer>,
    this: Weak<Self>,
    generator: Cell<NodeRef<MapGenerator>>,
    stream: RefCell<Option<Rc<Stream>>>,
    /// Until `generate_on_ready` has been seen to for this generator.
    is_due: Cell<bool>,
    /// The next turn has no budget.
    is_rushed: Cell<bool>,
    is_advancing: Cell<bool>,
    warned: RefCell<Vec<String>>,
    pub last_error: RefCell<String>,
}

impl Keeper {
    pub(super) fn of(node: NodeRef<MapGenStreamer>) -> Rc<Self> {
        Rc::new_cyclic(|this| {
            let (generator, stream, is_due, is_rushed, is_advancing, warned, last_error) = Default::default();
            let this = this.clone();
            Self { node, this, generator, stream, is_due, is_rushed, is_advancing, warned, last_error }
        })
    }

    /// Takes over the generator that the node points to now, and lets go of any other.
    pub(super) fn bind_to(&self, generator: Option<&Gd<MapGenerator>>) {
        let wanted = generator.map(NodeRef::to).unwrap_or_default();
        if !Engine::singleton().is_editor_hint() && self.generator.get() != wanted {
            self.generator.replace(wanted).get().inspect(|former| former.bind().world_lost());
            self.is_due.set(true);
            generator.inspect(|generator| generator.bind().let_to(self.this.clone()));
        }
    }

    /// Gives the generator back and clears its layers, running none of the game's code.
    pub(super) fn let_go(&self) {
        self.bind_to(None);
        self.running().inspect(|stream| stream.abandon());
    }

    /// The running world. It starts on first use, so that a `_ready` may still change the settings.
    pub(super) fn stream(&self) -> Option<Rc<Stream>> {
        let generator = self.find_generator();
        if self.is_due.take() {
            self.show(None);
            if let Some(generator) = generator.ok().filter(|generator| generator.bind().generate_on_ready) {
                _ = self.record(self.start(&generator, true));
            }
        }
        self.running()
    }

    pub(super) fn running(&self) -> Option<Rc<Stream>> {
        self.stream.borrow().clone()
    }

    /// Loads and unloads for one frame or, with `rush`, until all is done.
    pub(super) fn advance(&self, rush: bool) {
        let Some(stream) = self.stream() else { return };
        self.is_rushed.update(|is_rushed| is_rushed || rush);
        if !stream.can_change_tree() || self.is_advancing.get() {
            return;
        }
        if let Some(budget) = self.aim(&stream) {
            self.is_advancing.set(true);
            stream.budget.take_turn((!self.is_rushed.take()).then_some(budget), |end| stream.advance(end));
            self.is_advancing.set(false);
        }
        match self.generator.get().get().filter(|_| stream.is_running()) {
            Some(generator) if stream.geometry().is_none() => generator.bind().world_lost(),
            Some(generator) if generator.bind().is_generating() && stream.is_caught_up() => {
                MapGenerator::world_arrived(&generator);
            }
            _ => {}
        }
    }

    pub(super) fn load(&self, text: &GString) -> Result<()> {
        let mut generator = self.find_generator()?;
        check_save_length(text.len())?;
        let world = World::load(&text.to_string())?;
        let look = self.check(&generator, &world)?;
        generator.bind_mut().adopt_seed(world.recipe());
        self.node.get().inspect(|node| node.clone().bind_mut().chunk_size = world.chunk_size().into());
        self.begin(&generator, world, look, true);
        Ok(())
    }

    pub(super) fn find_generator(&self) -> Result<Gd<MapGenerator>> {
        let generator = self.node.get().and_then(|node| node.bind().find_generator());
        self.bind_to(generator.as_ref());
        generator.ok_or_else(|| {
            Error::setting(
                "generator",
                "empty",
                "a MapGenStreamer needs a MapGenerator there, or as its parent",
            )
        })
    }

    /// Keeps the error for `get_last_error`.
    pub(super) fn record<T>(&self, result: Result<T>) -> Result<T> {
        let error = result.as_ref().err();
        self.last_error.replace(error.map(Error::to_string).unwrap_or_default());
        // A player who digs where it is not allowed is part of the game. The other errors are its author's.
        error.filter(|error| !matches!(error, Error::Edit { .. })).inspect(|error| godot_error!("{error}"));
        result
    }

    fn start(&self, generator: &Gd<MapGenerator>, at_once: bool) -> Result<()> {
        let Some(node) = self.node.get() else { return Ok(()) };
        generator.clone().bind_mut().draw_seed();
        let recipe = generator.bind().recipe()?;
        let world = node.bind().world_of(&recipe)?;
        let look = self.check(generator, &world)?;
        for warning in ignored_settings(&recipe, world.chunk_size()).iter().chain(&look.art.warnings) {
            if !self.warned.borrow().contains(warning) {
                self.warned.borrow_mut().push(warning.clone());
                godot_warn!("{warning}");
            }
        }
        self.begin(generator, world, look, at_once);
        Ok(())
    }

    /// Every check that comes before the old world ends.
    pub(super) fn check(&self, generator: &Gd<MapGenerator>, world: &World) -> Result<Look> {
        let size = world.chunk_size();
        Reach::check_radius(self.node.get().map_or(0, |node| node.bind().load_radius), size)?;
        generator.bind().frame_budget()?;
        let look = MapGenerator::look(generator, world.recipe())?;
        if matches!(look.art.tiler.lattice, Lattice::Hexagon { .. }) && size % 2 != 0 {
            return Err(Error::setting(
                "chunk_size",
                size,
                "must be even on hexagons, whose rows come in pairs",
            ));
        }
        Ok(look)
    }

    fn begin(&self, generator: &Gd<MapGenerator>, world: World, look: Look, at_once: bool) {
        let (spawn_parent, generator) = (generator.bind().parent_for_spawns(), NodeRef::to(generator));
        self.is_due.set(false);
        self.show(None);
        if let Some(generator) = generator.get() {
            MapGenerator::remove_own_map(&generator);
            self.show(Some(Stream::new(self.node, world, look, spawn_parent)));
            self.is_rushed.set(at_once);
        }
    }

    fn show(&self, next: Option<Stream>) {
        self.generator.get().get().inspect(|generator| generator.bind().world_lost());
        self.running().inspect(|old| old.announce_end());
        self.stream.replace(next.map(Rc::new)).inspect(|old| old.abandon());
    }

    /// Points the stream at the viewer. Returns the frame's budget.
    fn aim(&self, stream: &Stream) -> Option<Duration> {
        let (node, generator) = (self.node.get()?, self.generator.get().get()?);
        let (viewer, radius) = (node.bind().viewer, node.bind().load_radius);
        let world = &stream.world.borrow();
        // Without a viewer, as when the player has died, the world stays as it is.
        let cell = stream.geometry()?.cell_of(viewer);
        stream.reach.update(|reach| Reach {
            center: cell.map_or(reach.center, |cell| world.chunk_of(cell)),
            radius: radius.clamp(0, Reach::largest_radius(world.chunk_size()).into()) as i32,
        });
        Some(generator.bind().frame_budget().unwrap_or_default())
    }
}

impl Tenant for Keeper {
    fn node_if_renting(&self, generator: NodeRef<MapGenerator>) -> Option<Gd<Node>> {
        self.node.get().filter(|_| self.generator.get() == generator).map(Gd::upcast)
    }

    fn generate(&self, at_once: bool) -> Result<()> {
        self.start(&self.find_generator()?, at_once)
    }

    fn clear(&self) {
        self.is_due.set(false);
        self.show(None);
    }
}
