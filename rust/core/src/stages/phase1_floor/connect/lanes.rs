//! Remembers where corridors run, so that `corridors` makes a new one join them instead of running
//! beside them.
//!
//! A corridor is the trail of a square brush. Positions here are the brush's top left cell.

use crate::grid::{BitGrid, Cell, Rect, Side};

/// The indices of the grids for steps along each axis.
const ALONG_X: usize = 0;
const ALONG_Y: usize = 1;

pub(super) struct Lanes {
    /// The steps that corridors take. A step is filed under its left or upper position.
    used: [BitGrid; 2],
    /// Where a step would make a double lane.
    beside: [BitGrid; 2],
    /// Parallel corridors with so many cells between them, or fewer, make a double lane.
    near: i32,
}

impl Lanes {
    pub(super) fn new(size: Cell, wall_thickness: i32) -> Self {
        Self {
            used: [BitGrid::new(size), BitGrid::new(size)],
            beside: [BitGrid::new(size), BitGrid::new(size)],
            near: wall_thickness.max(2),
        }
    }

    /// Remembers a straight stretch of corridor.
    pub(super) fn record(&mut self, from: Cell, to: Cell, width: i32) {
        if from == to {
            return;
        }
        let (axis, steps) = steps(from, to);
        self.used[axis].fill(steps);

        // From here on the stretch runs along x.
        let turn = |rect: Rect| {
            if axis == ALONG_X {
                rect
            } else {
                rect.transposed()
            }
        };
        let steps = turn(steps);
        let band = steps.grown_by(Cell::new(width - 1, width + self.near));
        // Only the two flanks make a double lane. A corridor straight ahead carries this one on.
        let upper_flank = Rect {
            end: Cell::new(band.end.x, steps.min.y),
            ..band
        };
        let lower_flank = Rect {
            min: Cell::new(band.min.x, steps.end.y),
            ..band
        };
        self.beside[axis].fill(turn(upper_flank));
        self.beside[axis].fill(turn(lower_flank));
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

    /// A bit for each of the 64 positions from `first` rightwards, set if a step towards `side`
    /// into that position would make a double lane.
    pub(super) fn crowded_steps_into(&self, first: Cell, side: Side) -> u64 {
        let (axis, steps) = steps(first - side.step(), first);
        self.beside[axis].word_from(steps.min) & !self.used[axis].word_from(steps.min)
    }
}

/// The axis of a straight line, and the positions that its steps are filed under.
fn steps(from: Cell, to: Cell) -> (usize, Rect) {
    let min = from.min(to);
    let max = from.max(to);
    if from.y == to.y {
        let end = max + Cell::new(0, 1);
        (ALONG_X, Rect { min, end })
    } else {
        let end = max + Cell::new(1, 0);
        (ALONG_Y, Rect { min, end })
    }
}
