//! The enemies of a room: the spawns that wait for a viewer to enter it, and the nodes that the
//! game has added to its fight.

use godot::prelude::*;
use mapgen_core::Map;
use mapgen_core::grid::Cell;
use mapgen_core::map::RoomId;

use crate::engine::NodeRef;
use crate::resources::Appears;
use crate::results::GeneratedSpawn;
use crate::view::{Fate, MapView, is_original};

/// How the fight in one room stands.
#[derive(Default)]
pub(super) struct Standing {
    /// The spawn ids of the enemies that the game has freed, and that the map still has.
    pub killed: Vec<i64>,
    /// The living enemies that hold the room. Each has its node, once that exists, and the cell that
    /// counts if the node has no place on the map.
    holders: Vec<(Option<Gd<Node>>, Cell)>,
    /// Whether a waiting spawn is left that does not hold the room.
    pub has_others: bool,
    /// Whether the room was generated with an enemy that holds it.
    pub had_holders: bool,
}

impl Standing {
    pub(super) fn of(room: RoomId, added: &[NodeRef<Node>], view: &MapView, map: &Map) -> Self {
        let mut standing = Self::default();
        for waiting in view.instances.waiting_in(room) {
            let spawn = &map.generated_spawns()[waiting.index];
            // An enemy in a corridor would be outside the seal.
            let holds_room =
                waiting.appears == Appears::AsEnemy && map.rooms().id_at(spawn.cell) == Some(room);
            standing.had_holders |= holds_room;
            match view.instances.fate_of(spawn.id) {
                Fate::Freed => standing.killed.push(spawn.id),
                Fate::Alive if holds_room => {
                    standing
                        .holders
                        .push((view.instances.of_spawn(spawn.id), spawn.cell));
                }
                Fate::Alive => standing.has_others = true,
                Fate::Gone => {}
            }
        }
        for node in added.iter().filter_map(|node| node.get()) {
            let is_removed = GeneratedSpawn::of_instance(&node)
                .is_some_and(|spawn| is_original(&node) && map.is_removed(spawn.bind().id));
            if !node.is_queued_for_deletion() && !is_removed {
                standing
                    .holders
                    .push((Some(node), map.rooms()[room].center));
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
        let cell_of = |(node, usual_cell): &(Option<Gd<Node>>, Cell)| {
            // A node that has never been in the tree is about to be added.
            let Some(node) = node.clone().filter(|node| node.is_node_ready()) else {
                return Some(*usual_cell);
            };
            node.get_parent()?;
            geometry.cell_of(&node).or(Some(*usual_cell))
        };
        self.holders.iter().filter_map(cell_of).collect()
    }
}
