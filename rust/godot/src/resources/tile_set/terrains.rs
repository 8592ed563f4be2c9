//! Reads a TileSet's terrains.

use godot::classes::TileData;
use godot::classes::tile_set::CellNeighbor;
use godot::prelude::*;
use mapgen_core::tiles::{TerrainMode, TerrainSet, TerrainTile, TileGrid};
use mapgen_core::{Error, Result};

use super::{AtlasTile, TileSetReader, tile_grid_of};

/// The engine's peering bit for each of a cell's eight neighbours, in the core's order.
const SQUARE_RING: [CellNeighbor; 8] = [
    CellNeighbor::TOP_SIDE,
    CellNeighbor::TOP_RIGHT_CORNER,
    CellNeighbor::RIGHT_SIDE,
    CellNeighbor::BOTTOM_RIGHT_CORNER,
    CellNeighbor::BOTTOM_SIDE,
    CellNeighbor::BOTTOM_LEFT_CORNER,
    CellNeighbor::LEFT_SIDE,
    CellNeighbor::TOP_LEFT_CORNER,
];
const ISOMETRIC_RING: [CellNeighbor; 8] = [
    CellNeighbor::TOP_RIGHT_SIDE,
    CellNeighbor::RIGHT_CORNER,
    CellNeighbor::BOTTOM_RIGHT_SIDE,
    CellNeighbor::BOTTOM_CORNER,
    CellNeighbor::BOTTOM_LEFT_SIDE,
    CellNeighbor::LEFT_CORNER,
    CellNeighbor::TOP_LEFT_SIDE,
    CellNeighbor::TOP_CORNER,
];

impl TileSetReader {
    /// `None` if there is no such terrain set.
    pub(crate) fn terrain_count(&self, set: i32) -> Option<i32> {
        (0..self.0.get_terrain_sets_count())
            .contains(&set)
            .then(|| self.0.get_terrains_count(set))
    }

    /// The set and index of every terrain.
    pub(crate) fn terrains(&self) -> impl Iterator<Item = (i32, i32)> {
        (0..self.0.get_terrain_sets_count())
            .flat_map(|set| (0..self.0.get_terrains_count(set)).map(move |terrain| (set, terrain)))
    }

    pub(crate) fn terrain_name(&self, set: i32, terrain: i32) -> String {
        self.0.get_terrain_name(set, terrain).to_string()
    }

    /// `None` if the tile has no terrain.
    pub(crate) fn terrain_name_of(&self, data: &Gd<TileData>) -> Option<String> {
        let set = data.get_terrain_set();
        let terrain = data.get_terrain();
        let exists = (0..self.terrain_count(set)?).contains(&terrain);
        exists.then(|| self.terrain_name(set, terrain))
    }

    pub(crate) fn terrain_sets(&self) -> Result<Vec<TerrainSet>> {
        (0..self.0.get_terrain_sets_count())
            .map(|set| self.terrain_set(set))
            .collect()
    }

    pub(crate) fn terrain_set(&self, set: i32) -> Result<TerrainSet> {
        let ring = match tile_grid_of(&self.0)? {
            TileGrid::Square => SQUARE_RING,
            TileGrid::Isometric { .. } => ISOMETRIC_RING,
            TileGrid::Hexagon { .. } => {
                return Err(Error::setting(
                    "The TileSet's tile_shape",
                    "Hexagon",
                    "terrains need Square or Isometric tiles. Give the theme MODE_TILES brushes",
                ));
            }
        };
        let mode_index = self.0.get_terrain_set_mode(set).ord() as usize;
        let mode = TerrainMode::ALL[mode_index % TerrainMode::ALL.len()];
        let tiles = self
            .all()
            .filter(|tile| tile.data.get_terrain_set() == set)
            .map(|tile| self.terrain_tile(&tile, mode, &ring))
            .collect();
        Ok(TerrainSet { mode, tiles })
    }

    fn terrain_tile(
        &self,
        tile: &AtlasTile,
        mode: TerrainMode,
        ring: &[CellNeighbor; 8],
    ) -> TerrainTile {
        let peering_bit = |direction| {
            if mode.uses(direction) {
                tile.data.get_terrain_peering_bit(ring[direction])
            } else {
                -1
            }
        };
        TerrainTile {
            tile: tile.tile,
            probability: tile.probability(),
            is_solid: self.is_solid(tile),
            terrain: tile.data.get_terrain(),
            bits: std::array::from_fn(peering_bit),
        }
    }
}
