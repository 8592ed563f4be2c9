//! A mass of leaves, built of round clumps and lit from the top left.

use crate::canvas::Canvas;
use crate::noise::roll;
use crate::palette::{CLEAR, Ramp};

/// A clump's middle and its radius.
pub(super) type Clump = (i32, i32, i32);

/// A square picture. Later clumps lie in front. `leaves` has six shades, the first for the outline.
pub(super) fn foliage(side: i32, clumps: &[Clump], leaves: Ramp, seed: i32) -> Canvas {
    let mass = Canvas::new(side, side, |x, y| {
        let leaf = roll(seed, (x + y / 2 % 2) / 2, y / 2, 5) - 2;
        let covers = |&&(middle_x, middle_y, radius): &&Clump| {
            let distance = (x - middle_x).pow(2) + (y - middle_y).pow(2);
            distance <= radius * radius + leaf * radius / 3
        };
        let Some(&(middle_x, middle_y, radius)) = clumps.iter().rev().find(covers) else {
            return CLEAR;
        };
        // In tenths of a shade.
        let on_clump = (5 * (middle_x - x) + 13 * (middle_y - y)) / radius;
        let on_mass = (14 * (side / 2 - x) + 26 * (side * 2 / 5 - y)) / side;
        let light = 34 + on_clump + on_mass + 2 * leaf;
        leaves.shade((light / 10).max(1))
    });
    mass.outlined_in(leaves.shade(0))
}
