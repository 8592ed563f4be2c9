//! What the moves ask of the cells.

use crate::grid::{Cell, Rect};
use crate::recipe::{FeatureId, LADDER, PLATFORM, Recipe};

/// What a cell is to a jumping body.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Block {
    Air,
    Solid,
    /// One-way. Its surface is the top of its cell.
    Platform,
    /// It holds only a body that climbs, and has no surface.
    Ladder,
    /// No move may touch it.
    Deadly,
}

impl Block {
    /// What floor with this feature is.
    pub(crate) fn of_feature(id: FeatureId, recipe: &Recipe) -> Self {
        match recipe.feature(id) {
            Some(feature) if feature.name == PLATFORM => Self::Platform,
            Some(feature) if feature.name == LADDER => Self::Ladder,
            Some(feature) if !feature.walkable => Self::Deadly,
            _ => Self::Air,
        }
    }

    pub(crate) fn lets_pass(self) -> bool {
        !matches!(self, Self::Solid | Self::Deadly)
    }

    pub(crate) fn supports(self) -> bool {
        matches!(self, Self::Solid | Self::Platform)
    }
}

/// Up to 64 cells of a column. Bit 0 is the topmost.
#[derive(Clone, Copy, Default)]
pub(crate) struct BlockColumn {
    pub passable: u64,
    pub supporting: u64,
    pub deadly: u64,
}

pub(crate) trait Terrain {
    fn bounds(&self) -> Rect;

    /// Solid outside the bounds.
    fn block(&self, cell: Cell) -> Block;

    /// The 64 cells from `top` down. Only the `wanted` bits must be right.
    fn column(&self, top: Cell, wanted: u64) -> BlockColumn {
        let mut column = BlockColumn::default();
        for bit in wanted.trailing_zeros()..wanted.ilog2() + 1 {
            let block = self.block(top + Cell::new(0, bit as i32));
            column.passable |= u64::from(block.lets_pass()) << bit;
            column.supporting |= u64::from(block.supports()) << bit;
            column.deadly |= u64::from(block == Block::Deadly) << bit;
        }
        column
    }
}
