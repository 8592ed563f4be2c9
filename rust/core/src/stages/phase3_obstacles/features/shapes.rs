//! The outlines of lakes, patches and rivers. Each depends only on a seed and on world cells, so that two chunks
//! agree on it.

use crate::foundation::Seed;
use crate::grid::{BitGrid, Cell, Rect, Regions};

/// Noise and ellipses are measured in these units.
const ONE: i64 = 1024;
/// How far a river strays from its course.
pub(super) const MEANDER: i32 = 10;

/// Some cells, and where the corner of their grid lies.
pub(super) struct Blob {
    pub cells: BitGrid,
    pub corner: Cell,
}

impl Blob {
    /// About `size` cells around (0, 0), in one piece. A `ragged` one has a frayed edge.
    pub(super) fn round(seed: Seed, size: i32, is_ragged: bool) -> Self {
        let rng = &mut seed.rng();
        let area = i64::from(size) * i64::from(rng.between(65, 135)) / 100;
        // The squares of the two radii, whose product is that of the area over pi.
        let squared = (area * ONE * 100 / 314).max(ONE / 4);
        let stretch = i64::from(rng.between(100, 200));
        let radii = [squared * stretch / 100, squared * 100 / stretch];
        let [x, y] = if rng.below(3) > 0 {
            radii
        } else {
            [radii[1], radii[0]]
        };
        let reach = |squared: i64| (squared * 2 / ONE).isqrt() as i32 + 1;
        let bounds = Rect::of_cell(Cell::default()).grown_by(Cell::new(reach(x), reach(y)));
        let period = ((squared / ONE).isqrt() as i32 * 4 / 5).max(2);
        let cells = BitGrid::from_cells(bounds.size(), |local| {
            let cell = local + bounds.min;
            let distance =
                i64::from(cell.x).pow(2) * ONE * ONE / x + i64::from(cell.y).pow(2) * ONE * ONE / y;
            let fray = || {
                if is_ragged {
                    i64::from(seed.named("fray").at(cell).below(ONE as u32)) - ONE / 2
                } else {
                    0
                }
            };
            distance == 0
                || distance < 2 * ONE
                    && distance < ONE + noise(seed, local, period) * 9 / 10 + fray()
        });
        let smooth = cells.clone().square_corners(2).squares(2);
        let cells = if is_ragged || smooth.is_empty() {
            cells
        } else {
            smooth
        };
        Self {
            cells: Regions::of(&cells).largest(bounds.size()),
            corner: bounds.min,
        }
    }

    /// The stretch from `from` to `to` of a river that runs along row `course`.
    pub(super) fn river(seed: Seed, size: i32, course: i32, from: i32, to: i32) -> Self {
        let width = river_width(size);
        let top = |x: i32| {
            let at = Cell::new(x, 0);
            ((noise(seed, at, 17) * i64::from(MEANDER - 2) + noise(seed.numbered(1), at, 6) * 2)
                / ONE) as i32
                + MEANDER
        };
        let mut cells = BitGrid::new(Cell::new(to - from, 2 * MEANDER + width + 2));
        for x in from..to {
            let low = top(x).min(top(x + 1));
            let high = top(x).max(top(x + 1));
            let swell = i32::from(noise(seed.numbered(2), Cell::new(x, 0), 5) > ONE / 4);
            cells.fill(Rect {
                min: Cell::new(x - from, low),
                end: Cell::new(x - from + 1, high + width + swell),
            });
        }
        Self {
            cells,
            corner: Cell::new(from, course - MEANDER - width / 2),
        }
    }

    pub(super) fn transposed(&self) -> Self {
        let cells = BitGrid::from_cells(self.cells.size().transposed(), |cell| {
            self.cells.has(cell.transposed())
        });
        Self {
            cells,
            corner: self.corner.transposed(),
        }
    }

    pub(super) fn bounds(&self) -> Rect {
        self.cells.bounds().moved(self.corner)
    }

    /// Its cells under `window`.
    pub(super) fn within(&self, window: Rect) -> BitGrid {
        self.cells.cropped(window.moved(self.corner * -1))
    }
}

pub(super) fn river_width(size: i32) -> i32 {
    (size.isqrt() / 3).max(2)
}

/// Smooth noise from `-ONE` to `ONE`, with a random value every `period` cells.
fn noise(seed: Seed, cell: Cell, period: i32) -> i64 {
    let knot = cell.divided(Cell::splat(period));
    let value = |x, y| i64::from(seed.at(knot + Cell::new(x, y)).below(2 * ONE as u32)) - ONE;
    let ease = |from: i64, to: i64, at: i32| {
        let t = i64::from(at.rem_euclid(period));
        let period = i64::from(period);
        from + (to - from) * t * t * (3 * period - 2 * t) / period.pow(3)
    };
    ease(
        ease(value(0, 0), value(1, 0), cell.x),
        ease(value(0, 1), value(1, 1), cell.x),
        cell.y,
    )
}
