//! MapGenStreamer's cells and their changes. They work on any chunk, loaded or not.

use godot::global::Error as Code;
use godot::prelude::*;
use mapgen_core::map::CellState;
use mapgen_core::world::World;
use mapgen_core::{Error, Map, Result};

use super::MapGenStreamer;
use super::methods::no_world;
use crate::engine::{to_cell, to_cells, to_code, to_kind, to_text};

#[godot_api(secondary)]
impl MapGenStreamer {
    /// The kind of a world cell: one of [GeneratedMap]'s `CELL_` constants. Its chunk need not be loaded.
    #[func(gd_self)]
    fn get_cell(this: Gd<Self>, cell: Vector2i) -> i64 {
        Self::ask(&this, |world| world.state(to_cell(cell)).kind() as i64)
    }

    /// The [member MapGenFeature.feature_name] of what lies on the world cell, or `&""`.
    #[func(gd_self)]
    fn get_feature(this: Gd<Self>, cell: Vector2i) -> StringName {
        let name_at = |map: &Map, local| {
            map.feature(local)
                .map(|feature| StringName::from(&to_text(&feature.name)))
        };
        Self::ask(&this, |world| world.ask(to_cell(cell), name_at)).unwrap_or_default()
    }

    /// Lays the feature of this name on a floor cell, or with `&""` takes the cell's feature away.
    #[func(gd_self)]
    fn set_feature(this: Gd<Self>, cell: Vector2i, name: StringName) -> Code {
        Self::edit(&this, |world| {
            world.set_feature(to_cell(cell), &name.to_string())
        })
    }

    /// Turns a secret door into a closed door. Any other cell is refused.
    #[func(gd_self)]
    fn reveal(this: Gd<Self>, cell: Vector2i) -> Code {
        Self::edit(&this, |world| world.reveal(to_cell(cell)))
    }

    /// Whether the world cell is a door, or floor with no feature that forbids it.
    #[func(gd_self)]
    fn is_walkable(this: Gd<Self>, cell: Vector2i) -> bool {
        Self::ask(&this, |world| world.ask(to_cell(cell), Map::is_walkable))
    }

    /// Changes a world cell to one of [GeneratedMap]'s `CELL_` kinds. New wall grows around a dug hole, across
    /// chunk borders too.
    #[func(gd_self)]
    fn set_cell(this: Gd<Self>, cell: Vector2i, kind: i64) -> Code {
        Self::edit(&this, |world| world.set_cell(to_cell(cell), to_kind(kind)?))
    }

    /// Opens or closes a door, and with it the whole of a wide doorway.
    #[func(gd_self)]
    fn set_door_open(this: Gd<Self>, cell: Vector2i, open: bool) -> Code {
        Self::edit(&this, |world| world.set_door_open(to_cell(cell), open))
    }

    /// Always fails with `ERR_DOES_NOT_EXIST`, as an endless world has no locks. It lets one script serve both a
    /// [GeneratedMap] and a streamer.
    #[func(gd_self)]
    fn unlock(this: Gd<Self>, lock_id: i64) -> Code {
        Self::edit(&this, |_| {
            Err(Error::UnknownId {
                what: "lock",
                id: lock_id,
            })
        })
    }

    /// Frees a spawn's instance, which then stays gone when its chunk loads again. The chunk must be loaded, or
    /// the spawn must have been changed before.
    #[func(gd_self)]
    fn remove_spawn(this: Gd<Self>, spawn_id: i64) -> Code {
        Self::edit(&this, |world| world.remove_spawn(spawn_id))
    }

    /// Keeps any text with a spawn, such as "open" for a chest. It survives unloading, and is saved.
    #[func(gd_self)]
    fn set_spawn_state(this: Gd<Self>, spawn_id: i64, text: String) -> Code {
        Self::edit(&this, |world| world.set_spawn_state(spawn_id, &text))
    }

    /// Records that the player has seen these world cells. [MapGenFog] does this by itself.
    #[func(gd_self)]
    fn mark_explored(this: Gd<Self>, cells: AnyArray) -> Code {
        Self::edit(&this, |world| {
            to_cells(&cells, "cells").map(|cells| world.mark_explored(cells))
        })
    }

    /// Whether the world cell is a door that is open.
    #[func(gd_self)]
    fn is_door_open(this: Gd<Self>, cell: Vector2i) -> bool {
        Self::ask(&this, |world| {
            world.state(to_cell(cell)) == CellState::OpenDoor
        })
    }

    /// What [method set_spawn_state] was given for this spawn, or "".
    #[func(gd_self)]
    fn get_spawn_state(this: Gd<Self>, spawn_id: i64) -> GString {
        Self::ask(&this, |world| to_text(world.spawn_state(spawn_id)))
    }

    /// Whether the world cell has been marked as explored.
    #[func(gd_self)]
    fn is_explored(this: Gd<Self>, cell: Vector2i) -> bool {
        Self::ask(&this, |world| world.is_explored(to_cell(cell)))
    }
}

impl MapGenStreamer {
    fn edit(this: &Gd<Self>, change: impl FnOnce(&mut World) -> Result<()>) -> Code {
        let controller = Self::controller(this);
        let result = controller
            .stream()
            .ok_or_else(no_world)
            .and_then(|stream| stream.edit(change));
        to_code(controller.last_error.report(result))
    }
}
