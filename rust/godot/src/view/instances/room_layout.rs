//! Turns and mirrors an instance of a painted prefab, so that it lies where the map has it.

use godot::classes::TileMapLayer;
use godot::prelude::*;
use mapgen_core::grid::Cell;
use mapgen_core::tiles::{Tile, TileGrid};

use crate::engine::{to_cell, to_vector, transform_within};
use crate::resources::{TileSetReader, layers_in};
use crate::view::Geometry;
use crate::view::layers::tile_writer::put_tile;
use crate::view::placed_rooms::PlacedRoom;

impl PlacedRoom {
    /// An instance with no tiles yet, to be added to the layer of `floor`.
    pub(super) fn instantiate(&self, floor: &Geometry) -> Option<Gd<Node>> {
        let root = self.painted.instantiate()?;
        let mut layers = layers_in(&root);
        // The room's `_init` may have freed the floor layer.
        if floor.layer.is_instance_valid()
            && let Some(first) = layers.first()
        {
            self.painted.align_layers(&layers);
            self.move_contents(&root, &root, first);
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
        for &(layer, tile) in &self.painted.cells[&place].tiles {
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
    fn align(&self, root: &Gd<Node>, first: &Gd<TileMapLayer>, floor: &Geometry) {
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

    /// Moves each thing in the room to its cell's new place, and keeps it upright.
    fn move_contents(&self, group: &Gd<Node>, root: &Gd<Node>, first: &Gd<TileMapLayer>) {
        let to_grid = transform_within(&first.clone().upcast(), Some(root)).affine_inverse()
            * transform_within(group, Some(root));
        for child in group.get_children().iter_shared() {
            let is_folder = ["Node", "Node2D"].contains(&child.get_class().to_string().as_str())
                && child.get_child_count() > 0
                && child.get_script().is_none()
                && child.get_scene_file_path().is_empty();
            if is_folder || child.is_class("TileMapLayer") || child.is_class("TileMap") {
                self.move_contents(&child, root, first);
            } else if child.is_class("Node2D") || child.is_class("Control") {
                let position = to_grid * child.get("position").try_to().unwrap_or(Vector2::ZERO);
                let moved = to_grid.affine_inverse() * self.moved(position, first);
                child.clone().set("position", &moved.to_variant());
            }
        }
    }

    /// Where a position on the layer `reference` comes to lie once the room is turned and mirrored.
    fn moved(&self, position: Vector2, reference: &Gd<TileMapLayer>) -> Vector2 {
        let coords = reference.local_to_map(position);
        let orientation = self.placement.orientation;
        let mut within = position - reference.map_to_local(coords);
        if self.painted.tile_grid == TileGrid::Square {
            let axis = |x, y| to_vector(orientation.apply(Cell::new(x, y))).to_vector2();
            within = axis(1, 0) * within.x + axis(0, 1) * within.y;
        }
        let place = self.painted.tile_grid.to_cell(to_cell(coords)) - self.painted.corner;
        reference.map_to_local(to_vector(self.coords_of(place))) + within
    }
}
