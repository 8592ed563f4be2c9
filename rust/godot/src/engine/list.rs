//! An exported typed array that also takes an untyped one, as in `$MapGenerator.zones = [zone]`.

use godot::meta::Element;
use godot::meta::shape::GodotShape;
use godot::prelude::*;
use godot::register::property::{Export, Var};

pub(crate) struct List<T: Element>(pub Array<T>);

impl<T: Element> Default for List<T> {
    fn default() -> Self {
        Self(Array::new())
    }
}

impl<T: Element> GodotConvert for List<T> {
    type Via = AnyArray;

    fn godot_shape() -> GodotShape {
        Array::<T>::godot_shape()
    }
}

impl<T: Element> Var for List<T> {
    type PubType = AnyArray;

    fn var_get(field: &Self) -> AnyArray {
        field.0.clone().upcast_any_array()
    }

    fn var_set(field: &mut Self, value: AnyArray) {
        match value.try_cast_array().or_else(to_typed) {
            Ok(array) => field.0 = array,
            Err(stray) => {
                godot_error!("The array was not assigned: its item {stray} has the wrong type.");
            }
        }
    }

    fn var_pub_get(field: &Self) -> AnyArray {
        Self::var_get(field)
    }

    fn var_pub_set(field: &mut Self, value: AnyArray) {
        Self::var_set(field, value);
    }
}

impl<T: Element> Export for List<T> {}

/// A typed copy of the array, or else its first item of the wrong type.
fn to_typed<T: Element>(array: AnyArray) -> Result<Array<T>, Variant> {
    array
        .iter_shared()
        .map(|item| item.try_to::<T>().map_err(|_| item))
        .collect()
}
