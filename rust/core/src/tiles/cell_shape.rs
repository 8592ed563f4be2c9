//! A cell in pixels, and how much of it a tile's collision covers.

use super::Tile;
use crate::grid::{Cell, Rect};

/// Points are measured from the middle of a cell, with this many units to a pixel.
pub const UNITS_PER_PIXEL: i32 = 16;

/// The rectangle or the diamond that a tile stands on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CellShape {
    /// In pixels.
    pub size: Cell,
    pub is_diamond: bool,
}

/// What a tile's collision polygons do to its cell.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Collision {
    #[default]
    None,
    /// A body could get into some of the cell.
    Partial,
    Whole,
    /// The polygons reach well into another cell.
    Overhanging,
}

impl CellShape {
    /// Divides the cell into `parts` by `parts` squares, and gives the middle of one. The point is
    /// in the tile as its TileSet has it, so the cell's flips are undone.
    pub(super) fn point(self, square: Cell, parts: i32, tile: Tile) -> Cell {
        let across = i64::from(2 * square.x + 1 - parts);
        let down = i64::from(2 * square.y + 1 - parts);
        let (x, y) = if self.is_diamond {
            (across - down, across + down)
        } else {
            (2 * across, 2 * down)
        };
        let to_units = |value: i64, pixels: i32| {
            (value * i64::from(pixels) * i64::from(UNITS_PER_PIXEL) / i64::from(4 * parts)) as i32
        };
        let mut point = Cell::new(to_units(x, self.size.x), to_units(y, self.size.y));
        if tile.alternative & Tile::FLIP_H != 0 {
            point.x = -point.x;
        }
        if tile.alternative & Tile::FLIP_V != 0 {
            point.y = -point.y;
        }
        if tile.alternative & Tile::TRANSPOSE != 0 {
            point = point.transposed();
        }
        point
    }

    pub fn collision(self, polygons: &[Vec<Cell>]) -> Collision {
        if polygons.iter().all(|polygon| polygon.len() < 3) {
            return Collision::None;
        }
        let mut points = polygons.iter().flatten();
        if points.any(|&point| self.is_far_outside(point)) {
            return Collision::Overhanging;
        }
        let unturned = Tile {
            source: 0,
            atlas: [0, 0],
            alternative: 0,
        };
        let mut squares = Rect::of_size(Cell::splat(8)).cells();
        if squares.all(|square| covers(polygons, self.point(square, 8, unturned))) {
            Collision::Whole
        } else {
            Collision::Partial
        }
    }

    /// Whether the point is over 30% further from the middle than the cell's edge is. Polygons that
    /// are drawn by mouse often miss the edge by a pixel or two.
    fn is_far_outside(self, point: Cell) -> bool {
        let percent = |value: i32, pixels: i32| {
            i64::from(value).abs() * 200 / (i64::from(pixels.max(1)) * i64::from(UNITS_PER_PIXEL))
        };
        let across = percent(point.x, self.size.x);
        let down = percent(point.y, self.size.y);
        across.max(down) > 130
    }
}

/// Whether the point is inside one of the polygons.
pub(super) fn covers(polygons: &[Vec<Cell>], point: Cell) -> bool {
    // A horizontal ray from a point inside a polygon crosses an odd number of its edges.
    let crosses_ray = |(&from, &to): (&Cell, &Cell)| {
        let edge = to - from;
        let side = i64::from(edge.x) * i64::from(point.y - from.y)
            - i64::from(edge.y) * i64::from(point.x - from.x);
        (from.y > point.y) != (to.y > point.y) && (side > 0) == (edge.y > 0)
    };
    polygons.iter().any(|polygon| {
        let edges = polygon.iter().zip(polygon.iter().cycle().skip(1));
        edges.filter(|&edge| crosses_ray(edge)).count() % 2 == 1
    })
}
