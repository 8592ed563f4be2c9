//! The nodes that a node follows: its `viewer`, and those of its `viewer_group`.

use godot::prelude::*;

use super::NodeRef;

/// Each viewer has its own part of the map in the scene, so their number is limited.
const MAX_VIEWERS: usize = 64;

/// The viewer comes first. A node outside the tree has no groups to look in.
pub(crate) fn viewers_of(
    owner: &Node,
    viewer: NodeRef<Node2D>,
    group: &StringName,
) -> Vec<NodeRef<Node2D>> {
    let mut viewers = Vec::from_iter(viewer.get().as_ref().map(NodeRef::to));
    let name = group.to_string();
    if name.trim().is_empty() || !owner.is_inside_tree() {
        return viewers;
    }
    for node in owner
        .get_tree()
        .get_nodes_in_group(name.trim())
        .iter_shared()
    {
        if let Ok(node) = node.try_cast::<Node2D>()
            && NodeRef::to(&node) != viewer
        {
            viewers.push(NodeRef::to(&node));
        }
    }
    viewers.truncate(MAX_VIEWERS);
    viewers
}
