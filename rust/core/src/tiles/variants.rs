//! A weighted choice between tiles, or between stacks of meshes.

use super::Tile;
use crate::foundation::{Ratio, Seed};

/// One or more tiles to choose from, in proportion to their probability.
#[derive(Clone, Debug)]
pub struct Variants<T = Tile> {
    tiles: Vec<T>,
    /// The running total of the weights.
    totals: Vec<i64>,
}

impl<T> Variants<T> {
    /// `None` if there are no tiles. If all have probability 0, they are equally likely.
    pub fn new(weighted: impl IntoIterator<Item = (T, Ratio)>) -> Option<Self> {
        let (tiles, weights): (Vec<T>, Vec<Ratio>) = weighted.into_iter().unzip();
        if tiles.is_empty() {
            return None;
        }
        let are_all_zero = weights.iter().all(|&weight| weight <= Ratio::ZERO);
        let least_weight = if are_all_zero { 1 } else { 0 };
        let mut totals = Vec::with_capacity(weights.len());
        let mut total = 0;
        for weight in weights {
            total += weight.millionths().clamp(least_weight, 1 << 40);
            totals.push(total);
        }
        Some(Self { tiles, totals })
    }

    pub fn only(tile: T) -> Self {
        Self {
            tiles: vec![tile],
            totals: vec![1],
        }
    }

    pub(super) fn equally(tiles: impl IntoIterator<Item = T>) -> Option<Self> {
        Self::new(tiles.into_iter().map(|tile| (tile, Ratio::ZERO)))
    }

    pub fn all(&self) -> &[T] {
        &self.tiles
    }

    #[inline]
    pub(super) fn choose(&self, seed: impl FnOnce() -> Seed) -> &T {
        if let [only] = &self.tiles[..] {
            return only;
        }
        let sum = self.totals[self.totals.len() - 1];
        // Scales the seed's 64 bits down to a number below `sum`.
        let ticket = ((u128::from(seed().bits()) * sum as u128) >> 64) as i64;
        &self.tiles[self.totals.partition_point(|&total| total <= ticket)]
    }
}

impl Variants {
    pub fn tiles(&self) -> &[Tile] {
        self.all()
    }

    pub(super) fn pick(&self, seed: Seed) -> Tile {
        *self.choose(|| seed)
    }
}
