//! The MapGenRoomTracker node.

mod enemies;
mod fights;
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
use super::generator::MapGenerator;
use crate::engine::{EachFrame, FrameLoop, NodeRef, viewers_of};
use crate::results::{EditsLevel, GeneratedMap, GeneratedRoom};
use crate::view::MapView;
use fights::Fight;
use footing::Footing;
use mapgen_core::Map;

/// Tells which room [member viewer] is in, and runs the fights there.
///
/// Add it as a child of a [MapGenerator]. When the viewer enters a room, the instances of the rules
/// with [member MapGenSpawnRule.waits_for_entry] appear in it, clear of the viewer. They are its
/// enemies. Each one that the game frees is recorded with [method GeneratedMap.remove_spawn], so a
/// cleared room stays cleared in a save.
#[derive(GodotClass)]
#[class(tool, init, base = Node)]
pub(crate) struct MapGenRoomTracker {
    /// The MapGenerator to follow. If empty, the parent.
    #[export]
    generator: NodeRef<Node>,
    /// The node that enters rooms. It is taken to be [member MapGenerator.body_size] cells wide.
    #[export]
    viewer: NodeRef<Node2D>,
    /// Like [member viewer], for a map in a [GridMap].
    #[export]
    viewer_3d: NodeRef<Node3D>,
    /// Every [Node2D] or [Node3D] of this group is a viewer too, up to 64. A room is entered with the first of
    /// them, and exited with the last.
    #[export]
    viewer_group: StringName,
    /// If true, a room is sealed for as long as the viewer is in it with an enemy that it can get at.
    /// In a multiplayer game, only the server's trackers seal.
    #[export]
    seals_rooms: bool,

    view: Weak<MapView>,
    /// The rooms that have a viewer in them, in the order in which they were entered.
    rooms: Vec<Gd<GeneratedRoom>>,
    /// The nodes from `add_enemy` that have yet to be given a room.
    newcomers: Vec<NodeRef<Node>>,
    /// The rooms whose enemies have appeared, and are not all gone.
    fights: BTreeMap<RoomId, Fight>,
    frame_loop: FrameLoop,
    base: Base<Node>,
}

#[godot_api]
impl INode for MapGenRoomTracker {
    fn on_notification(&mut self, what: NodeNotification) {
        self.keep_running(what.into());
        if what == NodeNotification::EXIT_TREE {
            self.let_go_of_seals();
        }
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
        self.rooms.last().cloned()
    }

    /// Makes a node an enemy of the room that it stands in at the end of the frame, such as the half
    /// of a slime or a summoned bat. The fight lasts until the node is freed. Call it no later than
    /// the last other enemy is freed. Such an enemy is no spawn, so it is not saved.
    #[func(gd_self)]
    fn add_enemy(mut this: Gd<Self>, node: Option<Gd<Node>>) {
        let Some(node) = node else {
            godot_error!("add_enemy() needs a node, but got null.");
            return;
        };
        // The trackers of one map must agree on when a fight is over.
        let generator = this.bind().followed_generator();
        for mut other in sealing::all_trackers() {
            if other != this && other.bind().followed_generator() == generator {
                other.bind_mut().newcomers.push(NodeRef::to(&node));
            }
        }
        this.bind_mut().newcomers.push(NodeRef::to(&node));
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
        } else if this.bind().viewer.get().is_none()
            && this.bind().viewer_3d.get().is_none()
            && this.bind().viewer_group.is_empty()
        {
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
            Self::leave_rooms,
            Self::enter_rooms,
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
        let node = NodeRef::to(&this);
        for left in Self::update(&this, Self::adopt_new_view) {
            node.get()?.signals().room_exited().emit(&left);
        }
        Some(())
    }

    /// Starts afresh if the generator's view has changed. Returns the rooms of the old map that the
    /// viewers were in.
    fn adopt_new_view(&mut self) -> Vec<Gd<GeneratedRoom>> {
        let view = self.finished_view();
        let weak = view.as_ref().map(Rc::downgrade).unwrap_or_default();
        if weak.ptr_eq(&self.view) {
            return Vec::new();
        }
        self.view = weak;
        self.fights.clear();
        if let Some((view, map)) = self.current() {
            self.resume_fights(&view, &map.bind().map);
        }
        std::mem::take(&mut self.rooms)
    }

    fn leave_rooms(this: Gd<Self>) -> Option<()> {
        let node = NodeRef::to(&this);
        let rooms = this.bind().rooms.clone();
        for room in rooms {
            let mut this = node.get()?;
            if !this.bind().has_viewer_in(room.bind().room_id())? {
                this.bind_mut().rooms.retain(|other| *other != room);
                this.signals().room_exited().emit(&room);
            }
        }
        Some(())
    }

    fn has_viewer_in(&self, room: RoomId) -> Option<bool> {
        let (view, map) = self.current()?;
        let map = &map.bind().map;
        let is_in_room = |viewer: &Footing| map.rooms().id_at(viewer.cell) == Some(room);
        Some(self.holds_seal(room) || self.footings(&view, map).iter().any(is_in_room))
    }

    fn enter_rooms(this: Gd<Self>) -> Option<()> {
        let node = NodeRef::to(&this);
        let rooms = this.bind().rooms_of_viewers()?;
        for room in rooms {
            let this = node.get()?;
            if !this.bind().has_entered(room) {
                Self::enter_room(this, room)?;
            }
        }
        Some(())
    }

    /// A viewer that is sealed in may stand in a corner of the next chamber, which does not count.
    fn rooms_of_viewers(&self) -> Option<Vec<RoomId>> {
        let (view, map) = self.current()?;
        let map = &map.bind().map;
        let room_of = |viewer: Footing| self.sealed_room_at(viewer.cell, map).or(viewer.room(map));
        Some(
            self.footings(&view, map)
                .into_iter()
                .filter_map(room_of)
                .collect(),
        )
    }

    fn has_entered(&self, room: RoomId) -> bool {
        self.rooms
            .iter()
            .any(|entered| entered.bind().room_id() == room)
    }

    fn enter_room(this: Gd<Self>, id: RoomId) -> Option<()> {
        let (view, map) = this
            .bind()
            .current()
            .filter(|(view, _)| view.can_change_tree())?;
        let node = NodeRef::to(&this);
        let room = GeneratedRoom::of(&map, id);
        if view.has_unreleased(id, false) {
            let players = Self::players_near(&this, id);
            GeneratedMap::edit(map.clone(), |map| map.enter_room(id, &players));
            view.instances.release(id);
        }

        // The enemies' scripts have run. Stop if they freed this node or replaced the map.
        let mut this = node.get()?;
        this.bind().current()?;
        // The room is added only now, since a room that was never announced must not be exited.
        this.bind_mut().rooms.push(room.clone());
        Self::join_fight(this, id)?;
        node.get()?.signals().room_entered().emit(&room);
        Some(())
    }

    fn followed_generator(&self) -> Option<Gd<MapGenerator>> {
        following::generator_of(&self.base(), self.generator)
    }

    fn finished_view(&self) -> Option<Rc<MapView>> {
        self.followed_generator()?.bind().finished_view()
    }

    fn footings(&self, view: &MapView, map: &Map) -> Vec<Footing> {
        let viewers = viewers_of(
            &self.base(),
            self.viewer,
            self.viewer_3d,
            &self.viewer_group,
        );
        viewers
            .into_iter()
            .filter_map(|viewer| Footing::of(viewer, view, map))
            .collect()
    }

    /// The view that this node's state belongs to and its map, unless another has taken its place.
    fn current(&self) -> Option<(Rc<MapView>, Gd<GeneratedMap>)> {
        let view = self.view.upgrade().filter(|view| !view.is_leaving())?;
        Some((view.clone(), view.subject.map()?))
    }
}
