//! Grows and shrinks a set of cells, and finds where it is too narrow.

use super::bits::BitGrid;
use super::geometry::Cell;

impl BitGrid {
    /// The set and every cell that touches it, by a corner too.
    pub(crate) fn dilated(&self) -> BitGrid {
        self.map(|cells| cells.ring.iter().fold(cells.own, |all, word| all | word))
    }

    pub(crate) fn grown(&self, by: i32) -> BitGrid {
        (0..by).fold(self.clone(), |grid, _| grid.dilated())
    }

    /// The set and every cell that shares a side with it.
    pub(crate) fn with_neighbors(&self) -> BitGrid {
        self.map(|cells| {
            let [n, _, e, _, s, _, w, _] = cells.ring;
            cells.own | n | e | s | w
        })
    }

    /// Wherever two cells of the set touch by a corner alone, the lower of the two other cells at
    /// that corner.
    pub(crate) fn pinches(&self) -> BitGrid {
        self.map(|cells| {
            let [n, ne, e, _, _, _, w, nw] = cells.ring;
            !cells.own & n & (e & !ne | w & !nw)
        })
    }

    /// The top left cell of each square of `side` cells that lies in the set.
    pub(crate) fn square_corners(self, side: i32) -> BitGrid {
        (1..side).fold(self, |grid, _| {
            grid.map(|cells| {
                let [_, _, e, se, s, _, _, _] = cells.ring;
                cells.own & e & se & s
            })
        })
    }

    /// The squares of `side` cells whose top left cells are in the set.
    pub(crate) fn squares(self, side: i32) -> BitGrid {
        (1..side).fold(self, |grid, _| {
            grid.map(|cells| {
                let [n, _, _, _, _, _, w, nw] = cells.ring;
                cells.own | w | nw | n
            })
        })
    }

    /// The top left cell of each rectangle of `size` that lies in the set.
    pub(crate) fn rect_corners(self, size: Cell) -> BitGrid {
        let wide = (1..size.x).fold(self, |grid, _| grid.map(|cells| cells.own & cells.ring[2]));
        (1..size.y).fold(wide, |grid, _| grid.map(|cells| cells.own & cells.ring[4]))
    }

    /// The rectangles of `size` whose top left cells are in the set.
    pub(crate) fn rects(self, size: Cell) -> BitGrid {
        let wide = (1..size.x).fold(self, |grid, _| grid.map(|cells| cells.own | cells.ring[6]));
        (1..size.y).fold(wide, |grid, _| grid.map(|cells| cells.own | cells.ring[0]))
    }

    /// The cells outside the set that are in no square of `side` such cells.
    pub(crate) fn gaps_narrower_than(&self, side: i32) -> BitGrid {
        let outside = self.map(|cells| !cells.own);
        let wide_gaps = outside.clone().square_corners(side).squares(side);
        outside.without(&wide_gaps)
    }
}
