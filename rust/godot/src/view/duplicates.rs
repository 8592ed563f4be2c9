//! Tells the instances that came along with a duplicated node from those that a view has made.

use godot::classes::Engine;
use godot::prelude::*;

/// Holds the instance ids of the node and of its parent. In a duplicated generator, both are stale.
const MADE_AS: &str = "_map_generator_made_as";

/// In the editor nothing is marked, since a baked instance is the game maker's own.
pub(super) fn mark(instance: &mut Gd<Node>, parent: &Gd<Node>) {
    if !Engine::singleton().is_editor_hint() {
        let ids = ids_of(instance, parent);
        instance.set_meta(MADE_AS, &ids.to_variant());
    }
}

/// Finds the instances that were duplicated together with `parent`, queues them to be freed, and
/// returns them.
pub(crate) fn free_copies_under(parent: &Gd<Node>) -> Vec<Gd<Node>> {
    let mut copies: Vec<_> = parent
        .get_children()
        .iter_shared()
        .filter(|child| is_copy(child, parent))
        .collect();
    for copy in &mut copies {
        copy.queue_free();
    }
    copies
}

pub(super) fn is_marked(node: &Gd<Node>) -> bool {
    node.has_meta(MADE_AS)
}

/// Whether a view has made this very node.
pub(crate) fn is_original(node: &Gd<Node>) -> bool {
    if !node.has_meta(MADE_AS) {
        return false;
    }
    let ids = node.get_meta(MADE_AS).try_to::<PackedInt64Array>();
    ids.is_ok_and(|ids| ids.get(0) == Some(node.instance_id().to_i64()))
}

/// Whether the child was marked, and neither it nor its parent is the node that it was then.
pub(super) fn is_copy(child: &Gd<Node>, parent: &Gd<Node>) -> bool {
    if !is_marked(child) {
        return false;
    }
    let Ok(old_ids) = child.get_meta(MADE_AS).try_to::<PackedInt64Array>() else {
        return false;
    };
    let new_ids = ids_of(child, parent);
    let mut pairs = old_ids.as_slice().iter().zip(new_ids.as_slice());
    pairs.all(|(old, new)| old != new)
}

fn ids_of(instance: &Gd<Node>, parent: &Gd<Node>) -> PackedInt64Array {
    [instance, parent]
        .map(|node| node.instance_id().to_i64())
        .into()
}
