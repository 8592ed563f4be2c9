//! A theme's `example_marks`: a typed dictionary that also takes an untyped one.

use std::collections::{BTreeMap, BTreeSet};

use godot::builtin::AnyDictionary;
use godot::meta::shape::GodotShape;
use godot::prelude::*;
use godot::register::property::{Export, Var};
use mapgen_core::Result;
use mapgen_core::grid::Cell;
use mapgen_core::recipe::MAX_FEATURES;
use mapgen_core::tiles::{Label, TileGrid};

use crate::engine::to_cell;
use crate::resources::PropertyReader;
use crate::resources::entries::clean;

const MAX_MARKS: usize = 10_000;

#[derive(Default)]
pub(crate) struct MarkDictionary(pub Dictionary<Vector2i, StringName>);

impl MarkDictionary {
    /// The marks by the core's cells, and no longer by a layer's coordinates. A mark with no name
    /// is left out.
    pub(super) fn read(
        &self,
        tile_grid: TileGrid,
        read: &PropertyReader,
    ) -> Result<BTreeMap<Cell, Label>> {
        if self.0.len() > MAX_MARKS {
            let demand = format!(
                "must be at most {MAX_MARKS}. One mark serves all cells with the same tiles"
            );
            return Err(read.error("The size of example_marks", self.0.len(), demand));
        }
        let mut marks = BTreeMap::new();
        for (coords, name) in self.0.iter_shared() {
            let name = clean(name);
            if !name.is_empty() {
                marks.insert(tile_grid.to_cell(to_cell(coords)), Label::named(&name));
            }
        }
        let features: BTreeSet<&Label> = marks
            .values()
            .filter(|label| matches!(label, Label::Feature(_)))
            .collect();
        read.range(
            "The number of features in example_marks",
            features.len(),
            0..=MAX_FEATURES,
        )?;
        Ok(marks)
    }
}

impl GodotConvert for MarkDictionary {
    type Via = AnyDictionary;

    fn godot_shape() -> GodotShape {
        Dictionary::<Vector2i, StringName>::godot_shape()
    }
}

impl Var for MarkDictionary {
    type PubType = AnyDictionary;

    fn var_get(field: &Self) -> AnyDictionary {
        field.0.clone().upcast_any_dictionary()
    }

    fn var_set(field: &mut Self, value: AnyDictionary) {
        let convert = |(key, name): (Variant, Variant)| match (key.try_to(), name.try_to_relaxed())
        {
            (Ok(coords), Ok(name)) => Ok((coords, name)),
            _ => Err(format!("{key}: {name}")),
        };
        let typed = value
            .try_cast_dictionary()
            .or_else(|untyped| untyped.iter_shared().map(convert).collect());
        match typed {
            Ok(marks) => field.0 = marks,
            Err(stray) => {
                godot_error!(
                    "example_marks was not assigned: its entry {stray} must be a Vector2i and \
                     a name."
                );
            }
        }
    }

    fn var_pub_get(field: &Self) -> AnyDictionary {
        Self::var_get(field)
    }

    fn var_pub_set(field: &mut Self, value: AnyDictionary) {
        Self::var_set(field, value);
    }
}

impl Export for MarkDictionary {}
