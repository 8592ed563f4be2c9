//! The names and marks that the spawner gives its instances.

use std::collections::{HashMap, HashSet};

use godot::classes::Engine;
use godot::prelude::*;

/// Holds the instance ids of the node and of its parent. In a duplicated generator, both are stale.
const MADE_AS: &str = "_map_generator_made_as";

/// Hands out names that are the same on every peer, as RPCs and `MultiplayerSpawner` need.
///
/// The first instance of a scene has the name of its root, and later ones are numbered: `Slime`, `Slime_2`.
#[derive(Default)]
pub(super) struct Names {
    /// What sets a chunk's names apart from those of the others.
    pub suffix: String,
    counts: HashMap<String, usize>,
    taken: HashSet<String>,
}

impl Names {
    pub(super) fn next(&mut self, base: &str) -> String {
        let count = self.counts.entry(base.into()).or_default();
        loop {
            *count += 1;
            let number = if *count == 1 {
                String::new()
            } else {
                format!("_{count}")
            };
            let name = format!("{base}{}{number}", self.suffix);
            if self.taken.insert(name.clone()) {
                return name;
            }
        }
    }
}

/// The name of the scene's root or, where the engine made that up, `fallback`.
pub(super) fn base_name(scene: &Gd<PackedScene>, fallback: &str) -> String {
    let state = scene.get_state().filter(|state| state.get_node_count() > 0);
    let name = state
        .map(|state| state.get_node_name(0).to_string())
        .filter(|name| !name.is_empty() && !name.contains('@'));
    name.unwrap_or_else(|| GString::from(fallback).validate_node_name().to_string())
}

/// In the editor nothing is marked, since a baked instance is the game maker's own.
pub(super) fn mark(instance: &mut Gd<Node>, parent: &Gd<Node>) {
    if !Engine::singleton().is_editor_hint() {
        let ids = ids_of(instance, parent);
        instance.set_meta(MADE_AS, &ids.to_variant());
    }
}

/// Queues the instances to be freed that were duplicated together with `parent`, and returns them.
pub(crate) fn free_copies_under(parent: &Gd<Node>) -> Vec<Gd<Node>> {
    let is_copy = |child: &Gd<Node>| {
        let made_as = child
            .has_meta(MADE_AS)
            .then(|| child.get_meta(MADE_AS).try_to::<PackedInt64Array>().ok())
            .flatten();
        made_as.is_some_and(|ids| {
            ids.as_slice()
                .iter()
                .zip(ids_of(child, parent).as_slice())
                .all(|(old, new)| old != new)
        })
    };
    let mut copies: Vec<_> = parent
        .get_children()
        .iter_shared()
        .filter(is_copy)
        .collect();
    copies.iter_mut().for_each(|copy| copy.queue_free());
    copies
}

fn ids_of(instance: &Gd<Node>, parent: &Gd<Node>) -> PackedInt64Array {
    [instance, parent]
        .map(|node| node.instance_id().to_i64())
        .into()
}
