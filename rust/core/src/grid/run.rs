//! A stretch of cells in one row.

use super::{Cell, Rect};

/// An unbroken stretch of one row, whose cells share a label.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Run {
    pub(super) y: u16,
    pub(super) from: u16,
    /// One past the last column.
    pub(super) to: u16,
    pub label: u32,
}

impl Run {
    pub(crate) fn new(y: i32, from: i32, to: i32, label: u32) -> Self {
        Self {
            y: y as u16,
            from: from as u16,
            to: to as u16,
            label,
        }
    }

    pub(crate) fn rect(self) -> Rect {
        Rect::new(
            Cell::new(self.from.into(), self.y.into()),
            Cell::new(self.len() as i32, 1),
        )
    }

    /// The cells from the left.
    pub(crate) fn cells(self) -> impl Iterator<Item = Cell> {
        (self.from..self.to).map(move |x| Cell::new(x.into(), self.y.into()))
    }

    pub(crate) fn len(self) -> u32 {
        (self.to - self.from).into()
    }
}
