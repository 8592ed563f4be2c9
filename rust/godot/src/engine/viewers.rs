//! The nodes that a node follows: its `viewer`, its `viewer_3d`, and those of its `viewer_group`.

use godot::prelude::*;

use super::NodeRef;

/// Each viewer has its own part of the map in the scene, so their number is limited.
const MAX_VIEWERS: usize = 64;

/// The group's come last. A node outside the tree has no groups to look in.
pub(crate) fn viewers_of(
    owner: &Node,
    viewer: NodeRef<Node2D>,
    viewer_3d: NodeRef<Node3D>,
    group: &StringName,
) -> Vec<NodeRef<Node>> {
    let mut viewers: Vec<NodeRef<Node>> = vec![viewer.upcast(), viewer_3d.upcast()];
    viewers.retain(|viewer| viewer.get().is_some());
    let name = group.to_string();
    if name.trim().is_empty() || !owner.is_inside_tree() {
        return viewers;
    }
    for node in owner
        .get_tree()
        .get_nodes_in_group(name.trim())
        .iter_shared()
    {
        let has_a_place = node.is_class("Node2D") || node.is_class("Node3D");
        if has_a_place && viewers.len() < MAX_VIEWERS && !viewers.contains(&NodeRef::to(&node)) {
            viewers.push(NodeRef::to(&node));
        }
    }
    viewers
}
