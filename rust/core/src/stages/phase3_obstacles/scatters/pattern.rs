//! Where a scatter may stand. It depends on the world cell alone, so chunks agree.

use crate::foundation::{Noise, Point, Seed};
use crate::grid::{BitGrid, Cell, Grid, Rect};
use crate::recipe::Feature;

/// The spaced points repeat after so many cells. The clumps that choose among them do not.
const PERIOD: i32 = 128;
/// A sparse scatter gets this many points for each that it needs, so that it gathers in clumps.
const CHOICE: i64 = 4;
/// So many cells are read to find the score that gives the coverage.
const SAMPLE: usize = 1024;

pub(super) struct ScatterPattern {
    /// Two periods side by side, so that any 64 cells in a row are one word.
    points: BitGrid,
    clumps: Noise,
    least_score: i32,
}

impl ScatterPattern {
    pub(super) fn new(feature: &Feature, seed: Seed) -> Self {
        let wanted = feature.coverage.of((PERIOD * PERIOD).into()).max(1);
        let points = spaced_points(feature.spacing, wanted * CHOICE, seed);
        let mut pattern = Self {
            points: BitGrid::new(Cell::new(2 * PERIOD, PERIOD)),
            clumps: Noise::new(seed.named("clumps"), feature.size.isqrt() + 2),
            least_score: i32::MIN,
        };
        for &point in &points {
            pattern.points.set(point, true);
            pattern.points.set(point + Cell::new(PERIOD, 0), true);
        }

        let rng = &mut seed.named("sample").rng();
        let anywhere = Rect::of_size(Cell::splat(1 << 16));
        let mut scores: Vec<i32> = (0..SAMPLE)
            .map(|_| pattern.score(rng.cell_in(anywhere)))
            .collect();
        let kept = wanted as usize * SAMPLE / points.len();
        if kept < SAMPLE {
            pattern.least_score = *scores.select_nth_unstable(SAMPLE - 1 - kept).1;
        }
        pattern
    }

    /// The spaced points of a map of `size` whose corner is the world cell `origin`.
    pub(super) fn points_on(&self, origin: Cell, size: Cell) -> BitGrid {
        let mut points =
            BitGrid::from_words(size, |cell| self.points.word_from(wrapped(cell + origin)));
        points.keep(&BitGrid::filled(size, Rect::of_size(size)));
        points
    }

    #[inline]
    pub(super) fn is_in_clump(&self, world_cell: Cell) -> bool {
        self.score(world_cell) >= self.least_score
    }

    /// The speckle frays the edge of each clump.
    fn score(&self, cell: Cell) -> i32 {
        self.clumps.at(Point::of(cell)) + (self.clumps.speckle(cell) >> 24) as i32
    }
}

/// Up to `most` cells of one period, with `spacing` cells between them, also across its edges.
fn spaced_points(spacing: i32, most: i64, seed: Seed) -> Vec<Cell> {
    let mut taken = Grid::new(Cell::splat(PERIOD), false);
    let mut untried: Vec<u16> = (0..(PERIOD * PERIOD) as u16).collect();
    let rng = &mut seed.rng();
    let mut points = Vec::new();
    while !untried.is_empty() && (points.len() as i64) < most {
        let index = i32::from(untried.swap_remove(rng.index(untried.len())));
        let cell = Cell::new(index % PERIOD, index / PERIOD);
        if !taken[cell] {
            points.push(cell);
            for other in Rect::of_cell(cell).grown(spacing).cells() {
                taken[wrapped(other)] = true;
            }
        }
    }
    points
}

fn wrapped(cell: Cell) -> Cell {
    Cell::new(cell.x.rem_euclid(PERIOD), cell.y.rem_euclid(PERIOD))
}
