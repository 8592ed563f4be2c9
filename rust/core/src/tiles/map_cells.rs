//! The cells that the tiler reads: a map's own, and those around a chunk.

use super::example::BlockCache;
use crate::foundation::Seed;
use crate::grid::Cell;
use crate::map::{CellState, Map};
use crate::recipe::{FeatureId, NO_FEATURE};

/// A map to paint, and what lies around it.
pub struct MapCells<'a> {
    pub map: &'a Map,
    /// The world cell of the map's corner.
    pub origin: Cell,
    beyond: &'a dyn Fn(Cell) -> CellState,
    features_beyond: &'a dyn Fn(Cell) -> FeatureId,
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
            features_beyond: &|_| NO_FEATURE,
            seed,
            example_blocks: BlockCache::default(),
        }
    }

    /// Adds the features around a chunk. `features_beyond` takes cells in the chunk's coordinates.
    pub fn with_features(self, features_beyond: &'a dyn Fn(Cell) -> FeatureId) -> Self {
        Self {
            features_beyond,
            ..self
        }
    }

    pub(super) fn feature(&self, cell: Cell) -> FeatureId {
        if self.map.bounds().contains(cell) {
            self.map.feature_id(cell)
        } else {
            (self.features_beyond)(cell)
        }
    }

    pub(super) fn state(&self, cell: Cell) -> CellState {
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

    pub(super) fn seed_at(&self, cell: Cell) -> Seed {
        self.seed.at(cell + self.origin)
    }

    /// One bit for each cell of the ring whose state passes the test.
    pub(super) fn ring_mask(&self, cell: Cell, test: impl Fn(CellState) -> bool) -> u8 {
        cell.ring_mask(|other| test(self.state(other)))
    }
}
