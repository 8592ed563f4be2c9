//! Reads a TileSet into the core's tables, for brushes, examples and painted rooms.

use godot::classes::tile_set::{CellNeighbor, TileOffsetAxis, TileShape};
use godot::classes::{
    Texture2D, TileData, TileSet, TileSetAtlasSource, TileSetScenesCollectionSource, TileSetSource,
};
use godot::prelude::*;
use mapgen_core::grid::{Cell, Rect};
use mapgen_core::tiles::{
    CellShape, Collision, Footprint, TerrainMode, TerrainSet, TerrainTile, Tile, TileGrid,
    TileLayout, UNITS_PER_PIXEL,
};
use mapgen_core::{Error, Ratio, Result};

use crate::engine::{atlas_coords, count_in, to_cell, to_tile};
use godot::sys::GdextBuild;

/// A tile's footprint is followed so many cells from its own.
const MAX_REACH: f32 = 16.0;
/// Points of a polygon are read up to so many pixels from the cell.
const FARTHEST_POINT: Vector2 = Vector2::splat(10_000.0);
/// The engine's peering bit for each direction of a cell's ring.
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

pub(crate) fn tile_grid_of(tile_set: &Gd<TileSet>) -> Result<TileGrid> {
    let layout = TileLayout::ALL[tile_set.get_tile_layout().ord() as usize % TileLayout::ALL.len()];
    let upright = tile_set.get_tile_offset_axis() == TileOffsetAxis::VERTICAL;
    let refuse = |name, value: &str, demand| {
        Err(Error::setting(
            format!("The TileSet's {name}"),
            value,
            demand,
        ))
    };
    match tile_set.get_tile_shape() {
        TileShape::SQUARE => Ok(TileGrid::Square),
        TileShape::ISOMETRIC => Ok(TileGrid::Isometric { layout, upright }),
        TileShape::HEXAGON if layout == TileLayout::Stacked => Ok(TileGrid::Hexagon { upright }),
        TileShape::HEXAGON => refuse(
            "tile_layout",
            &format!("{layout:?}"),
            "hexagons must be Stacked",
        ),
        _ => refuse(
            "tile_shape",
            "Half-Offset Square",
            "must be Square, Isometric or Hexagon",
        ),
    }
}

/// A TileSet with no tiles, whose cells lie where those of `like` do.
pub(crate) fn grid_like(like: &Gd<TileSet>) -> Gd<TileSet> {
    let mut grid = TileSet::new_gd();
    grid.set_tile_shape(like.get_tile_shape());
    grid.set_tile_layout(like.get_tile_layout());
    grid.set_tile_offset_axis(like.get_tile_offset_axis());
    grid.set_tile_size(like.get_tile_size());
    grid
}

/// A TileSet, with questions that never make the engine print an error.
#[derive(Clone, PartialEq)]
pub(crate) struct TileSetReader(pub Gd<TileSet>);

pub(crate) struct Atlas {
    id: i32,
    source: Gd<TileSetAtlasSource>,
}

pub(crate) struct AtlasTile {
    pub tile: Tile,
    data: Gd<TileData>,
}

impl TileSetReader {
    pub(crate) fn atlas(&self, id: i32) -> Option<Atlas> {
        self.source(id).map(|source| Atlas { id, source })
    }

    pub(crate) fn scenes(&self, id: i32) -> Option<Vec<Tile>> {
        let source = self.source::<TileSetScenesCollectionSource>(id)?;
        let ids = (0..source.get_scene_tiles_count()).map(|index| source.get_scene_tile_id(index));
        Some(
            ids.map(|scene| to_tile(id, Vector2i::ZERO, scene))
                .collect(),
        )
    }

    /// Every atlas tile and alternative, by source and then in reading order.
    pub(crate) fn all(&self) -> impl Iterator<Item = AtlasTile> {
        let ids = (0..self.0.get_source_count()).map(|index| self.0.get_source_id(index));
        ids.filter_map(|id| self.atlas(id))
            .flat_map(Atlas::into_tiles)
    }

    /// The area of the tile's collision polygons, in pixels. `None` if it has none.
    pub(crate) fn collision_area(&self, tile: Tile) -> Option<u32> {
        let area = |points: Vec<Vector2>| {
            let edges = points.iter().zip(points.iter().cycle().skip(1));
            edges.map(|(from, &to)| from.cross(to)).sum::<f32>().abs() / 2.0
        };
        let areas = self.polygons(&self.find(tile)?.data).into_iter().map(area);
        areas.reduce(|a, b| a + b).map(|area| area as u32)
    }

    /// The same tiles as [`TileSetReader::all`], without reading their data.
    pub(super) fn all_ids(&self) -> Vec<Tile> {
        let ids = (0..self.0.get_source_count()).map(|index| self.0.get_source_id(index));
        let tiles_of = |atlas: Atlas| {
            atlas
                .places()
                .into_iter()
                .map(move |(coords, id)| to_tile(atlas.id, coords, id))
        };
        ids.filter_map(|id| self.atlas(id))
            .flat_map(tiles_of)
            .collect()
    }

    /// A hexagon counts as the diamond inside it.
    pub(super) fn cell_shape(&self) -> CellShape {
        CellShape {
            size: to_cell(self.0.get_tile_size()),
            is_diamond: self.0.get_tile_shape() != TileShape::SQUARE,
        }
    }

    pub(crate) fn collision(&self, tile: Tile) -> Collision {
        let Some(data) = self.data(tile) else {
            return Collision::None;
        };
        let has_one_way = |layer: i32| {
            (0..data.get_collision_polygons_count(layer))
                .any(|index| data.is_collision_polygon_one_way(layer, index))
        };
        match self.cell_shape().collision(&self.polygons_in_units(&data)) {
            Collision::Whole if self.physics_layers_of(tile).into_iter().any(has_one_way) => {
                Collision::Partial
            }
            collision => collision,
        }
    }

    /// The TileSet's physics layers on which the tile has a polygon.
    pub(crate) fn physics_layers_of(&self, tile: Tile) -> Vec<i32> {
        let Some(data) = self.data(tile) else {
            return Vec::new();
        };
        (0..self.0.get_physics_layers_count())
            .filter(|&layer| data.get_collision_polygons_count(layer) > 0)
            .collect()
    }

    pub(super) fn polygons_in_units(&self, data: &Gd<TileData>) -> Vec<Vec<Cell>> {
        let in_units = |point: Vector2| {
            to_cell(
                (point.clamp(-FARTHEST_POINT, FARTHEST_POINT) * UNITS_PER_PIXEL as f32)
                    .round()
                    .to_vector2i(),
            )
        };
        self.polygons(data)
            .into_iter()
            .map(|polygon| polygon.into_iter().map(in_units).collect())
            .collect()
    }

    pub(super) fn data(&self, tile: Tile) -> Option<Gd<TileData>> {
        Some(self.find(tile)?.data)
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

    pub(super) fn terrain_name_of(&self, data: &Gd<TileData>) -> Option<String> {
        let exists = (0..self.terrain_count(data.get_terrain_set())?).contains(&data.get_terrain());
        exists.then(|| self.terrain_name(data.get_terrain_set(), data.get_terrain()))
    }

    pub(crate) fn is_solid(&self, tile: &AtlasTile) -> bool {
        (0..self.0.get_physics_layers_count())
            .any(|layer| tile.data.get_collision_polygons_count(layer) > 0)
    }

    /// How many light occluders the engine makes for the tile.
    pub(crate) fn occluders(&self, tile: Tile) -> usize {
        let layers = 0..self.0.get_occlusion_layers_count();
        self.find(tile).map_or(0, |tile| {
            layers
                .map(|layer| tile.data.get_occluder_polygons_count(layer) as usize)
                .sum()
        })
    }

    /// Godot 4.4 draws a transposed cell upside down if its tile has one flip of its own, and collides rightly. Such
    /// a cell is turned round, unless that would move its collision.
    pub(crate) fn drawn_rightly(&self, tile: Tile) -> Tile {
        let is_affected = GdextBuild::godot_runtime_version_triple() < (4, 5, 0)
            && tile.alternative & Tile::TRANSPOSE != 0;
        let Some(AtlasTile { data, .. }) = is_affected.then(|| self.find(tile)).flatten() else {
            return tile;
        };
        let points = self.polygons(&data).concat();
        let can_turn = points.iter().all(|point| points.contains(&-*point));
        if data.get_flip_h() != data.get_flip_v() && can_turn {
            tile.toggled(Tile::FLIP_H | Tile::FLIP_V)
        } else {
            tile
        }
    }

    /// Whether a quarter turn leaves the tile on the cells that it covered.
    pub(crate) fn can_turn(&self, tile: Tile) -> bool {
        let is_square = |size: Vector2i| size.x == size.y;
        self.0.get_tile_shape() != TileShape::SQUARE
            || is_square(self.0.get_tile_size()) && self.picture_size(tile).is_none_or(is_square)
    }

    pub(crate) fn footprint(&self, tile: Tile) -> Footprint {
        let (Some(AtlasTile { data, .. }), Some(picture)) =
            (self.find(tile), self.picture_size(tile))
        else {
            return Footprint {
                is_solid: self
                    .scene(tile)
                    .is_some_and(|scene| count_in(&scene, "PhysicsBody2D") > 0),
                ..Footprint::FLAT
            };
        };
        let size = self.0.get_tile_size().to_vector2();
        // An outline on the very edge of a cell, or a picture that just overhangs it, claims no neighbour.
        let mut points: Vec<Vector2> = self
            .polygons(&data)
            .concat()
            .iter()
            .map(|&point| point / size * 0.98)
            .collect();
        let is_solid = !points.is_empty();
        if self.0.get_tile_shape() == TileShape::ISOMETRIC {
            points
                .iter_mut()
                .for_each(|point| *point = Vector2::new(point.y + point.x, point.y - point.x));
        } else {
            let middle = -data.get_texture_origin().to_vector2() / size;
            let reach = picture.to_vector2() / size / 2.0 - Vector2::splat(0.25);
            points.extend([middle - reach, middle + reach]);
        }
        let cells = points.iter().map(|point| {
            Cell::from(
                [point.x, point.y].map(|value| value.round().clamp(-MAX_REACH, MAX_REACH) as i32),
            )
        });
        Footprint {
            area: cells
                .map(Rect::of_cell)
                .fold(Footprint::FLAT.area, Rect::union),
            is_solid,
        }
    }

    /// The tiles of one of the TileSet's patterns, by their cells. `None` if there is no such pattern.
    pub(crate) fn pattern(&self, index: i64) -> Option<Vec<(Cell, Tile)>> {
        let index = (0..self.0.get_patterns_count()).find(|&own| i64::from(own) == index)?;
        let pattern = self.0.get_pattern_ex().index(index).done()?;
        let tile_grid = tile_grid_of(&self.0).ok()?;
        let read = |coords: Vector2i| {
            let source = pattern.get_cell_source_id(coords);
            let atlas = pattern.get_cell_atlas_coords(coords);
            let tile = to_tile(source, atlas, pattern.get_cell_alternative_tile(coords));
            (tile_grid.to_cell(to_cell(coords)), tile)
        };
        Some(pattern.get_used_cells().iter_shared().map(read).collect())
    }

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

    pub(super) fn terrain_sets(&self) -> Result<Vec<TerrainSet>> {
        (0..self.0.get_terrain_sets_count())
            .map(|set| self.terrain_set(set))
            .collect()
    }

    pub(crate) fn terrain_name(&self, set: i32, terrain: i32) -> String {
        self.0.get_terrain_name(set, terrain).to_string()
    }

    pub(crate) fn terrain_set(&self, set: i32) -> Result<TerrainSet> {
        let ring = match tile_grid_of(&self.0)? {
            TileGrid::Square => SQUARE_RING,
            TileGrid::Isometric { .. } => ISOMETRIC_RING,
            TileGrid::Hexagon { .. } => {
                let demand =
                    "terrains need Square or Isometric tiles. Give the theme MODE_TILES brushes";
                return Err(Error::setting(
                    "The TileSet's tile_shape",
                    "Hexagon",
                    demand,
                ));
            }
        };
        let mode = TerrainMode::ALL
            [self.0.get_terrain_set_mode(set).ord() as usize % TerrainMode::ALL.len()];
        let tiles = self
            .all()
            .filter(|tile| tile.data.get_terrain_set() == set)
            .map(|tile| {
                let bit = |to| {
                    if mode.uses(to) {
                        tile.data.get_terrain_peering_bit(ring[to])
                    } else {
                        -1
                    }
                };
                let terrain = tile.data.get_terrain();
                let bits = std::array::from_fn(bit);
                let probability = tile.probability();
                let is_solid = self.is_solid(&tile);
                TerrainTile {
                    tile: tile.tile,
                    probability,
                    is_solid,
                    terrain,
                    bits,
                }
            });
        Ok(TerrainSet {
            mode,
            tiles: tiles.collect(),
        })
    }

    fn find(&self, tile: Tile) -> Option<AtlasTile> {
        self.atlas(tile.source.into())?
            .tile(atlas_coords(tile), tile.untransformed().alternative.into())
    }

    fn picture_size(&self, tile: Tile) -> Option<Vector2i> {
        Some(self.region(tile)?.size)
    }

    fn polygons(&self, data: &Gd<TileData>) -> Vec<Vec<Vector2>> {
        let on_layer = |layer| {
            (0..data.get_collision_polygons_count(layer))
                .map(move |index| data.get_collision_polygon_points(layer, index).to_vec())
        };
        (0..self.0.get_physics_layers_count())
            .flat_map(on_layer)
            .collect()
    }

    pub(crate) fn scene(&self, tile: Tile) -> Option<Gd<PackedScene>> {
        let source = self.source::<TileSetScenesCollectionSource>(tile.source.into())?;
        let id = tile.alternative.into();
        source
            .clone()
            .has_scene_tile_id(id)
            .then(|| source.get_scene_tile_scene(id))?
    }

    /// A layer stores a source's id in 16 bits.
    fn source<T: Inherits<TileSetSource>>(&self, id: i32) -> Option<Gd<T>> {
        let exists = i16::try_from(id).is_ok() && self.0.has_source(id);
        exists.then(|| self.0.get_source(id))??.try_cast().ok()
    }
}

impl Atlas {
    pub(crate) fn tile(&self, coords: Vector2i, alternative: i32) -> Option<AtlasTile> {
        let exists =
            self.source.has_tile(coords) && self.source.has_alternative_tile(coords, alternative);
        let data = exists.then(|| self.source.get_tile_data(coords, alternative))??;
        Some(AtlasTile {
            tile: to_tile(self.id, coords, alternative),
            data,
        })
    }

    fn into_tiles(self) -> Vec<AtlasTile> {
        self.places()
            .into_iter()
            .filter_map(|(coords, id)| self.tile(coords, id))
            .collect()
    }

    /// The coordinates and the alternative of each tile, in reading order.
    fn places(&self) -> Vec<(Vector2i, i32)> {
        let source = &self.source;
        let mut places: Vec<_> = (0..source.get_tiles_count())
            .map(|index| source.get_tile_id(index))
            .collect();
        places.sort_by_key(|coords| (coords.y, coords.x));
        let alternatives = |coords| {
            let count = source.get_alternative_tiles_count(coords);
            (0..count).map(move |index| (coords, source.get_alternative_tile_id(coords, index)))
        };
        places.into_iter().flat_map(alternatives).collect()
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
