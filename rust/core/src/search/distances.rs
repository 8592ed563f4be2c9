//! Distances from some cells to all others, for `get_distance_map` and `min_start_distance`.

use super::Walk;
use crate::grid::{Cell, Grid, Rect};

/// The cost of the cheapest 4-way walk from a source to each cell, or -1. No walk enters a cell of `avoid`.
pub fn distance_map(map: &impl Walk, sources: &[Cell], avoid: &[Cell]) -> Grid<i32> {
    flood_distances(
        map.cells().bounds(),
        sources,
        avoid,
        map.highest_cost(),
        |cell| map.cost(cell),
    )
}

/// The same for any costs up to `highest_cost`. A cell that costs 0 cannot be entered, and is no source.
pub fn flood_distances(
    bounds: Rect,
    sources: &[Cell],
    avoid: &[Cell],
    highest_cost: u32,
    cost: impl Fn(Cell) -> u32,
) -> Grid<i32> {
    let mut distances = Grid::new(bounds.size(), -1);
    let avoided = || avoid.iter().filter(|&&cell| bounds.contains(cell));
    avoided().for_each(|&cell| distances[cell] = i32::MAX);
    // A cell costs the same from every side, so the first way that reaches it is the cheapest.
    let mut buckets = vec![Vec::new(); (highest_cost as usize + 1).next_power_of_two()];
    buckets[0].extend(
        sources
            .iter()
            .filter(|&&cell| bounds.contains(cell) && cost(cell) > 0),
    );
    buckets[0].iter().for_each(|&cell| distances[cell] = 0);
    let mask = buckets.len() - 1;
    let mut waiting = buckets[0].len();
    let mut distance = 0;
    while waiting > 0 {
        while let Some(cell) = buckets[distance & mask].pop() {
            waiting -= 1;
            for next in Cell::neighbors(cell) {
                if let (Some(-1), step @ 1..) = (distances.get(next), cost(next) as usize) {
                    distances[next] = (distance + step) as i32;
                    buckets[(distance + step) & mask].push(next);
                    waiting += 1;
                }
            }
        }
        distance += 1;
    }
    avoided().for_each(|&cell| distances[cell] = if distances[cell] == 0 { 0 } else { -1 });
    distances
}
