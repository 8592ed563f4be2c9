//! Takes each slot through its states: queued, in the scene, and gone again.

use std::cell::{Cell as StdCell, OnceCell, RefCell};
use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::rc::Rc;

use godot::prelude::*;
use mapgen_core::grid::{Cell, Rect};

use super::slot::{Content, InstanceState, Slot};
use crate::engine::{NodeRef, vacate_name};
use crate::view::duplicates::mark;
use crate::view::engine_limits::{EngineObject, EngineQuota, TileCosts};
use crate::view::{Geometry, ShownChunks};

/// Its collections hold indices into `slots`.
#[derive(Default)]
pub(super) struct Spawner {
    slots: Vec<Slot>,
    by_spawn_id: BTreeMap<i64, usize>,
    /// For a view that follows a viewer: the slots that touch each chunk.
    by_chunk: OnceCell<BTreeMap<Cell, Vec<usize>>>,
    /// For a view that follows a viewer: the slots that may be queued or made.
    present: RefCell<BTreeSet<usize>>,
    queue: RefCell<VecDeque<usize>>,
    /// The instances with their parents, oldest first.
    made: RefCell<Vec<(NodeRef<Node>, NodeRef<Node>)>>,
    was_refused: StdCell<bool>,
    is_halted: StdCell<bool>,
    quota: EngineQuota,
    costs: Rc<TileCosts>,
}

impl Spawner {
    pub(super) fn new(slots: Vec<Slot>, costs: Rc<TileCosts>) -> Self {
        let ids = slots
            .iter()
            .enumerate()
            .filter_map(|(index, slot)| Some((slot.spawn_id()?, index)));
        Self {
            by_spawn_id: ids.collect(),
            slots,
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
                InstanceState::Queued | InstanceState::Made { .. }
            )
        });
        self.queue
            .borrow_mut()
            .retain(|&index| state_of(index) == InstanceState::Queued);
        self.made
            .borrow_mut()
            .retain(|(node, _)| node.get().is_some());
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
            if self.slots[index].state.get() == InstanceState::Waiting {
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

    pub(super) fn remove(&self, spawn_id: i64) {
        let Some(slot) = self.slot_of(spawn_id) else {
            return;
        };
        let old_state = slot.state.replace(InstanceState::Removed);
        if let InstanceState::Made { node, .. } = old_state {
            self.refund(slot);
            if let Some(mut node) = node.get() {
                node.queue_free();
            }
        }
    }

    pub(super) fn remove_next(&self, detach: bool) -> bool {
        let Some((node, parent)) = self.made.borrow_mut().pop() else {
            return false;
        };
        if let Some(mut node) = if_still_under(parent, node) {
            node.queue_free();
            if detach && let Some(mut parent) = parent.get() {
                parent.remove_child(&node);
            }
        }
        true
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
        let InstanceState::Made { node, parent } = slot.state.get() else {
            return;
        };
        let is_hidden = match if_still_under(parent, node) {
            Some(mut node) if !node.is_queued_for_deletion() => {
                let is_outside = !chunks.touches(present_area(slot, &node, floor));
                if is_outside {
                    node.queue_free();
                }
                is_outside
            }
            // As in an endless world, what the game has freed comes back unless its spawn was
            // removed.
            _ => node.get().is_none() && !slot.waits && !chunks.touches(slot.area),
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
        vacate_name(&parent, &node);
        let made = NodeRef::to(&node);
        slot.state.set(InstanceState::Made {
            node: made,
            parent: NodeRef::to(&parent),
        });
        self.made.borrow_mut().push((made, NodeRef::to(&parent)));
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

/// The node, if it lives and is still a child of `parent`.
fn if_still_under(parent: NodeRef<Node>, node: NodeRef<Node>) -> Option<Gd<Node>> {
    let parent = parent.get()?;
    node.get().filter(|node| node.get_parent() == Some(parent))
}

/// Where the instance is now. A spawn may have walked away from its slot.
fn present_area(slot: &Slot, node: &Gd<Node>, floor: &Geometry) -> Rect {
    if let Content::Spawn { .. } = slot.content
        && let Ok(node) = node.clone().try_cast::<Node2D>()
        && let Some(cell) = floor.cell_of(NodeRef::to(&node))
    {
        return Rect::of_cell(cell);
    }
    slot.area
}
