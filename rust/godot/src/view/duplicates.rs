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
