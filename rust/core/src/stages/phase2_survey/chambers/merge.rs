//! The second step of cutting chambers: merges the basins that are small, or wide open to each other.

use super::Basin;
use crate::grid::{Border, BorderTally};

/// A smaller chamber merges with a neighbour, however narrow the way between them.
const SMALL: u32 = 45;
/// Chambers do not merge into one larger than this, however open they are.
const LARGE: u32 = 420;
const WIDE_OPEN: u64 = 40;

/// Merges in rounds, the most open borders first. Returns the basin that each ended up in.
pub(super) fn merge(basins: &mut [Basin], mut borders: Vec<Border>) -> Vec<u32> {
    let mut merged_into: Vec<u32> = (0..basins.len() as u32).collect();
    loop {
        // Basins only grow, so those that are too large together need no more measuring.
        borders.retain(|border| {
            let a = basins[border.a as usize].area;
            let b = basins[border.b as usize].area;
            a.min(b) < SMALL || a + b <= LARGE
        });
        let rank = |(index, border): (u64, &Border)| Some(!urgency(border, basins)? << 32 | index);
        let mut due: Vec<u64> = (0..).zip(&borders).filter_map(rank).collect();
        if due.is_empty() {
            break;
        }
        due.sort_unstable();
        // A basin that has grown waits for the next round, when its borders are measured anew.
        let mut changed = vec![false; basins.len()];
        for border in due.into_iter().map(|rank| borders[rank as u32 as usize]) {
            let a = border.a as usize;
            let b = border.b as usize;
            if !changed[a] && !changed[b] {
                changed[a] = true;
                changed[b] = true;
                let higher = if basins[b].clearance > basins[a].clearance {
                    basins[b]
                } else {
                    basins[a]
                };
                basins[a] = Basin {
                    area: basins[a].area + std::mem::take(&mut basins[b].area),
                    ..higher
                };
                merged_into[b] = a as u32;
            }
        }
        let mut tally = BorderTally::new(basins.len());
        for Border { a, b, length } in borders {
            tally.add(merged_into[a as usize], merged_into[b as usize], length);
        }
        borders = tally.borders;
    }
    // A basin always merges into an earlier one, whose own fate is settled by the time it is looked up.
    for basin in 0..merged_into.len() {
        merged_into[basin] = merged_into[merged_into[basin] as usize];
    }
    merged_into
}

/// How open the border is, if its basins should merge: its length against the smaller one's width, both squared.
fn urgency(border: &Border, basins: &[Basin]) -> Option<u64> {
    let smaller = basins[border.a as usize]
        .area
        .min(basins[border.b as usize].area);
    let openness = u64::from(border.length).pow(2) * 100 / u64::from(smaller);
    (smaller < SMALL || openness >= WIDE_OPEN).then_some(openness)
}
