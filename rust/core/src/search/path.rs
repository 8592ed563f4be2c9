//! A* for `find_path`. Its costs are whole numbers, so that a ring of buckets can stand in for a heap.

use std::cell::RefCell;

use super::Walk;
use crate::grid::Cell;

/// 99/70 is within 0.01% of the square root of two. A path is not followed past a cost of 32 bits.
const STRAIGHT: u32 = 70;
const DIAGONAL: u32 = 99;
const UNREACHED: u32 = 0;
const AVOIDED: u32 = u32::MAX;

thread_local! {
    /// Kept between searches, so that a short path costs little on a large map.
    static SEARCH: RefCell<Search> = RefCell::default();
}

/// A cheapest way over walkable cells, with both ends, or nothing if there is none. It enters no cell of `avoid`.
///
/// A diagonal step needs both cells beside it to be walkable.
pub fn find_path(
    map: &impl Walk,
    from: Cell,
    to: Cell,
    diagonal: bool,
    avoid: &[Cell],
) -> Vec<Cell> {
    let moves = MoveRules { map, diagonal };
    let cells = map.cells();
    if !moves.is_walkable(from) || !moves.is_walkable(to) {
        return Vec::new();
    }
    SEARCH.with_borrow_mut(|search| {
        // One step raises a path's estimated total by at most twice its cost.
        search.reset(
            cells.values().len(),
            (2 * DIAGONAL * map.highest_cost()).next_power_of_two() as usize,
        );
        for &cell in avoid
            .iter()
            .filter(|&&cell| cell != from && cells.bounds().contains(cell))
        {
            search.costs[cells.index_of(cell)] = AVOIDED;
            search.touched.push(cells.index_of(cell) as u32);
        }
        // Searching backwards lets the path be read off forwards.
        if search.explore(&moves, to, from) {
            search.descend(&moves, from)
        } else {
            Vec::new()
        }
    })
}

struct MoveRules<'a, T> {
    map: &'a T,
    diagonal: bool,
}

impl<T: Walk> MoveRules<'_, T> {
    fn is_walkable(&self, cell: Cell) -> bool {
        self.map.cost(cell) > 0
    }

    fn index_of(&self, cell: Cell) -> usize {
        self.map.cells().index_of(cell)
    }

    fn for_each_step(&self, from: Cell, mut visit: impl FnMut(Cell, u32)) {
        let ring = from.ring();
        let open = [0, 2, 4, 6].map(|side| self.is_walkable(ring[side]));
        for side in (0..4).filter(|&side| open[side]) {
            visit(ring[2 * side], STRAIGHT);
            if self.diagonal && open[(side + 1) % 4] && self.is_walkable(ring[2 * side + 1]) {
                visit(ring[2 * side + 1], DIAGONAL);
            }
        }
    }

    /// The cost of the way if nothing were in it.
    fn estimate(&self, from: Cell, to: Cell) -> u32 {
        let dx = from.x.abs_diff(to.x);
        let dy = from.y.abs_diff(to.y);
        let saving = if self.diagonal {
            2 * STRAIGHT - DIAGONAL
        } else {
            0
        };
        (dx + dy) * STRAIGHT - dx.min(dy) * saving
    }
}

#[derive(Default)]
struct Search {
    /// For each cell, 1 more than the cost of the best way found to it.
    costs: Vec<u32>,
    /// The indices in `costs` to wipe before the next search.
    touched: Vec<u32>,
    /// Cells and their costs, filed under their estimated total.
    buckets: Vec<Vec<(Cell, u32)>>,
}

impl Search {
    fn reset(&mut self, area: usize, buckets: usize) {
        self.touched
            .drain(..)
            .for_each(|index| self.costs[index as usize] = UNREACHED);
        if self.costs.len() < area {
            self.costs = vec![UNREACHED; area];
        }
        self.buckets.resize_with(buckets, Vec::new);
        self.buckets.iter_mut().for_each(Vec::clear);
    }

    fn explore(&mut self, moves: &MoveRules<impl Walk>, source: Cell, goal: Cell) -> bool {
        let mut waiting = usize::from(self.offer(moves, source, 1, goal));
        let mask = self.buckets.len() - 1;
        let mut total = 1 + moves.estimate(source, goal) as usize;
        while waiting > 0 {
            // Newest first: among equals, that is the one nearest to the goal.
            let Some((cell, cost)) = self.buckets[total & mask].pop() else {
                total += 1;
                continue;
            };
            waiting -= 1;
            if cell == goal {
                return true;
            } else if cost == self.costs[moves.index_of(cell)] {
                // The path will run the other way, and so enter this cell.
                let factor = moves.map.cost(cell);
                moves.for_each_step(cell, |next, step| {
                    waiting += usize::from(self.offer(
                        moves,
                        next,
                        cost.saturating_add(step * factor),
                        goal,
                    ));
                });
            }
        }
        false
    }

    /// Queues the cell if this is the best way to it so far.
    #[inline]
    fn offer(&mut self, moves: &MoveRules<impl Walk>, cell: Cell, cost: u32, goal: Cell) -> bool {
        let index = moves.index_of(cell);
        match self.costs[index] {
            _ if cost == AVOIDED => return false,
            UNREACHED => self.touched.push(index as u32),
            known if known <= cost || known == AVOIDED => return false,
            _ => {}
        }
        self.costs[index] = cost;
        let bucket =
            cost.wrapping_add(moves.estimate(cell, goal)) as usize & (self.buckets.len() - 1);
        self.buckets[bucket].push((cell, cost));
        true
    }

    /// Follows falling costs from `from` to the source of the search.
    fn descend(&self, moves: &MoveRules<impl Walk>, from: Cell) -> Vec<Cell> {
        let cost = |cell| self.costs[moves.index_of(cell)];
        let downhill = |&cell: &Cell| {
            let mut found = None;
            moves.for_each_step(cell, |next, step| {
                if cost(next) != UNREACHED
                    && cost(next).saturating_add(step * moves.map.cost(next)) == cost(cell)
                {
                    found = Some(next);
                }
            });
            found
        };
        std::iter::successors(Some(from), downhill).collect()
    }
}
