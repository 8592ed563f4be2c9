//! The MapGenRoomTracker node.

mod enemies;
mod footing;
mod seal;
mod sealing;

use std::collections::BTreeMap;
use std::rc::{Rc, Weak};

use godot::classes::Engine;
use godot::classes::notify::NodeNotification;
use godot::prelude::*;

use mapgen_core::map::RoomId;

use super::following::{self, Companion};
use crate::engine::{EachFrame, FrameLoop, NodeRef};
use crate::results::{EditsLevel, GeneratedMap, GeneratedRoom};
use crate::view::MapView;
use enemies::Standing;
use footing::Footing;
use mapgen_core::Map;
use seal::Seal;

/// Tells which room [member viewer] is in, and runs the fights there.
///
/// Add it as a child of a [MapGenerator]. When the viewer enters a room, the instances of the rules
/// with [member MapGenSpawnRule.waits_for_entry] appear in it, clear of the viewer. They are its
/// enemies. Each one that the game frees is recorded with [method GeneratedMap.remove_spawn], so a cleared room stays
/// cleared in a save.
#[derive(GodotClass)]
#[class(tool, init, base = Node)]
pub(crate) struct MapGenRoomTracker {
    /// The MapGenerator to follow. If empty, the parent.
    #[export]
    generator: NodeRef<Node>,
    /// The node that enters rooms. It is taken to be [member MapGenerator.body_size] cells wide.
    #[export]
    viewer: NodeRef<Node2D>,
    /// If true, a room is sealed for as long as the viewer is in it with an enemy that it can get at.
    /// In a multiplayer game, only the server's trackers seal.
    #[export]
    seals_rooms: bool,

    view: Weak<MapView>,

    room: Option<Gd<GeneratedRoom>>,
    /// The rooms whose enemies have appeared, and are not all gone.
    fights: BTreeMap<RoomId, Fight>,
    frame_loop: FrameLoop,
    base: Base<Node>,
}

#[derive(Default)]
struct Fight {
    /// Whether `room_cleared` is still to come.
    is_on: bool,
    /// `None` until the viewer has been in the room.
    seal: Option<Seal>,
}

#[godot_api]
impl INode for MapGenRoomTracker {
    fn on_notification(&mut self, what: NodeNotification) {
        self.keep_running(what.into());
        self.join_or_leave_trackers(what);
    }

    #[func(gd_self)]
    fn get_configuration_warnings(this: Gd<Self>) -> PackedStringArray {
        Self::show_warnings(&this)
    }
}

#[godot_api]
impl MapGenRoomTracker {
    /// The viewer is in the room, and clear of its doorway. The room's enemies exist by now.
    #[signal]
    fn room_entered(room: Gd<GeneratedRoom>);
    /// The viewer has left the room, or the map has been replaced.
    #[signal]
    fn room_exited(room: Gd<GeneratedRoom>);
    /// The last of the room's enemies is gone, and the room is open again.
    #[signal]
    fn room_cleared(room: Gd<GeneratedRoom>);

    /// The room of the last [signal room_entered], or null once the viewer has left it.
    #[func]
    fn get_room(&self) -> Option<Gd<GeneratedRoom>> {
        self.room.clone()
    }
}

impl Companion for MapGenRoomTracker {
    fn followed(&self) -> NodeRef<Node> {
        self.generator
    }
}

impl EachFrame for MapGenRoomTracker {
    fn current_warnings(this: &Gd<Self>) -> PackedStringArray {
        let followed = this.bind().generator;
        let mut warnings = following::warnings(this, followed);
        if following::streamer_of(this, followed).is_some() {
            warnings
                .push("Rooms are tracked on a generator's own map, and not in an endless world.");
        } else if this.bind().viewer.get().is_none() {
            warnings.push("No room is entered without a viewer. Set viewer to the player.");
        }
        warnings
    }

    fn frame_loop(&self) -> &FrameLoop {
        &self.frame_loop
    }

    fn end_frame(this: Gd<Self>) {
        if Engine::singleton().is_editor_hint() {
            return;
        }
        // The game's code runs in each step, and may free this node or replace the map. So each
        // step looks both up again, and returns `None` where it stops early.
        let node = NodeRef::to(&this);
        let steps = [
            Self::follow_map,
            Self::settle_fights,
            Self::leave_room,
            Self::enter_room,
        ];
        for step in steps {
            if let Some(this) = node.get() {
                step(this);
            }
        }
    }
}

impl MapGenRoomTracker {
    fn follow_map(this: Gd<Self>) -> Option<()> {
        let left = Self::update(&this, Self::adopt_new_view)?;
        this.signals().room_exited().emit(&left);
        Some(())
    }

    /// Starts afresh if the generator's view has changed. Returns the room of the old map that the
    /// viewer was in.
    fn adopt_new_view(&mut self) -> Option<Gd<GeneratedRoom>> {
        let view = self.finished_view();
        let weak = view.as_ref().map(Rc::downgrade).unwrap_or_default();
        if weak.ptr_eq(&self.view) {
            return None;
        }
        self.view = weak;
        self.fights.clear();
        if let Some((view, map)) = self.current() {
            self.resume_fights(&view, &map.bind().map);
        }
        self.room.take()
    }

    /// A map that was saved during fights goes on with them.
    fn resume_fights(&mut self, view: &MapView, map: &Map) {
        let sealed = map.sealed_rooms();
        for room in map.entered_rooms().chain(sealed.iter().copied()) {
            let standing = Standing::of(room, view, map);
            let takes_over_seal = sealed.contains(&room) && standing.had_holders;
            let fight = Fight {
                is_on: standing.is_held() || takes_over_seal,
                seal: takes_over_seal.then(|| Seal::of(map, room, self.may_seal())),
            };
            self.fights.insert(room, fight);
        }
    }

    /// Records the enemies that were killed, and seals or opens their rooms.
    fn settle_fights(this: Gd<Self>) -> Option<()> {
        let node = NodeRef::to(&this);
        let rooms: Vec<RoomId> = this.bind().fights.keys().copied().collect();
        for room in rooms {
            let mut this = node.get()?;
            let (view, map) = this.bind().current()?;
            let standing = Standing::of(room, &view, &map.bind().map);
            for &id in &standing.killed {
                GeneratedMap::edit(map.clone(), |map| map.remove_spawn(id));
            }
            Self::update_seal(&mut this, room, &standing);
            if standing.is_held() {
                continue;
            }
            let was_on = this.bind_mut().end_fight(room, &standing);
            if was_on {
                this.signals()
                    .room_cleared()
                    .emit(&GeneratedRoom::of(&map, room));
            }
        }
        Some(())
    }

    /// Returns whether the fight was still on. The room is watched until its other enemies are gone.
    fn end_fight(&mut self, room: RoomId, standing: &Standing) -> bool {
        let was_on = self.fights.remove(&room).is_some_and(|fight| fight.is_on);
        if standing.has_others {
            self.fights.insert(room, Fight::default());
        }
        was_on
    }

    fn leave_room(mut this: Gd<Self>) -> Option<()> {
        let (_, map) = this.bind().current()?;
        let footing = this.bind().footing();
        let here = footing.and_then(|footing| map.bind().map.rooms().id_at(footing.cell));
        let entered = this.bind().room.as_ref()?.bind().room_id();
        if here == Some(entered) || this.bind().holds_seal(entered) {
            return None;
        }
        let left = this.bind_mut().room.take()?;
        this.signals().room_exited().emit(&left);
        Some(())
    }

    fn enter_room(this: Gd<Self>) -> Option<()> {
        let (view, map) = this.bind().current()?;
        if this.bind().room.is_some() || !view.can_change_tree() {
            return None;
        }
        let id = this.bind().footing()?.room(&map.bind().map)?;
        let node = NodeRef::to(&this);
        let room = GeneratedRoom::of(&map, id);
        if view.instances.is_waiting_in(id) {
            let players = Self::players_near(&this, id);
            GeneratedMap::edit(map.clone(), |map| map.enter_room(id, &players));
            view.instances.release(id);
        }

        // The enemies' scripts have run. Stop if they freed this node or replaced the map.
        let mut this = node.get()?;
        this.bind().current()?;
        // The room is set only now, since a room that was never announced must not be exited.
        this.bind_mut().room = Some(room.clone());
        let standing = Standing::of(id, &view, &map.bind().map);
        this.bind_mut().join_fight(id, &standing, &map.bind().map);
        Self::update_seal(&mut this, id, &standing);
        node.get()?.signals().room_entered().emit(&room);
        Some(())
    }

    fn join_fight(&mut self, room: RoomId, standing: &Standing, map: &Map) {
        let fight = self.fights.entry(room).or_default();
        fight.is_on |= standing.is_held() || !standing.killed.is_empty();
        if standing.is_held() && fight.seal.is_none() {
            fight.seal = Some(Seal::of(map, room, false));
        }
    }

    fn finished_view(&self) -> Option<Rc<MapView>> {
        let generator = following::generator_of(&self.base(), self.generator)?;
        generator.bind().finished_view()
    }

    /// The view that this node's state belongs to and its map, unless another has taken its place.
    fn current(&self) -> Option<(Rc<MapView>, Gd<GeneratedMap>)> {
        let view = self.view.upgrade().filter(|view| !view.is_leaving())?;
        Some((view.clone(), view.subject.map()?))
    }

    fn footing(&self) -> Option<Footing> {
        let (view, map) = self.current()?;
        Footing::of(self.viewer, &view, &map.bind().map)
    }
}
