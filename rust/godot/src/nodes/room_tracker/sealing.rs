//! How the trackers of one map seal its rooms together. A room opens when the last of them lets go.

use godot::classes::Engine;
use godot::classes::notify::NodeNotification;
use godot::prelude::*;
use mapgen_core::grid::Cell;
use mapgen_core::map::RoomId;

use super::MapGenRoomTracker;
use super::enemies::Standing;
use super::footing::Footing;
use crate::engine::{at_end_of_frame, is_guest, scene_tree};
use crate::results::{EditsLevel, GeneratedMap};

/// The group by which trackers find each other.
const TRACKERS: &str = "_map_gen_room_trackers";

/// A player this near a room counts when its enemies appear.
const NEAR_ROOM: i32 = 8;

impl MapGenRoomTracker {
    /// A guest gets its seals from the host.
    pub(super) fn may_seal(&self) -> bool {
        self.seals_rooms && !is_guest(&self.base())
    }

    pub(super) fn holds_seal(&self, room: RoomId) -> bool {
        let seal = self.fights.get(&room).and_then(|fight| fight.seal.as_ref());
        seal.is_some_and(|seal| seal.is_held)
    }

    pub(super) fn update_seal(this: &mut Gd<Self>, room: RoomId, standing: &Standing) {
        let Some((_, map)) = this.bind().current() else {
            return;
        };
        let was_held = this.bind().holds_seal(room);
        let mut is_held = this.bind_mut().wants_seal(room, standing) == Some(true);
        if is_held && !was_held {
            is_held = !Self::would_catch_someone(this, room, &map);
        }
        if is_held == was_held {
            return;
        }
        this.bind_mut().set_held(room, is_held);
        if is_held {
            GeneratedMap::edit(map, |map| map.set_room_sealed(room.0.into(), true));
        } else {
            open_unless_held(map, room);
        }
    }

    /// The cells of the viewers that stand in or by a room.
    pub(super) fn players_near(this: &Gd<Self>, room: RoomId) -> Vec<Cell> {
        let Some((_, map)) = this.bind().current() else {
            return Vec::new();
        };
        let level = &map.bind().map;
        let near = level.rooms()[room]
            .rect
            .grown(NEAR_ROOM)
            .intersection(level.bounds());
        let cells = players_on(&map).into_iter().map(|player| player.cell);
        cells.filter(|&cell| near.contains(cell)).collect()
    }

    /// To be called with every notification.
    pub(super) fn join_or_leave_trackers(&mut self, what: NodeNotification) {
        if what == NodeNotification::ENTER_TREE && !Engine::singleton().is_editor_hint() {
            self.base_mut().add_to_group(TRACKERS);
        } else if what == NodeNotification::EXIT_TREE {
            self.let_go_of_seals();
        }
    }

    /// A tracker may go with a player who has died or left the game, and its seals must not stay.
    fn let_go_of_seals(&mut self) {
        let Some((_, map)) = self.current() else {
            return;
        };
        let map = map.instance_id();
        let mut rooms: Vec<RoomId> = self.fights.keys().copied().collect();
        rooms.retain(|&room| self.holds_seal(room));
        for room in rooms {
            self.set_held(room, false);
            // The layers may be leaving the tree too, so nothing is painted now.
            at_end_of_frame(move || {
                if let Ok(map) = Gd::try_from_instance_id(map) {
                    open_unless_held(map, room);
                }
            });
        }
    }

    fn wants_seal(&mut self, room: RoomId, standing: &Standing) -> Option<bool> {
        self.fights.get(&room)?.seal.as_ref()?;
        let (view, map) = self.current()?;
        let map = &map.bind().map;
        let viewer = self.footing()?;
        let may_seal = self.may_seal();
        let seal = self.fights.get_mut(&room)?.seal.as_mut()?;
        if !may_seal || !seal.surrounds(map, viewer) {
            return Some(false);
        }
        Some(seal.has_fight(map, viewer.cell, &standing.holder_cells(&view)))
    }

    fn would_catch_someone(this: &Gd<Self>, room: RoomId, map: &Gd<GeneratedMap>) -> bool {
        let players = players_on(map);
        let this = this.bind();
        let seal = this.fights.get(&room).and_then(|fight| fight.seal.as_ref());
        seal.is_some_and(|seal| {
            players
                .iter()
                .any(|&player| seal.would_catch(&map.bind().map, player))
        })
    }

    fn set_held(&mut self, room: RoomId, is_held: bool) {
        if let Some(fight) = self.fights.get_mut(&room)
            && let Some(seal) = &mut fight.seal
        {
            seal.is_held = is_held;
        }
    }
}

fn open_unless_held(map: Gd<GeneratedMap>, room: RoomId) {
    let is_held = trackers_of(&map)
        .iter()
        .any(|tracker| tracker.bind().holds_seal(room));
    if !is_held {
        GeneratedMap::edit(map, |map| map.set_room_sealed(room.0.into(), false));
    }
}

fn players_on(map: &Gd<GeneratedMap>) -> Vec<Footing> {
    let footing_of = |tracker: &Gd<MapGenRoomTracker>| {
        let tracker = tracker.bind();
        // It may not have had its turn in this frame, in which the map is new.
        let view = tracker.finished_view()?;
        Footing::of(tracker.viewer, &view, &map.bind().map)
    };
    trackers_of(map).iter().filter_map(footing_of).collect()
}

fn trackers_of(map: &Gd<GeneratedMap>) -> Vec<Gd<MapGenRoomTracker>> {
    let Some(tree) = scene_tree() else {
        return Vec::new();
    };
    let follows_map = |tracker: &Gd<MapGenRoomTracker>| {
        let view = tracker.bind().finished_view();
        view.and_then(|view| view.subject.map()).as_ref() == Some(map)
    };
    tree.get_nodes_in_group(TRACKERS)
        .iter_shared()
        .filter_map(|node| node.try_cast().ok())
        .filter(follows_map)
        .collect()
}
