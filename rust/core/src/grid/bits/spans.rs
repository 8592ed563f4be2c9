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
        (0..self.size.y).flat_map(|y| {
            self.spans(y)
                .flat_map(move |xs| xs.map(move |x| Cell::new(x, y)))
        })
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
