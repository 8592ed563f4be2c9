//! The spawns that get no instance until their room is entered, or cleared.

use std::collections::BTreeMap;

use mapgen_core::map::RoomId;

use super::slot::{Content, Slot};
use super::{Fate, Instances};
use crate::resources::Appears;
use crate::view::{MapAssets, Subject};

#[derive(Clone, Copy)]
pub(crate) struct WaitingSpawn {
    /// Into the map's generated spawns.
    pub index: usize,
    pub id: i64,
    pub appears: Appears,
}

/// Each room's come in the order in which instances are added.
pub(super) fn by_room(
    slots: &[Slot],
    subject: &Subject,
    assets: &MapAssets,
) -> BTreeMap<RoomId, Vec<WaitingSpawn>> {
    let mut waiting = BTreeMap::<_, Vec<_>>::new();
    subject.with_map(|map| {
        for slot in slots.iter().filter(|slot| slot.waits) {
            if let Content::Spawn { index, id, .. } = slot.content {
                let spawn = &map.generated_spawns()[index];
                let appears = assets.scenes.of(spawn).setup.appears;
                waiting
                    .entry(spawn.room)
                    .or_default()
                    .push(WaitingSpawn { index, id, appears });
            }
        }
    });
    waiting
}

impl Instances {
    /// The room's spawns that wait, or did so.
    pub(crate) fn waiting_in(&self, room: RoomId) -> &[WaitingSpawn] {
        self.waiting.get(&room).map_or(&[], Vec::as_slice)
    }

    /// Whether some of the room's spawns still wait for it to be cleared, or else to be entered.
    pub(crate) fn has_unreleased(&self, room: RoomId, on_clear: bool) -> bool {
        self.waiting_in(room).iter().any(|spawn| {
            (spawn.appears == Appears::OnClear) == on_clear
                && self.spawner.slot_of(spawn.id).is_some_and(Slot::is_waiting)
        })
    }

    /// Adds the instances that are due in a room that has been entered.
    pub(crate) fn release(&self, room: RoomId) {
        let is_cleared = self.subject.with_map(|map| map.is_cleared(room));
        if self.has_unreleased(room, false) {
            self.keep_enemies_off_players(room);
        } else if !is_cleared {
            return;
        }
        let is_due = |spawn: &&WaitingSpawn| is_cleared || spawn.appears != Appears::OnClear;
        let ids: Vec<i64> = self
            .waiting_in(room)
            .iter()
            .filter(is_due)
            .map(|spawn| spawn.id)
            .collect();
        for _ in 0..self.spawner.release(&ids) {
            self.add_next(false);
        }
    }

    /// Whether [`Instances::catch_up`] may have work, once the map is shown.
    pub(crate) fn must_catch_up(&self) -> bool {
        self.spawner.has_taken_over_strays()
            || self
                .subject
                .with_map(|map| map.entered_rooms().next().is_some())
    }

    /// Adds the instances that are due since a save was loaded or a delta has come.
    pub(crate) fn catch_up(&self) {
        for _ in 0..self.spawner.replace_freed_strays() {
            self.add_next(false);
        }
        let entered: Vec<RoomId> = self.subject.with_map(|map| map.entered_rooms().collect());
        for room in entered {
            self.release(room);
        }
    }

    /// The ids of the waiting spawns whose instances the game has freed. Those never come back.
    pub(crate) fn freed_waiting_spawns(&self) -> Vec<i64> {
        let ids = self.waiting.values().flatten().map(|spawn| spawn.id);
        ids.filter(|&id| self.fate_of(id) == Fate::Freed).collect()
    }

    fn keep_enemies_off_players(&self, room: RoomId) {
        self.subject.with_map(|map| {
            let enemies: Vec<_> = self
                .waiting_in(room)
                .iter()
                .filter(|spawn| spawn.appears == Appears::AsEnemy)
                .map(|spawn| &map.generated_spawns()[spawn.index])
                .collect();
            for (enemy, cell) in enemies.iter().zip(map.arrival_cells(room, &enemies)) {
                if let Some(slot) = self.spawner.slot_of(enemy.id) {
                    slot.shift.set(cell - enemy.cell);
                }
            }
        });
    }
}
