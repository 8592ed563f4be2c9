//! The terrain of a map in the making, stored so that a column is read at once.

use super::terrain::{Block, BlockColumn, Terrain};
use crate::grid::{BitGrid, Cell, Grid, Rect};

#[derive(Clone, Debug)]
pub(crate) struct BlockGrid {
    bounds: Rect,
    blocks: Grid<Block>,
    /// Row `x` holds column `x`. Each word has 64 cells: passable, supporting and deadly.
    words: Grid<[u64; 3]>,
}

const SOLID_WORD: [u64; 3] = [0, u64::MAX, 0];

impl BlockGrid {
    pub(crate) fn solid(bounds: Rect) -> Self {
        let words_per_column = bounds.height() / 64 + 1;
        Self {
            bounds,
            blocks: Grid::new(bounds.size(), Block::Solid),
            words: Grid::new(Cell::new(words_per_column, bounds.width()), SOLID_WORD),
        }
    }

    /// The cell must lie in the bounds.
    #[inline]
    pub(crate) fn set(&mut self, cell: Cell, block: Block) {
        let local = cell - self.bounds.min;
        self.blocks[local] = block;
        let words = &mut self.words[Cell::new(local.y >> 6, local.x)];
        let bit = local.y & 63;
        let values = [block.lets_pass(), block.supports(), block == Block::Deadly];
        for (word, value) in words.iter_mut().zip(values) {
            *word = *word & !(1 << bit) | u64::from(value) << bit;
        }
    }

    /// The cells that are not solid, counted from the corner of the bounds.
    pub(crate) fn open_cells(&self) -> BitGrid {
        BitGrid::from_cells(self.bounds.size(), |cell| self.blocks[cell] != Block::Solid)
    }

    /// Whether nothing in the rectangle stops or holds a body. It may be up to 63 cells high.
    #[inline]
    pub(crate) fn is_clear(&self, rect: Rect) -> bool {
        let rows = (1 << rect.height()) - 1;
        (rect.min.x..rect.end.x).all(|x| {
            let column = self.column(Cell::new(x, rect.min.y), rows);
            column.passable & !column.supporting & rows == rows
        })
    }

    pub(crate) fn fill(&mut self, rect: Rect, block: Block) {
        for cell in rect.cells() {
            self.set(cell, block);
        }
    }
}

impl Terrain for BlockGrid {
    fn bounds(&self) -> Rect {
        self.bounds
    }

    #[inline]
    fn block(&self, cell: Cell) -> Block {
        self.blocks
            .get(cell - self.bounds.min)
            .unwrap_or(Block::Solid)
    }

    #[inline]
    fn column(&self, top: Cell, _: u64) -> BlockColumn {
        let local = top - self.bounds.min;
        let first = Cell::new(local.y >> 6, local.x);
        let upper = self.words.get(first).unwrap_or(SOLID_WORD);
        let lower = self
            .words
            .get(first + Cell::new(1, 0))
            .unwrap_or(SOLID_WORD);
        let joined = |index: usize| {
            ((u128::from(lower[index]) << 64 | u128::from(upper[index])) >> (local.y & 63)) as u64
        };
        BlockColumn {
            passable: joined(0),
            supporting: joined(1),
            deadly: joined(2),
        }
    }
}
