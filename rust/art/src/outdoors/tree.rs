//! Broadleaf trees. Their crowns are two cells wide, so that a few of them make a wood.

use super::foliage::{Clump, foliage};
use super::scatter::{self, shadowed, standing};
use crate::canvas::{Canvas, TILE};
use crate::features::Feature;
use crate::palette::Ramp;

const GREEN: Ramp = Ramp(&[0x14301f, 0x1f4c30, 0x2c6a3a, 0x428c42, 0x62ab4c, 0x92cc60]);
const DARK: Ramp = Ramp(&[0x112a20, 0x1a4230, 0x245a3a, 0x327846, 0x4c9652, 0x74b664]);
const GOLDEN: Ramp = Ramp(&[0x2a3018, 0x445424, 0x64782c, 0x8a9c38, 0xb0bc48, 0xd8d870]);

const TRUNK: &str = "
    .kuuuuk.
    .kuuuuk.
    .kTuuuk.
    .kTTuuk.
    .ktTTuk.
    .ktTuuk.
    ktTTTuuk
    kTkTukuk
    .=.==.=.";

#[rustfmt::skip]
const BROAD: &[Clump] = &[
    (15, 16, 8), (12, 8, 6), (19, 7, 5), (7, 12, 5), (24, 12, 5), (7, 18, 5), (24, 18, 5),
    (15, 12, 6), (19, 20, 4), (12, 20, 4),
];

#[rustfmt::skip]
const TALL: &[Clump] = &[
    (15, 16, 8), (15, 8, 6), (9, 11, 5), (22, 11, 5), (8, 18, 6), (23, 18, 6), (16, 17, 6),
];

#[rustfmt::skip]
const LEANING: &[Clump] = &[
    (16, 16, 8), (19, 8, 6), (10, 10, 6), (23, 15, 6), (7, 18, 5), (14, 16, 6), (21, 20, 4),
];

pub(super) fn feature() -> Feature {
    let variants = [
        (1.0, tree(BROAD, GREEN, 1)),
        (1.0, tree(TALL, GREEN, 2)),
        (1.0, tree(LEANING, GREEN, 3)),
        (0.8, tree(BROAD, DARK, 4)),
        (0.8, tree(TALL, DARK, 5)),
        (0.3, tree(LEANING, GOLDEN, 6)),
    ];
    scatter::feature("tree", GREEN.shade(2), variants)
}

fn tree(clumps: &[Clump], leaves: Ramp, seed: i32) -> Canvas {
    let side = 2 * TILE;
    let trunk = standing(&Canvas::from_text(TRUNK), (side, side), 2);
    let crown = foliage(side, clumps, leaves, seed);
    shadowed(&trunk.with(&crown, 0, 0), 13, 5)
}
