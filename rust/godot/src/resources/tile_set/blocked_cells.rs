//! Reads which cells a tile's collision lies in, so that paths can go round decor.

use godot::classes::tile_set::TileShape;
use godot::prelude::*;
use mapgen_core::grid::{Cell, Rect};
use mapgen_core::tiles::Tile;

use super::TileSetReader;
use super::shapes::MAX_REACH;

impl TileSetReader {
    /// The cells that the tile blocks as it is flipped, counted from its own. `None` if it does not
    /// collide. Unlike its footprint, they leave out what only its picture covers.
    pub(crate) fn blocked_cells(&self, tile: Tile) -> Option<Rect> {
        let Some(data) = self.data(tile.untransformed()) else {
            let scene = self.footprint(tile.untransformed());
            return scene.is_solid.then_some(scene.area);
        };
        let points = self.polygons(&data).concat().into_iter();
        Rect::around(points.map(|point| self.cell_under(flipped(point, tile))))
    }

    /// `point` is in pixels from the middle of cell (0, 0).
    fn cell_under(&self, point: Vector2) -> Cell {
        // It is pulled in a little, so that an outline on the very edge claims no neighbour.
        let mut place = point / self.0.get_tile_size().to_vector2() * 0.98;
        if self.0.get_tile_shape() == TileShape::ISOMETRIC {
            place = Vector2::new(place.y + place.x, place.y - place.x);
        }
        let nearest = |value: f32| value.round().clamp(-MAX_REACH, MAX_REACH) as i32;
        Cell::new(nearest(place.x), nearest(place.y))
    }
}

/// The engine transposes first.
fn flipped(mut point: Vector2, tile: Tile) -> Vector2 {
    if tile.alternative & Tile::TRANSPOSE != 0 {
        point = Vector2::new(point.y, point.x);
    }
    if tile.alternative & Tile::FLIP_H != 0 {
        point.x = -point.x;
    }
    if tile.alternative & Tile::FLIP_V != 0 {
        point.y = -point.y;
    }
    point
}
