//! The enemies of a room: the spawns that wait for a viewer to enter it.

use godot::prelude::*;
use mapgen_core::Map;
use mapgen_core::grid::Cell;
use mapgen_core::map::{RoomId, Spawn};

use crate::engine::NodeRef;
use crate::view::{Fate, MapView};

/// How the fight in one room stands.
#[derive(Default)]
pub(super) struct Standing {
    /// The spawn ids of the enemies that the game has freed, and that the map still has.
    pub killed: Vec<i64>,
    /// The spawn ids and cells of the living enemies that hold the room.
    holders: Vec<(i64, Cell)>,
    /// Whether an enemy lives that does not hold the room.
    pub has_others: bool,
    /// Whether the room was generated with an enemy that holds it.
    pub had_holders: bool,
}

impl Standing {
    pub(super) fn of(room: RoomId, view: &MapView, map: &Map) -> Self {
        let mut standing = Self::default();
        for &index in view.instances.waiting().get(&room).into_iter().flatten() {
            let spawn = &map.generated_spawns()[index];
            let holds_room = holds_room(spawn, map);
            standing.had_holders |= holds_room;
            match view.instances.fate_of(spawn.id) {
                Fate::Freed => standing.killed.push(spawn.id),
                Fate::Alive if holds_room => standing.holders.push((spawn.id, spawn.cell)),
                Fate::Alive => standing.has_others = true,
                Fate::Gone => {}
            }
        }
        standing
    }

    pub(super) fn is_held(&self) -> bool {
        !self.holders.is_empty()
    }

    /// Where the enemies that hold the room are now. One that is out of the tree is nowhere.
    pub(super) fn holder_cells(&self, view: &MapView) -> Vec<Cell> {
        let Some(geometry) = view.surface.geometry() else {
            return Vec::new();
        };
        let cell_of = |&(id, spawn_cell): &(i64, Cell)| {
            let Some(node) = view.instances.of_spawn(id) else {
                return Some(spawn_cell);
            };
            node.get_parent()?;
            match node.try_cast::<Node2D>() {
                Ok(node) => geometry.cell_of(NodeRef::to(&node)),
                Err(_) => Some(spawn_cell),
            }
        };
        self.holders.iter().filter_map(cell_of).collect()
    }
}

/// Whether the fight lasts until this enemy is gone. One in a corridor would be outside the seal.
fn holds_room(spawn: &Spawn, map: &Map) -> bool {
    map.rooms().id_at(spawn.cell) == Some(spawn.room)
}
