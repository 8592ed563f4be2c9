//! The groups and metadata that a game has given a node, and finds it by.

use godot::prelude::*;

/// Metadata with these beginnings belongs to the editor or to the addon.
const RESERVED: [&str; 2] = ["_edit", "_map_generator"];

#[derive(Clone, Default, PartialEq)]
pub(crate) struct NodeLabels {
    groups: Vec<StringName>,
    metadata: Vec<(StringName, Variant)>,
}

impl NodeLabels {
    /// Those of a layer, with those of the legacy TileMap that it may be a part of.
    pub(crate) fn of_layer(layer: &Node) -> Self {
        let mut labels = Self::default();
        if let Some(parent) = layer.get_parent()
            && parent.is_class("TileMap")
        {
            labels.read(&parent);
        }
        labels.read(layer);
        labels
    }

    /// The groups are persistent, so that a baked scene has them.
    pub(crate) fn put_on(&self, node: &mut Node) {
        for group in &self.groups {
            node.add_to_group_ex(group).persistent(true).done();
        }
        for (name, value) in &self.metadata {
            node.set_meta(name, value);
        }
    }

    fn read(&mut self, node: &Node) {
        self.groups.extend(games_groups(node));
        for name in node.get_meta_list().iter_shared() {
            let text = name.to_string();
            if !RESERVED.iter().any(|start| text.starts_with(start)) {
                let value = node.get_meta(&name);
                self.metadata.push((name, value));
            }
        }
    }
}

pub(crate) fn leave_groups(node: &mut Node) {
    for group in games_groups(node) {
        node.remove_from_group(&group);
    }
}

/// The engine's own groups begin with an underscore.
fn games_groups(node: &Node) -> Vec<StringName> {
    let is_games = |group: &StringName| !group.to_string().starts_with('_');
    node.get_groups().iter_shared().filter(is_games).collect()
}
