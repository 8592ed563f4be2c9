//! Collision shapes that any number of bodies share. The engine limits how many shapes there are,
//! but not how often each is used.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use godot::classes::tile_set::TileShape;
use godot::classes::{
    ConvexPolygonShape2D, Geometry2D, RectangleShape2D, Shape2D, TileData, TileMapLayer, TileSet,
};
use godot::prelude::*;
use mapgen_core::grid::Cell;
use mapgen_core::tiles::Tile;

use crate::engine::to_vector;

/// A part of a tile's collision.
pub(super) struct TileShapePart {
    pub physics_layer: i32,
    /// `None` if the part fills a square cell, and so can merge with its neighbours.
    pub shape: Option<Gd<Shape2D>>,
    /// `None` unless the collision is one-way.
    pub one_way_margin: Option<f32>,
}

type TileShapeParts = Rc<[TileShapePart]>;

#[derive(Default)]
pub(crate) struct SharedShapes {
    of_tiles: RefCell<HashMap<(InstanceId, Tile), TileShapeParts>>,
    /// By their size in pixels.
    rectangles: RefCell<HashMap<[i32; 2], Gd<Shape2D>>>,
}

impl SharedShapes {
    /// The collision of `tile`, which the layer has at `coords`.
    pub(super) fn of_tile(
        &self,
        layer: &Gd<TileMapLayer>,
        tile_set: &Gd<TileSet>,
        coords: Cell,
        tile: Tile,
    ) -> TileShapeParts {
        let read = || match layer.get_cell_tile_data(to_vector(coords)) {
            Some(data) => parts_of(&data, tile_set, tile).into(),
            None => TileShapeParts::default(),
        };
        let mut known = self.of_tiles.borrow_mut();
        let key = (tile_set.instance_id(), tile);
        known.entry(key).or_insert_with(read).clone()
    }

    pub(super) fn rectangle(&self, size: Vector2i) -> Gd<Shape2D> {
        let make = || {
            let mut shape = RectangleShape2D::new_gd();
            shape.set_size(size.to_vector2());
            shape.upcast()
        };
        let mut known = self.rectangles.borrow_mut();
        known.entry([size.x, size.y]).or_insert_with(make).clone()
    }
}

fn parts_of(data: &Gd<TileData>, tile_set: &Gd<TileSet>, tile: Tile) -> Vec<TileShapePart> {
    let mut parts = Vec::new();
    for physics_layer in 0..tile_set.get_physics_layers_count() {
        for index in 0..data.get_collision_polygons_count(physics_layer) {
            let drawn = data.get_collision_polygon_points(physics_layer, index);
            let points: PackedVector2Array = drawn
                .as_slice()
                .iter()
                .map(|&point| flipped(point, tile))
                .collect();
            let one_way_margin = data
                .is_collision_polygon_one_way(physics_layer, index)
                .then(|| data.get_collision_polygon_one_way_margin(physics_layer, index));
            let shapes = if one_way_margin.is_none() && fills_square(&points, tile_set) {
                vec![None]
            } else {
                convex_shapes(&points).into_iter().map(Some).collect()
            };
            parts.extend(shapes.into_iter().map(|shape| TileShapePart {
                physics_layer,
                shape,
                one_way_margin,
            }));
        }
    }
    parts
}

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

fn fills_square(points: &PackedVector2Array, tile_set: &Gd<TileSet>) -> bool {
    let half = tile_set.get_tile_size().to_vector2() / 2.0;
    let corners = [
        half,
        -half,
        Vector2::new(half.x, -half.y),
        Vector2::new(-half.x, half.y),
    ];
    tile_set.get_tile_shape() == TileShape::SQUARE
        && points.len() == corners.len()
        && corners
            .iter()
            .all(|corner| points.as_slice().contains(corner))
}

fn convex_shapes(points: &PackedVector2Array) -> Vec<Gd<Shape2D>> {
    if points.len() < 3 {
        return Vec::new();
    }
    let mut shapes = Vec::new();
    for piece in Geometry2D::singleton()
        .decompose_polygon_in_convex(points)
        .iter_shared()
    {
        let mut shape = ConvexPolygonShape2D::new_gd();
        shape.set_points(&piece);
        shapes.push(shape.upcast());
    }
    shapes
}
