//! One atlas of a TileSet, and its tiles.

use godot::classes::{TileData, TileSetAtlasSource};
use godot::prelude::*;
use mapgen_core::Ratio;
use mapgen_core::tiles::Tile;

use crate::engine::to_tile;

pub(crate) struct Atlas {
    pub(super) id: i32,
    pub(super) source: Gd<TileSetAtlasSource>,
}

pub(crate) struct AtlasTile {
    pub tile: Tile,
    pub(super) data: Gd<TileData>,
}

impl Atlas {
    pub(crate) fn tile(&self, coords: Vector2i, alternative: i32) -> Option<AtlasTile> {
        let exists =
            self.source.has_tile(coords) && self.source.has_alternative_tile(coords, alternative);
        if !exists {
            return None;
        }
        Some(AtlasTile {
            tile: to_tile(self.id, coords, alternative),
            data: self.source.get_tile_data(coords, alternative)?,
        })
    }

    pub(super) fn into_tiles(self) -> Vec<AtlasTile> {
        self.places()
            .into_iter()
            .filter_map(|(coords, alternative)| self.tile(coords, alternative))
            .collect()
    }

    /// The coordinates and the alternative of each tile, in reading order.
    pub(super) fn places(&self) -> Vec<(Vector2i, i32)> {
        let source = &self.source;
        let mut all_coords: Vec<_> = (0..source.get_tiles_count())
            .map(|index| source.get_tile_id(index))
            .collect();
        all_coords.sort_by_key(|coords| (coords.y, coords.x));

        let mut places = Vec::new();
        for coords in all_coords {
            for index in 0..source.get_alternative_tiles_count(coords) {
                places.push((coords, source.get_alternative_tile_id(coords, index)));
            }
        }
        places
    }
}

impl AtlasTile {
    /// The set and index of its terrain. They are -1 if it has none.
    pub(crate) fn terrain(&self) -> (i32, i32) {
        (self.data.get_terrain_set(), self.data.get_terrain())
    }

    pub(crate) fn probability(&self) -> Ratio {
        Ratio::from_f64(self.data.get_probability().into()).unwrap_or(Ratio::ONE)
    }
}
