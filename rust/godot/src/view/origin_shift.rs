//! Keeps instances exact when the game has moved a far part of the world to the origin.
//!
//! A position is a 32-bit float that counts from the parent. Under a parent that has been moved
//! millions of pixels, an instance could neither stand on its cell nor take a small step. So it is
//! made top level, and moved along with its parent here.

use std::cell::Cell as StdCell;

use godot::classes::object::ConnectFlags;
use godot::prelude::*;

use super::duplicates::is_marked;
use super::precise::PrecisePoint;
use crate::engine::{NodeRef, any_thread_callable, connect_quietly, global_transform};

/// From this many pixels on, positions move in steps of more than 1/16 pixel.
const FAR: real = 1_048_576.0;
/// Marks an instance that is top level only because its parent is far away. It is false once the
/// instance has been an ordinary child again.
const UNCOUPLED: &str = "_map_generator_uncoupled";

/// Follows the parent of a world's instances.
#[derive(Default)]
pub(crate) struct OriginShift {
    /// The parent's global transform, as it was last seen.
    last: StdCell<Option<Transform2D>>,
}

impl OriginShift {
    /// Moves the parent's top-level instances as far as it has moved since the last call.
    pub(crate) fn follow(&self, parent: NodeRef<Node>) {
        let Some(parent) = parent.get() else { return };
        let now = global_transform(&parent);
        let Some(before) = self.last.replace(Some(now)) else {
            return;
        };
        if before == now || !(is_far(before.origin) || is_far(now.origin)) {
            return;
        }
        if before.determinant() == 0.0 {
            return;
        }
        let children = parent.get_children();
        for child in children.iter_shared().filter(is_marked) {
            if let Ok(instance) = child.try_cast::<Node2D>() {
                move_along(instance, before, now);
            }
        }
    }
}

/// Puts an instance exactly at `global`, if its position under `parent` is too coarse for that.
pub(super) fn place_exactly(instance: &mut Gd<Node2D>, parent: Transform2D, global: Vector2) {
    if instance.is_set_as_top_level() || !is_far(parent.origin) || !is_far(instance.get_position())
    {
        return;
    }
    let mut transform = parent * instance.get_transform();
    transform.origin = global;
    uncouple(instance);
    instance.set_transform(transform);
}

fn move_along(mut instance: Gd<Node2D>, before: Transform2D, now: Transform2D) {
    let mut local = instance.get_transform();
    let mut position = PrecisePoint::from(local.origin);
    if is_uncoupled(&instance) {
        position = position.before(before);
        local = before.affine_inverse() * local;
        local.origin = position.rounded();
        couple(&mut instance);
        instance.set_transform(local);
    }
    place_exactly(&mut instance, now, position.after(now).rounded());
}

fn is_far(position: Vector2) -> bool {
    position.x.abs().max(position.y.abs()) >= FAR
}

fn is_uncoupled(instance: &Gd<Node2D>) -> bool {
    instance.has_meta(UNCOUPLED) && instance.get_meta(UNCOUPLED).booleanize()
}

fn uncouple(instance: &mut Gd<Node2D>) {
    if !instance.has_meta(UNCOUPLED) {
        // An item that the player picks up must follow its new parent.
        let this = NodeRef::to(instance);
        let on_exit = any_thread_callable("map_generator", move |_| {
            if let Some(mut instance) = this.get().filter(is_uncoupled) {
                couple(&mut instance);
            }
        });
        let source = instance.clone().upcast();
        connect_quietly(source, "tree_exited", &on_exit, ConnectFlags::from_ord(0));
    }
    instance.set_meta(UNCOUPLED, &true.to_variant());
    instance.set_as_top_level(true);
}

fn couple(instance: &mut Gd<Node2D>) {
    instance.set_meta(UNCOUPLED, &false.to_variant());
    instance.set_as_top_level(false);
}
