//! Turns the mesh's rectangles into polygons, with a vertex wherever another rectangle's corner
//! touches a side.

use super::inset_grid::BLOCK;
use crate::grid::{Cell, Grid, Rect, Side};

/// The polygons of one block.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Patch {
    /// In cells: cell (0, 0) reaches from `[0.0, 0.0]` to `[1.0, 1.0]`.
    pub vertices: Vec<[f64; 2]>,
    /// Indices of vertices, clockwise on screen. The first three are never in line, as Godot takes
    /// the polygon's facing from them.
    pub polygons: Vec<Vec<i32>>,
    /// The move cost of each polygon.
    pub costs: Vec<u32>,
}

/// The polygons of one block. `rects` gives the rectangles of the block at an offset from it, and
/// `position` the place of a corner in cells.
pub(super) fn trace<'a>(
    rects: impl Fn(Cell) -> &'a [Rect],
    position: impl Fn(Cell) -> [f64; 2],
) -> Patch {
    let own = Cell::default();
    let mut patch = Patch::default();
    let mut vertex_at = Grid::new(Cell::splat(BLOCK + 1), None);
    for block in std::iter::once(own).chain(own.neighbors()) {
        let moved = rects(block).iter().map(|rect| rect.moved(block * BLOCK));
        for corner in moved.flat_map(corners) {
            // Most of a neighbour's corners lie outside the grid.
            let is_new_vertex = vertex_at.get(corner) == Some(None);
            if is_new_vertex {
                vertex_at[corner] = Some(patch.vertices.len() as i32);
                patch.vertices.push(position(corner));
            }
        }
    }
    for &rect in rects(own) {
        patch.polygons.push(polygon_around(rect, &vertex_at));
    }
    patch
}

/// The index of every vertex on the rectangle's outline, clockwise.
fn polygon_around(rect: Rect, vertex_at: &Grid<Option<i32>>) -> Vec<i32> {
    let mut polygon = Vec::new();
    for (corner, side) in corners(rect).into_iter().zip(Side::ALL) {
        let length = if side.is_sideways() {
            rect.height()
        } else {
            rect.width()
        };
        let along = side.clockwise().step();
        for steps in 0..length {
            if let Some(vertex) = vertex_at[corner + along * steps] {
                polygon.push(vertex);
            }
        }
    }
    // With the top left corner in second place, the first three vertices are not in line.
    polygon.rotate_right(1);
    polygon
}

/// The sides of a block on which a change of its rectangles moves the neighbour's vertices.
pub(super) fn neighbors_affected(old: &[Rect], new: &[Rect]) -> impl Iterator<Item = Side> {
    let on_border = |rects: &[Rect], side: Side| -> Vec<Cell> {
        let points = Rect::of_size(Cell::splat(BLOCK + 1));
        let all = rects.iter().copied().flat_map(corners);
        all.filter(|&corner| !points.contains(corner + side.step()))
            .collect()
    };
    Side::ALL
        .into_iter()
        .filter(move |&side| on_border(old, side) != on_border(new, side))
}

/// Clockwise from the top left.
fn corners(rect: Rect) -> [Cell; 4] {
    [
        rect.min,
        Cell::new(rect.end.x, rect.min.y),
        rect.end,
        Cell::new(rect.min.x, rect.end.y),
    ]
}
