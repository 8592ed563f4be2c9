//! The scenes of the pieces in the room kinds' examples.

use std::collections::BTreeMap;
use std::rc::Rc;

use godot::prelude::*;
use mapgen_core::recipe::SpawnRule;
use mapgen_core::{Recipe, Warning};

use crate::resources::{MapGenRoomKind, MapGenTheme, NamedEntry, PieceScene};

#[derive(Default)]
pub(crate) struct ExamplePieces {
    /// By the kind's role, and then by the piece's name.
    scenes: BTreeMap<String, Rc<BTreeMap<String, PieceScene>>>,
    pub warnings: Vec<Warning>,
}

impl ExamplePieces {
    /// The `_init` of the examples' scripts may run in here. A recipe from a save does without the
    /// pieces that its kind's example has lost since.
    pub(crate) fn read(
        recipe: &Recipe,
        kinds: &[NamedEntry<MapGenRoomKind>],
        themes: &[Gd<MapGenTheme>],
    ) -> Self {
        let mut pieces = Self::default();
        for kind in kinds {
            if recipe.kind_named(&kind.name).is_none() {
                continue;
            }
            if let Some(furniture) = kind.example_furniture(themes) {
                if !furniture.plan.has_pieces() {
                    pieces
                        .warnings
                        .push(Warning::ExampleWithoutFurniture(kind.name.clone()));
                }
                pieces.scenes.insert(kind.name.clone(), furniture.scenes());
            }
        }
        pieces
    }

    pub(super) fn of(&self, rule: &SpawnRule) -> Option<&PieceScene> {
        self.scenes.get(&rule.kind)?.get(&rule.name)
    }
}
