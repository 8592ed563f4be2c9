//! Finds a pattern that repeats in one situation, such as chequers or a brick wall of three tiles.

use std::collections::HashMap;

use super::samples::Sample;
use crate::grid::{Cell, Rect};
use crate::tiles::example::table::phase;
use crate::tiles::painting::{StackId, commonest};

const LONGEST_PERIOD: i32 = 4;
/// A pattern is looked for among this many samples at most.
const MOST_SAMPLES: usize = 1500;

/// The pattern's size, and its stacks in reading order.
pub(super) fn find(samples: &[Sample]) -> Option<(Cell, Vec<StackId>)> {
    let samples = &samples[..samples.len().min(MOST_SAMPLES)];
    let stacks: HashMap<Cell, StackId> = samples
        .iter()
        .map(|sample| (sample.cell, sample.stack))
        .collect();
    let percent_repeated = |offset: Cell| {
        let mut pairs = 0;
        let mut equal_pairs = 0;
        for sample in samples {
            if let Some(&other) = stacks.get(&(sample.cell + offset)) {
                pairs += 1;
                equal_pairs += i32::from(other == sample.stack);
            }
        }
        if pairs >= 4 {
            100 * equal_pairs / pairs
        } else {
            0
        }
    };
    let period_along = |way: Cell| {
        let by_chance = percent_repeated(way);
        (2..=LONGEST_PERIOD)
            .find(|&cells| percent_repeated(way * cells) >= by_chance + 45)
            .unwrap_or(1)
    };
    let period = Cell::new(period_along(Cell::new(1, 0)), period_along(Cell::new(0, 1)));
    if period == Cell::splat(1) {
        return None;
    }

    // The owner may have shifted the pattern here and there, so whole repeats vote, and not single
    // cells.
    let repeat_at = |sample: &Sample| {
        let mut repeat = vec![0; (period.x * period.y) as usize];
        for cell in Rect::new(sample.cell, period).cells() {
            repeat[phase(cell, period)] = *stacks.get(&cell)?;
        }
        Some(repeat)
    };
    let (repeat, places) = commonest(samples.iter().filter_map(repeat_at))?;
    let is_seen_twice = places as i32 > period.x + period.y;
    is_seen_twice.then_some((period, repeat))
}
