//! The area around the ledges that still want a route. It shrinks as they get one, so that a search
//! for the last few does not spread over the whole map.

use crate::grid::{Cell, Grid, Rect};

pub(super) struct Vicinity {
    radius: i32,
    /// A block has a side of 2 to this power.
    shift: u32,
    /// How many ledges are near each block.
    counts: Grid<u32>,
}

impl Vicinity {
    pub(super) fn new(size: Cell, radius: i32) -> Self {
        let shift = (radius / 2).max(2).ilog2();
        Self {
            radius,
            shift,
            counts: Grid::new(Rect::of_size(size).blocks(1 << shift).size(), 0),
        }
    }

    pub(super) fn add(&mut self, ledge: Rect) {
        for block in self.blocks_near(ledge).cells() {
            self.counts[block] += 1;
        }
    }

    pub(super) fn remove(&mut self, ledge: Rect) {
        for block in self.blocks_near(ledge).cells() {
            self.counts[block] -= 1;
        }
    }

    #[inline]
    pub(super) fn has(&self, cell: Cell) -> bool {
        let block = Cell::new(cell.x >> self.shift, cell.y >> self.shift);
        self.counts.get(block).is_some_and(|count| count > 0)
    }

    fn blocks_near(&self, ledge: Rect) -> Rect {
        let blocks = ledge.grown(self.radius).blocks(1 << self.shift);
        blocks.intersection(self.counts.bounds())
    }
}
