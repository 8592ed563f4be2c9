//! The methods of GeneratedMap that scripts change it with in play.

use godot::global::Error as Code;
use godot::prelude::*;
use mapgen_core::map::CellState;
use mapgen_core::{Error, Map, Result, Save};

use super::GeneratedMap;
use crate::engine::{to_cell, to_cells, to_code, to_kind, to_text};

#[godot_api(secondary)]
impl GeneratedMap {
    /// Changes a cell to one of the `CELL_` kinds, and repaints it if this is a generator's current map.
    /// New wall grows around a dug hole. Digging the border or a locked door is refused.
    #[func(gd_self)]
    fn set_cell(this: Gd<Self>, cell: Vector2i, kind: i64) -> Code {
        Self::edit(this, |map| map.set_cell(to_cell(cell), to_kind(kind)?))
    }

    /// Opens or closes a door, and with it the whole of a wide doorway. A locked door is refused.
    #[func(gd_self)]
    fn set_door_open(this: Gd<Self>, cell: Vector2i, open: bool) -> Code {
        Self::edit(this, |map| map.set_door_open(to_cell(cell), open))
    }

    /// Lays the feature of this name on a floor cell, or with `&""` takes the cell's feature away. The map must have
    /// been generated with that feature in [member MapGenerator.map_features].
    #[func(gd_self)]
    fn set_feature(this: Gd<Self>, cell: Vector2i, name: StringName) -> Code {
        Self::edit(this, |map| {
            map.set_feature(to_cell(cell), &name.to_string())
        })
    }

    /// Turns a secret door into a closed door, through the wall's whole thickness. Any other cell is refused.
    #[func(gd_self)]
    fn reveal(this: Gd<Self>, cell: Vector2i) -> Code {
        Self::edit(this, |map| map.reveal(to_cell(cell)))
    }

    /// Turns a lock's doors into ordinary closed ones.
    #[func(gd_self)]
    fn unlock(this: Gd<Self>, lock_id: i64) -> Code {
        Self::edit(this, |map| map.unlock(lock_id))
    }

    /// Shuts every way into a room, or opens them again. The ways look, collide and answer as locked doors, whether
    /// or not they had doors. Doors and locks are then as they were before.
    #[func(gd_self)]
    fn set_room_sealed(this: Gd<Self>, room_id: i64, sealed: bool) -> Code {
        Self::edit(this, |map| map.set_room_sealed(room_id, sealed))
    }

    /// Whether [method set_room_sealed] has shut the room.
    #[func]
    fn is_room_sealed(&self, room_id: i64) -> bool {
        self.map
            .room_id(room_id)
            .is_some_and(|room| self.map.sealed_rooms().contains(&room))
    }

    /// Frees a spawn's instance and drops it from [method get_spawns], so that it stays gone in a save.
    #[func(gd_self)]
    fn remove_spawn(this: Gd<Self>, spawn_id: i64) -> Code {
        Self::edit(this, |map| map.remove_spawn(spawn_id))
    }

    /// Keeps any text with a spawn, such as "open" for a chest. It is saved with the map.
    #[func(gd_self)]
    fn set_spawn_state(this: Gd<Self>, spawn_id: i64, text: String) -> Code {
        Self::edit(this, |map| map.set_spawn_state(spawn_id, &text))
    }

    /// Records that the player has seen these cells. [MapGenFog] does this by itself.
    #[func(gd_self)]
    fn mark_explored(this: Gd<Self>, cells: AnyArray) -> Code {
        Self::edit(this, |map| {
            to_cells(&cells, "cells").map(|cells| map.mark_explored(cells))
        })
    }

    /// The map's settings and its changes, as JSON for [method MapGenerator.load_state]. It needs no generator, so a
    /// map from [method MapGenerator.build] can be saved. Returns "" for a chunk, or if the text would be too large.
    #[func]
    fn save_state(&self, #[opt(default = true)] with_explored: bool) -> String {
        self.last_error
            .report(self.to_save(with_explored))
            .unwrap_or_default()
    }

    /// Whether the cell is a door that is open.
    #[func]
    fn is_door_open(&self, cell: Vector2i) -> bool {
        self.map.state(to_cell(cell)) == CellState::OpenDoor
    }

    /// What [method set_spawn_state] was given for this spawn, or "".
    #[func]
    fn get_spawn_state(&self, spawn_id: i64) -> GString {
        to_text(self.map.spawn_state(spawn_id))
    }

    /// Whether the cell has been marked as explored.
    #[func]
    fn is_explored(&self, cell: Vector2i) -> bool {
        self.map.is_explored(to_cell(cell))
    }

    /// Why the last change was refused, or "" if it was made.
    #[func]
    fn get_last_error(&self) -> String {
        self.last_error.text()
    }
}

impl GeneratedMap {
    pub(crate) fn to_save(&self, with_explored: bool) -> Result<String> {
        self.map.ends().ok_or_else(|| {
            Error::setting(
                "The map",
                "a chunk",
                "only its whole world can be saved. Call the streamer's save_state()",
            )
        })?;
        let save = Save::of(&self.map);
        if with_explored {
            save
        } else {
            save.without_explored()
        }
        .to_text()
    }

    pub(crate) fn edit(mut this: Gd<Self>, change: impl FnOnce(&mut Map) -> Result<()>) -> Code {
        let mut own = this.bind_mut();
        let before = own.map.history().edits.revision();
        let result = change(&mut own.map);
        let result = own.last_error.report(result);
        let changes = own
            .map
            .history()
            .edits
            .since(before)
            .unwrap_or_default()
            .to_vec();
        let listener = own.listener.clone();
        drop(own);
        listener.inspect(|listener| listener(&changes));
        to_code(result)
    }
}
