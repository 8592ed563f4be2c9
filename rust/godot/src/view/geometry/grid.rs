//! Converts between cells and positions on a GridMap.

use godot::classes::GridMap;
use godot::prelude::*;
use mapgen_core::grid::{Cell, Rect};

use crate::engine::global_transform_3d;

/// How a map lies in its GridMap, in that node's own units.
#[derive(Clone, Copy)]
pub(crate) struct GridFrame {
    pub cell_size: Vector3,
    /// The height of the floor.
    pub surface: real,
    /// How far walls reach into a cell of floor.
    pub wall_inset: real,
}

/// It holds a node, so it is made when needed and not kept.
pub(crate) struct GridGeometry {
    pub grid: Gd<GridMap>,
    pub frame: GridFrame,
    /// The GridMap's cell that counts as (0, 0). It is another for a chunk.
    pub corner: Cell,
}

impl GridGeometry {
    /// From the GridMap's own space to the world.
    pub(crate) fn transform(&self) -> Transform3D {
        global_transform_3d(&self.grid.clone().upcast())
    }

    /// From the floor, with lengths as in the world and the GridMap's axes, to the world.
    pub(crate) fn floor_to_global(&self) -> Transform3D {
        let transform = self.transform();
        let turn = if transform.basis.determinant() == 0.0 {
            Basis::IDENTITY
        } else {
            transform.basis.orthonormalized()
        };
        Transform3D::new(turn, transform * (Vector3::UP * self.frame.surface))
    }

    /// From a plane where each cell is a unit square to the floor.
    pub(crate) fn plane(&self) -> Transform2D {
        let basis = self.transform().basis;
        let size = self.frame.cell_size;
        let cell = Vector2::new(
            size.x * basis.col_a().length(),
            size.z * basis.col_c().length(),
        );
        let corner = Vector2::new(self.corner.x as real, self.corner.y as real);
        Transform2D::IDENTITY.scaled(cell).translated(corner * cell)
    }

    /// The place on the floor that lies beneath a point of the world.
    pub(crate) fn to_floor(&self, global: Vector3) -> Vector2 {
        let local = self.floor_to_global().affine_inverse() * global;
        Vector2::new(local.x, local.z)
    }

    /// How far walls reach into a cell of floor, as a length in the world.
    pub(crate) fn wall_inset(&self) -> real {
        self.frame.wall_inset * self.transform().basis.col_a().length()
    }

    /// Stands on the floor in the middle of `area`, with the GridMap's axes and scale.
    pub(crate) fn stand_in(&self, area: Rect) -> Transform3D {
        let in_space = |cell: Cell| Vector3::new(cell.x as real, 0.0, cell.y as real);
        let middle =
            (in_space(area.min + self.corner) + in_space(area.size()) / 2.0) * self.frame.cell_size;
        self.transform()
            .translated_local(middle + Vector3::UP * self.frame.surface)
    }
}
