//! The names of instances.

use std::collections::{HashMap, HashSet};

use godot::prelude::*;

/// Hands out names that are the same on every peer, as RPCs and `MultiplayerSpawner` need.
///
/// The first instance of a scene has the name of its root, and later ones are numbered: `Slime`,
/// `Slime_2`.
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

/// The name of the scene's root. It is `fallback` if the root has no name, or one that the engine
/// made up.
pub(super) fn base_name(scene: &Gd<PackedScene>, fallback: &str) -> String {
    if let Some(state) = scene.get_state()
        && state.get_node_count() > 0
    {
        let name = state.get_node_name(0).to_string();
        if !name.is_empty() && !name.contains('@') {
            return name;
        }
    }
    GString::from(fallback).validate_node_name().to_string()
}
