//! Takes each slot through its states: queued, in the scene, and gone again.

use std::cell::{Cell as StdCell, OnceCell, RefCell};
use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::rc::Rc;

use godot::prelude::*;
use mapgen_core::grid::{Cell, Rect};

use super::site::SpawnSite;
use super::slot::{Content, Instance, InstanceState, Slot};
use crate::engine::{NodeRef, vacate_name};
use crate::results::Removal;
use crate::view::duplicates::mark;
use crate::view::engine_limits::{EngineObject, EngineQuota, TileCosts};
use crate::view::{Geometry, ShownChunks};

/// Its collections hold indices into `slots`.
#[derive(Default)]
pub(super) struct Spawner {
    pub site: SpawnSite,
    slots: Vec<Slot>,
    by_spawn_id: BTreeMap<i64, usize>,
    /// For a view that follows a viewer: the slots that touch each chunk.
    by_chunk: OnceCell<BTreeMap<Cell, Vec<usize>>>,
    /// For a view that follows a viewer: the slots that may be queued or made.
    present: RefCell<BTreeSet<usize>>,
    queue: RefCell<VecDeque<usize>>,
    /// The instances with their slots, oldest first.
    made: RefCell<Vec<(Instance, usize)>>,
    /// The slots that have just taken over a stray.
    taken_over: RefCell<Vec<usize>>,
    was_refused: StdCell<bool>,
    is_halted: StdCell<bool>,
    quota: EngineQuota,
    costs: Rc<TileCosts>,
}

impl Spawner {
    pub(super) fn new(slots: Vec<Slot>, site: SpawnSite, costs: Rc<TileCosts>) -> Self {
        let ids = slots
            .iter()
            .enumerate()
            .filter_map(|(index, slot)| Some((slot.spawn_id()?, index)));
        Self {
            by_spawn_id: ids.collect(),
            slots,
            site,
            costs,
            ..Self::default()
        }
    }

    pub(super) fn slots(&self) -> &[Slot] {
        &self.slots
    }

    pub(super) fn slot_of(&self, spawn_id: i64) -> Option<&Slot> {
        Some(&self.slots[*self.by_spawn_id.get(&spawn_id)?])
    }

    pub(super) fn queued_count(&self) -> usize {
        self.queue.borrow().len()
    }

    pub(super) fn has_instances(&self) -> bool {
        !self.made.borrow().is_empty()
    }

    pub(super) fn was_refused(&self) -> bool {
        self.was_refused.get()
    }

    pub(super) fn show_all(&self) {
        self.queue_absent(0..self.slots.len());
    }

    /// Queues all that is absent in these chunks.
    pub(super) fn show_inside(&self, chunks: &ShownChunks) {
        let by_chunk = self.by_chunk.get_or_init(|| {
            let mut by_chunk = BTreeMap::<_, Vec<_>>::new();
            for (index, slot) in self.slots.iter().enumerate() {
                for chunk in ShownChunks::under(slot.area) {
                    by_chunk.entry(chunk).or_default().push(index);
                }
            }
            by_chunk
        });
        let near: BTreeSet<usize> = chunks
            .all()
            .iter()
            .filter_map(|chunk| by_chunk.get(chunk))
            .flatten()
            .copied()
            .collect();
        self.present.borrow_mut().extend(&near);
        self.queue_absent(near.into_iter());
    }

    /// Frees the instances that now stand outside these chunks, and forgets the slots that are
    /// queued there. An instance that the game has given another parent is left alone.
    pub(super) fn hide_outside(&self, chunks: &ShownChunks, floor: &Geometry) {
        let state_of = |index: usize| self.slots[index].state.get();
        let mut present = self.present.borrow_mut();
        for &index in present.iter() {
            self.hide_if_outside(&self.slots[index], chunks, floor);
        }
        present.retain(|&index| {
            matches!(
                state_of(index),
                InstanceState::Queued | InstanceState::Made(_)
            )
        });
        self.queue
            .borrow_mut()
            .retain(|&index| state_of(index) == InstanceState::Queued);
        self.made
            .borrow_mut()
            .retain(|(instance, _)| instance.node.get().is_some());
    }

    /// Puts the queued rooms that touch `area` first, and returns how many there are.
    pub(super) fn hurry_rooms(&self, area: Rect) -> usize {
        let is_due = |&index: &usize| {
            let slot = &self.slots[index];
            matches!(slot.content, Content::Room(_)) && slot.area.intersects(area)
        };
        let mut queue = self.queue.borrow_mut();
        let count = queue.iter().copied().filter(is_due).count();
        if count > 0 {
            queue.make_contiguous().sort_by_key(|index| !is_due(index));
        }
        count
    }

    /// Puts each of these spawns that is waiting at the front of the queue, and returns how many
    /// there are.
    pub(super) fn release(&self, spawn_ids: &[i64]) -> usize {
        if self.is_halted.get() {
            return 0;
        }
        let mut count = 0;
        for id in spawn_ids.iter().rev() {
            let Some(&index) = self.by_spawn_id.get(id) else {
                continue;
            };
            if self.slots[index].is_waiting() {
                self.slots[index].state.set(InstanceState::Queued);
                self.present.borrow_mut().insert(index);
                self.queue.borrow_mut().push_front(index);
                count += 1;
            }
        }
        count
    }

    /// Adds the instance of the next slot in the queue. `make` gives the node, and its parent.
    /// Returns false if the queue is empty, or has to wait.
    pub(super) fn add_next(
        &self,
        make: impl FnOnce(&Slot) -> Option<(Gd<Node>, NodeRef<Node>)>,
    ) -> bool {
        let Some(index) = self.queue.borrow_mut().pop_front() else {
            return false;
        };
        let slot = &self.slots[index];
        self.was_refused.set(false);
        if slot.state.get() != InstanceState::Queued {
            return true;
        }
        if !self
            .quota
            .take(EngineObject::CanvasItems, slot.size, &self.costs)
        {
            // Nothing must wait for an instance that will never come.
            slot.state.set(InstanceState::Removed);
            return true;
        }
        if self.take_over_stray(index) {
            return true;
        }
        let Some((node, parent)) = make(slot) else {
            self.give_up(slot);
            return true;
        };
        // The instance's own `_init` may have ended this map, or removed this spawn.
        let is_still_wanted = !self.is_halted.get() && slot.state.get() == InstanceState::Queued;
        match parent.get() {
            Some(parent) if is_still_wanted => self.add_to(parent, node, index),
            _ => {
                node.free();
                self.give_up(slot);
            }
        }
        !self.was_refused.get()
    }

    pub(super) fn halt(&self) {
        self.is_halted.set(true);
        self.queue.take();
        self.quota.give_back(EngineObject::CanvasItems);
    }

    /// Of the queued slots, only the next `count` will get their instance.
    pub(super) fn keep_first(&self, count: usize) {
        self.queue.borrow_mut().truncate(count);
    }

    /// Frees the spawn's instance, unless the game has taken it.
    pub(super) fn remove(&self, spawn_id: i64, removal: Removal) {
        let Some(slot) = self.slot_of(spawn_id) else {
            return;
        };
        let old_state = slot.state.replace(InstanceState::Removed);
        if let InstanceState::Made(instance) = old_state {
            self.refund(slot);
            if let Some(mut node) = instance.if_ours()
                && removal == Removal::FreesInstance
            {
                node.queue_free();
            }
        }
    }

    pub(super) fn remove_next(&self, detach: bool) -> bool {
        let Some((instance, index)) = self.made.borrow_mut().pop() else {
            return false;
        };
        let Some(mut node) = instance.if_ours() else {
            self.leave_as_stray(instance, index);
            return true;
        };
        node.queue_free();
        if detach && let Some(mut parent) = instance.parent.get() {
            parent.remove_child(&node);
        }
        true
    }

    /// Lets go of the instances that the game has taken, and of those that `stays` names. Returns
    /// the ids of their spawns.
    pub(super) fn leave_strays(&self, stays: impl Fn(&Gd<Node>) -> bool) -> Vec<i64> {
        let mut ids = Vec::new();
        self.made.borrow_mut().retain(|&(instance, index)| {
            let must_go = instance.if_ours().is_some_and(|node| !stays(&node));
            if !must_go && let Some(id) = self.leave_as_stray(instance, index) {
                ids.push(id);
                return false;
            }
            true
        });
        ids
    }

    pub(super) fn has_taken_over_strays(&self) -> bool {
        !self.taken_over.borrow().is_empty()
    }

    /// Queues the slots whose stray the game has freed since they took it over, as a game does that
    /// empties the player's hands after loading. Returns how many there are.
    pub(super) fn replace_freed_strays(&self) -> usize {
        let mut count = 0;
        for index in self.taken_over.take() {
            let slot = &self.slots[index];
            let is_freed = slot
                .instance()
                .is_some_and(|stray| stray.living().is_none());
            if is_freed && !self.is_halted.get() {
                self.refund(slot);
                slot.state.set(InstanceState::Queued);
                self.queue.borrow_mut().push_front(index);
                count += 1;
            }
        }
        count
    }

    /// Returns the spawn's id, unless the instance is a room's or has been freed.
    fn leave_as_stray(&self, instance: Instance, index: usize) -> Option<i64> {
        let Content::Spawn { id, key, .. } = self.slots[index].content else {
            return None;
        };
        instance.living()?;
        self.site.add_stray(key, id, instance);
        Some(id)
    }

    fn take_over_stray(&self, index: usize) -> bool {
        let slot = &self.slots[index];
        if let Content::Spawn { key, .. } = slot.content
            && let Some(instance) = self.site.take_stray(key)
        {
            slot.state.set(InstanceState::Made(instance));
            self.made.borrow_mut().push((instance, index));
            self.taken_over.borrow_mut().push(index);
            return true;
        }
        false
    }

    fn queue_absent(&self, indices: impl Iterator<Item = usize>) {
        for index in indices {
            if self.slots[index].state.get() == InstanceState::Absent {
                self.slots[index].state.set(InstanceState::Queued);
                self.queue.borrow_mut().push_back(index);
            }
        }
    }

    fn hide_if_outside(&self, slot: &Slot, chunks: &ShownChunks, floor: &Geometry) {
        if slot.state.get() == InstanceState::Queued && !chunks.touches(slot.area) {
            slot.state.set(InstanceState::Absent);
        }
        let Some(instance) = slot.instance() else {
            return;
        };
        let is_hidden = match instance.if_ours() {
            Some(mut node) if !node.is_queued_for_deletion() => {
                let is_outside = !chunks.touches(present_area(slot, &node, floor));
                if is_outside {
                    node.queue_free();
                }
                is_outside
            }
            // As in an endless world, what the game has freed comes back unless its spawn was
            // removed.
            _ => instance.node.get().is_none() && !slot.waits && !chunks.touches(slot.area),
        };
        if is_hidden {
            slot.state.set(InstanceState::Absent);
            self.refund(slot);
        }
    }

    fn add_to(&self, mut parent: Gd<Node>, mut node: Gd<Node>, index: usize) {
        let slot = &self.slots[index];
        node.set_name(&slot.name);
        mark(&mut node, &parent);

        let made = NodeRef::to(&node);
        let instance = Instance {
            node: made,
            parent: NodeRef::to(&parent),
        };
        slot.state.set(InstanceState::Made(instance));
        self.made.borrow_mut().push((instance, index));
        if !self.introduce(slot, instance) {
            return;
        }
        vacate_name(&parent, &node);
        parent.add_child_ex(&node).force_readable_name(true).done();

        // A parent that is removing a child refuses a new one. The engine has no way to ask
        // beforehand.
        let was_refused = made
            .get()
            .is_some_and(|node| node.get_parent().is_none() && !node.is_node_ready());
        if was_refused {
            node.free();
            slot.state.set(InstanceState::Queued);
            self.queue.borrow_mut().push_front(index);
            self.was_refused.set(true);
            self.refund(slot);
        }
    }

    /// Shows a spawn's new instance to the generator and the game. Returns whether it is still to be
    /// added, since the game may free it, give it a parent, remove its spawn or end the map.
    fn introduce(&self, slot: &Slot, instance: Instance) -> bool {
        let (Some(owner), Content::Spawn { key, .. }) = (&self.site.owner, slot.content) else {
            return true;
        };
        owner.announce(instance.node);
        let Some(node) = instance
            .node
            .get()
            .filter(|node| node.get_parent().is_none())
        else {
            return false;
        };
        let is_wanted = !self.is_halted.get() && slot.instance() == Some(instance);
        match instance.parent.get() {
            Some(parent) if is_wanted => {
                if slot.is_synchronized {
                    owner.synchronize(&node, &parent, key);
                }
                true
            }
            _ => {
                node.free();
                false
            }
        }
    }

    fn give_up(&self, slot: &Slot) {
        if slot.state.get() == InstanceState::Queued {
            slot.state.set(InstanceState::Removed);
        }
        self.refund(slot);
    }

    /// Stops counting the slot's instance against the engine's limits.
    fn refund(&self, slot: &Slot) {
        self.quota
            .give_back_some(EngineObject::CanvasItems, slot.size);
    }
}

/// Where the instance is now. A spawn may have walked away from its slot.
fn present_area(slot: &Slot, node: &Gd<Node>, floor: &Geometry) -> Rect {
    if let Content::Spawn { .. } = slot.content
        && let Some(cell) = floor.cell_of(node)
    {
        return Rect::of_cell(cell);
    }
    slot.area
}
