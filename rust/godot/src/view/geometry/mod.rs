//! Converts between cells and positions, for spawns, companions and the coordinate methods.
//!
//! A *flat* position is one on the canvas, or on the floor of a GridMap. Companions need no other.

mod grid;
mod tiles;

use godot::prelude::*;
use mapgen_core::grid::{Cell, Rect};
use mapgen_core::tiles::TileGrid;
use mapgen_core::world::REACH;

use crate::engine::{NodeRef, global_transform, global_transform_3d, to_cell, to_vector};

pub(crate) use grid::{GridFrame, GridGeometry};
pub(crate) use tiles::TileGeometry;

pub(crate) enum Geometry {
    Tiles(TileGeometry),
    Grid(GridGeometry),
}

impl Geometry {
    pub(crate) fn tiles(self) -> Option<TileGeometry> {
        match self {
            Self::Tiles(tiles) => Some(tiles),
            Self::Grid(_) => None,
        }
    }

    pub(crate) fn grid(&self) -> Option<&GridGeometry> {
        match self {
            Self::Tiles(_) => None,
            Self::Grid(grid) => Some(grid),
        }
    }

    pub(crate) fn tile_grid(&self) -> TileGrid {
        match self {
            Self::Tiles(tiles) => tiles.tile_grid,
            Self::Grid(_) => TileGrid::Square,
        }
    }

    /// From a plane where each cell is a unit square to flat positions.
    pub(crate) fn plane(&self) -> Transform2D {
        match self {
            Self::Tiles(tiles) => tiles.transform() * tiles.plane(),
            Self::Grid(grid) => grid.plane(),
        }
    }

    pub(crate) fn cell_to_global(&self, cell: Cell) -> Vector2 {
        match self {
            Self::Tiles(tiles) => tiles.cell_to_global(cell),
            Self::Grid(grid) => grid.plane() * (to_vector(cell).to_vector2() + Vector2::splat(0.5)),
        }
    }

    pub(crate) fn global_to_cell(&self, position: Vector2) -> Cell {
        match self {
            Self::Tiles(tiles) => tiles.global_to_cell(position),
            Self::Grid(grid) => cell_at(grid.plane().affine_inverse() * position),
        }
    }

    pub(crate) fn cells_to_global_rect(&self, cells: Rect2i) -> Rect2 {
        match self {
            Self::Tiles(tiles) => tiles.cells_to_global_rect(cells),
            Self::Grid(grid) => {
                grid.plane() * Rect2::new(cells.position.to_vector2(), cells.size.to_vector2())
            }
        }
    }

    /// On tiles, each cell is one unit wide.
    pub(crate) fn cell_to_global_3d(&self, cell: Cell) -> Vector3 {
        let cell = within_reach(cell);
        match self {
            Self::Tiles(_) => Vector3::new(cell.x as real + 0.5, 0.0, cell.y as real + 0.5),
            Self::Grid(grid) => grid.stand_in(Rect::of_cell(cell)).origin,
        }
    }

    pub(crate) fn global_to_cell_3d(&self, position: Vector3) -> Cell {
        match self {
            Self::Tiles(_) => cell_at(Vector2::new(position.x, position.z)),
            Self::Grid(grid) => self.global_to_cell(grid.to_floor(position)),
        }
    }

    /// A node's flat position. `None` if it is a 2D node and the map is in 3D, or the other way round.
    pub(crate) fn position_of(&self, node: &Gd<Node>) -> Option<Vector2> {
        match self {
            Self::Tiles(_) => node
                .is_class("Node2D")
                .then(|| global_transform(node).origin),
            Self::Grid(grid) => node
                .is_class("Node3D")
                .then(|| grid.to_floor(global_transform_3d(node).origin)),
        }
    }

    /// The cell that a node stands on. For a node beyond the world's reach, it is the nearest cell
    /// within.
    pub(crate) fn cell_of(&self, node: &Gd<Node>) -> Option<Cell> {
        Some(within_reach(self.global_to_cell(self.position_of(node)?)))
    }

    pub(crate) fn cells_of(&self, nodes: &[NodeRef<Node>]) -> Vec<Cell> {
        nodes
            .iter()
            .filter_map(|node| self.cell_of(&node.get()?))
            .collect()
    }
}

fn cell_at(on_plane: Vector2) -> Cell {
    to_cell(on_plane.floor().to_vector2i())
}

fn within_reach(cell: Cell) -> Cell {
    Cell::new(cell.x.clamp(-REACH, REACH), cell.y.clamp(-REACH, REACH))
}
