//! Reads what a tile covers: its collision, its light occluders and the cells under its picture.

use godot::classes::TileData;
use godot::classes::tile_set::TileShape;
use godot::prelude::*;
use godot::sys::GdextBuild;
use mapgen_core::grid::{Cell, Rect};
use mapgen_core::tiles::{CellShape, Collision, Footprint, Tile, UNITS_PER_PIXEL};

use super::{AtlasTile, TileSetReader};
use crate::engine::{count_in, to_cell};

/// How far a tile's footprint may reach from the tile's own cell, in cells.
pub(super) const MAX_REACH: f32 = 16.0;
/// The points of a polygon are clamped to this distance from the cell, in pixels.
const FARTHEST_POINT: Vector2 = Vector2::splat(10_000.0);

impl TileSetReader {
    /// A hexagon counts as the diamond inside it.
    pub(crate) fn cell_shape(&self) -> CellShape {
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

    /// The area of the tile's collision polygons, in pixels. `None` if it has none.
    pub(crate) fn collision_area(&self, tile: Tile) -> Option<u32> {
        let polygons = self.polygons(&self.data(tile)?);
        if polygons.is_empty() {
            return None;
        }
        let area: f32 = polygons.iter().map(|points| polygon_area(points)).sum();
        Some(area as u32)
    }

    /// The tile's first collision polygon, in cells from the middle of its own.
    pub(crate) fn outline(&self, tile: Tile) -> Option<Vec<Vector2>> {
        let cell_size = self.0.get_tile_size().to_vector2();
        let polygon = self.polygons(&self.data(tile)?).into_iter().next()?;
        Some(polygon.into_iter().map(|point| point / cell_size).collect())
    }

    /// Whether the tile's picture is made for more than one cell. On other grids than squares, a
    /// picture for one cell is often taller than it.
    pub(crate) fn is_large(&self, tile: Tile) -> bool {
        let cell = self.0.get_tile_size();
        let is_square = self.0.get_tile_shape() == TileShape::SQUARE;
        let picture = self.picture_size(tile);
        picture.is_some_and(|size| size.x > cell.x || (is_square && size.y > cell.y))
    }

    /// Whether the tile has a collision polygon, however small.
    pub(crate) fn is_solid(&self, tile: &AtlasTile) -> bool {
        (0..self.0.get_physics_layers_count())
            .any(|layer| tile.data.get_collision_polygons_count(layer) > 0)
    }

    /// The TileSet's physics layers on which the tile has a polygon.
    pub(super) fn physics_layers_of(&self, tile: Tile) -> Vec<i32> {
        let Some(data) = self.data(tile) else {
            return Vec::new();
        };
        (0..self.0.get_physics_layers_count())
            .filter(|&layer| data.get_collision_polygons_count(layer) > 0)
            .collect()
    }

    /// The tile's collision polygons, in the core's units. See [`UNITS_PER_PIXEL`].
    pub(crate) fn polygons_in_units(&self, data: &Gd<TileData>) -> Vec<Vec<Cell>> {
        let in_units = |point: Vector2| {
            let units = point.clamp(-FARTHEST_POINT, FARTHEST_POINT) * UNITS_PER_PIXEL as f32;
            to_cell(units.round().to_vector2i())
        };
        self.polygons(data)
            .into_iter()
            .map(|polygon| polygon.into_iter().map(in_units).collect())
            .collect()
    }

    /// How many light occluders the engine makes for the tile.
    pub(crate) fn occluders(&self, tile: Tile) -> usize {
        let Some(data) = self.data(tile) else {
            return 0;
        };
        (0..self.0.get_occlusion_layers_count())
            .map(|layer| data.get_occluder_polygons_count(layer) as usize)
            .sum()
    }

    /// Works round a bug of Godot 4.4, which draws a transposed cell upside down if the tile has
    /// exactly one flip of its own. The cell's collision is right, so the tile is turned by 180
    /// degrees only if that leaves its collision in place.
    pub(crate) fn drawn_rightly(&self, tile: Tile) -> Tile {
        let is_affected = GdextBuild::godot_runtime_version_triple() < (4, 5, 0)
            && tile.alternative & Tile::TRANSPOSE != 0;
        if !is_affected {
            return tile;
        }
        let Some(data) = self.data(tile) else {
            return tile;
        };
        let points = self.polygons(&data).concat();
        let is_symmetric = points.iter().all(|point| points.contains(&-*point));
        if data.get_flip_h() != data.get_flip_v() && is_symmetric {
            tile.toggled(Tile::FLIP_H | Tile::FLIP_V)
        } else {
            tile
        }
    }

    /// Whether a quarter turn leaves the tile on the cells that it covered.
    pub(crate) fn can_turn(&self, tile: Tile) -> bool {
        if self.0.get_tile_shape() != TileShape::SQUARE {
            return true;
        }
        let is_square = |size: Vector2i| size.x == size.y;
        is_square(self.0.get_tile_size()) && self.picture_size(tile).is_none_or(is_square)
    }

    pub(crate) fn footprint(&self, tile: Tile) -> Footprint {
        if let Some(data) = self.data(tile)
            && let Some(picture_size) = self.picture_size(tile)
        {
            return self.atlas_footprint(&data, picture_size);
        }
        let has_body = self
            .scene(tile)
            .is_some_and(|scene| count_in(&scene, "PhysicsBody2D") > 0);
        Footprint {
            is_solid: has_body,
            ..Footprint::FLAT
        }
    }

    fn atlas_footprint(&self, data: &Gd<TileData>, picture_size: Vector2i) -> Footprint {
        let cell_size = self.0.get_tile_size().to_vector2();
        // The points are in cells. They are pulled in a little, so that an outline on the very edge
        // of the cell claims no neighbour.
        let mut points = self.polygons(data).concat();
        for point in &mut points {
            *point = *point / cell_size * 0.98;
        }
        let is_solid = !points.is_empty();

        if self.0.get_tile_shape() == TileShape::ISOMETRIC {
            for point in &mut points {
                *point = Vector2::new(point.y + point.x, point.y - point.x);
            }
        } else {
            // A picture may overhang its cell by a quarter without claiming the neighbour.
            let middle = -data.get_texture_origin().to_vector2() / cell_size;
            let reach = picture_size.to_vector2() / cell_size / 2.0 - Vector2::splat(0.25);
            points.extend([middle - reach, middle + reach]);
        }

        let nearest = |value: f32| value.round().clamp(-MAX_REACH, MAX_REACH) as i32;
        let mut area = Footprint::FLAT.area;
        for point in points {
            let cell = Cell::new(nearest(point.x), nearest(point.y));
            area = area.union(Rect::of_cell(cell));
        }
        Footprint { area, is_solid }
    }

    fn picture_size(&self, tile: Tile) -> Option<Vector2i> {
        Some(self.region(tile)?.size)
    }

    /// The tile's collision polygons on all physics layers, in pixels.
    pub(super) fn polygons(&self, data: &Gd<TileData>) -> Vec<Vec<Vector2>> {
        let mut polygons = Vec::new();
        for layer in 0..self.0.get_physics_layers_count() {
            for index in 0..data.get_collision_polygons_count(layer) {
                polygons.push(data.get_collision_polygon_points(layer, index).to_vec());
            }
        }
        polygons
    }
}

/// The shoelace formula.
fn polygon_area(points: &[Vector2]) -> f32 {
    let edges = points.iter().zip(points.iter().cycle().skip(1));
    edges.map(|(from, &to)| from.cross(to)).sum::<f32>().abs() / 2.0
}
