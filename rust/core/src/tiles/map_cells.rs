//! The cells that the tiler reads: a map's own, and those around a chunk.

use super::example::BlockCache;
use crate::foundation::Seed;
use crate::grid::Cell;
use crate::map::{CellState, Map};
use crate::recipe::{FeatureId, NO_FEATURE};

/// What lies on a cell, and the ground beneath that.
#[derive(Clone, Copy, Default)]
pub struct CellFeatures {
    top: FeatureId,
    ground: FeatureId,
}

impl CellFeatures {
    pub fn of(map: &Map, cell: Cell) -> Self {
        Self {
            top: map.feature_shown_at(cell),
            ground: map.ground_at(cell),
        }
    }
}

/// A map to paint, and what lies around it.
pub struct MapCells<'a> {
    pub map: &'a Map,
    /// The world cell of the map's corner.
    pub origin: Cell,
    beyond: &'a dyn Fn(Cell) -> CellState,
    features_beyond: &'a dyn Fn(Cell) -> CellFeatures,
    pub(super) seed: Seed,
    pub(super) example_blocks: BlockCache,
}

impl<'a> MapCells<'a> {
    /// A whole map, set in solid rock.
    pub fn of(map: &'a Map) -> Self {
        Self::of_chunk(map, Cell::default(), &|_| CellState::Empty)
    }

    /// A chunk whose corner is the world cell `origin`. `beyond` takes cells in the chunk's
    /// coordinates.
    pub fn of_chunk(map: &'a Map, origin: Cell, beyond: &'a dyn Fn(Cell) -> CellState) -> Self {
        let seed = map.recipe().root_seed().named("tiles");
        Self {
            map,
            origin,
            beyond,
            features_beyond: &|_| CellFeatures::default(),
            seed,
            example_blocks: BlockCache::default(),
        }
    }

    /// Adds the features around a chunk. `features_beyond` takes cells in the chunk's coordinates.
    pub fn with_features(self, features_beyond: &'a dyn Fn(Cell) -> CellFeatures) -> Self {
        Self {
            features_beyond,
            ..self
        }
    }

    pub(super) fn feature(&self, cell: Cell) -> FeatureId {
        match self.own_cell_for(cell) {
            Some(own) => self.map.feature_shown_at(own),
            None => (self.features_beyond)(cell).top,
        }
    }

    #[inline]
    pub(super) fn ground(&self, cell: Cell) -> FeatureId {
        if self.map.ground.is_none() {
            return NO_FEATURE;
        }
        match self.own_cell_for(cell) {
            Some(own) => self.map.ground_at(own),
            None => (self.features_beyond)(cell).ground,
        }
    }

    /// The map's cell whose features this one shows. The outdoors seem to go on beyond the edge of
    /// a map, and through the mouth of a gate.
    fn own_cell_for(&self, cell: Cell) -> Option<Cell> {
        let bounds = self.map.bounds();
        if self.map.ground.is_none() || !self.map.has_border || bounds.grown(-1).contains(cell) {
            return bounds.contains(cell).then_some(cell);
        }
        let is_in_gate = self.map.state_shown_at_gate(cell) == Some(CellState::Floor);
        Some(bounds.grown(-i32::from(is_in_gate)).clamp(cell))
    }

    /// A hedge counts as floor, so that no theme draws a wall there.
    pub(super) fn state(&self, cell: Cell) -> CellState {
        if self.ground(cell) != NO_FEATURE {
            return CellState::Floor;
        }
        if !self.map.gates().is_empty()
            && !self.map.bounds().grown(-1).contains(cell)
            && let Some(shown) = self.map.state_shown_at_gate(cell)
        {
            return shown;
        }
        self.map
            .cells()
            .get(cell)
            .unwrap_or_else(|| (self.beyond)(cell))
    }

    /// Whether the cell can be walked on though its ground cannot.
    pub(super) fn is_bridge(&self, cell: Cell) -> bool {
        let recipe = self.map.recipe();
        recipe.blocks_walking(self.ground(cell)) && !recipe.blocks_walking(self.feature(cell))
    }

    /// Whether a body could be on one of the cells around this one.
    pub(super) fn is_within_reach(&self, cell: Cell) -> bool {
        let is_open = |other: Cell| {
            let is_in_map = self.map.bounds().contains(other);
            let is_blocked = self.map.recipe().blocks_walking(self.feature(other));
            !is_blocked
                && if is_in_map {
                    self.map.state(other).is_walled_in()
                } else {
                    !self.map.has_border
                }
        };
        cell.ring().into_iter().any(is_open)
    }

    pub(super) fn seed_at(&self, cell: Cell) -> Seed {
        self.seed.at(cell + self.origin)
    }

    /// One bit for each cell of the ring whose state passes the test.
    pub(super) fn ring_mask(&self, cell: Cell, test: impl Fn(CellState) -> bool) -> u8 {
        cell.ring_mask(|other| test(self.state(other)))
    }
}
