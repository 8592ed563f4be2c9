//! MapGenStreamer's methods that read and change cells. They match GeneratedMap's, in world cells.

use godot::global::Error as Code;
use godot::prelude::*;
use mapgen_core::grid::Cell;
use mapgen_core::world::World;
use mapgen_core::{Level, Map, Result};

use super::MapGenStreamer;
use crate::engine::{to_cell, to_code};
use crate::results::{EditsLevel, GeneratedLock, ReadsLevel, Removal, level_methods};

level_methods!(MapGenStreamer, #[func(gd_self)], (this: Gd<Self>), this);

#[godot_api(secondary)]
impl MapGenStreamer {
    /// Null for every cell, as an endless world has no locks. It lets one door script serve both a
    /// [GeneratedMap] and a streamer.
    #[func]
    fn get_lock_at(&self, _cell: Vector2i) -> Option<Gd<GeneratedLock>> {
        None
    }
}

impl ReadsLevel for Gd<MapGenStreamer> {
    type Pieces = World;

    fn read<T: Default>(&self, question: impl FnOnce(&Level<World>) -> T) -> T {
        match MapGenStreamer::stream(self) {
            Some(stream) => question(&stream.world.borrow()),
            None => T::default(),
        }
    }

    fn read_cell<T>(&self, cell: Vector2i, question: impl FnOnce(&Map, Cell) -> T) -> Option<T> {
        let stream = MapGenStreamer::stream(self)?;
        stream.world.borrow_mut().ask(to_cell(cell), question)
    }
}

impl EditsLevel for MapGenStreamer {
    type Pieces = World;

    fn edit_with(
        this: Gd<Self>,
        removal: Removal,
        change: impl FnOnce(&mut Level<World>) -> Result<()>,
    ) -> Code {
        let controller = Self::controller(&this);
        let result = controller
            .require_stream()
            .and_then(|stream| stream.edit(removal, change));
        to_code(controller.last_error.report(result))
    }
}
