//! A scatter that is painted with patterns, such as a tree of several tiles.
//!
//! A pattern stands on its cell with the middle of its lowest row. Neighbours may overlap, so each
//! place within the patterns has a layer of its own.

use std::collections::BTreeMap;

use super::{MapCells, Tile};
use crate::grid::{Cell, Rect};
use crate::recipe::FeatureId;

#[derive(Clone)]
pub struct ScatterPatterns {
    pub(super) id: FeatureId,
    /// Each pattern's tiles, by their offset from the cell that it stands on.
    patterns: Vec<BTreeMap<Cell, Tile>>,
    /// The layer for each offset. The binding fills them in.
    pub layers: BTreeMap<Cell, usize>,
}

impl ScatterPatterns {
    pub fn new(id: FeatureId, patterns: &[Vec<(Cell, Tile)>]) -> Self {
        let from_foot = |pattern: &Vec<(Cell, Tile)>| {
            let bounds = Rect::around(pattern.iter().map(|&(cell, _)| cell)).unwrap_or_default();
            let foot = Cell::new(bounds.min.x + (bounds.width() - 1) / 2, bounds.end.y - 1);
            pattern
                .iter()
                .map(|&(cell, tile)| (cell - foot, tile))
                .collect()
        };
        let patterns: Vec<BTreeMap<Cell, Tile>> = patterns.iter().map(from_foot).collect();
        let offsets = patterns.iter().flat_map(BTreeMap::keys);
        Self {
            id,
            layers: offsets.map(|&offset| (offset, 0)).collect(),
            patterns,
        }
    }

    pub(super) fn reach(&self) -> i32 {
        let distances = self
            .layers
            .keys()
            .map(|offset| offset.x.abs().max(offset.y.abs()));
        distances.max().unwrap_or(0)
    }

    /// The tiles that the patterns on and around the cell have there.
    pub(super) fn tiles_at(&self, cells: &MapCells, cell: Cell, mut put: impl FnMut(usize, Tile)) {
        for (offset, &layer) in &self.layers {
            let foot = cell - *offset;
            if cells.feature(foot) == self.id {
                let index = cells.seed_at(foot).below(self.patterns.len() as u32);
                if let Some(&tile) = self.patterns[index as usize].get(offset) {
                    put(layer, tile);
                }
            }
        }
    }
}
