//! How the addon holds a node that the game may free at any time.

use std::marker::PhantomData;

use godot::meta::ClassId;
use godot::meta::shape::GodotShape;
use godot::prelude::*;
use godot::register::property::{Export, Var};

/// A node held by its instance id. As an exported property, it reads as null once the node is
/// freed.
pub(crate) struct NodeRef<T> {
    id: Option<InstanceId>,
    class: PhantomData<fn() -> T>,
}

impl<T: Inherits<Node>> NodeRef<T> {
    pub(crate) fn to(node: &Gd<T>) -> Self {
        Self::with_id(node.instance_id_unchecked())
    }

    pub(crate) fn with_id(id: InstanceId) -> Self {
        Self {
            id: Some(id),
            class: PhantomData,
        }
    }

    pub(crate) fn upcast(self) -> NodeRef<Node> {
        NodeRef {
            id: self.id,
            class: PhantomData,
        }
    }

    pub(crate) fn get(self) -> Option<Gd<T>> {
        Gd::try_from_instance_id(self.id?).ok()
    }
}

impl NodeRef<Node> {
    /// The node that a `generator` property names: the one that was set, or else its owner's
    /// parent.
    pub(crate) fn or_parent_of(self, owner: &Node) -> Option<Gd<Node>> {
        self.get().or_else(|| owner.get_parent())
    }
}

impl<T> Default for NodeRef<T> {
    fn default() -> Self {
        Self {
            id: None,
            class: PhantomData,
        }
    }
}

impl<T> Clone for NodeRef<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for NodeRef<T> {}

impl<T> PartialEq for NodeRef<T> {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

impl<T: Inherits<Node>> GodotConvert for NodeRef<T> {
    type Via = Option<Gd<T>>;

    fn godot_shape() -> GodotShape {
        Gd::<T>::godot_shape()
    }
}

impl<T: Inherits<Node>> Var for NodeRef<T> {
    type PubType = Option<Gd<T>>;

    fn var_get(field: &Self) -> Option<Gd<T>> {
        field.get()
    }

    fn var_set(field: &mut Self, value: Option<Gd<T>>) {
        *field = value.as_ref().map(Self::to).unwrap_or_default();
    }

    fn var_pub_get(field: &Self) -> Option<Gd<T>> {
        Self::var_get(field)
    }

    fn var_pub_set(field: &mut Self, value: Option<Gd<T>>) {
        Self::var_set(field, value);
    }
}

impl<T: Inherits<Node>> Export for NodeRef<T> {
    fn as_node_class() -> Option<ClassId> {
        Some(T::class_id())
    }
}
