//! Starts and ends a streamer's worlds, and gives the current one its time in each frame. The node
//! calls it.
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
use super::stream::Stream;
use crate::engine::{
    LastError, NodeRef, StateMachine, WarnOnce, at_end_of_frame, require_tree_access,
};
use crate::nodes::generator::{MapGenerator, Origin, Remembering, StreamerLink, remembered_save};
use crate::nodes::scenery::scenery_of;
use crate::results::{delta_to_send, parse_save, save_text};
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
        Rc::new_cyclic(|this| Self {
            state: StateMachine::idle(),
            last_error: LastError::default(),
            node,
            this: this.clone(),
            generator: Cell::default(),
            warnings: WarnOnce::default(),
        })
    }

    /// Takes over the generator that the node points to now, and lets go of any other.
    pub(super) fn attach_to(&self, generator: Option<&Gd<MapGenerator>>) {
        let generator = generator.filter(|generator| !self.has_other_streamer(generator));
        let wanted = generator.map(NodeRef::to).unwrap_or_default();
        if Engine::singleton().is_editor_hint() || self.generator.get() == wanted {
            return;
        }
        let former = self.generator.replace(wanted);
        if let Some(former) = former.get() {
            former.bind().world_lost();
        }
        self.state.make_due();
        if let Some(generator) = generator {
            generator.bind().attach_streamer(self.this.clone());
        }
    }

    /// Gives the generator back and clears its layers, running none of the game's code. The world
    /// is kept.
    pub(super) fn detach(&self) {
        self.attach_to(None);
        let Some(stream) = self.state.work() else {
            return;
        };
        stream.abandon();
        // The instances last until the end of the frame. Asking for the stream then emits
        // `chunk_unloaded`, in time for the game to store their state.
        let node = self.node;
        at_end_of_frame(move || {
            if let Some(node) = node.get() {
                MapGenStreamer::stream(&node);
            }
        });
    }

    /// The world. It starts on first use, so that a `_ready` may still change the settings.
    pub(super) fn stream(&self) -> Option<Rc<Stream>> {
        let may_start = self
            .node
            .get()
            .is_some_and(|node| require_tree_access(&node, "").is_ok());
        if may_start {
            let generator = self.find_generator().ok();
            let was_due = self.state.take_due();
            if was_due {
                self.follow_generator(generator);
            }
        }
        self.state.work()
    }

    /// Starts, resumes or ends the world, after the streamer has got a generator or lost one.
    fn follow_generator(&self, generator: Option<Gd<MapGenerator>>) {
        match (generator, self.state.work()) {
            // The ended world is kept, in case the streamer returns to its generator.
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
            let outcome = self.state.step(|| self.take_turn(&stream));
            if let Some(Err(error)) = outcome {
                self.last_error.log(&error);
                stream.end();
                self.report_world_lost();
            }
        }
        self.close_request_if_settled(&stream);
    }

    fn take_turn(&self, stream: &Stream) -> Result<()> {
        let Some(frame_time) = self.follow_viewer(stream) else {
            return Ok(());
        };
        stream
            .budget
            .take_turn(frame_time, |deadline| stream.advance(deadline))
    }

    /// Closes the generator's request for a world, once the chunks in range are loaded or the floor
    /// layer is gone.
    fn close_request_if_settled(&self, stream: &Stream) {
        if !stream.is_running() {
            return;
        }
        let Some(generator) = self.attached_generator() else {
            return;
        };
        if stream.geometry().is_none() {
            generator.bind().world_lost();
        } else if generator.bind().is_generating() && stream.is_caught_up() {
            MapGenerator::world_arrived(&generator);
        }
    }

    /// Tells the game of this frame's changes, and of saved ones that proved not to fit their
    /// chunk.
    pub(super) fn announce_changes(&self) {
        let Some(stream) = self.state.work() else {
            return;
        };
        let Some(node) = self.node.get() else { return };
        let warnings = std::mem::take(&mut stream.world.borrow_mut().warnings);
        self.warnings.warn(warnings);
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
        self.restore(self.find_generator()?, &save_text(text)?, true)
    }

    fn restore(&self, mut generator: Gd<MapGenerator>, text: &str, at_once: bool) -> Result<()> {
        let save = parse_save::<World>(text, &generator.bind().features())?;
        let world = save.restore::<World>()?;
        let assets = self.check(&generator, &world)?;
        generator.bind_mut().adopt_seed(world.recipe());
        if let Some(mut node) = self.node.get() {
            node.bind_mut().chunk_size = world.chunk_size().into();
        }
        self.begin(
            &generator,
            Rc::new(world.into()),
            assets,
            Origin::EarlierPlay,
            at_once,
        );
        Ok(())
    }

    pub(super) fn find_generator(&self) -> Result<Gd<MapGenerator>> {
        let generator = self
            .node
            .get()
            .and_then(|node| node.bind().find_generator());
        self.attach_to(generator.as_ref());
        if generator
            .as_ref()
            .is_some_and(|generator| self.has_other_streamer(generator))
        {
            let demand = "it has one world, which this streamer's viewer shares. Call the first \
                          streamer, and put all players in its viewer_group";
            return Err(Error::setting(
                "The generator",
                "used by another streamer",
                demand,
            ));
        }
        let demand = "a MapGenStreamer needs a MapGenerator there, or as its parent";
        generator.ok_or_else(|| Error::setting("generator", "empty", demand))
    }

    fn start(&self, generator: &Gd<MapGenerator>, at_once: bool) -> Result<()> {
        let Some(node) = self.node.get() else {
            return Ok(());
        };
        if let Some(text) = remembered_save(generator) {
            return self.restore(generator.clone(), &text, at_once);
        }
        generator.clone().bind_mut().draw_seed();
        let world = MapGenStreamer::new_world(&node, generator)?;
        let assets = self.check(generator, &world)?;
        let world = Rc::new(Level::new(world).into());
        self.begin(generator, world, assets, Origin::Settings, at_once);
        Ok(())
    }

    /// Shows a world again whose streamer was away.
    fn resume(&self, generator: &Gd<MapGenerator>, old: &Stream) -> Result<()> {
        let recipe = old.world.borrow().recipe().clone();
        let assets = MapGenerator::assets(generator, &recipe)?;
        self.begin(
            generator,
            old.world.clone(),
            assets,
            Origin::EarlierPlay,
            true,
        );
        Ok(())
    }

    /// Runs every check of a new world, and returns its assets. The old world ends only after this
    /// has passed.
    pub(super) fn check(&self, generator: &Gd<MapGenerator>, world: &World) -> Result<MapAssets> {
        let size = world.chunk_size();
        let radius = self.node.get().map_or(0, |node| node.bind().load_radius);
        LoadArea::check_radius(radius, size)?;
        generator.bind().frame_budget()?;
        let assets = MapGenerator::assets(generator, world.recipe())?;
        if matches!(assets.tile_grid(), TileGrid::Hexagon { .. }) && size % 2 != 0 {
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
        origin: Origin,
        at_once: bool,
    ) {
        let warnings = std::mem::take(&mut world.borrow_mut().warnings);
        self.warnings.warn(warnings.iter().chain(&assets.warnings));
        let ignored_waits = assets.warnings_of_waiting(world.borrow().recipe());
        self.warnings.warn(ignored_waits);
        let site = generator.bind().spawn_site(origin);
        let remembering = Remembering::of_world(generator, &world);
        let generator = NodeRef::to(generator);
        self.state.take_due();
        self.show(None);
        // Ending the old world ran the game's code, which may have freed the generator.
        if let Some(generator) = generator.get() {
            let source = NodeRef::to(&generator);
            MapGenerator::remove_own_map(&generator);
            world.borrow_mut().set_scenery(scenery_of(&assets));
            let stream = Stream::new(self.node, source, world, assets, site, remembering);
            if at_once {
                stream.budget.lift_next_turn();
            }
            self.show(Some(stream));
        }
    }

    /// Ends the current world, and puts `next` in its place.
    fn show(&self, next: Option<Stream>) {
        self.report_world_lost();
        if let Some(old) = self.state.work() {
            old.end();
        }
        // A handler of `chunk_unloaded` may have started yet another world.
        if let Some(replaced) = self.state.replace(next.map(Rc::new)) {
            replaced.abandon();
        }
    }

    /// One that is on its way out does not count, so that a streamer can be replaced.
    fn has_other_streamer(&self, generator: &Gd<MapGenerator>) -> bool {
        let own = self.node.get().map(|node| node.instance_id());
        generator.bind().streamer().is_some_and(|other| {
            Some(other.instance_id()) != own
                && other.is_inside_tree()
                && !other.is_queued_for_deletion()
        })
    }

    fn attached_generator(&self) -> Option<Gd<MapGenerator>> {
        self.generator.get().get()
    }

    fn report_world_lost(&self) {
        if let Some(generator) = self.attached_generator() {
            generator.bind().world_lost();
        }
    }

    /// Points the stream at the viewer. Returns the frame's budget.
    fn follow_viewer(&self, stream: &Stream) -> Option<Duration> {
        let node = self.node.get()?;
        let generator = self.attached_generator()?;
        let viewers = MapGenStreamer::viewers(&node);
        let radius = node.bind().load_radius;
        let world = &stream.world.borrow();
        let cells = stream.geometry()?.cells_of(&viewers);
        let mut area = stream.area.borrow_mut();
        area.move_to(cells.into_iter().map(|cell| world.chunk_of(cell)).collect());
        area.radius = radius.clamp(0, LoadArea::largest_radius(world.chunk_size()).into()) as i32;
        Some(generator.bind().frame_budget().unwrap_or_default())
    }
}

impl Drop for StreamController {
    fn drop(&mut self) {
        self.report_world_lost();
    }
}

impl StreamerLink for StreamController {
    fn node_if_attached(&self, generator: NodeRef<MapGenerator>) -> Option<Gd<Node>> {
        if self.generator.get() != generator {
            return None;
        }
        self.node.get().map(Gd::upcast)
    }

    fn generate(&self, at_once: bool) -> Result<()> {
        self.start(&self.find_generator()?, at_once)
    }

    fn clear(&self) {
        self.state.take_due();
        self.show(None);
    }
}
