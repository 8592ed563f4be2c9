//! Goes through an exported array of named resources, for the generator and the view.

use std::fmt::Display;

use godot::obj::{Bounds, bounds};
use godot::prelude::*;
use godot::register::info::{PropertyInfo, PropertyUsageFlags};

use crate::engine::List;

/// A resource that is known by its name within an array.
pub(crate) trait Named: GodotClass + Bounds<Declarer = bounds::DeclUser> {
    fn given_name(&self) -> &GString;
}

pub(crate) struct NamedEntry<T: Named> {
    pub slot: usize,
    pub name: String,
    pub resource: Gd<T>,
}

/// The filled slots of an array. A resource with no name is named after its index.
pub(crate) fn entries<T: Named>(list: &List<Option<Gd<T>>>) -> impl Iterator<Item = NamedEntry<T>> {
    list.0
        .iter_shared()
        .enumerate()
        .filter_map(|(slot, resource)| {
            let resource = resource?;
            let given = clean(resource.bind().given_name());
            let name = if given.is_empty() {
                slot.to_string()
            } else {
                given
            };
            Some(NamedEntry {
                slot,
                name,
                resource,
            })
        })
}

/// A name without the spaces around it, which the inspector does not show.
pub(super) fn clean(name: impl Display) -> String {
    name.to_string().trim().into()
}

/// Takes a property that has no effect out of the inspector. It is still saved.
pub(crate) fn hide_unless(applies: bool, property: &mut PropertyInfo) {
    if !applies {
        property.usage =
            PropertyUsageFlags::from_ord(property.usage.ord() & !PropertyUsageFlags::EDITOR.ord());
    }
}

/// Copies an entry's new name to its `resource_name`, which is what the inspector's arrays show. A
/// `resource_name` that the game maker chose is left alone.
pub(super) fn show_name(resource: &mut Resource, old: &GString, new: &GString) {
    if resource.get_name().is_empty() || resource.get_name() == *old {
        resource.set_name(new);
    }
}
