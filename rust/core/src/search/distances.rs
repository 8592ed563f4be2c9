//! Distances from some cells to all others, for `get_distance_map` and `min_start_distance`.

use super::Exits;
use crate::grid::{Cell, Grid};

const UNREACHED: i32 = -1;
/// Lower than any distance, so no way improves on it.
const AVOIDED: i32 = -2;

/// The cost of the cheapest way from any source to each cell, or -1. A way may end in a dead
/// end or a cell of `avoid`, but leads through neither. The corner of the exits' bounds is cell
/// (0, 0) of the grid.
pub fn distance_map(exits: &impl Exits, sources: &[Cell], avoid: &[Cell]) -> Grid<i32> {
    let bounds = exits.bounds();
    let avoided = || avoid.iter().filter(|&&cell| bounds.contains(cell));
    let mut distances = Grid::new(bounds.size(), UNREACHED);
    for &cell in avoided() {
        distances[cell - bounds.min] = AVOIDED;
    }

    // Costs are small whole numbers, so a ring of buckets can stand in for a heap.
    let bucket_count = (exits.highest_cost() as usize + 1).next_power_of_two();
    let bucket_of = |distance: i32| distance as usize & (bucket_count - 1);
    let mut buckets = vec![Vec::new(); bucket_count];
    for &source in sources.iter().filter(|&&cell| exits.is_open(cell)) {
        distances[source - bounds.min] = 0;
        buckets[0].push(source);
    }

    let mut waiting = buckets[0].len();
    let mut distance = 0;
    let mut ways_to_avoided = Vec::new();
    while waiting > 0 {
        let Some(cell) = buckets[bucket_of(distance)].pop() else {
            distance += 1;
            continue;
        };
        waiting -= 1;
        let is_outdated = distances[cell - bounds.min] < distance;
        if is_outdated || (exits.is_dead_end(cell) && distance > 0) {
            continue;
        }
        exits.for_each_exit(cell, |next, cost| {
            let total = distance + cost as i32;
            let known = &mut distances[next - bounds.min];
            if *known == UNREACHED || total < *known {
                *known = total;
                buckets[bucket_of(total)].push(next);
                waiting += 1;
            } else if *known == AVOIDED {
                ways_to_avoided.push((next, total));
            }
        });
    }

    for (cell, total) in ways_to_avoided {
        let known = &mut distances[cell - bounds.min];
        if *known == AVOIDED || total < *known {
            *known = total;
        }
    }
    for &cell in avoided() {
        if distances[cell - bounds.min] == AVOIDED {
            distances[cell - bounds.min] = UNREACHED;
        }
    }
    distances
}
