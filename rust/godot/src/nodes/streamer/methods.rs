//! MapGenStreamer's chunks, coordinates and saves.

use godot::global::Error as Code;
use godot::prelude::*;
use mapgen_core::grid::Cell;
use mapgen_core::world::World;

use super::MapGenStreamer;
use crate::engine::log_error;
use crate::engine::{require_tree_access, to_cell, to_code, to_vector};
use crate::nodes::generator::MapGenerator;
use crate::results::{EditsLevel, GeneratedMap, ReadsLevel, apply_delta, save_of};
use crate::view::Geometry;

#[godot_api(secondary)]
impl MapGenStreamer {
    /// Builds a chunk of the current settings as data only, in the chunk's own cells and without
    /// any changes made in play. Returns null on an error, and outside the world.
    #[func(gd_self)]
    fn build_chunk(this: Gd<Self>, coords: Vector2i) -> Option<Gd<GeneratedMap>> {
        let controller = Self::controller(&this);
        // A world that is due may draw a new seed first.
        if this.is_inside_tree() {
            controller.stream();
        }
        let world = controller
            .find_generator()
            .and_then(|generator| Self::new_world(&this, &generator));
        let mut world = controller.last_error.report(world).ok()?;
        copy_of_chunk(&mut world, coords)
    }

    /// A copy of a chunk of the running world, with its changes, in the chunk's own cells. Changing
    /// the copy does nothing to the world. Returns null if there is no world, and outside it.
    #[func(gd_self)]
    fn get_chunk(this: Gd<Self>, coords: Vector2i) -> Option<Gd<GeneratedMap>> {
        copy_of_chunk(&mut Self::stream(&this)?.world.borrow_mut(), coords)
    }

    /// A safe world cell to put the player on: in a room or a site near the origin, from which all
    /// others can be reached. It is the same for a seed whatever has been changed in play.
    #[func(gd_self)]
    fn get_start(this: Gd<Self>) -> Vector2i {
        let controller = Self::controller(&this);
        // A world that is due may draw a new seed first.
        if this.is_inside_tree()
            && let Some(stream) = controller.stream()
        {
            return to_vector(stream.world.borrow().start());
        }
        let world = controller
            .find_generator()
            .and_then(|generator| Self::new_world(&this, &generator));
        let start = controller
            .last_error
            .report(world)
            .map(|world| world.start());
        to_vector(start.unwrap_or_default())
    }

    /// Whether [signal chunk_loaded] was emitted for this chunk, and [signal chunk_unloaded] has
    /// not been since.
    #[func(gd_self)]
    fn is_chunk_loaded(this: Gd<Self>, coords: Vector2i) -> bool {
        Self::stream(&this)
            .is_some_and(|stream| stream.world.borrow().loaded.contains(&to_cell(coords)))
    }

    /// The instance of a spawn, wherever the game has put it. It is null if the spawn was removed, and
    /// while it has no instance.
    #[func(gd_self)]
    fn get_spawn_instance(this: Gd<Self>, spawn_id: i64) -> Option<Gd<Node>> {
        Self::stream(&this)?.instance_of(spawn_id)
    }

    /// Loads all chunks around the viewer at once, whatever the frame budget. Call it after a
    /// teleport. From a physics callback or one of this node's signals, it takes effect at the next
    /// end of a frame.
    #[func(gd_self)]
    fn load_now(this: Gd<Self>) {
        let controller = Self::controller(&this);
        match require_tree_access(&this, "load_now()") {
            Ok(()) => controller.advance(true),
            Err(error) => controller.last_error.log(&error),
        }
    }

    /// The coordinates of the chunk that holds a world cell. With no world, it goes by
    /// [member chunk_size].
    #[func(gd_self)]
    fn cell_to_chunk(this: Gd<Self>, cell: Vector2i) -> Vector2i {
        let of_world = this.read(|world| Some(world.chunk_size()));
        let size =
            of_world.unwrap_or_else(|| this.bind().chunk_size.clamp(1, i32::MAX.into()) as i32);
        to_vector(to_cell(cell).divided(Cell::splat(size)))
    }

    /// The global position of the middle of a world cell.
    #[func(gd_self)]
    fn cell_to_global(this: Gd<Self>, cell: Vector2i) -> Vector2 {
        Self::measure(&this, |grid| grid.cell_to_global(to_cell(cell)))
    }

    /// The world cell at a global position.
    #[func(gd_self)]
    fn global_to_cell(this: Gd<Self>, position: Vector2) -> Vector2i {
        Self::measure(&this, |grid| to_vector(grid.global_to_cell(position)))
    }

    /// The world's settings and the changes to all of its chunks, as JSON. Returns "" if there is
    /// no world, or if the text would be too large to load again. For a guest who joins a game,
    /// turn [param with_explored] off.
    #[func(gd_self)]
    fn save_state(this: Gd<Self>, #[opt(default = true)] with_explored: bool) -> String {
        let controller = Self::controller(&this);
        let stream = controller.require_stream();
        let text =
            stream.and_then(|stream| save_of(&stream.world.borrow(), with_explored).to_text());
        controller.last_error.report(text).unwrap_or_default()
    }

    /// Brings back the world of [method save_state], whatever the settings are now. It writes
    /// [member chunk_size], and the generator's seed and depth. The chunks around the viewer load
    /// at the end of the frame. On an error, the current world stays as it was.
    #[func(gd_self)]
    fn load_state(this: Gd<Self>, text: GString) -> Code {
        let controller = Self::controller(&this);
        let result =
            require_tree_access(&this, "load_state()").and_then(|()| controller.load(&text));
        to_code(controller.last_error.report(result))
    }

    /// Makes the changes that another machine's [signal delta_ready] has sent, and does not send
    /// them on. An old delta is ignored. One that is damaged, meant for another world or ahead of
    /// its turn is refused whole.
    #[func(gd_self)]
    fn apply_delta(this: Gd<Self>, delta: GString) -> Code {
        if let Err(error) = require_tree_access(&this, "apply_delta()") {
            return to_code(Self::controller(&this).last_error.report(Err(error)));
        }
        Self::edit(this, |level| apply_delta(level, &delta))
    }

    /// Why the last change, save, load or start failed, or "" if it did not.
    #[func]
    fn get_last_error(&self) -> String {
        self.controller.last_error.text()
    }
}

impl MapGenStreamer {
    /// Asks a question of the world's grid or, with no world, of the generator's. If there is
    /// neither, it logs why and returns the default.
    pub(super) fn measure<T: Default>(this: &Gd<Self>, ask: impl FnOnce(Geometry) -> T) -> T {
        let controller = Self::controller(this);
        let of_world = controller.state.work().and_then(|stream| stream.geometry());
        let geometry = match of_world {
            Some(geometry) => Ok(geometry),
            None => controller
                .find_generator()
                .and_then(|generator| MapGenerator::geometry(&generator)),
        };
        geometry.inspect_err(log_error).map(ask).unwrap_or_default()
    }
}

fn copy_of_chunk(world: &mut World, coords: Vector2i) -> Option<Gd<GeneratedMap>> {
    world.chunk(to_cell(coords)).cloned().map(GeneratedMap::of)
}
