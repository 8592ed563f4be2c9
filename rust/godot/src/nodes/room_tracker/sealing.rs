//! How the trackers of one map seal its rooms together. A room opens when the last of them lets go.

use godot::prelude::*;
use mapgen_core::Map;
use mapgen_core::grid::Cell;
use mapgen_core::map::RoomId;

use super::MapGenRoomTracker;
use super::enemies::Standing;
use super::footing::Footing;
use super::seal::Seal;
use crate::engine::{at_end_of_frame, is_guest, running_nodes};
use crate::results::{EditsLevel, GeneratedMap};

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

    /// The room whose seal this node holds around the cell.
    pub(super) fn sealed_room_at(&self, cell: Cell, map: &Map) -> Option<RoomId> {
        let holds_cell = |seal: &Seal| seal.is_held && seal.is_near(map, cell);
        let mut fights = self.fights.iter();
        let (&room, _) = fights.find(|(_, fight)| fight.seal.as_ref().is_some_and(holds_cell))?;
        Some(room)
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

    /// A tracker may go with a player who has died or left the game, and its seals must not stay.
    pub(super) fn let_go_of_seals(&mut self) {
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
        let mut viewers = self.footings(&view, map);
        let may_seal = self.may_seal();
        let seal = self.fights.get_mut(&room)?.seal.as_mut()?;
        viewers.retain(|&viewer| seal.surrounds(map, viewer));
        if !may_seal || viewers.is_empty() {
            return Some(false);
        }
        let cells: Vec<Cell> = viewers.iter().map(|viewer| viewer.cell).collect();
        Some(seal.has_fight(map, &cells, &standing.holder_cells(&view)))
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
    let mut players = Vec::new();
    for tracker in trackers_of(map) {
        let tracker = tracker.bind();
        // It may not have had its turn in this frame, in which the map is new.
        if let Some(view) = tracker.finished_view() {
            players.extend(tracker.footings(&view, &map.bind().map));
        }
    }
    players
}

fn trackers_of(map: &Gd<GeneratedMap>) -> Vec<Gd<MapGenRoomTracker>> {
    let follows_map = |tracker: &Gd<MapGenRoomTracker>| {
        let view = tracker.bind().finished_view();
        view.and_then(|view| view.subject.map()).as_ref() == Some(map)
    };
    all_trackers().filter(follows_map).collect()
}

pub(super) fn all_trackers() -> impl Iterator<Item = Gd<MapGenRoomTracker>> {
    running_nodes()
        .into_iter()
        .filter_map(|node| node.try_cast().ok())
}
