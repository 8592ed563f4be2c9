//! The nodes that the game has added beside a map's instances, such as loot and shots.
//!
//! Godot does not tell who added a node, so a drop is any child that was not there before.

use std::cell::RefCell;
use std::collections::HashSet;

use godot::prelude::*;

use crate::engine::NodeRef;
use crate::view::duplicates::is_original;

/// Holds the parent's children from before the map, for as long as that stands.
#[derive(Default)]
pub(super) struct Drops(RefCell<Option<HashSet<InstanceId>>>);

impl Drops {
    pub(super) fn begin(&self, parent: NodeRef<Node>) {
        let Some(parent) = parent.get() else { return };
        self.0.borrow_mut().get_or_insert_with(|| {
            parent
                .get_children()
                .iter_shared()
                .map(|child| child.instance_id())
                .collect()
        });
    }

    /// Frees the drops, unless `spared` gives `None`. A node that holds a spared one stays too.
    pub(super) fn end(
        &self,
        parent: NodeRef<Node>,
        spared: impl FnOnce() -> Option<Vec<Gd<Node>>>,
    ) {
        if let Some(before) = self.0.take()
            && let Some(parent) = parent.get()
            && let Some(spared) = spared()
        {
            for mut child in parent.get_children().iter_shared() {
                let stays = before.contains(&child.instance_id())
                    || belongs_to_a_map(&child)
                    || spared
                        .iter()
                        .any(|node| *node == child || child.is_ancestor_of(node));
                if !stays {
                    child.queue_free();
                }
            }
        }
    }
}

/// Whether it is another generator or its instance.
fn belongs_to_a_map(node: &Gd<Node>) -> bool {
    is_original(node) || node.is_class("MapGenerator")
}
