//! The second step of cutting chambers: merges the basins that are small, or wide open to each
//! other.

use super::Basin;
use crate::grid::{Border, BorderTally};

/// A basin smaller than this merges with a neighbour, however narrow the way between them.
const SMALL: u32 = 45;
/// Basins that are not small never merge into one larger than this, however open they are.
const LARGE: u32 = 420;
/// Basins merge if the [`openness`] of their border is at least this.
const WIDE_OPEN: u64 = 40;

/// Merges in rounds, the most open borders first. Returns the basin that each ended up in.
pub(super) fn merge(basins: &mut [Basin], mut borders: Vec<Border>) -> Vec<u32> {
    let mut merged_into: Vec<u32> = (0..basins.len() as u32).collect();
    loop {
        // Basins only grow, so a pair that is too large together needs no more measuring.
        borders.retain(|border| {
            let a = basins[border.a as usize].area;
            let b = basins[border.b as usize].area;
            a.min(b) < SMALL || a + b <= LARGE
        });
        if !merge_one_round(basins, &borders, &mut merged_into) {
            break;
        }
        let mut tally = BorderTally::new(basins.len());
        for Border { a, b, length } in borders {
            tally.add(merged_into[a as usize], merged_into[b as usize], length);
        }
        borders = tally.borders;
    }
    // A basin may have merged into one that later merged again. A basin always merges into an
    // earlier one, so a single pass in order follows each such chain to its end.
    for basin in 0..merged_into.len() {
        merged_into[basin] = merged_into[merged_into[basin] as usize];
    }
    merged_into
}

/// Returns whether any basins merged.
fn merge_one_round(basins: &mut [Basin], borders: &[Border], merged_into: &mut [u32]) -> bool {
    // A key is one number, which sorts fast. Its high half is the inverted openness, so that the
    // most open border comes first. Its low half is the border's index.
    let mut keys: Vec<u64> = Vec::new();
    for (index, border) in (0..).zip(borders) {
        let smaller_area = basins[border.a as usize]
            .area
            .min(basins[border.b as usize].area);
        let openness = openness(border, smaller_area);
        if smaller_area < SMALL || openness >= WIDE_OPEN {
            keys.push((!openness << 32) | index);
        }
    }
    if keys.is_empty() {
        return false;
    }
    keys.sort_unstable();

    // A basin that has changed waits for the next round, when its borders are measured anew.
    let mut has_changed = vec![false; basins.len()];
    for key in keys {
        let border = borders[key as u32 as usize];
        let a = border.a as usize;
        let b = border.b as usize;
        if !has_changed[a] && !has_changed[b] {
            has_changed[a] = true;
            has_changed[b] = true;
            basins[a] = combined(basins[a], basins[b]);
            basins[b].area = 0;
            merged_into[b] = border.a;
        }
    }
    true
}

/// The square of the border's length, as a percentage of the smaller basin's area. In effect, this
/// compares the border's length with that basin's width.
fn openness(border: &Border, smaller_area: u32) -> u64 {
    u64::from(border.length).pow(2) * 100 / u64::from(smaller_area)
}

/// The two basins as one, which has the centre of the more open one.
fn combined(a: Basin, b: Basin) -> Basin {
    let more_open = if b.clearance > a.clearance { b } else { a };
    Basin {
        area: a.area + b.area,
        ..more_open
    }
}
