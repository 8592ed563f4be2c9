//! Pines, with snow on each tier of boughs.

use super::scatter::{self, shadowed, standing};
use super::snow::SNOW;
use crate::canvas::{Canvas, TILE};
use crate::features::Feature;
use crate::noise::roll;
use crate::palette::{CLEAR, Ramp};

const NEEDLES: Ramp = Ramp(&[0x142a2c, 0x1f443e, 0x2c5a4a, 0x3f7858]);

const SIDE: i32 = 2 * TILE;

const TRUNK: &str = "kuuuk kuuuk kTuuk kTuuk .===.";

/// A cone of boughs: its first row, its last row, and half its width at the bottom.
type Tier = (i32, i32, i32);

const TALL: &[Tier] = &[(12, 25, 11), (8, 19, 9), (4, 13, 6), (1, 7, 3)];
const SLIM: &[Tier] = &[(12, 25, 9), (7, 18, 7), (3, 11, 4)];
const YOUNG: &[Tier] = &[(15, 25, 8), (12, 20, 6), (9, 15, 3)];

pub(super) fn feature() -> Feature {
    let variants = [
        (1.0, pine(TALL, 3, 1)),
        (1.0, pine(SLIM, 3, 2)),
        (0.6, pine(YOUNG, 3, 3)),
        (0.7, pine(TALL, 4, 4)),
    ];
    scatter::feature("pine", NEEDLES.shade(2), variants)
}

/// `bare_rows` of needles show beneath the snow of each tier.
fn pine(tiers: &[Tier], bare_rows: i32, seed: i32) -> Canvas {
    let mut boughs = Canvas::new(SIDE, SIDE, |_, _| CLEAR);
    for &tier in tiers {
        boughs = boughs.with(&cone(tier, bare_rows, seed), 0, 0);
    }
    let trunk = standing(&Canvas::from_text(TRUNK), (SIDE, SIDE), 2);
    let tree = trunk.with(&boughs.outlined_in(NEEDLES.shade(0)), 0, 0);
    shadowed(&tree, 10, 4)
}

fn cone((first, last, half_width): Tier, bare_rows: i32, seed: i32) -> Canvas {
    Canvas::new(SIDE, SIDE, |x, y| {
        let dx = x - (TILE - 1);
        let reach = half_width * (y - first + 1) / (last - first);
        let hem = last - dx.abs() / 5 - (dx + last).rem_euclid(3) / 2;
        if y < first || y > hem || dx.abs() > reach {
            return CLEAR;
        }
        let is_lit = dx <= 0;
        let is_snowy = hem - y >= bare_rows - roll(seed, x / 2, last, 2);
        match (is_snowy, is_lit) {
            (true, true) => SNOW.shade(5),
            (true, false) => SNOW.shade(0),
            _ => NEEDLES.shade(1 + i32::from(is_lit) + i32::from(y < hem)),
        }
    })
}
