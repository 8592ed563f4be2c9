//! The features on a map's floor, and its secret doors. Searches, tiles and scripts ask about them.

use super::{CellState, Map};
use crate::grid::{Cell, Rect};
use crate::recipe::{Feature, FeatureId, NO_FEATURE, feature_id};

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

    /// The cells that have the feature of this name, in reading order.
    pub fn feature_cells(&self, name: &str) -> Vec<Cell> {
        let Some(features) = &self.features else {
            return Vec::new();
        };
        let Some(wanted) = feature_id(&self.recipe.map_features, name) else {
            return Vec::new();
        };
        let mut cells = Vec::new();
        for (index, &id) in features.values().iter().enumerate() {
            if id == wanted {
                cells.push(features.cell_at(index));
            }
        }
        cells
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

    /// All secret doors, including those that have been revealed.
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
}
