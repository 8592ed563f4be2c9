//! The mesh on squares and diamonds: large rectangles, each of one cost.

use std::collections::{BTreeMap, BTreeSet};

use super::inset_grid::{BLOCK, InsetGrid};
use super::{Inset, Patch, outline, partition};
use crate::grid::{Cell, Grid, Rect};

pub(super) struct SquareMesh {
    inset_grid: InsetGrid,
    /// The blocks that have any rectangle.
    blocks: BTreeMap<Cell, BlockRectangles>,
    /// The blocks that must be built again.
    stale: BTreeSet<Cell>,
}

#[derive(Default, PartialEq)]
struct BlockRectangles {
    /// Measured in pieces of the `inset_grid`.
    rects: Vec<Rect>,
    costs: Vec<u32>,
}

impl SquareMesh {
    pub(super) fn new(insets: [Inset; 2]) -> Self {
        Self {
            inset_grid: InsetGrid::new(insets),
            blocks: BTreeMap::new(),
            stale: BTreeSet::new(),
        }
    }

    pub(super) fn invalidate(&mut self, area: Rect) {
        self.stale
            .extend(self.inset_grid.blocks_reading(area).cells());
    }

    pub(super) fn is_stale(&self) -> bool {
        !self.stale.is_empty()
    }

    /// Builds a stale block again. Returns the blocks whose patch may differ now.
    pub(super) fn rebuild_next<T: Copy + Into<u32>>(
        &mut self,
        costs_in: impl FnOnce(Rect) -> Grid<T>,
    ) -> Vec<Cell> {
        let mut affected = Vec::new();
        let Some(block) = self.stale.pop_first() else {
            return affected;
        };
        let costs = costs_in(self.inset_grid.window(block));
        let new = self.rectangles(&costs.converted(T::into));
        let old = self.blocks.remove(&block).unwrap_or_default();
        if new != old {
            affected.push(block);
            for side in outline::neighbors_affected(&old.rects, &new.rects) {
                affected.push(block + side.step());
            }
        }
        if !new.rects.is_empty() {
            self.blocks.insert(block, new);
        }
        affected
    }

    pub(super) fn patch(&self, block: Cell) -> Patch {
        let Some(own) = self.blocks.get(&block) else {
            return Patch::default();
        };
        let rects = |offset: Cell| match self.blocks.get(&(block + offset)) {
            Some(other) => other.rects.as_slice(),
            None => &[],
        };
        Patch {
            costs: own.costs.clone(),
            ..outline::trace(rects, |corner| self.inset_grid.position(block, corner))
        }
    }

    /// Covers a block, cheapest ground first. A piece costs as much as the dearest cell that an
    /// agent on it touches.
    fn rectangles(&self, costs: &Grid<u32>) -> BlockRectangles {
        let mut block = BlockRectangles::default();
        let mut covered = [0; BLOCK as usize];
        let next_above = |cost: u32| costs.values().iter().filter(|&&other| other > cost).min();
        let mut limit = 0;
        while let Some(&cost) = next_above(limit) {
            limit = cost;
            let is_within_limit = |own| (1..=cost).contains(&own);
            let free = self
                .inset_grid
                .free_rows(&costs.clone().converted(is_within_limit));
            let new = std::array::from_fn(|row| free[row] & !covered[row]);
            covered = free;
            block.rects.extend(partition::rectangles(new));
            block.costs.resize(block.rects.len(), cost);
        }
        block
    }
}
