//! The cells of a rectangle in reading order. In a `for` loop, this is several times as fast as a
//! `flat_map` of two ranges.

use super::{Cell, Rect};

impl Rect {
    /// Every cell, in reading order.
    pub fn cells(self) -> impl Iterator<Item = Cell> + Clone {
        Cells::of(self)
    }
}

#[derive(Clone)]
struct Cells {
    rect: Rect,
    next: Cell,
}

impl Cells {
    fn of(rect: Rect) -> Self {
        let rect = if rect.is_empty() {
            Rect::default()
        } else {
            rect
        };
        Self {
            rect,
            next: rect.min,
        }
    }
}

impl Iterator for Cells {
    type Item = Cell;

    #[inline]
    fn next(&mut self) -> Option<Cell> {
        let cell = self.next;
        if cell.y == self.rect.end.y {
            return None;
        }
        self.next.x += 1;
        if self.next.x == self.rect.end.x {
            self.next = Cell::new(self.rect.min.x, cell.y + 1);
        }
        Some(cell)
    }
}
