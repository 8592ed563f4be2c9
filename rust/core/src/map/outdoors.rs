//! What a map knows of its outdoors: the ground beneath the features, hedges, roads and clearings.

use super::{CellState, Map, RoomId};
use crate::grid::{Cell, Side};
use crate::recipe::{FeatureId, FeatureShape, NO_FEATURE, feature_id};

impl Map {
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

    pub fn is_road(&self, cell: Cell) -> bool {
        let is_bridge =
            || self.is_walkable(cell) && self.recipe.blocks_walking(self.ground_at(cell));
        self.feature(cell)
            .is_some_and(|it| it.shape == FeatureShape::Road)
            || is_bridge()
    }

    /// Whether the cell bounds the room as a wall does.
    pub fn is_wall_of(&self, room: RoomId, cell: Cell) -> bool {
        let is_rim = || {
            self.rooms.id_at(cell) != Some(room)
                && !self.is_road(cell)
                && self.state(cell) == CellState::Floor
        };
        self.state(cell) == CellState::Wall || (self.rooms[room].is_clearing && is_rim())
    }

    /// The ways out of a room that a game is told of. A clearing lies open all round, so they are
    /// its roads, if any can be seen.
    pub fn ways_out_of(&self, room: RoomId) -> Vec<(Cell, Side)> {
        let all = self.rooms.entrances(room);
        let mut roads = all.clone();
        roads.retain(|&(cell, side)| !self.is_wall_of(room, cell + side.step()));
        if self.rooms[room].is_clearing && !roads.is_empty() {
            roads
        } else {
            all
        }
    }

    /// Like [`Map::is_wall_of`], for the cell's own room, if it has one.
    pub(crate) fn is_wall_beside(&self, cell: Cell, side: Side) -> bool {
        let other = cell + side.step();
        let is_rim = || {
            self.rooms
                .id_at(cell)
                .is_some_and(|room| self.is_wall_of(room, other))
        };
        self.state(other) == CellState::Wall || (self.ground.is_some() && is_rim())
    }

    /// Whether the cell lies on either side of a way from one place into another. A clearing has
    /// such ways only where a road leads in.
    pub(crate) fn is_threshold(&self, cell: Cell) -> bool {
        let is_open_rim = |side: Side| {
            let other = cell + side.step();
            self.is_wall_beside(cell, side) || self.is_wall_beside(other, side.opposite())
        };
        if self.ground.is_none() {
            return self.rooms.is_threshold(cell);
        }
        let place_at = |cell: Cell| self.rooms.places.label_at(cell);
        let leads_elsewhere = |side: Side| {
            place_at(cell + side.step()).is_some_and(|other| Some(other) != place_at(cell))
        };
        place_at(cell).is_some()
            && Side::ALL
                .into_iter()
                .any(|side| leads_elsewhere(side) && !is_open_rim(side))
    }
}
