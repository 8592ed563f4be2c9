//! An array argument that may be left out, and that takes typed and untyped arrays alike.

use godot::meta::GodotImmutable;
use godot::meta::conv::ByValue;
use godot::meta::shape::GodotShape;
use godot::prelude::*;

#[derive(Clone, Debug)]
pub(crate) struct OptionalArray(pub AnyArray);

impl OptionalArray {
    pub(crate) fn empty() -> Self {
        Self(VarArray::new().into_read_only().upcast_any_array())
    }
}

impl GodotConvert for OptionalArray {
    type Via = AnyArray;

    fn godot_shape() -> GodotShape {
        AnyArray::godot_shape()
    }
}

impl FromGodot for OptionalArray {
    fn try_from_godot(via: AnyArray) -> Result<Self, ConvertError> {
        Ok(Self(via))
    }
}

impl ToGodot for OptionalArray {
    type Pass = ByValue;

    fn to_godot(&self) -> AnyArray {
        self.0.clone()
    }
}

// SAFETY: the only default value is `empty()`, which is read-only and has no items that could
// change.
#[allow(unsafe_code)]
unsafe impl GodotImmutable for OptionalArray {}
