//! Finds the tiles that are one-way platforms.

use godot::classes::TileData;
use godot::prelude::*;
use mapgen_core::tiles::Tile;

use super::TileSetReader;

/// How far a platform's surface may be from its cell's top corners, in cells.
const TOLERANCE: f32 = 1.0 / 20.0;

impl TileSetReader {
    pub(crate) fn one_way_tiles(&self) -> impl Iterator<Item = Tile> {
        self.all()
            .filter(|tile| self.is_one_way(&tile.data))
            .map(|tile| tile.tile)
    }

    /// Whether all its collision is one-way, and its top is level over most of the cell. A slope is
    /// no platform.
    pub(crate) fn is_one_way(&self, data: &Gd<TileData>) -> bool {
        let is_one_way_on = |layer| {
            (0..data.get_collision_polygons_count(layer))
                .all(|index| data.is_collision_polygon_one_way(layer, index))
        };
        if !(0..self.0.get_physics_layers_count()).all(is_one_way_on) {
            return false;
        }
        let cell = self.0.get_tile_size().to_vector2();
        let mut points = self.polygons(data).concat();
        let top = points
            .iter()
            .map(|point| point.y)
            .fold(f32::INFINITY, f32::min);
        points.retain(|point| point.y - top <= TOLERANCE * cell.y);
        points
            .iter()
            .any(|left| points.iter().any(|right| right.x - left.x > cell.x / 2.0))
    }

    /// Whether a row of this tile has no gaps.
    pub(crate) fn spans_its_cell(&self, tile: Tile) -> bool {
        let outline = self.outline(tile).unwrap_or_default();
        [-0.5, 0.5].iter().all(|edge| {
            outline
                .iter()
                .any(|point| (point.x - edge).abs() <= TOLERANCE)
        })
    }

    /// Whether the tile holds a body as the guarantee of a side view assumes: one-way, and all along
    /// the top of its cell.
    pub(crate) fn is_whole_platform(&self, tile: Tile) -> bool {
        let Some(outline) = self.outline(tile) else {
            return false;
        };
        let has_corner = |x| {
            outline
                .iter()
                .any(|point| point.distance_to(Vector2::new(x, -0.5)) <= TOLERANCE)
        };
        let is_in_cell = |point: &Vector2| point.x.abs().max(point.y.abs()) <= 0.5 + TOLERANCE;
        self.data(tile).is_some_and(|data| self.is_one_way(&data))
            && tile == tile.untransformed()
            && has_corner(-0.5)
            && has_corner(0.5)
            && outline.iter().all(is_in_cell)
    }
}
