//! A mesh that keeps an agent's radius away from everything solid, for `MapGenNavigation`.
//!
//! The plane is cut into blocks, so that a change rebuilds only those around it. Polygons that
//! touch share whole edges, within a block and between blocks, which is how Godot joins them.

mod hexagon_mesh;
mod inset_grid;
mod outline;
mod partition;
mod square_mesh;

use std::collections::BTreeSet;

pub use inset_grid::Inset;
pub use outline::Patch;

use crate::grid::{Cell, Grid, Rect};
use crate::search::Hexagons;
use hexagon_mesh::HexagonMesh;
use square_mesh::SquareMesh;

pub struct Mesh(ShapedMesh);

enum ShapedMesh {
    Squares(SquareMesh),
    Hexagons(HexagonMesh),
}

impl Mesh {
    /// An empty mesh on squares or diamonds, with the insets along x and y.
    pub fn new(insets: [Inset; 2]) -> Self {
        Self(ShapedMesh::Squares(SquareMesh::new(insets)))
    }

    /// An empty mesh on hexagons. The inset counts in distances from a hexagon's middle to its
    /// sides.
    pub fn on_hexagons(hexagons: Hexagons, inset: Inset) -> Self {
        Self(ShapedMesh::Hexagons(HexagonMesh::new(hexagons, inset)))
    }

    /// Notes that cells of `area` have changed.
    pub fn invalidate(&mut self, area: Rect) {
        match &mut self.0 {
            ShapedMesh::Squares(mesh) => mesh.invalidate(area),
            ShapedMesh::Hexagons(mesh) => mesh.invalidate(area),
        }
    }

    pub fn is_stale(&self) -> bool {
        match &self.0 {
            ShapedMesh::Squares(mesh) => mesh.is_stale(),
            ShapedMesh::Hexagons(mesh) => mesh.is_stale(),
        }
    }

    /// Builds up to `most` stale blocks again. Returns the blocks whose [`Patch`] may differ now.
    ///
    /// `costs_in` gives what each cell of an area costs to enter, or 0 if it cannot be entered. The
    /// area's corner is (0, 0) in that grid.
    pub fn rebuild<T: Copy + Into<u32>>(
        &mut self,
        most: usize,
        mut costs_in: impl FnMut(Rect) -> Grid<T>,
    ) -> BTreeSet<Cell> {
        let mut affected = BTreeSet::new();
        for _ in 0..most {
            if !self.is_stale() {
                break;
            }
            match &mut self.0 {
                ShapedMesh::Squares(mesh) => affected.extend(mesh.rebuild_next(&mut costs_in)),
                ShapedMesh::Hexagons(mesh) => affected.extend(mesh.rebuild_next(&mut costs_in)),
            }
        }
        affected
    }

    pub fn patch(&self, block: Cell) -> Patch {
        match &self.0 {
            ShapedMesh::Squares(mesh) => mesh.patch(block),
            ShapedMesh::Hexagons(mesh) => mesh.patch(block),
        }
    }
}
