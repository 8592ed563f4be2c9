//! Gradient noise in integers, so that it is the same on every platform.
//!
//! It is worked out once, for a square *sheet* that repeats. Each octave reads that at its own
//! size, angle and place, so a sum of octaves never repeats.

use std::sync::LazyLock;

use super::Seed;
use crate::grid::Cell;

/// A point has this many steps to a cell.
const STEPS_PER_CELL: i64 = 16;
/// The sheet has a random slope at every so many of its values, and so many values along a side.
const VALUES_PER_SLOPE: usize = 8;
const SHEET_SIDE: usize = 256;
/// A position on the sheet has this many bits between two values.
const FRACTION_BITS: u32 = 24;
/// The bits of that fraction that are used.
const USED_BITS: u32 = 10;
const ONE: i32 = 1 << USED_BITS;

type Sheet = [[i16; SHEET_SIDE]; SHEET_SIDE];

static SHEET: LazyLock<Box<Sheet>> = LazyLock::new(|| {
    let row = |y: usize| std::array::from_fn(|x| gradient_noise(x, y) as i16);
    let rows: Box<[[i16; SHEET_SIDE]]> = (0..SHEET_SIDE).map(row).collect();
    rows.try_into().expect("it has that many rows")
});

/// A place that may lie between cells.
#[derive(Clone, Copy)]
pub(crate) struct Point {
    x: i64,
    y: i64,
}

impl Point {
    pub(crate) fn of(cell: Cell) -> Self {
        Self {
            x: i64::from(cell.x) * STEPS_PER_CELL,
            y: i64::from(cell.y) * STEPS_PER_CELL,
        }
    }

    /// The point pushed about by two noises, by up to about half of `reach` cells.
    pub(crate) fn warped(self, by: &[Noise; 2], reach: i32) -> Self {
        let push = |noise: &Noise| {
            i64::from(noise.at(self)) * i64::from(reach) * STEPS_PER_CELL / i64::from(ONE)
        };
        Self {
            x: self.x + push(&by[0]),
            y: self.y + push(&by[1]),
        }
    }
}

/// One octave. The sheet is turned and shifted by its seed, so that it lines up with nothing.
#[derive(Clone, Copy)]
pub(crate) struct Noise {
    sheet: &'static Sheet,
    salt: u32,
    cosine: i64,
    sine: i64,
    shift: [i64; 2],
}

impl Noise {
    /// Hills and hollows are about `width` cells across.
    pub(crate) fn new(seed: Seed, width: i32) -> Self {
        let rng = &mut seed.rng();
        // Between 14 and 76 degrees.
        let sine = i64::from(rng.between(250, 990));
        let cosine = (i64::from(ONE * ONE) - sine * sine).isqrt();
        let per_step = |part: i64| {
            (part << (FRACTION_BITS - USED_BITS)) * VALUES_PER_SLOPE as i64
                / (i64::from(width.max(1)) * STEPS_PER_CELL)
        };
        Self {
            sheet: &SHEET,
            salt: seed.bits() as u32,
            cosine: per_step(cosine),
            sine: per_step(sine),
            shift: [(); 2].map(|()| rng.below(u32::MAX).into()),
        }
    }

    /// Within 1024 of 0, and most often within 300.
    #[inline]
    pub(crate) fn at(&self, point: Point) -> i32 {
        let u = point.x * self.cosine + point.y * self.sine + self.shift[0];
        let v = point.y * self.cosine - point.x * self.sine + self.shift[1];
        let fraction = |position: i64| (position >> (FRACTION_BITS - USED_BITS)) as i32 & (ONE - 1);
        let index =
            |position: i64, more: i64| ((position >> FRACTION_BITS) + more) as usize % SHEET_SIDE;
        let along = |row: &[i16; SHEET_SIDE]| {
            blend(
                row[index(u, 0)].into(),
                row[index(u, 1)].into(),
                fraction(u),
            )
        };
        blend(
            along(&self.sheet[index(v, 0)]),
            along(&self.sheet[index(v, 1)]),
            fraction(v),
        )
    }

    /// Bits that have nothing to do with those of the next cell. The high ones are the best.
    #[inline]
    pub(crate) fn speckle(&self, cell: Cell) -> u32 {
        let column = (cell.x as u32).wrapping_mul(0x9e37_79b1);
        let bits = self.salt ^ column ^ (cell.y as u32).wrapping_mul(0x85eb_ca77);
        (bits ^ bits >> 15).wrapping_mul(0xc2b2_ae3d)
    }
}

/// One value of the sheet: a blend of the four slopes around it.
fn gradient_noise(x: usize, y: usize) -> i32 {
    let [across, down] =
        [x, y].map(|at| (at % VALUES_PER_SLOPE * ONE as usize / VALUES_PER_SLOPE) as i32);
    let slope = |right: i32, below: i32| {
        let index = |at: usize, more: i32| {
            (at / VALUES_PER_SLOPE + more as usize) % (SHEET_SIDE / VALUES_PER_SLOPE)
        };
        let bits = Seed::new(0)
            .at(Cell::new(index(x, right) as i32, index(y, below) as i32))
            .bits();
        i32::from(bits as i8) * (across - right * ONE)
            + i32::from((bits >> 8) as i8) * (down - below * ONE)
    };
    let upper = blend(slope(0, 0), slope(1, 0), eased(across));
    let lower = blend(slope(0, 1), slope(1, 1), eased(across));
    blend(upper, lower, eased(down)) >> 7
}

/// Smoothstep.
fn eased(share: i32) -> i32 {
    (((share * share) >> USED_BITS) * (3 * ONE - 2 * share)) >> USED_BITS
}

fn blend(from: i32, to: i32, share: i32) -> i32 {
    from + (((to - from) * share) >> USED_BITS)
}
