//! The features on a map's floor, and its secret doors. Searches, tiles and scripts ask about them.

use super::{CellState, Map};
use crate::foundation::{Error, Result};
use crate::grid::{Cell, Rect};
use crate::recipe::{Feature, FeatureId, NO_FEATURE, Recipe, feature_id};

/// A way through a wall that is wall itself until it is revealed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SecretDoor {
    /// Through the wall's whole thickness.
    pub passage: Rect,
    /// The line of it that becomes a door.
    pub door: Rect,
}

impl Map {
    pub fn has_features(&self) -> bool {
        self.features.is_some()
    }

    pub fn feature_id(&self, cell: Cell) -> FeatureId {
        self.features
            .as_ref()
            .and_then(|features| features.get(cell))
            .unwrap_or(NO_FEATURE)
    }

    pub fn feature(&self, cell: Cell) -> Option<&Feature> {
        self.recipe.feature(self.feature_id(cell))
    }

    /// In reading order.
    pub fn feature_cells(&self, name: &str) -> Vec<Cell> {
        let (Some(features), Some(id)) =
            (&self.features, feature_id(&self.recipe.map_features, name))
        else {
            return Vec::new();
        };
        let indices = features
            .values()
            .iter()
            .enumerate()
            .filter(|&(_, &own)| own == id);
        indices.map(|(index, _)| features.cell_at(index)).collect()
    }

    /// Whether the cell can be walked on now.
    pub fn is_walkable(&self, cell: Cell) -> bool {
        self.state(cell).is_walkable() && !self.recipe.blocks_walking(self.feature_id(cell))
    }

    /// Whether it can be walked on once every lock is open.
    pub fn is_passable(&self, cell: Cell) -> bool {
        self.is_walkable(cell) || self.state(cell) == CellState::LockedDoor
    }

    pub fn is_see_through(&self, cell: Cell) -> bool {
        self.state(cell).is_see_through()
            && self
                .feature(cell)
                .is_none_or(|feature| !feature.blocks_sight)
    }

    /// As generated, revealed since or not.
    pub fn secret_doors(&self) -> &[SecretDoor] {
        &self.secret_doors
    }

    /// The cells of the secret doors that are still wall.
    pub fn hidden_cells(&self) -> impl Iterator<Item = Cell> {
        let cells = self
            .secret_doors
            .iter()
            .flat_map(|secret| secret.passage.cells());
        cells.filter(|&cell| self.state(cell) == CellState::Wall)
    }

    /// Turns the secret door that `cell` is part of into a closed door. Doing so twice is no error.
    pub fn reveal(&mut self, cell: Cell) -> Result<()> {
        let secret = self
            .secret_doors
            .iter()
            .find(|secret| secret.passage.contains(cell));
        let SecretDoor { passage, door } = *secret.ok_or(Error::Edit {
            cell,
            problem: "is no secret door",
        })?;
        for cell in passage.cells() {
            if self.state(cell) == CellState::Wall {
                self.set_cell(
                    cell,
                    if door.contains(cell) {
                        CellState::Door
                    } else {
                        CellState::Floor
                    }
                    .kind(),
                )?;
            }
        }
        Ok(())
    }

    /// An empty name takes the cell's feature away.
    pub fn set_feature(&mut self, cell: Cell, name: &str) -> Result<()> {
        let id = id_of_feature(&self.recipe, name)?;
        if self.state(cell) != CellState::Floor {
            return Err(Error::Edit {
                cell,
                problem: "is not floor, which a feature must lie on",
            });
        }
        self.put_feature(cell, id);
        Ok(())
    }
}

pub(super) fn id_of_feature(recipe: &Recipe, name: &str) -> Result<FeatureId> {
    let unknown = || {
        Error::setting(
            "name",
            format!("\"{name:.40}\""),
            "the map has no such feature. Add it to map_features",
        )
    };
    if name.is_empty() {
        Ok(NO_FEATURE)
    } else {
        feature_id(&recipe.map_features, name).ok_or_else(unknown)
    }
}
