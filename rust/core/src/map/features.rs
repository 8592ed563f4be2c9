//! The features on a map's floor, and its secret doors. Searches, tiles and scripts ask about them.

use super::{CellState, Map};
use crate::grid::{Cell, Rect};
use crate::recipe::{Feature, FeatureId, FeatureShape, NO_FEATURE, feature_id};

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

    /// The biome or river that the cell shows, beneath whatever lies on it.
    pub fn ground_at(&self, cell: Cell) -> FeatureId {
        let Some(generated) = self.ground.as_ref().and_then(|ground| ground.get(cell)) else {
            return NO_FEATURE;
        };
        match self.state(cell) {
            CellState::Floor => self.ground_beneath(self.feature_id(cell), generated),
            // A wall that a game has built is the theme's.
            CellState::Wall | CellState::Empty if !self.generated_state(cell).is_walled_in() => {
                generated
            }
            _ => NO_FEATURE,
        }
    }

    /// The feature that the cell looks like. A wall of the outdoors shows its ground, or a hedge if
    /// that could be walked on.
    pub fn feature_shown_at(&self, cell: Cell) -> FeatureId {
        if !self.is_hedge(cell) {
            return self.feature_id(cell);
        }
        let ground = self.ground_at(cell);
        if self.recipe.blocks_walking(ground) {
            return ground;
        }
        self.recipe.hedge_on(ground).unwrap_or(ground)
    }

    /// Whether the cell is wall or rock that looks like the outdoors.
    pub fn is_hedge(&self, cell: Cell) -> bool {
        self.ground.is_some()
            && !self.state(cell).is_walled_in()
            && self.ground_at(cell) != NO_FEATURE
    }

    fn ground_beneath(&self, top: FeatureId, generated: FeatureId) -> FeatureId {
        match self.recipe.feature(top) {
            None => NO_FEATURE,
            Some(feature) if feature.shape == FeatureShape::Biome => top,
            // A tree that was planted on new land, or drawn in a prefab, stands on its own biome.
            Some(feature)
                if feature.shape == FeatureShape::Scatter
                    && (generated == NO_FEATURE || self.recipe.blocks_walking(generated)) =>
            {
                feature_id(&self.recipe.map_features, &feature.on_feature).unwrap_or(generated)
            }
            Some(_) => generated,
        }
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
