//! Questions about nodes and their classes that the view and the resources share.

use std::iter::successors;

use godot::classes::multiplayer_peer::ConnectionStatus;
use godot::classes::packed_scene::GenEditState;
use godot::classes::{CanvasItem, ClassDb, Engine};
use godot::prelude::*;
use godot::register::info::PropertyUsageFlags;

/// `root` and everything below it, in the order of the scene dock.
pub(crate) fn descendants(root: &Gd<Node>) -> Vec<Gd<Node>> {
    let below = root.find_children_ex("*").owned(false).done();
    std::iter::once(root.clone())
        .chain(below.iter_shared())
        .collect()
}

/// `node`, its parent, and so on up to the root.
pub(super) fn self_and_ancestors(node: &Gd<Node>) -> impl Iterator<Item = Gd<Node>> {
    successors(Some(node.clone()), |node| node.get_parent())
}

/// The children, internal ones included.
pub(crate) fn all_children(node: &Gd<Node>) -> impl Iterator<Item = Gd<Node>> + use<> {
    let children = node.get_children_ex().include_internal(true).done();
    children.iter_shared().collect::<Vec<_>>().into_iter()
}

/// Instantiates a scene. In the editor the instance remembers its scene, so that a baked instance
/// is saved as only its differences from that.
pub(crate) fn instantiate(scene: &Gd<PackedScene>) -> Option<Gd<Node>> {
    let is_editor = Engine::singleton().is_editor_hint();
    let state = if is_editor {
        GenEditState::INSTANCE
    } else {
        GenEditState::DISABLED
    };
    scene.instantiate_ex().edit_state(state).done()
}

/// Whether `add_child` would work now. A node refuses new children while it is making its present
/// ones ready.
pub(crate) fn can_take_children(node: &Gd<Node>) -> bool {
    !node.is_inside_tree() || node.is_node_ready()
}

/// Whether the node's machine is the client of another.
pub(crate) fn is_guest(node: &Node) -> bool {
    let peer = node
        .get_multiplayer()
        .and_then(|api| api.get_multiplayer_peer());
    peer.is_some_and(|peer| {
        peer.get_connection_status() != ConnectionStatus::DISCONNECTED && peer.get_unique_id() != 1
    })
}

/// The node's global transform. Outside the tree it is worked out here, as the engine's is stale.
pub(crate) fn global_transform(node: &Gd<Node>) -> Transform2D {
    match node.clone().try_cast::<CanvasItem>() {
        Ok(item) if item.is_inside_tree() => item.get_global_transform(),
        _ => transform_within(node, None),
    }
}

/// From the node's own coordinates to those of `ancestor`, or of the canvas.
pub(crate) fn transform_within(node: &Gd<Node>, ancestor: Option<&Gd<Node>>) -> Transform2D {
    self_and_ancestors(node)
        .take_while(|node| Some(node) != ancestor)
        .map_while(|node| node.try_cast::<CanvasItem>().ok())
        .fold(Transform2D::IDENTITY, |inner, item| {
            item.get_transform() * inner
        })
}

/// The names of the properties that the class itself declares, and that a scene file stores.
pub(crate) fn stored_properties(class: &str) -> Vec<String> {
    let listed = ClassDb::singleton()
        .class_get_property_list_ex(class)
        .no_inheritance(true)
        .done();
    listed
        .iter_shared()
        .filter(is_stored)
        .map(|property| property.at("name").to_string())
        .collect()
}

/// Whether a scene file stores the property that this entry of a property list describes.
pub(crate) fn is_stored(property: &VarDictionary) -> bool {
    let usage = property.at("usage").to::<i64>() as u64;
    usage & PropertyUsageFlags::STORAGE.ord() != 0
}

/// Renames a child that is about to be freed, if it has the name that `newcomer` wants.
pub(crate) fn vacate_name(parent: &Node, newcomer: &Node) {
    let holder = parent.get_node_or_null(&NodePath::from(&newcomer.get_name()));
    if let Some(mut old) = holder
        && old.is_queued_for_deletion()
    {
        let id = old.instance_id();
        old.set_name(&format!("Removed_{id}"));
    }
}

/// Whether the scene's root is of this class, read without making any of its nodes.
pub(crate) fn root_is(scene: &Gd<PackedScene>, class: &str) -> bool {
    let Some(state) = scene.get_state().filter(|state| state.get_node_count() > 0) else {
        return false;
    };
    match state.get_node_instance(0) {
        Some(base) => root_is(&base, class),
        None => ClassDb::singleton().is_parent_class(&state.get_node_type(0), class),
    }
}

/// How many of the scene's nodes are of this class, read without making any of them.
pub(crate) fn count_in(scene: &Gd<PackedScene>, class: &str) -> usize {
    let Some(state) = scene.get_state() else {
        return 0;
    };
    let mut count = 0;
    for index in 0..state.get_node_count() {
        if let Some(inner) = state.get_node_instance(index) {
            count += count_in(&inner, class);
        } else if ClassDb::singleton().is_parent_class(&state.get_node_type(index), class) {
            count += 1;
        }
    }
    count
}

/// Like [`global_transform`], in 3D.
pub(crate) fn global_transform_3d(node: &Gd<Node>) -> Transform3D {
    match node.clone().try_cast::<Node3D>() {
        Ok(node) if node.is_inside_tree() => node.get_global_transform(),
        _ => {
            let chain = self_and_ancestors(node).map_while(|node| node.try_cast::<Node3D>().ok());
            chain.fold(Transform3D::IDENTITY, |inner, node| {
                node.get_transform() * inner
            })
        }
    }
}
