//! Gradient noise in integers, so that it is the same on every platform.

use super::Seed;
use crate::grid::Cell;

/// A point has this many steps to a cell.
const STEPS_PER_CELL: i64 = 16;
/// The fraction of a position on the noise's lattice has this many bits.
const FRACTION_BITS: u32 = 28;
/// The bits of that fraction that are used.
const USED_BITS: u32 = 10;
const ONE: i32 = 1 << USED_BITS;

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

/// One octave. Its lattice is turned and shifted by its seed, so that it lines up with nothing.
#[derive(Clone, Copy)]
pub(crate) struct Noise {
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
            (part << (FRACTION_BITS - USED_BITS)) / (i64::from(width.max(1)) * STEPS_PER_CELL)
        };
        Self {
            salt: seed.bits() as u32,
            cosine: per_step(cosine),
            sine: per_step(sine),
            shift: [(); 2].map(|()| rng.below(1 << FRACTION_BITS).into()),
        }
    }

    /// Within 1024 of 0, and most often within 300.
    #[inline]
    pub(crate) fn at(&self, point: Point) -> i32 {
        let u = point.x * self.cosine + point.y * self.sine + self.shift[0];
        let v = point.y * self.cosine - point.x * self.sine + self.shift[1];
        let column = (u >> FRACTION_BITS) as u32;
        let row = (v >> FRACTION_BITS) as u32;
        let x = (u >> (FRACTION_BITS - USED_BITS)) as i32 & (ONE - 1);
        let y = (v >> (FRACTION_BITS - USED_BITS)) as i32 & (ONE - 1);

        let slope = |right: u32, down: u32| {
            let bits = self.hash(column.wrapping_add(right), row.wrapping_add(down));
            let along_x = i32::from((bits >> 24) as i8) * (x - right as i32 * ONE);
            let along_y = i32::from((bits >> 16) as i8) * (y - down as i32 * ONE);
            along_x + along_y
        };
        let across = eased(x);
        let upper = blend(slope(0, 0), slope(1, 0), across);
        let lower = blend(slope(0, 1), slope(1, 1), across);
        blend(upper, lower, eased(y)) >> 7
    }

    /// Bits that have nothing to do with those of the next cell. The high ones are the best.
    #[inline]
    pub(crate) fn speckle(&self, cell: Cell) -> u32 {
        self.hash(cell.x as u32, cell.y as u32)
    }

    #[inline]
    fn hash(&self, x: u32, y: u32) -> u32 {
        let bits = self.salt ^ x.wrapping_mul(0x9e37_79b1) ^ y.wrapping_mul(0x85eb_ca77);
        (bits ^ bits >> 15).wrapping_mul(0xc2b2_ae3d)
    }
}

/// Smoothstep.
fn eased(share: i32) -> i32 {
    (((share * share) >> USED_BITS) * (3 * ONE - 2 * share)) >> USED_BITS
}

fn blend(from: i32, to: i32, share: i32) -> i32 {
    from + (((to - from) * share) >> USED_BITS)
}
