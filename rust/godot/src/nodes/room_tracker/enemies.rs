//! The enemies of each room: the spawns that wait for the viewer to enter it.

use std::collections::BTreeMap;

use mapgen_core::map::RoomId;

use crate::view::{Fate, MapView};

#[derive(Clone, Copy)]
struct Enemy {
    spawn_id: i64,
    /// Whether the fight lasts until this enemy is gone. An enemy in a corridor does not hold its
    /// room, since it would be outside the seal.
    holds_room: bool,
}

#[derive(Default)]
pub(super) struct Enemies(BTreeMap<RoomId, Vec<Enemy>>);

/// How the fight in one room stands.
#[derive(Default)]
pub(super) struct Standing {
    /// The spawn ids of the enemies that the game has freed, and that the map still has.
    pub killed: Vec<i64>,
    /// How many enemies still hold the room.
    pub alive: usize,
}

impl Enemies {
    pub(super) fn of(view: &MapView) -> Self {
        let mut enemies = Self::default();
        let Some(map) = view.subject.map() else {
            return enemies;
        };
        let map = &map.bind().map;
        for index in view.instances.waiting_spawns() {
            let spawn = &map.generated_spawns()[index];
            let holds_room = map.rooms().id_at(spawn.cell) == Some(spawn.room);
            enemies.0.entry(spawn.room).or_default().push(Enemy {
                spawn_id: spawn.id,
                holds_room,
            });
        }
        enemies
    }

    /// Whether the room was generated with an enemy that holds it.
    pub(super) fn has_fight_in(&self, room: RoomId) -> bool {
        self.of_room(room).iter().any(|enemy| enemy.holds_room)
    }

    pub(super) fn spawn_ids_in(&self, room: RoomId) -> Vec<i64> {
        self.of_room(room)
            .iter()
            .map(|enemy| enemy.spawn_id)
            .collect()
    }

    pub(super) fn standing_in(&self, room: RoomId, view: &MapView) -> Standing {
        let mut standing = Standing::default();
        for enemy in self.of_room(room) {
            match view.instances.fate_of(enemy.spawn_id) {
                Fate::Freed => standing.killed.push(enemy.spawn_id),
                Fate::Alive if enemy.holds_room => standing.alive += 1,
                Fate::Alive | Fate::Gone => {}
            }
        }
        standing
    }

    fn of_room(&self, room: RoomId) -> &[Enemy] {
        self.0.get(&room).map_or(&[], Vec::as_slice)
    }
}
