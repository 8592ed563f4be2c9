//! How the cells of a map touch when they are shown as hexagons.

use super::{Exits, Ground};
use crate::grid::{Cell, Rect};

/// The six steps in axial coordinates, each next to the one before.
pub(super) const AXIAL_STEPS: [Cell; 6] = [
    Cell::new(1, 0),
    Cell::new(0, 1),
    Cell::new(-1, 1),
    Cell::new(-1, 0),
    Cell::new(0, -1),
    Cell::new(1, -1),
];

/// Stacked hexagons. Each odd row lies half a cell to the right or, if `upright`, each odd column
/// lies half a cell lower.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Hexagons {
    pub upright: bool,
}

impl Hexagons {
    /// Coordinates in which a step is the same offset from every cell.
    pub(crate) fn axial_of(self, cell: Cell) -> Cell {
        let Cell { x, y } = self.as_rows(cell);
        Cell::new(x.wrapping_sub(y >> 1), y)
    }

    pub(crate) fn cell_of(self, axial: Cell) -> Cell {
        self.as_rows(Cell::new(axial.x.wrapping_add(axial.y >> 1), axial.y))
    }

    fn as_rows(self, cell: Cell) -> Cell {
        if self.upright {
            cell.transposed()
        } else {
            cell
        }
    }
}

/// Steps through the six sides of a hexagon.
pub struct HexagonSteps<'a, G>(pub &'a G, pub Hexagons);

impl<G: Ground> Exits for HexagonSteps<'_, G> {
    fn bounds(&self) -> Rect {
        self.0.bounds()
    }

    fn is_open(&self, cell: Cell) -> bool {
        self.0.cost(cell) > 0
    }

    fn is_dead_end(&self, cell: Cell) -> bool {
        self.0.has_solid(cell)
    }

    #[inline]
    fn for_each_exit(&self, cell: Cell, mut visit: impl FnMut(Cell, u32)) {
        let axial = self.1.axial_of(cell);
        for step in AXIAL_STEPS {
            let next = self.1.cell_of(axial + step);
            let cost = self.0.cost(next);
            if cost > 0 {
                visit(next, cost);
            }
        }
    }

    fn highest_cost(&self) -> u32 {
        self.0.highest_cost()
    }

    fn estimate(&self, from: Cell, to: Cell) -> u32 {
        let Cell { x, y } = self.1.axial_of(to) - self.1.axial_of(from);
        (x.unsigned_abs() + y.unsigned_abs() + (x + y).unsigned_abs()) / 2
    }
}
