//! How a tracker's fights begin, go on and end.

use godot::prelude::*;
use mapgen_core::Map;
use mapgen_core::map::RoomId;

use super::MapGenRoomTracker;
use super::enemies::Standing;
use super::seal::Seal;
use crate::engine::{NodeRef, is_guest};
use crate::results::{EditsLevel, GeneratedMap, GeneratedRoom};
use crate::view::MapView;

#[derive(Default)]
pub(super) struct Fight {
    /// `None` until a viewer has been in the room with an enemy.
    pub seal: Option<Seal>,
    /// Whether `room_cleared` is still to come.
    is_on: bool,
    /// Whether a viewer has been in the room.
    was_entered: bool,
    /// The enemies from `add_enemy`.
    added: Vec<NodeRef<Node>>,
}

impl MapGenRoomTracker {
    /// A map that was saved during fights goes on with them.
    pub(super) fn resume_fights(&mut self, view: &MapView, map: &Map) {
        let sealed = map.sealed_rooms();
        for room in map.entered_rooms().chain(sealed.iter().copied()) {
            let standing = Standing::of(room, &[], view, map);
            let takes_over_seal = sealed.contains(&room) && standing.had_holders;
            let fight = Fight {
                seal: takes_over_seal.then(|| Seal::of(map, room, self.may_seal())),
                is_on: standing.is_held() || takes_over_seal,
                was_entered: true,
                added: Vec::new(),
            };
            self.fights.insert(room, fight);
        }
    }

    /// For a room that a viewer has just entered.
    pub(super) fn join_fight(mut this: Gd<Self>, room: RoomId) -> Option<()> {
        this.bind_mut().fights.entry(room).or_default().was_entered = true;
        let standing = Self::take_stock(&mut this, room)?;
        if !standing.is_held() {
            Self::release_rewards(&this, room);
        }
        Some(())
    }

    /// Records the enemies that were killed, and seals, opens or clears their rooms.
    pub(super) fn settle_fights(mut this: Gd<Self>) -> Option<()> {
        let node = NodeRef::to(&this);
        this.bind_mut().place_newcomers();
        let rooms: Vec<RoomId> = this.bind().fights.keys().copied().collect();
        for room in rooms {
            let standing = Self::take_stock(&mut node.get()?, room)?;
            if !standing.is_held() {
                Self::end_fight(node.get()?, room, &standing)?;
            }
        }
        Some(())
    }

    /// Brings the map and the seal up to date with the room's enemies. It runs none of the game's
    /// code.
    fn take_stock(this: &mut Gd<Self>, room: RoomId) -> Option<Standing> {
        let (view, map) = this.bind().current()?;
        let mut own = this.bind_mut();
        own.place_newcomers();
        let is_here = own.has_entered(room);
        let fight = own.fights.get_mut(&room)?;
        fight.added.retain(|node| node.get().is_some());
        let standing = Standing::of(room, &fight.added, &view, &map.bind().map);
        if is_here && standing.is_held() {
            fight.is_on = true;
            fight
                .seal
                .get_or_insert_with(|| Seal::of(&map.bind().map, room, false));
        }
        drop(own);
        for &id in &standing.killed {
            GeneratedMap::edit(map.clone(), |map| map.remove_spawn(id));
        }
        Self::update_seal(this, room, &standing);
        Some(standing)
    }

    /// The room is watched until its other waiting spawns are gone too.
    fn end_fight(mut this: Gd<Self>, room: RoomId, standing: &Standing) -> Option<()> {
        let node = NodeRef::to(&this);
        let fight = this.bind_mut().fights.remove(&room)?;
        if standing.has_others {
            this.bind_mut().fights.entry(room).or_default().was_entered = fight.was_entered;
        }
        if fight.was_entered {
            Self::release_rewards(&this, room);
        }
        let (_, map) = node.get()?.bind().current()?;
        if fight.is_on {
            node.get()?
                .signals()
                .room_cleared()
                .emit(&GeneratedRoom::of(&map, room));
        }
        Some(())
    }

    /// A guest gets them from the host, which alone knows of added enemies.
    fn release_rewards(this: &Gd<Self>, room: RoomId) {
        let current = this.bind().current();
        if let Some((view, map)) = current
            && view.has_unreleased(room, true)
            && view.can_change_tree()
            && !is_guest(this)
        {
            GeneratedMap::edit(map, |map| map.clear_room(room));
            view.instances.release(room);
        }
    }

    /// A node that stands in no room, or has no place yet, joins the room that was entered last.
    fn place_newcomers(&mut self) -> Option<()> {
        let (view, map) = self.current().filter(|_| !self.newcomers.is_empty())?;
        let geometry = view.surface.geometry()?;
        let last_entered = self.rooms.last().map(|room| room.bind().room_id());
        for newcomer in std::mem::take(&mut self.newcomers) {
            let placed = newcomer.get().filter(|node| node.get_parent().is_some());
            let cell = placed.and_then(|node| geometry.cell_of(&node));
            let own_room = cell.and_then(|cell| map.bind().map.rooms().id_at(cell));
            let sealed_room = cell.and_then(|cell| self.sealed_room_at(cell, &map.bind().map));
            if let Some(room) = sealed_room.or(own_room).or(last_entered) {
                self.fights.entry(room).or_default().added.push(newcomer);
            }
        }
        Some(())
    }
}
