//! Distances from some cells to all others, for `get_distance_map` and `min_start_distance`.

use super::Exits;
use crate::grid::{BitGrid, Cell, Grid};

const UNREACHED: i32 = -1;
/// Lower than any distance, so no way improves on it.
const AVOIDED: i32 = -2;

/// The cost of the cheapest way from any source to each cell, or -1. A way may end in a dead
/// end or a cell of `avoid`, but leads through neither. The corner of the exits' bounds is cell
/// (0, 0) of the grid.
pub fn distance_map(exits: &impl Exits, sources: &[Cell], avoid: &[Cell]) -> Grid<i32> {
    if let Some(open) = exits.open_cells() {
        return side_steps(open, sources, avoid);
    }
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

/// [`distance_map`] where each step to a side costs 1. That is a breadth-first search, which is several
/// times as fast.
fn side_steps(open: &BitGrid, sources: &[Cell], avoid: &[Cell]) -> Grid<i32> {
    // With a rim, no step leaves the grid.
    let with_rim = open.cropped(open.bounds().grown(1));
    let rim = Cell::splat(1);
    let mut unseen = Grid::new(with_rim.size(), 0);
    with_rim.add_to_bytes(unseen.values_mut(), 1);

    let mut distances = Grid::new(open.size(), UNREACHED);
    let avoided = || avoid.iter().filter(|&&cell| open.has(cell));
    for &cell in avoided() {
        distances[cell] = AVOIDED;
    }
    let mut front = Vec::new();
    for &source in sources.iter().filter(|&&cell| open.has(cell)) {
        distances[source] = UNREACHED;
        unseen[source + rim] = 0;
        front.push(source);
    }

    let mut next = Vec::new();
    let mut distance = 0;
    while !front.is_empty() {
        next.resize(4 * front.len(), Cell::default());
        let mut count = 0;
        for &cell in &front {
            if std::mem::replace(&mut distances[cell], distance) == AVOIDED {
                continue;
            }
            for neighbor in cell.neighbors() {
                // Each is written, and only the new ones stay. The processor could not predict an `if`.
                next[count] = neighbor;
                count += usize::from(std::mem::take(&mut unseen[neighbor + rim]));
            }
        }
        next.truncate(count);
        std::mem::swap(&mut front, &mut next);
        distance += 1;
    }
    for &cell in avoided() {
        distances[cell] = distances[cell].max(UNREACHED);
    }
    distances
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::foundation::Seed;
    use crate::search::{OpenWhere, walking};

    #[test]
    fn side_steps_agree_with_the_general_search() {
        let mut rng = Seed::new(1).rng();
        for _ in 0..300 {
            let size = Cell::new(rng.between(1, 70), rng.between(1, 12));
            let open = BitGrid::from_cells(size, |_| rng.below(4) > 0);
            let bounds = open.bounds();
            let [sources, avoid] = [2, 9]
                .map(|count| Vec::from_iter((0..count).map(|_| rng.cell_in(bounds.grown(1)))));
            let is_open = |cell| open.has(cell);
            let general = distance_map(&walking(&OpenWhere { bounds, is_open }), &sources, &avoid);
            assert_eq!(side_steps(&open, &sources, &avoid), general);
        }
    }
}
