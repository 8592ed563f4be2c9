//! Reads a TileSet into the core's tables, for brushes, examples and painted rooms.

mod atlas;
mod blocked_cells;
mod grid;
mod one_way;
mod physics;
mod shapes;
mod terrains;

use godot::classes::{Texture2D, TileData, TileSet, TileSetScenesCollectionSource, TileSetSource};
use godot::prelude::*;
use mapgen_core::grid::Cell;
use mapgen_core::tiles::Tile;

use crate::engine::{atlas_coords, to_cell, to_tile};
use atlas::Atlas;

pub(crate) use atlas::AtlasTile;
pub(crate) use grid::{grid_like, tile_grid_of};
pub(crate) use physics::PhysicsLayer;

/// A TileSet, with questions that never make the engine print an error.
#[derive(Clone, PartialEq)]
pub(crate) struct TileSetReader(pub Gd<TileSet>);

impl TileSetReader {
    pub(crate) fn atlas(&self, id: i32) -> Option<Atlas> {
        self.source(id).map(|source| Atlas { id, source })
    }

    /// The tiles of the scene collection with this id.
    pub(crate) fn scenes(&self, id: i32) -> Option<Vec<Tile>> {
        let source = self.source::<TileSetScenesCollectionSource>(id)?;
        let tiles = (0..source.get_scene_tiles_count())
            .map(|index| to_tile(id, Vector2i::ZERO, source.get_scene_tile_id(index)));
        Some(tiles.collect())
    }

    pub(crate) fn scene(&self, tile: Tile) -> Option<Gd<PackedScene>> {
        let source = self.source::<TileSetScenesCollectionSource>(tile.source.into())?;
        let id = tile.alternative.into();
        if !source.has_scene_tile_id(id) {
            return None;
        }
        source.get_scene_tile_scene(id)
    }

    /// Every atlas tile and alternative, by source and then in reading order.
    pub(crate) fn all(&self) -> impl Iterator<Item = AtlasTile> {
        self.atlases().flat_map(Atlas::into_tiles)
    }

    /// The same tiles as [`TileSetReader::all`], without reading their data.
    pub(super) fn all_ids(&self) -> Vec<Tile> {
        let mut tiles = Vec::new();
        for atlas in self.atlases() {
            for (coords, alternative) in atlas.places() {
                tiles.push(to_tile(atlas.id, coords, alternative));
            }
        }
        tiles
    }

    /// `None` unless it is a tile of one of the atlases.
    pub(crate) fn data(&self, tile: Tile) -> Option<Gd<TileData>> {
        let atlas = self.atlas(tile.source.into())?;
        let alternative = tile.untransformed().alternative.into();
        Some(atlas.tile(atlas_coords(tile), alternative)?.data)
    }

    pub(super) fn texture(&self, tile: Tile) -> Option<Gd<Texture2D>> {
        self.atlas(tile.source.into())?.source.get_texture()
    }

    /// The tile's part of its texture.
    pub(super) fn region(&self, tile: Tile) -> Option<Rect2i> {
        let source = self.atlas(tile.source.into())?.source;
        let coords = atlas_coords(tile);
        source
            .has_tile(coords)
            .then(|| source.get_tile_texture_region(coords))
    }

    /// The tiles of one of the TileSet's patterns, by their cells. `None` if there is no such
    /// pattern.
    pub(crate) fn pattern(&self, index: i64) -> Option<Vec<(Cell, Tile)>> {
        if !(0..i64::from(self.0.get_patterns_count())).contains(&index) {
            return None;
        }
        let pattern = self.0.get_pattern_ex().index(index as i32).done()?;
        let tile_grid = tile_grid_of(&self.0).ok()?;
        let read = |coords: Vector2i| {
            let source = pattern.get_cell_source_id(coords);
            let atlas = pattern.get_cell_atlas_coords(coords);
            let tile = to_tile(source, atlas, pattern.get_cell_alternative_tile(coords));
            (tile_grid.to_cell(to_cell(coords)), tile)
        };
        Some(pattern.get_used_cells().iter_shared().map(read).collect())
    }

    fn atlases(&self) -> impl Iterator<Item = Atlas> {
        (0..self.0.get_source_count()).filter_map(|index| self.atlas(self.0.get_source_id(index)))
    }

    fn source<T: Inherits<TileSetSource>>(&self, id: i32) -> Option<Gd<T>> {
        // A layer stores a source's id in 16 bits, so it could not paint with a larger one.
        if i16::try_from(id).is_err() || !self.0.has_source(id) {
            return None;
        }
        self.0.get_source(id)?.try_cast().ok()
    }
}
