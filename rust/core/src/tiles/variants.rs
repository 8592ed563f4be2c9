//! A weighted choice between tiles.

use super::Tile;
use crate::foundation::{Ratio, Seed};

/// One or more tiles to choose from, in proportion to their probability.
#[derive(Clone, Debug)]
pub struct Variants {
    tiles: Vec<Tile>,
    /// The running total of the weights.
    totals: Vec<i64>,
}

impl Variants {
    /// `None` if there are no tiles. If all have probability 0, they are equally likely.
    pub fn new(weighted: impl IntoIterator<Item = (Tile, Ratio)>) -> Option<Self> {
        let (tiles, weights): (Vec<Tile>, Vec<Ratio>) = weighted.into_iter().unzip();
        let least = i64::from(weights.iter().all(|&weight| weight <= Ratio::ZERO));
        let totals = weights.iter().scan(0, |total, weight| {
            *total += weight.millionths().clamp(least, 1 << 40);
            Some(*total)
        });
        (!tiles.is_empty()).then(|| Self {
            totals: totals.collect(),
            tiles,
        })
    }

    pub fn only(tile: Tile) -> Self {
        Self {
            tiles: vec![tile],
            totals: vec![1],
        }
    }

    pub fn tiles(&self) -> &[Tile] {
        &self.tiles
    }

    pub(super) fn pick(&self, seed: Seed) -> Tile {
        let sum = self.totals[self.totals.len() - 1];
        let ticket = ((u128::from(seed.bits()) * sum as u128) >> 64) as i64;
        self.tiles[self.totals.partition_point(|&total| total <= ticket)]
    }
}
