//! The first stage: divides the map among the zones, by weight.

use super::layout::ZoneLayout;
use crate::draft::MapContext;
use crate::foundation::Rng;
use crate::grid::{BitGrid, Cell, Rect};

/// The cells of each zone. Together they cover the map, and no two share a cell.
pub(crate) fn divide(context: &MapContext, zones: &[ZoneLayout]) -> Vec<BitGrid> {
    let whole_map = BitGrid::filled(context.size, Rect::of_size(context.size));
    let mut rng = context.seed.named("zones").rng();
    split(whole_map, zones, &mut rng)
}

/// Cuts `area` in two across its longer side, with a part for each half of `zones`. Each part is
/// cut again, until every zone has one.
fn split(area: BitGrid, zones: &[ZoneLayout], rng: &mut Rng) -> Vec<BitGrid> {
    if zones.len() == 1 {
        return vec![area];
    }
    let (first_zones, second_zones) = zones.split_at(zones.len() / 2);
    let share = area.count() * total_weight(first_zones) / total_weight(zones);
    let wavy = zones.iter().any(|zone| zone.is_organic);

    let first = cut(&area, share, wavy, rng);
    let second = area.without(&first);
    let mut parts = split(first, first_zones, rng);
    parts.extend(split(second, second_zones, rng));
    parts
}

/// In millionths.
fn total_weight(zones: &[ZoneLayout]) -> i64 {
    zones.iter().map(|zone| zone.weight.millionths()).sum()
}

/// Exactly `share` cells from one end of `area`.
fn cut(area: &BitGrid, share: i64, wavy: bool, rng: &mut Rng) -> BitGrid {
    let mut part = BitGrid::new(area.size());
    let Some(bounds) = area.extent() else {
        return part;
    };
    let upright =
        bounds.width() > bounds.height() || (bounds.width() == bounds.height() && rng.coin());
    // From here on x runs along the longer side.
    let turn = |cell: Cell| if upright { cell } else { cell.transposed() };
    let size = turn(bounds.size());
    let swing = if wavy {
        (size.x.min(size.y) / 6).min(40)
    } else {
        0
    };
    let broad = wave(size.y, swing, swing * 3 / 2, rng);
    let fine = wave(size.y, swing.min(3), 3, rng);
    let from_far_end = rng.coin();
    // How far a cell is from the chosen end, with the waves added.
    let distance = |cell: Cell| {
        let Cell { x, y } = turn(cell - bounds.min);
        let straight = if from_far_end { size.x - 1 - x } else { x };
        (straight + broad[y as usize] + fine[y as usize]) as usize
    };

    // Counts the cells at each distance, and then cuts the counts down to the nearest `share`.
    let mut allowance = vec![0; (size.x + swing * 2 + 1) as usize];
    for row in area.rows() {
        for x in row.min.x..row.end.x {
            allowance[distance(Cell::new(x, row.min.y))] += 1;
        }
    }
    let mut left = share;
    for count in &mut allowance {
        *count = left.min(*count);
        left -= *count;
    }
    for cell in area.cells() {
        let count = &mut allowance[distance(cell)];
        part.set(cell, *count > 0);
        *count -= 1;
    }
    part
}

/// `length` values in `0..=height` that ease from one random knot to the next, `period` apart.
fn wave(length: i32, height: i32, period: i32, rng: &mut Rng) -> Vec<i32> {
    let period = period.max(1);
    let knots: Vec<i32> = (0..length / period + 2)
        .map(|_| rng.between(0, height))
        .collect();
    // The easing is smoothstep, in integers.
    let value_at = |i: i32| {
        let from = knots[(i / period) as usize];
        let to = knots[(i / period) as usize + 1];
        let t = i % period;
        from + (to - from) * t * t * (3 * period - 2 * t) / period.pow(3)
    };
    (0..length).map(value_at).collect()
}
