//! Symmetric shadowcasting in exact integer slopes, for fog and `compute_fov`.
//!
//! A see-through cell is seen if its centre is lit, which makes sight mutual. Any other cell is
//! seen if some of it is lit, so a room's walls have no gaps.

use crate::grid::{Cell, Side};

/// What sight asks of the cells.
pub trait See {
    /// Whether the cell exists. Those that do not are never seen.
    fn has_cell(&self, cell: Cell) -> bool;

    /// Whether sight passes through the cell. False for one that does not exist.
    fn is_clear(&self, cell: Cell) -> bool;
}

/// The cells seen from `origin` whose distance, rounded, is at most `radius`. They come in reading
/// order.
pub fn field_of_view(cells: &impl See, origin: Cell, radius: i32) -> Vec<Cell> {
    if !cells.has_cell(origin) || radius < 0 {
        return Vec::new();
    }
    let reach = i64::from(radius) * (i64::from(radius) + 1);
    let mut seen = vec![origin];
    for side in Side::ALL {
        let quarter = Wedge::quarter(cells, origin, side);
        quarter.cast(Beam::WHOLE, radius, |cell| {
            if cell.distance_squared(origin) <= reach && cells.has_cell(cell) {
                seen.push(cell);
            }
        });
    }
    seen.sort_unstable();
    // The diagonals belong to two quarters.
    seen.dedup();
    seen
}

/// Whether `to` is in an unlimited field of view from `from`. It casts only the light that falls on
/// `to`.
pub fn has_line_of_sight(cells: &impl See, from: Cell, to: Cell) -> bool {
    if !cells.has_cell(from) || !cells.has_cell(to) {
        return false;
    }
    let mut seen = from == to;
    for side in Side::ALL {
        let depth = (to - from).dot(side.step()) as i32;
        let column = (to - from).dot(side.clockwise().step()) as i32;
        if depth > 0 && column.abs() <= depth {
            let beam = Beam::WHOLE.within(column, column, depth);
            let quarter = Wedge::quarter(cells, from, side);
            quarter.cast(beam, depth, |cell| seen |= cell == to);
        }
    }
    seen
}

/// A part of the view. Its rows run `across`, and lie ever further `ahead`.
pub(super) struct Wedge<'a, T> {
    pub cells: &'a T,
    pub origin: Cell,
    pub ahead: Cell,
    pub across: Cell,
}

impl<'a, T: See> Wedge<'a, T> {
    fn quarter(cells: &'a T, origin: Cell, side: Side) -> Self {
        Self {
            cells,
            origin,
            ahead: side.step(),
            across: side.clockwise().step(),
        }
    }

    /// Calls `see` with each cell that the beam lights, up to the row at `max_depth`.
    pub(super) fn cast(&self, beam: Beam, max_depth: i32, mut see: impl FnMut(Cell)) {
        let mut beams = vec![(beam, 1)];
        while let Some((beam, depth)) = beams.pop() {
            if depth > max_depth {
                continue;
            }
            let (first, last) = beam.columns(depth);
            let mut gap_start = first;
            for column in first..=last {
                let cell = self.origin + self.ahead * depth + self.across * column;
                let is_clear = self.cells.is_clear(cell);
                if !is_clear || beam.holds(Slope::new(column, depth)) {
                    see(cell);
                }
                if !is_clear {
                    if gap_start < column {
                        beams.push((beam.within(gap_start, column - 1, depth), depth + 1));
                    }
                    gap_start = column + 1;
                }
            }
            if gap_start <= last {
                beams.push((beam.within(gap_start, last, depth), depth + 1));
            }
        }
    }
}

/// The light between two slopes, both included.
#[derive(Clone, Copy)]
pub(super) struct Beam {
    low: Slope,
    high: Slope,
}

impl Beam {
    const WHOLE: Self = Self {
        low: Slope::new(-1, 1),
        high: Slope::new(1, 1),
    };

    /// All of one wedge of hexagons.
    pub(super) const SIXTH: Self = Self {
        low: Slope::new(0, 1),
        high: Slope::new(1, 1),
    };

    fn holds(self, slope: Slope) -> bool {
        !slope.is_below(self.low) && !self.high.is_below(slope)
    }

    /// The first and last column that the beam falls on. Grazing a cell's edge does not count.
    fn columns(self, depth: i32) -> (i32, i32) {
        let nearest_column =
            |rise: i64, run: i64| (2 * rise * i64::from(depth) + run).div_euclid(2 * run) as i32;
        let first = nearest_column(self.low.rise, self.low.run);
        // Mirrored, so that a tie is rounded towards the inside of the beam here too.
        let last = -nearest_column(-self.high.rise, self.high.run);
        (first, last)
    }

    /// The part of the beam that passes through these columns of one row.
    pub(super) fn within(self, first: i32, last: i32, depth: i32) -> Self {
        let low = Slope::new(2 * first - 1, 2 * depth);
        let high = Slope::new(2 * last + 1, 2 * depth);
        Self {
            low: if self.low.is_below(low) {
                low
            } else {
                self.low
            },
            high: if high.is_below(self.high) {
                high
            } else {
                self.high
            },
        }
    }
}

/// Columns for each row of depth. `run` is positive.
#[derive(Clone, Copy)]
struct Slope {
    rise: i64,
    run: i64,
}

impl Slope {
    const fn new(rise: i32, run: i32) -> Self {
        Self {
            rise: rise as i64,
            run: run as i64,
        }
    }

    fn is_below(self, other: Self) -> bool {
        self.rise * other.run < other.rise * self.run
    }
}
