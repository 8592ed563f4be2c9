//! Sight on hexagons: the shadowcasting of `sight.rs`, in six wedges of axial coordinates.

use super::hexagons::AXIAL_STEPS;
use super::sight::{Beam, Wedge};
use super::{Hexagons, See};
use crate::grid::Cell;

impl Hexagons {
    /// The cells seen from `origin` that are at most `radius` steps away, in reading order.
    pub fn field_of_view(self, cells: &impl See, origin: Cell, radius: i32) -> Vec<Cell> {
        if !cells.has_cell(origin) || radius < 0 {
            return Vec::new();
        }
        let axial_cells = AxialCells(cells, self);
        let mut seen = vec![origin];
        for wedge in axial_cells.wedges(origin) {
            wedge.cast(Beam::SIXTH, radius, |axial| {
                if axial_cells.has_cell(axial) {
                    seen.push(self.cell_of(axial));
                }
            });
        }
        seen.sort_unstable();
        // The six straight lines belong to two wedges each.
        seen.dedup();
        seen
    }

    /// Whether `to` is in an unlimited field of view from `from`.
    pub fn has_line_of_sight(self, cells: &impl See, from: Cell, to: Cell) -> bool {
        if !cells.has_cell(from) || !cells.has_cell(to) {
            return false;
        }
        let target = self.axial_of(to);
        let offset = target - self.axial_of(from);
        let mut seen = from == to;
        for wedge in AxialCells(cells, self).wedges(from) {
            // Solves `offset = ahead * depth + across * column`.
            let depth = offset.x * wedge.across.y - offset.y * wedge.across.x;
            let column = offset.y * wedge.ahead.x - offset.x * wedge.ahead.y;
            if depth > 0 && (0..=depth).contains(&column) {
                let beam = Beam::SIXTH.within(column, column, depth);
                wedge.cast(beam, depth, |axial| seen |= axial == target);
            }
        }
        seen
    }
}

/// Cells that are asked for by their axial coordinates.
struct AxialCells<'a, T>(&'a T, Hexagons);

impl<T: See> AxialCells<'_, T> {
    fn wedges(&self, origin: Cell) -> [Wedge<'_, Self>; 6] {
        std::array::from_fn(|index| Wedge {
            cells: self,
            origin: self.1.axial_of(origin),
            ahead: AXIAL_STEPS[index],
            across: AXIAL_STEPS[(index + 2) % 6],
        })
    }
}

impl<T: See> See for AxialCells<'_, T> {
    fn has_cell(&self, axial: Cell) -> bool {
        self.0.has_cell(self.1.cell_of(axial))
    }

    fn is_clear(&self, axial: Cell) -> bool {
        self.0.is_clear(self.1.cell_of(axial))
    }
}
