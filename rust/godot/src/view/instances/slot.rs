//! The things on a map that have an instance, or may get one.

use std::cell::Cell as StdCell;

use godot::classes::Engine;
use godot::prelude::*;
use mapgen_core::Map;
use mapgen_core::grid::{Cell, Rect};

use super::names::{Names, base_name};
use super::room_scenes::RoomEntry;
use crate::engine::{NodeRef, count_in};
use crate::resources::Appears;
use crate::view::{MapAssets, Subject};

pub(super) struct Slot {
    pub content: Content,
    pub name: String,
    pub area: Rect,
    /// The number of canvas items in its scene.
    pub size: usize,
    /// Whether it gets no instance until it is released. It also gets no second one if the game
    /// frees the first.
    pub waits: bool,
    /// Whether its scene has a MultiplayerSynchronizer.
    pub is_synchronized: bool,
    /// From its spawn's cell to the one that it appears on, if a player stood in the way.
    pub shift: StdCell<Cell>,
    pub state: StdCell<InstanceState>,
}

#[derive(Clone, Copy)]
pub(super) enum Content {
    /// An index into the placed rooms.
    Room(usize),
    /// `index` is into the map's generated spawns.
    Spawn {
        index: usize,
        id: i64,
        key: SpawnKey,
    },
}

/// Tells a spawn from those of other maps too, and is the same on every machine.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct SpawnKey(pub i64);

/// A node that was made for a slot, and the parent that it was given.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Instance {
    pub node: NodeRef<Node>,
    pub parent: NodeRef<Node>,
}

impl Instance {
    /// The node, unless it is freed or about to be.
    pub(super) fn living(self) -> Option<Gd<Node>> {
        self.node
            .get()
            .filter(|node| !node.is_queued_for_deletion())
    }

    /// The node, for as long as it stays under its parent. Anywhere else it belongs to the game.
    pub(super) fn if_ours(self) -> Option<Gd<Node>> {
        let parent = self.parent.get()?;
        self.node
            .get()
            .filter(|node| node.get_parent() == Some(parent))
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum InstanceState {
    /// It has not been released yet.
    Waiting,
    /// Outside the part of the map that is shown.
    Absent,
    Queued,
    Made(Instance),
    Removed,
}

/// What has become of a spawn's instance.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Fate {
    /// It is in the scene, or has yet to be added.
    Alive,
    /// The game has freed it, though the map still has its spawn.
    Freed,
    /// Its spawn was removed, or it could not be made.
    Gone,
}

impl Slot {
    pub(super) fn spawn_id(&self) -> Option<i64> {
        match self.content {
            Content::Spawn { id, .. } => Some(id),
            Content::Room(_) => None,
        }
    }

    pub(super) fn is_waiting(&self) -> bool {
        self.state.get() == InstanceState::Waiting
    }

    pub(super) fn instance(&self) -> Option<Instance> {
        match self.state.get() {
            InstanceState::Made(instance) => Some(instance),
            _ => None,
        }
    }

    pub(super) fn fate(&self) -> Fate {
        let is_going =
            |node: NodeRef<Node>| node.get().is_none_or(|node| node.is_queued_for_deletion());
        match self.state.get() {
            InstanceState::Removed => Fate::Gone,
            // An instance that goes together with its parent was not freed on purpose.
            InstanceState::Made(Instance { node, parent })
                if is_going(node) && !is_going(parent) =>
            {
                Fate::Freed
            }
            _ => Fate::Alive,
        }
    }
}

/// Painted rooms come first, then each rule's spawns, nearest to the start first.
pub(super) fn slots_of(subject: &Subject, assets: &MapAssets, rooms: &[RoomEntry]) -> Vec<Slot> {
    let origin = subject.origin();
    let focus = subject.focus();
    subject.with_map(|map| {
        let mut names = Names::default();
        // Only a chunk has no start and exit.
        if map.ends().is_none() {
            let chunk = origin.divided(map.bounds().size());
            names.suffix = format!("_{}_{}", chunk.x, chunk.y);
        }
        let mut slots = room_slots(rooms, &mut names);
        slots.extend(spawn_slots(map, assets, focus, &mut names));
        slots
    })
}

fn room_slots(rooms: &[RoomEntry], names: &mut Names) -> Vec<Slot> {
    let mut slots = Vec::new();
    for (index, room) in rooms.iter().enumerate() {
        slots.push(Slot {
            content: Content::Room(index),
            name: names.next(&base_name(&room.scene, "Room")),
            area: room.area,
            size: 0,
            waits: false,
            is_synchronized: false,
            shift: StdCell::default(),
            state: InstanceState::Absent.into(),
        });
    }
    slots
}

/// What the slots of one scene have in common.
struct SceneFacts {
    name: String,
    size: usize,
    is_synchronized: bool,
}

fn spawn_slots(map: &Map, assets: &MapAssets, focus: Cell, names: &mut Names) -> Vec<Slot> {
    let mut scenes = Vec::new();
    for item in &assets.scenes.list {
        scenes.push(item.scene.as_ref().map(|scene| {
            SceneFacts {
                name: item
                    .given_name(map.recipe())
                    .unwrap_or_else(|| base_name(scene, &item.name)),
                size: count_in(scene, "CanvasItem"),
                is_synchronized: count_in(scene, "MultiplayerSynchronizer") > 0,
            }
        }));
    }
    // Removed spawns use up their names too, or a peer that has loaded a save would number the rest
    // differently.
    let mut spawns: Vec<_> = map.generated_spawns().iter().enumerate().collect();
    spawns.sort_by_key(|(_, spawn)| (spawn.rule, spawn.cell.distance_squared(focus)));
    let may_wait = map.ends().is_some() && !Engine::singleton().is_editor_hint();

    let mut slots = Vec::new();
    for (index, spawn) in spawns {
        let Some(scene) = &scenes[assets.scenes.index_of(spawn)] else {
            continue;
        };
        let waits = may_wait && assets.scenes.of(spawn).setup.appears != Appears::AtOnce;
        let state = if map.is_removed(spawn.id) {
            InstanceState::Removed
        } else if waits {
            InstanceState::Waiting
        } else {
            InstanceState::Absent
        };
        slots.push(Slot {
            content: Content::Spawn {
                index,
                id: spawn.id,
                key: SpawnKey(map.key_of(spawn)),
            },
            name: names.next(&scene.name),
            area: spawn.area(),
            size: scene.size,
            is_synchronized: scene.is_synchronized,
            shift: StdCell::default(),
            waits,
            state: state.into(),
        });
    }
    slots
}
