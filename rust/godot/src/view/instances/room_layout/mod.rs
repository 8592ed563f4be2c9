//! Turns and mirrors an instance of a painted prefab, so that it lies where the map has it.

mod node_kinds;
mod room_turn;

use godot::classes::TileMapLayer;
use godot::prelude::*;
use mapgen_core::grid::Cell;
use mapgen_core::tiles::{Tile, TileGrid};

use crate::engine::{to_cell, to_vector, transform_within};
use crate::resources::{TileSetReader, layers_in};
use crate::view::TileGeometry;
use crate::view::layers::tile_writer::put_tile;
use crate::view::placed_rooms::PlacedRoom;
use room_turn::RoomTurn;

impl PlacedRoom {
    /// An instance with no tiles yet, to be added to the layer of `floor`.
    pub(super) fn instantiate(&self, floor: &TileGeometry) -> Option<Gd<Node>> {
        let root = self.painted.instantiate()?;
        let mut layers = layers_in(&root);
        // The room's `_init` may have freed the floor layer.
        if floor.layer.is_instance_valid()
            && let Some(first) = layers.first()
        {
            self.painted.align_layers(&layers);
            self.move_contents(&root, first);
            self.align(&root, first, floor);
        }
        for layer in &mut layers {
            layer.clear();
        }
        Some(root)
    }

    /// The floor layer's coordinates of the instance's own (0, 0).
    fn anchor(&self) -> Cell {
        let tile_grid = self.painted.tile_grid;
        let coords =
            tile_grid.to_layer(self.placement.locate(Cell::default() - self.painted.corner));
        // Where rows or columns are staggered, only a shift by whole pairs keeps a shape.
        if tile_grid == TileGrid::Square {
            coords
        } else {
            Cell::new(coords.x & !1, coords.y & !1)
        }
    }

    /// The coordinates on the instance's layers of a cell of the room's text.
    fn coords_of(&self, place: Cell) -> Cell {
        let cell = self.placement.locate(place);
        self.painted.tile_grid.to_layer(cell) - self.anchor()
    }

    /// Shows or hides the tiles of one cell of the room's text.
    pub(super) fn paint(&self, layers: &mut [Gd<TileMapLayer>], place: Cell, is_shown: bool) {
        for &(layer, tile) in &self.painted.cells[place].tiles {
            let Some(layer) = layers.get_mut(layer) else {
                continue;
            };
            let coords = self.coords_of(place);
            if is_shown {
                let tiles = TileSetReader(layer.get_tile_set().unwrap_or_default());
                put_tile(layer, coords, self.oriented(tile, &tiles));
            } else {
                layer.erase_cell(to_vector(coords));
            }
        }
    }

    /// The tile, turned and mirrored with the room as far as it can be.
    fn oriented(&self, tile: Tile, tiles: &TileSetReader) -> Tile {
        // A scene tile stays upright, like every other thing in the room.
        if tiles.atlas(tile.source.into()).is_none() {
            return tile;
        }
        let mut orientation = self.placement.orientation;
        if orientation.quarter_turns % 2 == 1 && !tiles.can_turn(tile) {
            orientation.quarter_turns = 0;
        }
        tiles.drawn_rightly(self.painted.tile_grid.orient(tile, orientation))
    }

    /// Lays the instance's grid on the floor layer's.
    fn align(&self, root: &Gd<Node>, first: &Gd<TileMapLayer>, floor: &TileGeometry) {
        let size_of =
            |layer: &Gd<TileMapLayer>| layer.get_tile_set().unwrap_or_default().get_tile_size();
        let scale = floor.tile_set.get_tile_size().to_vector2() / size_of(first).to_vector2();
        let origin = floor.cell_to_local(floor.tile_grid.to_cell(self.anchor()))
            - floor.cell_to_local(Cell::default());
        let grid = Transform2D::from_angle_scale_skew_origin(0.0, scale, 0.0, origin);
        // A root with no transform cannot carry its children along.
        let movers = if root.is_class("Node2D") {
            array![root]
        } else {
            root.get_children()
        };
        let shift = grid * transform_within(&first.clone().upcast(), Some(root)).affine_inverse();
        for node in movers.iter_shared() {
            let is_root = node == *root;
            let Ok(mut node) = node.try_cast::<Node2D>() else {
                continue;
            };
            let transform = if is_root {
                shift
            } else {
                floor.transform() * shift * node.get_transform()
            };
            node.set_transform(transform);
        }
    }

    /// Moves each node in the room to its cell's new place.
    fn move_contents(&self, root: &Gd<Node>, first: &Gd<TileMapLayer>) {
        let middle = |x, y| {
            let coords = self.painted.tile_grid.to_layer(Cell::new(x, y));
            first.map_to_local(to_vector(coords))
        };
        // Steps of two cells even out the stagger of hexagons.
        let right = middle(2, 0) - middle(0, 0);
        let down = middle(0, 2) - middle(0, 0);
        let plane = Transform2D::from_cols(right, down, Vector2::ZERO);
        let axis = |x, y| to_vector(self.placement.orientation.apply(Cell::new(x, y))).to_vector2();
        let in_cells = Transform2D::from_cols(axis(1, 0), axis(0, 1), Vector2::ZERO);

        let new_middle = |coords: Vector2i| {
            let place = self.painted.tile_grid.to_cell(to_cell(coords)) - self.painted.corner;
            first.map_to_local(to_vector(self.coords_of(place)))
        };
        let room = RoomTurn {
            root,
            grid: first,
            turn: plane * in_cells * plane.affine_inverse(),
            new_middle: &new_middle,
        };
        room.apply();
    }
}
