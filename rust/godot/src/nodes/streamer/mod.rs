//! The MapGenStreamer node: its properties here, and its behaviour in the files beside this one.

mod budget;
mod controller;
mod in_play;
mod methods;
mod painted;
mod stream;
mod worker;

use std::rc::Rc;

use godot::classes::notify::CanvasItemNotification;
use godot::prelude::*;
use mapgen_core::world::World;
use mapgen_core::{Recipe, Result};

use crate::engine::{EachFrame, FrameLoop, NodeRef, running_nodes, viewers_of};
use crate::nodes::generator::MapGenerator;
use crate::resources::PropertyReader;
use crate::results::GeneratedSpawn;
use controller::StreamController;
use stream::Stream;

pub(crate) use budget::BudgetTimer;

/// An endless world: loads chunks around [member viewer], and unloads those it has left behind.
///
/// Add it as a child of a [MapGenerator]. It takes the algorithm, theme, prefabs and spawn rules
/// from there, and the generator then makes no map of its own. [method MapGenerator.generate]
/// starts a new world. Cells are world cells, and may be negative. A cell can be read and changed
/// whether or not its chunk is loaded.
#[derive(GodotClass)]
#[class(tool, init, base = Node2D)]
pub(crate) struct MapGenStreamer {
    /// The [MapGenerator] whose settings and layers to use. If empty, the parent.
    #[export]
    generator: NodeRef<Node>,
    /// The node to load chunks around. If empty, they stay where they are, at first around chunk
    /// (0, 0).
    #[export]
    viewer: NodeRef<Node2D>,
    /// Like [member viewer], for a map in a [GridMap].
    #[export]
    viewer_3d: NodeRef<Node3D>,
    /// Every [Node2D] or [Node3D] of this group is a viewer too, up to 64. Chunks are loaded around each.
    #[export]
    viewer_group: StringName,
    /// The side of a chunk, from 16 to 256. Like the seed, it decides what the world looks like,
    /// and is read when a world starts.
    #[export(range = (16.0, 256.0, 1.0, suffix = "cells"))]
    #[init(val = 32)]
    chunk_size: i64,
    /// How many chunks are loaded on each side of the viewer's own. One more may stay behind it.
    #[export(range = (0.0, 16.0, 1.0, suffix = "chunks"))]
    #[init(val = 2)]
    load_radius: i64,

    #[init(val = StreamController::of(NodeRef::with_id(base.to_init_gd().instance_id())))]
    controller: Rc<StreamController>,
    frame_loop: FrameLoop,
    base: Base<Node2D>,
}

#[godot_api]
impl INode2D for MapGenStreamer {
    fn on_notification(&mut self, what: CanvasItemNotification) {
        self.keep_running(what.into());
        // Attaching on entering the tree is early enough: the generator is not ready yet, and so
        // has not made a map of its own.
        if what == CanvasItemNotification::ENTER_TREE {
            self.controller.attach_to(self.find_generator().as_ref());
        } else if what == CanvasItemNotification::UNPARENTED && self.generator.get().is_none() {
            self.controller.detach();
        }
    }

    #[func(gd_self)]
    fn get_configuration_warnings(this: Gd<Self>) -> PackedStringArray {
        Self::show_warnings(&this)
    }
}

#[godot_api]
impl MapGenStreamer {
    /// A chunk's tiles are painted and collide, and its scenes are spawned.
    #[signal]
    fn chunk_loaded(coords: Vector2i);

    /// A spawn's instance has its name, its position and its rule's
    /// [member MapGenSpawnRule.properties], and is about to enter the tree. Its `_ready` has not run.
    #[signal]
    fn instance_created(node: Gd<Node>, spawn: Gd<GeneratedSpawn>);

    /// A loaded chunk is being removed. Its instances still exist, so this is the time to store
    /// their state.
    #[signal]
    fn chunk_unloaded(coords: Vector2i);

    /// The changes of this frame, but for explored cells, as text for [method apply_delta] on other
    /// machines. Deltas are numbered, so send them reliably and in order. They are made only while
    /// this signal is connected.
    #[signal]
    fn delta_ready(delta: GString);
}

impl EachFrame for MapGenStreamer {
    fn current_warnings(this: &Gd<Self>) -> PackedStringArray {
        let generator = this.bind().find_generator();
        let mut warnings = match generator {
            Some(generator) => {
                Self::warnings_on(this, &generator).unwrap_or_else(|error| vec![error.to_string()])
            }
            None => {
                vec!["Make this node a child of a MapGenerator, or set generator to one.".into()]
            }
        };
        if this.bind().viewer.get().is_none()
            && this.bind().viewer_3d.get().is_none()
            && this.bind().viewer_group.is_empty()
        {
            warnings.push(
                "Without a viewer, chunks load only around (0, 0). Set viewer to the player."
                    .into(),
            );
        }
        warnings.iter().map(GString::from).collect()
    }

    fn frame_loop(&self) -> &FrameLoop {
        &self.frame_loop
    }

    fn end_frame(this: Gd<Self>) {
        let controller = Self::controller(&this);
        controller.advance(false);
        controller.announce_changes();
    }
}

impl MapGenStreamer {
    pub(crate) fn find_generator(&self) -> Option<Gd<MapGenerator>> {
        self.generator.or_parent_of(&self.base())?.try_cast().ok()
    }

    pub(crate) fn stream(this: &Gd<Self>) -> Option<Rc<Stream>> {
        Self::controller(this).stream()
    }

    /// The world in the scene. Unlike `stream`, this never starts one, and so runs none of the
    /// game's code.
    pub(crate) fn running_stream(&self) -> Option<Rc<Stream>> {
        self.controller
            .state
            .work()
            .filter(|stream| stream.is_running())
    }

    /// Its own viewers, and those of any further streamer on the same generator. A generator has
    /// only one world, so such a streamer adds nothing else.
    fn viewers(this: &Gd<Self>) -> Vec<NodeRef<Node>> {
        let generator = this.bind().find_generator();
        let others = running_nodes()
            .into_iter()
            .filter_map(|node| node.try_cast::<Self>().ok())
            .filter(|other| other != this && other.bind().find_generator() == generator);
        let mut viewers = Vec::new();
        for streamer in std::iter::once(this.clone()).chain(others) {
            let own = streamer.bind();
            viewers.extend(viewers_of(
                &own.base(),
                own.viewer,
                own.viewer_3d,
                &own.viewer_group,
            ));
        }
        viewers
    }

    fn controller(this: &Gd<Self>) -> Rc<StreamController> {
        this.bind().controller.clone()
    }

    /// A world of the generator's settings.
    fn new_world(this: &Gd<Self>, generator: &Gd<MapGenerator>) -> Result<World> {
        let chunk_size = PropertyReader::default().int("chunk_size", this.bind().chunk_size)?;
        let check = |recipe: &Recipe| World::new(recipe, chunk_size).map(drop);
        let recipe = MapGenerator::undrawn_recipe(generator)?;
        let recipe = MapGenerator::with_thick_walls(generator, recipe, true, check);
        World::new(&recipe, chunk_size)
    }

    fn warnings_on(this: &Gd<Self>, generator: &Gd<MapGenerator>) -> Result<Vec<String>> {
        let world = Self::new_world(this, generator)?;
        Self::controller(this).check(generator, &world)?;
        Ok(world.warnings.iter().map(ToString::to_string).collect())
    }
}
