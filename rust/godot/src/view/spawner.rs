//! Adds and removes the instances of one view.

use std::cell::{Cell as StdCell, OnceCell, RefCell};
use std::collections::{BTreeMap, BTreeSet, VecDeque};

use godot::classes::Engine;
use godot::prelude::*;
use mapgen_core::Map;
use mapgen_core::grid::{Cell, Rect};
use mapgen_core::map::RoomId;

use super::engine_limits::{EngineQuota, Kind};
use super::instances::{Names, base_name, mark};
use super::placed_rooms::PlacedRooms;
use super::{Geometry, MapAssets, ShownChunks};
use crate::engine::{NodeRef, count_in, global_transform, instantiate, to_vector, vacate_name};

#[derive(Clone, Copy)]
pub(super) enum Source {
    /// An index into the placed rooms.
    Room(usize),
    /// An index into the map's spawns as generated.
    Spawn(usize),
}

#[derive(Clone, Copy, PartialEq)]
enum State {
    /// Until the viewer enters its room.
    Held,
    /// Outside the part of the map that is shown.
    Absent,
    Queued,
    /// It is ours for as long as it stays under the parent that we gave it.
    Made {
        node: NodeRef<Node>,
        parent: NodeRef<Node>,
    },
    Removed,
}

/// Something that has an instance, or may get one.
struct Slot {
    source: Source,
    name: String,
    area: Rect,
    /// The canvas items in its scene.
    size: usize,
    /// Whether it waits for entry, and stands in its room. One in a corridor would be outside the seal.
    is_enemy: bool,
    state: StdCell<State>,
}

/// No borrow is held while a node is made, added or removed, as the game's code runs then and may call back.
pub(super) struct Spawner {
    pub parent: NodeRef<Node>,
    /// Painted rooms come first, then each rule's spawns, nearest to the start first.
    slots: Vec<Slot>,
    by_spawn_id: BTreeMap<i64, usize>,
    /// For each room, the ids of the spawns that wait for entry.
    enemies: BTreeMap<RoomId, Vec<i64>>,
    /// For a view that follows a viewer: the slots that touch each chunk, and those that may be queued or made.
    by_chunk: OnceCell<BTreeMap<Cell, Vec<usize>>>,
    present: RefCell<BTreeSet<usize>>,
    queue: RefCell<VecDeque<usize>>,
    /// The instances with their parents, oldest first.
    made: RefCell<Vec<(NodeRef<Node>, NodeRef<Node>)>>,
    was_refused: StdCell<bool>,
    is_halted: StdCell<bool>,
    quota: EngineQuota,
}

impl Spawner {
    /// Nothing is queued until [`Spawner::show_all`] or [`Spawner::show`].
    pub(super) fn new(
        map: &Map,
        assets: &MapAssets,
        rooms: &PlacedRooms,
        parent: NodeRef<Node>,
        origin: Cell,
        focus: Cell,
    ) -> Self {
        let describe =
            |(scene, rule): (&Option<Gd<PackedScene>>, &mapgen_core::recipe::SpawnRule)| {
                scene
                    .as_ref()
                    .map(|scene| (base_name(scene, &rule.name), count_in(scene, "CanvasItem")))
            };
        let scenes: Vec<_> = assets
            .scenes
            .iter()
            .zip(&map.recipe().spawn_rules)
            .map(describe)
            .collect();
        let mut names = Names::default();
        if map.ends().is_none() {
            let chunk = origin.divided(map.bounds().size());
            names.suffix = format!("_{}_{}", chunk.x, chunk.y);
        }
        let mut slots = Vec::new();
        let mut by_spawn_id = BTreeMap::new();
        let mut enemies = BTreeMap::<_, Vec<_>>::new();
        for (index, room) in rooms.list.iter().enumerate() {
            let name = names.next(&base_name(room.scene(), "Room"));
            slots.push(Slot {
                source: Source::Room(index),
                name,
                area: room.area,
                size: 0,
                is_enemy: false,
                state: State::Absent.into(),
            });
        }
        // Removed spawns use up their names too, or a peer that has loaded a save would number the rest differently.
        let mut spawns: Vec<_> = map.generated_spawns().iter().enumerate().collect();
        spawns.sort_by_key(|(_, spawn)| (spawn.rule, spawn.cell.distance_squared(focus)));
        let may_wait = map.ends().is_some() && !Engine::singleton().is_editor_hint();
        for (index, spawn) in spawns {
            let Some((base, size)) = &scenes[spawn.rule] else {
                continue;
            };
            let waits = may_wait && assets.waits[spawn.rule];
            if waits {
                enemies.entry(spawn.room).or_default().push(spawn.id);
            }
            let state = if map.is_removed(spawn.id) {
                State::Removed
            } else if waits {
                State::Held
            } else {
                State::Absent
            };
            let area = spawn
                .doorway
                .map_or(Rect::of_cell(spawn.cell), |doorway| doorway.rect);
            by_spawn_id.insert(spawn.id, slots.len());
            slots.push(Slot {
                source: Source::Spawn(index),
                name: names.next(base),
                area,
                size: *size,
                is_enemy: waits && map.rooms().id_at(spawn.cell) == Some(spawn.room),
                state: state.into(),
            });
        }
        let (by_chunk, present, queue, made, was_refused, is_halted, quota) = Default::default();
        Self {
            parent,
            slots,
            by_spawn_id,
            enemies,
            by_chunk,
            present,
            queue,
            made,
            was_refused,
            is_halted,
            quota,
        }
    }

    pub(super) fn waiting_count(&self) -> usize {
        self.queue.borrow().len()
    }

    pub(super) fn has_instances(&self) -> bool {
        !self.made.borrow().is_empty()
    }

    /// Whether the last instance has to wait, because its parent was in the middle of removing a child.
    pub(super) fn was_refused(&self) -> bool {
        self.was_refused.get()
    }

    pub(super) fn show_all(&self) {
        self.queue_absent(0..self.slots.len());
    }

    /// Queues all that is absent in these chunks.
    pub(super) fn show(&self, chunks: &ShownChunks) {
        let by_chunk = self.by_chunk.get_or_init(|| {
            let mut by_chunk = BTreeMap::<_, Vec<_>>::new();
            for (index, slot) in self.slots.iter().enumerate() {
                ShownChunks::under(slot.area)
                    .for_each(|chunk| by_chunk.entry(chunk).or_default().push(index));
            }
            by_chunk
        });
        let near: BTreeSet<usize> = chunks
            .all()
            .iter()
            .flat_map(|at| by_chunk.get(at))
            .flatten()
            .copied()
            .collect();
        self.present.borrow_mut().extend(&near);
        self.queue_absent(near.into_iter());
    }

    fn queue_absent(&self, slots: impl Iterator<Item = usize>) {
        for index in slots.filter(|&index| self.slots[index].state.get() == State::Absent) {
            self.slots[index].state.set(State::Queued);
            self.queue.borrow_mut().push_back(index);
        }
    }

    /// Frees the instances that are not wanted where they stand now, and forgets those that are queued for such cells.
    /// What the game has taken elsewhere is left alone.
    pub(super) fn hide(&self, floor: &Geometry, chunks: &ShownChunks) {
        let is_wanted = |area| chunks.touches(area);
        let mut present = self.present.borrow_mut();
        for slot in present.iter().map(|&index| &self.slots[index]) {
            match slot.state.get() {
                State::Queued if !is_wanted(slot.area) => slot.state.set(State::Absent),
                State::Made { node, parent } => {
                    match if_ours(node, parent).filter(|node| !node.is_queued_for_deletion()) {
                        Some(mut node) => {
                            let mover = node
                                .clone()
                                .try_cast()
                                .ok()
                                .filter(|_| matches!(slot.source, Source::Spawn(_)));
                            let place = mover
                                .and_then(|node| floor.cell_of(NodeRef::to(&node)))
                                .map_or(slot.area, Rect::of_cell);
                            if !is_wanted(place) {
                                node.queue_free();
                                slot.state.set(State::Absent);
                                self.quota.give_back_some(Kind::CanvasItems, slot.size);
                            }
                        }
                        // As in an endless world, what the game has freed comes back unless it was removed from the map.
                        None if node.get().is_none() && !slot.is_enemy && !is_wanted(slot.area) => {
                            slot.state.set(State::Absent);
                            self.quota.give_back_some(Kind::CanvasItems, slot.size);
                        }
                        None => {}
                    }
                }
                _ => {}
            }
        }
        present.retain(|&index| {
            matches!(
                self.slots[index].state.get(),
                State::Queued | State::Made { .. }
            )
        });
        self.queue
            .borrow_mut()
            .retain(|&index| self.slots[index].state.get() == State::Queued);
        self.made
            .borrow_mut()
            .retain(|(node, _)| node.get().is_some());
    }

    /// Puts the queued rooms that touch `area` first, and returns how many there are.
    pub(super) fn hurry_rooms(&self, area: Rect) -> usize {
        let is_due = |index: &usize| {
            matches!(self.slots[*index].source, Source::Room(_))
                && self.slots[*index].area.intersects(area)
        };
        let mut queue = self.queue.borrow_mut();
        let count = queue.iter().copied().filter(is_due).count();
        if count > 0 {
            queue.make_contiguous().sort_by_key(|index| !is_due(index));
        }
        count
    }

    /// Puts the room's enemies first in the queue, and returns how many there are.
    pub(super) fn release_enemies(&self, room: RoomId) -> usize {
        let mut held: Vec<usize> = self.enemy_slots(room).map(|(_, index)| index).collect();
        held.retain(|&index| self.slots[index].state.get() == State::Held && !self.is_halted.get());
        self.present.borrow_mut().extend(&held);
        for &index in held.iter().rev() {
            self.slots[index].state.set(State::Queued);
            self.queue.borrow_mut().push_front(index);
        }
        held.len()
    }

    pub(super) fn has_enemies_in(&self, room: RoomId) -> bool {
        self.enemy_slots(room)
            .any(|(_, index)| self.slots[index].is_enemy)
    }

    /// The ids of the room's enemies that the game has freed, and the number that are left.
    pub(super) fn enemies_in(&self, room: RoomId) -> (Vec<i64>, usize) {
        let is_going =
            |node: NodeRef<Node>| node.get().is_none_or(|node| node.is_queued_for_deletion());
        let mut killed = Vec::new();
        let mut alive = 0;
        for (id, index) in self.enemy_slots(room) {
            match self.slots[index].state.get() {
                State::Removed => {}
                // An enemy that goes together with its parent was not killed.
                State::Made { node, parent } if is_going(node) && !is_going(parent) => {
                    killed.push(id)
                }
                _ => alive += usize::from(self.slots[index].is_enemy),
            }
        }
        (killed, alive)
    }

    pub(super) fn killed_enemies(&self) -> Vec<i64> {
        self.enemies
            .keys()
            .flat_map(|&room| self.enemies_in(room).0)
            .collect()
    }

    /// Adds the next instance, which `make` gives together with its parent. Returns false if it added none.
    pub(super) fn add_next(
        &self,
        assets: &MapAssets,
        make: impl FnOnce(Source, Rect) -> Option<(Gd<Node>, NodeRef<Node>)>,
    ) -> bool {
        let Some(index) = self.queue.borrow_mut().pop_front() else {
            return false;
        };
        let slot = &self.slots[index];
        self.was_refused.set(false);
        let is_due = slot.state.get() == State::Queued
            && self.quota.take(Kind::CanvasItems, slot.size, &assets.costs);
        // A fight must not wait for an enemy that cannot be made.
        let give_up = || {
            slot.state.update(|state| {
                if state == State::Queued {
                    State::Removed
                } else {
                    state
                }
            });
            self.quota
                .give_back_some(Kind::CanvasItems, if is_due { slot.size } else { 0 });
            true
        };
        let Some((mut node, parent)) = is_due.then(|| make(slot.source, slot.area)).flatten()
        else {
            return give_up();
        };
        // The instance's own `_init` may have ended this map, or removed this spawn.
        let Some(mut parent_node) = parent
            .get()
            .filter(|_| !self.is_halted.get() && slot.state.get() == State::Queued)
        else {
            node.free();
            return give_up();
        };
        node.set_name(&slot.name);
        mark(&mut node, &parent_node);
        vacate_name(&parent_node, &node);
        let made = NodeRef::to(&node);
        slot.state.set(State::Made { node: made, parent });
        self.made.borrow_mut().push((made, parent));
        parent_node
            .add_child_ex(&node)
            .force_readable_name(true)
            .done();
        // The engine has no way to ask beforehand.
        if made
            .get()
            .is_some_and(|node| node.get_parent().is_none() && !node.is_node_ready())
        {
            node.free();
            slot.state.set(State::Queued);
            self.queue.borrow_mut().push_front(index);
            self.was_refused.set(true);
            self.quota.give_back_some(Kind::CanvasItems, slot.size);
        }
        !self.was_refused.get()
    }

    /// No further instance will be added.
    pub(super) fn halt(&self) {
        self.is_halted.set(true);
        self.queue.take();
        self.quota.give_back(Kind::CanvasItems);
    }

    /// Of the instances that are waiting, only the next `count` will be made.
    pub(super) fn keep_first(&self, count: usize) {
        self.queue.borrow_mut().truncate(count);
    }

    /// Frees the spawn's instance, wherever the game has put it.
    pub(super) fn remove(&self, spawn_id: i64) {
        let Some(slot) = self
            .by_spawn_id
            .get(&spawn_id)
            .map(|&index| &self.slots[index])
        else {
            return;
        };
        if let State::Made { node, .. } = slot.state.replace(State::Removed) {
            self.quota.give_back_some(Kind::CanvasItems, slot.size);
            node.get()
                .into_iter()
                .for_each(|mut node| node.queue_free());
        }
    }

    /// Frees the newest instance, and with `detach` takes it out of the tree at once. Returns false if there was none.
    pub(super) fn remove_next(&self, detach: bool) -> bool {
        let Some((node, parent)) = self.made.borrow_mut().pop() else {
            return false;
        };
        if let Some((mut node, mut parent)) = if_ours(node, parent).zip(parent.get()) {
            node.queue_free();
            if detach {
                parent.remove_child(&node);
            }
        }
        true
    }

    fn enemy_slots(&self, room: RoomId) -> impl Iterator<Item = (i64, usize)> {
        self.enemies
            .get(&room)
            .into_iter()
            .flatten()
            .map(|&id| (id, self.by_spawn_id[&id]))
    }
}

fn if_ours(node: NodeRef<Node>, parent: NodeRef<Node>) -> Option<Gd<Node>> {
    let parent = parent.get()?;
    node.get().filter(|node| node.get_parent() == Some(parent))
}

/// An instance of a spawn's scene in the middle of `area`, to be added to `parent`. `origin` is the world cell of the
/// map's corner.
pub(super) fn instantiate_spawn(
    scene: &Gd<PackedScene>,
    parent: &Gd<Node>,
    floor: &Geometry,
    Rect { min, end }: Rect,
    origin: Cell,
) -> Option<Gd<Node>> {
    let middle = (floor.cell_to_global(min) + floor.cell_to_global(end - Cell::splat(1))) / 2.0;
    let position = global_transform(parent).affine_inverse() * middle;
    let mut node = instantiate(scene)?;
    if node.is_class("Node2D") || node.is_class("Control") {
        node.set("position", &position.to_variant());
    } else if let Ok(mut spatial) = node.clone().try_cast::<Node3D>() {
        let middle = to_vector(min + end + origin * 2).to_vector2() / 2.0;
        let height = spatial.get_position().y;
        spatial.set_position(Vector3::new(middle.x, height, middle.y));
    }
    Some(node)
}
