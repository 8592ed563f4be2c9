//! Turns the mesh's rectangles into polygons, with a vertex wherever another rectangle's corner touches a side.

use super::inset_grid::BLOCK;
use crate::grid::{Cell, Grid, Rect, Side};

/// The polygons of one block.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Patch {
    /// In cells: cell (0, 0) reaches from `[0.0, 0.0]` to `[1.0, 1.0]`.
    pub vertices: Vec<[f64; 2]>,
    /// Indices of vertices, clockwise on screen. The first three are never in line, as Godot takes the
    /// polygon's facing from them.
    pub polygons: Vec<Vec<i32>>,
}

/// `rects` gives the rectangles of the block that is so many blocks away.
pub(super) fn trace<'a>(
    rects: impl Fn(Cell) -> &'a [Rect],
    position: impl Fn(Cell) -> [f64; 2],
) -> Patch {
    let own = Cell::default();
    let mut patch = Patch::default();
    let mut vertex_at = Grid::new(Cell::splat(BLOCK + 1), None);
    for block in std::iter::once(own).chain(own.neighbors()) {
        for corner in rects(block)
            .iter()
            .flat_map(|rect| corners(rect.moved(block * BLOCK)))
        {
            if vertex_at.get(corner) == Some(None) {
                vertex_at[corner] = Some(patch.vertices.len() as i32);
                patch.vertices.push(position(corner));
            }
        }
    }
    for &rect in rects(own) {
        let lengths = [rect.width(), rect.height(), rect.width(), rect.height()];
        let mut polygon = Vec::new();
        for ((corner, side), length) in corners(rect).into_iter().zip(Side::ALL).zip(lengths) {
            polygon.extend(
                (0..length).filter_map(|step| vertex_at[corner + side.clockwise().step() * step]),
            );
        }
        polygon.rotate_right(1);
        patch.polygons.push(polygon);
    }
    patch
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
