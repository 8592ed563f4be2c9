//! Lists a set, stretch by stretch.

use std::ops::Range;

use super::BitGrid;
use crate::grid::{Cell, Rect};

impl BitGrid {
    /// The unbroken stretches of the set, in reading order.
    pub(crate) fn rows(&self) -> impl Iterator<Item = Rect> {
        let stretch = |y, xs: Range<i32>| Rect {
            min: Cell::new(xs.start, y),
            end: Cell::new(xs.end, y + 1),
        };
        (0..self.size.y).flat_map(move |y| self.spans(y).map(move |xs| stretch(y, xs)))
    }

    /// The cells of the set, in reading order.
    pub(crate) fn cells(&self) -> impl Iterator<Item = Cell> {
        let mut words = self.words.iter();
        let row_length = 64 * self.stride as i32;
        // The first cell of the word that `bits` is the rest of.
        let mut first = Cell::new(-64, 0);
        let mut bits = 0u64;
        std::iter::from_fn(move || {
            while bits == 0 {
                bits = *words.next()?;
                first.x += 64;
                if first.x == row_length {
                    first = Cell::new(0, first.y + 1);
                }
            }
            let x = first.x + bits.trailing_zeros() as i32;
            bits &= bits - 1;
            Some(Cell::new(x, first.y))
        })
    }

    /// Visits the column of each cell in row `y`, from the left.
    pub(crate) fn for_each_in_row(&self, y: i32, mut visit: impl FnMut(i32)) {
        for (first, &word) in (0..).step_by(64).zip(self.row(y)) {
            let mut bits = word;
            while bits != 0 {
                visit(first + bits.trailing_zeros() as i32);
                bits &= bits - 1;
            }
        }
    }

    /// An upper bound on the number of unbroken stretches in all rows.
    pub(crate) fn span_count(&self) -> usize {
        // A stretch that crosses into another word counts twice.
        self.words
            .iter()
            .map(|word| (word & !(word << 1)).count_ones() as usize)
            .sum()
    }

    /// The unbroken stretches of the set in row `y`, from the left.
    pub(crate) fn spans(&self, y: i32) -> impl Iterator<Item = Range<i32>> {
        let row = self.row(y);
        let mut next_word = 0;
        // A bit of `edges` is set where a cell differs from its left neighbour.
        let mut edges = 0;
        let mut carry = 0;
        let mut next_edge = move || {
            while edges == 0 {
                let word = *row.get(next_word)?;
                edges = word ^ (word << 1 | carry);
                carry = word >> 63;
                next_word += 1;
            }
            let x = (next_word as i32 - 1) * 64 + edges.trailing_zeros() as i32;
            edges &= edges - 1;
            Some(x)
        };
        std::iter::from_fn(move || Some(next_edge()?..next_edge()?))
    }
}
