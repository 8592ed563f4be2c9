//! The cells that the tiler reads: a map's own, and those around a chunk.

use super::example::BlockCache;
use crate::foundation::Seed;
use crate::grid::{Cell, Rect, Side};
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

    /// The zone whose theme paints the cell. Walls are up to `reach` cells deep.
    ///
    /// A wall shows the zone of the floor that it faces, or a border would leave stray tiles of the
    /// other theme.
    pub(super) fn zone_shown_at(&self, cell: Cell, reach: i32) -> usize {
        let zone_at = |cell| self.map.zone_at(self.map.bounds().clamp(cell)).unwrap_or(0);
        let is_floor = |other: &Cell| self.state(*other).is_tiled_as_floor();
        let mut nearest_first = [cell]
            .into_iter()
            .chain(cell.neighbors())
            .chain(cell.ring());
        if let Some(floor) = nearest_first.find(is_floor) {
            return zone_at(floor);
        }

        let own_zone = zone_at(cell);
        let is_near_a_border = Cell::RING
            .iter()
            .any(|&way| zone_at(cell + way * reach) != own_zone);
        if !is_near_a_border {
            return own_zone;
        }
        // Measuring from the cell below favours the floor under a tall wall.
        let below = cell + Side::Down.step();
        let floor_around = Rect::of_cell(cell).grown(reach).cells().filter(is_floor);
        let nearest = floor_around.min_by_key(|other| other.distance_squared(below));
        nearest.map_or(own_zone, zone_at)
    }
}
