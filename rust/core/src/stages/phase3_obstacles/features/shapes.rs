//! The outlines of lakes, patches and rivers. Each depends only on a seed and on world cells, so
//! that two chunks agree on it.

use crate::foundation::Seed;
use crate::grid::{BitGrid, Cell, Rect, Regions};

/// Noise and ellipses use fixed-point numbers, in which this stands for 1.
const ONE: i64 = 1024;
/// How far a river strays from its course.
pub(super) const MEANDER: i32 = 10;

/// Some cells, and where the corner of their grid lies.
pub(super) struct Blob {
    pub cells: BitGrid,
    pub corner: Cell,
}

impl Blob {
    /// An ellipse bent by noise: about `size` cells around (0, 0), in one piece. A ragged one also
    /// has a frayed edge.
    pub(super) fn round(seed: Seed, size: i32, is_ragged: bool) -> Self {
        let rng = &mut seed.rng();
        let area = i64::from(size) * i64::from(rng.between(65, 135)) / 100;
        // A circle of that area is stretched along one axis and squeezed along the other.
        let radius_squared = (area * ONE * 100 / 314).max(ONE / 4);
        let stretch_percent = i64::from(rng.between(100, 200));
        let long_squared = radius_squared * stretch_percent / 100;
        let short_squared = radius_squared * 100 / stretch_percent;
        let is_wide = rng.below(3) > 0;
        let x_radius_squared = if is_wide { long_squared } else { short_squared };
        let y_radius_squared = if is_wide { short_squared } else { long_squared };

        let reach_of = |squared: i64| (squared * 2 / ONE).isqrt() as i32 + 1;
        let reach = Cell::new(reach_of(x_radius_squared), reach_of(y_radius_squared));
        let bounds = Rect::of_cell(Cell::default()).grown_by(reach);
        let period = ((radius_squared / ONE).isqrt() as i32 * 4 / 5).max(2);
        let cells = BitGrid::from_cells(bounds.size(), |local| {
            let cell = local + bounds.min;
            // The squared distance from the centre, which is `ONE` on the ellipse itself.
            let distance = i64::from(cell.x).pow(2) * ONE * ONE / x_radius_squared
                + i64::from(cell.y).pow(2) * ONE * ONE / y_radius_squared;
            if distance == 0 {
                return true;
            }
            if distance >= 2 * ONE {
                return false;
            }
            let mut edge = ONE + noise(seed, local, period) * 9 / 10;
            if is_ragged {
                edge += i64::from(seed.named("fray").at(cell).below(ONE as u32)) - ONE / 2;
            }
            distance < edge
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
        let upper_bank_at = |x: i32| {
            let at = Cell::new(x, 0);
            let bends = noise(seed, at, 17) * i64::from(MEANDER - 2);
            let ripples = noise(seed.numbered(1), at, 6) * 2;
            ((bends + ripples) / ONE) as i32 + MEANDER
        };
        let mut cells = BitGrid::new(Cell::new(to - from, 2 * MEANDER + width + 2));
        for x in from..to {
            // Each column also spans the rows of the next, so that the river is unbroken.
            let bank = upper_bank_at(x);
            let next_bank = upper_bank_at(x + 1);
            let swell = i32::from(noise(seed.numbered(2), Cell::new(x, 0), 5) > ONE / 4);
            cells.fill(Rect {
                min: Cell::new(x - from, bank.min(next_bank)),
                end: Cell::new(x - from + 1, bank.max(next_bank) + width + swell),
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
    let value_at = |x, y| i64::from(seed.at(knot + Cell::new(x, y)).below(2 * ONE as u32)) - ONE;
    let ease = |from: i64, to: i64, at: i32| {
        let t = i64::from(at.rem_euclid(period));
        let period = i64::from(period);
        from + (to - from) * t * t * (3 * period - 2 * t) / period.pow(3)
    };
    let upper = ease(value_at(0, 0), value_at(1, 0), cell.x);
    let lower = ease(value_at(0, 1), value_at(1, 1), cell.x);
    ease(upper, lower, cell.y)
}
