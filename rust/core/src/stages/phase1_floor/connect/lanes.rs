//! Remembers where corridors run, so that `corridors` makes a new one join them instead of running beside them.
//!
//! A corridor is the trail of a square brush. Positions here are the brush's top left cell.

use crate::grid::{BitGrid, Cell, Rect, Side};

pub(super) struct Lanes {
    /// For steps along x, then along y. A step is filed under the lower of its two positions.
    used: [BitGrid; 2],
    /// Where a step would make a double lane.
    beside: [BitGrid; 2],
    /// Parallel corridors with so many cells between them, or fewer, make a double lane.
    near: i32,
}

impl Lanes {
    pub(super) fn new(size: Cell, wall_thickness: i32) -> Self {
        let pair = || [BitGrid::new(size), BitGrid::new(size)];
        Self {
            used: pair(),
            beside: pair(),
            near: wall_thickness.max(2),
        }
    }

    pub(super) fn record(&mut self, from: Cell, to: Cell, width: i32) {
        if from != to {
            let (axis, steps) = steps(from, to);
            let margin = Cell::new(width - 1, width + self.near);
            self.used[axis].fill(steps);
            // Only the two flanks: straight ahead, a corridor would carry this one on.
            let band = steps.grown_by(if axis == 0 {
                margin
            } else {
                margin.transposed()
            });
            let (before, after) = if axis == 0 {
                (
                    Cell::new(band.end.x, steps.min.y),
                    Cell::new(band.min.x, steps.end.y),
                )
            } else {
                (
                    Cell::new(steps.min.x, band.end.y),
                    Cell::new(steps.end.x, band.min.y),
                )
            };
            self.beside[axis].fill(Rect {
                end: before,
                ..band
            });
            self.beside[axis].fill(Rect { min: after, ..band });
        }
    }

    /// Whether a corridor already takes the step from a position to the one beside it.
    pub(super) fn is_used(&self, from: Cell, to: Cell) -> bool {
        let (axis, steps) = steps(from, to);
        self.used[axis].has(steps.min)
    }

    /// Whether a new corridor on this straight line would make a double lane.
    pub(super) fn is_crowded(&self, from: Cell, to: Cell) -> bool {
        let (axis, steps) = steps(from, to);
        let used = &self.used[axis];
        let beside = &self.beside[axis];
        beside.any_in(steps)
            && steps
                .cells()
                .any(|step| beside.has(step) && !used.has(step))
    }

    /// The same for one step towards `side`, into each of the 64 positions from `first` rightwards.
    pub(super) fn crowded_steps_into(&self, first: Cell, side: Side) -> u64 {
        let (axis, steps) = steps(first - side.step(), first);
        self.beside[axis].word_from(steps.min) & !self.used[axis].word_from(steps.min)
    }
}

fn steps(from: Cell, to: Cell) -> (usize, Rect) {
    let min = from.min(to);
    let max = from.max(to);
    if from.y == to.y {
        (
            0,
            Rect {
                min,
                end: max + Cell::new(0, 1),
            },
        )
    } else {
        (
            1,
            Rect {
                min,
                end: max + Cell::new(1, 0),
            },
        )
    }
}
