//! Where a body can go from a cell, and at what cost. Every search gets its moves from here.

use std::borrow::Cow;

use crate::grid::{BitGrid, Cell, Rect};

/// The costs of a straight and a diagonal step. 99/70 is within 0.01% of the square root of two.
const STRAIGHT: u32 = 70;
const DIAGONAL: u32 = 99;

/// The moves that a body can make. An exit may be one-way, and may lead further than the next cell.
pub trait Exits {
    /// Holds every open cell.
    fn bounds(&self) -> Rect;

    /// Whether a body can be in the cell.
    fn is_open(&self, cell: Cell) -> bool;

    /// Whether a path or a distance may begin or end in this open cell, but not lead through it.
    fn is_dead_end(&self, _cell: Cell) -> bool {
        false
    }

    /// Calls `visit` with each open cell that one move leads to, and the move's cost, from 1 up.
    fn for_each_exit(&self, cell: Cell, visit: impl FnMut(Cell, u32));

    /// No exit costs more than this.
    fn highest_cost(&self) -> u32;

    /// A lower bound on the cost of any way between the cells, which steers `find_path`. One move
    /// may change it by no more than that move costs.
    fn estimate(&self, _from: Cell, _to: Cell) -> u32 {
        0
    }

    /// Whether each cell leads to exactly the open cells that share a side with it. The checks of
    /// connection then take short cuts, such as reading 64 cells at a time.
    fn are_plain(&self) -> bool {
        false
    }

    /// The open cells as a set, if they are stored as one.
    fn open_cells(&self) -> Option<&BitGrid> {
        None
    }
}

/// What it costs to enter each cell, however a body gets there.
pub trait Ground {
    fn bounds(&self) -> Rect;

    /// 0 if the cell cannot be entered, as outside the bounds.
    fn cost(&self, cell: Cell) -> u32;

    /// Whether something solid stands on the cell, whatever its ground costs.
    fn has_solid(&self, _cell: Cell) -> bool {
        false
    }

    fn highest_cost(&self) -> u32 {
        1
    }

    /// The cells that can be entered, if they are stored as a set.
    fn open_cells(&self) -> Option<&BitGrid> {
        None
    }
}

/// How a body moves while a map is being made. Every guarantee of connection is about these moves.
pub(crate) fn walking(ground: &impl Ground) -> impl Exits {
    SideSteps(ground)
}

/// The open cells of `exits` as a set, for bounds that begin at (0, 0).
pub(super) fn open_set(exits: &impl Exits) -> Cow<'_, BitGrid> {
    match exits.open_cells() {
        Some(cells) => Cow::Borrowed(cells),
        None => Cow::Owned(BitGrid::from_cells(exits.bounds().size(), |cell| {
            exits.is_open(cell)
        })),
    }
}

/// Steps through the four sides of a cell.
pub struct SideSteps<'a, G>(pub &'a G);

impl<G: Ground> Exits for SideSteps<'_, G> {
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
        for next in cell.neighbors() {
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
        from.x.abs_diff(to.x) + from.y.abs_diff(to.y)
    }

    fn are_plain(&self) -> bool {
        true
    }

    fn open_cells(&self) -> Option<&BitGrid> {
        self.0.open_cells()
    }
}

/// Steps through the sides, and across each corner that has free cells on both sides of it.
pub struct DiagonalSteps<'a, G>(pub &'a G);

impl<G: Ground> Exits for DiagonalSteps<'_, G> {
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
        let ring = cell.ring();
        let side_costs = [0, 2, 4, 6].map(|side| self.0.cost(ring[side]));
        let is_free =
            [0, 1, 2, 3].map(|side| side_costs[side] > 0 && !self.0.has_solid(ring[2 * side]));
        for side in 0..4 {
            if side_costs[side] == 0 {
                continue;
            }
            visit(ring[2 * side], STRAIGHT * side_costs[side]);
            if is_free[side] && is_free[(side + 1) % 4] {
                let corner = ring[2 * side + 1];
                let corner_cost = self.0.cost(corner);
                if corner_cost > 0 {
                    visit(corner, DIAGONAL * corner_cost);
                }
            }
        }
    }

    fn highest_cost(&self) -> u32 {
        DIAGONAL * self.0.highest_cost()
    }

    fn estimate(&self, from: Cell, to: Cell) -> u32 {
        let across = from.x.abs_diff(to.x);
        let down = from.y.abs_diff(to.y);
        (across + down) * STRAIGHT - across.min(down) * (2 * STRAIGHT - DIAGONAL)
    }
}

impl Ground for BitGrid {
    fn bounds(&self) -> Rect {
        BitGrid::bounds(self)
    }

    fn cost(&self, cell: Cell) -> u32 {
        self.has(cell).into()
    }

    fn open_cells(&self) -> Option<&BitGrid> {
        Some(self)
    }
}

/// Even ground, on the cells that pass a test.
pub(crate) struct OpenWhere<Test> {
    pub bounds: Rect,
    /// False outside the bounds.
    pub is_open: Test,
}

impl<Test: Fn(Cell) -> bool> Ground for OpenWhere<Test> {
    fn bounds(&self) -> Rect {
        self.bounds
    }

    fn cost(&self, cell: Cell) -> u32 {
        (self.is_open)(cell).into()
    }
}
