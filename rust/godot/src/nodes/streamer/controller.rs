//! Starts and ends a streamer's worlds, and gives the current one its time in each frame. The node calls it.
//!
//! This state lives outside the node, which the game may call or free from any signal.

use std::cell::Cell;
use std::rc::{Rc, Weak};
use std::time::Duration;

use godot::classes::Engine;
use godot::prelude::*;
use mapgen_core::tiles::TileGrid;
use mapgen_core::world::World;
use mapgen_core::{Error, Level, Result};

use super::MapGenStreamer;
use crate::results::{delta_to_send, parse_save};

use super::stream::Stream;
use crate::engine::{
    LastError, NodeRef, StateMachine, WarnOnce, at_end_of_frame, require_tree_access,
};
use crate::nodes::generator::{MapGenerator, StreamerLink};
use crate::view::{LoadArea, MapAssets, SharedWorld};

pub(super) struct StreamController {
    pub state: StateMachine<Rc<Stream>>,
    pub last_error: LastError,
    node: NodeRef<MapGenStreamer>,
    this: Weak<Self>,
    generator: Cell<NodeRef<MapGenerator>>,
    warnings: WarnOnce,
}

impl StreamController {
    pub(super) fn of(node: NodeRef<MapGenStreamer>) -> Rc<Self> {
        let state = StateMachine::idle();
        let (last_error, generator, warnings) = Default::default();
        Rc::new_cyclic(|this| Self {
            state,
            last_error,
            node,
            this: this.clone(),
            generator,
            warnings,
        })
    }

    /// Takes over the generator that the node points to now, and lets go of any other.
    pub(super) fn attach_to(&self, generator: Option<&Gd<MapGenerator>>) {
        let wanted = generator.map(NodeRef::to).unwrap_or_default();
        if !Engine::singleton().is_editor_hint() && self.generator.get() != wanted {
            self.generator
                .replace(wanted)
                .get()
                .inspect(|former| former.bind().world_lost());
            self.state.make_due();
            generator.inspect(|generator| generator.bind().attach_streamer(self.this.clone()));
        }
    }

    /// Gives the generator back and clears its layers, running none of the game's code. The world is kept.
    pub(super) fn detach(&self) {
        self.attach_to(None);
        // The instances last until the end of the frame, so there is still time to store their state.
        let node = self.node;
        if self
            .state
            .work()
            .inspect(|stream| stream.abandon())
            .is_some()
        {
            at_end_of_frame(move || _ = node.get().map(|node| MapGenStreamer::stream(&node)));
        }
    }

    /// The world. It starts on first use, so that a `_ready` may still change the settings.
    pub(super) fn stream(&self) -> Option<Rc<Stream>> {
        let may_start = self
            .node
            .get()
            .is_some_and(|node| require_tree_access(&node, "").is_ok());
        let generator = may_start.then(|| self.find_generator().ok()).flatten();
        if may_start && self.state.take_due() {
            match (generator, self.state.work()) {
                (None, Some(old)) if old.generator.get().is_some() => old.end(),
                (None, _) => self.show(None),
                (Some(generator), Some(old)) if old.generator == NodeRef::to(&generator) => {
                    _ = self.last_error.report(self.resume(&generator, &old));
                }
                (Some(generator), _) => {
                    let starts = generator.bind().generate_on_ready;
                    self.show(None);
                    if starts && generator.is_instance_valid() {
                        _ = self.last_error.report(self.start(&generator, true));
                    }
                }
            }
        }
        self.state.work()
    }

    pub(super) fn require_stream(&self) -> Result<Rc<Stream>> {
        let demand = "this call needs one. Call its generator's generate()";
        self.stream()
            .ok_or_else(|| Error::setting("The streamer's world", "not running", demand))
    }

    /// Loads and unloads for one frame or, with `rush`, until all is done.
    pub(super) fn advance(&self, rush: bool) {
        let Some(stream) = self.stream().filter(|stream| stream.is_running()) else {
            return;
        };
        if rush {
            stream.budget.lift_next_turn();
        }
        if stream.can_change_tree() {
            let take_turn = |budget| stream.budget.take_turn(budget, |end| stream.advance(end));
            if let Some(Err(error)) = self
                .state
                .step(|| self.follow_viewer(&stream).map(take_turn))
                .flatten()
            {
                _ = self.last_error.report::<()>(Err(error));
                stream.end();
                self.generator
                    .get()
                    .get()
                    .inspect(|generator| generator.bind().world_lost());
            }
        }
        match self.generator.get().get().filter(|_| stream.is_running()) {
            Some(generator) if stream.geometry().is_none() => generator.bind().world_lost(),
            Some(generator) if generator.bind().is_generating() && stream.is_caught_up() => {
                MapGenerator::world_arrived(&generator);
            }
            _ => {}
        }
    }

    /// Tells the game of this frame's changes, and of saved ones that proved not to fit their chunk.
    pub(super) fn announce_changes(&self) {
        let Some((stream, node)) = self.state.work().zip(self.node.get()) else {
            return;
        };
        self.warnings
            .warn(std::mem::take(&mut stream.world.borrow_mut().warnings));
        let delta = delta_to_send(&node, &mut stream.world.borrow_mut());
        match delta {
            Ok(Some(delta)) => {
                node.upcast::<Object>()
                    .emit_signal("delta_ready", vslice![delta]);
            }
            Ok(None) => {}
            Err(error) => self.last_error.log(&error),
        }
    }

    pub(super) fn load(&self, text: &GString) -> Result<()> {
        let mut generator = self.find_generator()?;
        let save = parse_save::<World>(text, &generator.bind().features())?;
        let world = save.restore::<World>()?;
        let assets = self.check(&generator, &world)?;
        generator.bind_mut().adopt_seed(world.recipe());
        self.node
            .get()
            .inspect(|node| node.clone().bind_mut().chunk_size = world.chunk_size().into());
        self.begin(&generator, Rc::new(world.into()), assets, true);
        Ok(())
    }

    pub(super) fn find_generator(&self) -> Result<Gd<MapGenerator>> {
        let generator = self
            .node
            .get()
            .and_then(|node| node.bind().find_generator());
        self.attach_to(generator.as_ref());
        let demand = "a MapGenStreamer needs a MapGenerator there, or as its parent";
        generator.ok_or_else(|| Error::setting("generator", "empty", demand))
    }

    fn start(&self, generator: &Gd<MapGenerator>, at_once: bool) -> Result<()> {
        let Some(node) = self.node.get() else {
            return Ok(());
        };
        generator.clone().bind_mut().draw_seed();
        let world = MapGenStreamer::new_world(&node, generator)?;
        let assets = self.check(generator, &world)?;
        self.begin(
            generator,
            Rc::new(Level::new(world).into()),
            assets,
            at_once,
        );
        Ok(())
    }

    /// Shows a world again whose streamer was away.
    fn resume(&self, generator: &Gd<MapGenerator>, old: &Stream) -> Result<()> {
        let recipe = old.world.borrow().recipe().clone();
        self.begin(
            generator,
            old.world.clone(),
            MapGenerator::assets(generator, &recipe)?,
            true,
        );
        Ok(())
    }

    /// Every check that comes before the old world ends.
    pub(super) fn check(&self, generator: &Gd<MapGenerator>, world: &World) -> Result<MapAssets> {
        let size = world.chunk_size();
        LoadArea::check_radius(
            self.node.get().map_or(0, |node| node.bind().load_radius),
            size,
        )?;
        generator.bind().frame_budget()?;
        let assets = MapGenerator::assets(generator, world.recipe())?;
        if matches!(assets.themes.tiler.tile_grid, TileGrid::Hexagon { .. }) && size % 2 != 0 {
            let demand = "must be even on hexagons, whose rows come in pairs";
            return Err(Error::setting("chunk_size", size, demand));
        }
        Ok(assets)
    }

    fn begin(
        &self,
        generator: &Gd<MapGenerator>,
        world: SharedWorld,
        assets: MapAssets,
        at_once: bool,
    ) {
        let warnings = std::mem::take(&mut world.borrow_mut().warnings);
        self.warnings
            .warn(warnings.iter().chain(&assets.themes.warnings));
        let ignored_waits = assets.warnings_of_waiting(world.borrow().recipe());
        self.warnings.warn(ignored_waits);
        let spawn_parent = generator.bind().parent_for_spawns();
        let generator = NodeRef::to(generator);
        self.state.take_due();
        self.show(None);
        if let Some(generator) = generator.get() {
            let source = NodeRef::to(&generator);
            MapGenerator::remove_own_map(&generator);
            let stream = Stream::new(self.node, source, world, assets, spawn_parent);
            if at_once {
                stream.budget.lift_next_turn();
            }
            self.show(Some(stream));
        }
    }

    fn show(&self, next: Option<Stream>) {
        self.generator
            .get()
            .get()
            .inspect(|generator| generator.bind().world_lost());
        self.state.work().inspect(|old| old.end());
        self.state
            .replace(next.map(Rc::new))
            .inspect(|old| old.abandon());
    }

    /// Points the stream at the viewer. Returns the frame's budget.
    fn follow_viewer(&self, stream: &Stream) -> Option<Duration> {
        let node = self.node.get()?;
        let generator = self.generator.get().get()?;
        let viewer = node.bind().viewer;
        let radius = node.bind().load_radius;
        let world = &stream.world.borrow();
        // Without a viewer, as when the player has died, the world stays as it is.
        let cell = stream.geometry()?.cell_of(viewer);
        stream.area.update(|area| LoadArea {
            center: cell.map_or(area.center, |cell| world.chunk_of(cell)),
            radius: radius.clamp(0, LoadArea::largest_radius(world.chunk_size()).into()) as i32,
        });
        Some(generator.bind().frame_budget().unwrap_or_default())
    }
}

impl Drop for StreamController {
    fn drop(&mut self) {
        self.generator
            .get()
            .get()
            .inspect(|generator| generator.bind().world_lost());
    }
}

impl StreamerLink for StreamController {
    fn node_if_attached(&self, generator: NodeRef<MapGenerator>) -> Option<Gd<Node>> {
        self.node
            .get()
            .filter(|_| self.generator.get() == generator)
            .map(Gd::upcast)
    }

    fn generate(&self, at_once: bool) -> Result<()> {
        self.start(&self.find_generator()?, at_once)
    }

    fn clear(&self) {
        self.state.take_due();
        self.show(None);
    }
}
