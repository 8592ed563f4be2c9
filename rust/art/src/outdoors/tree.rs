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
    (15, 15, 8), (12, 7, 5), (19, 7, 5), (7, 12, 5), (24, 12, 5), (7, 17, 4), (24, 17, 4),
    (15, 11, 6), (19, 18, 4), (12, 18, 4),
];

#[rustfmt::skip]
const TALL: &[Clump] = &[
    (15, 15, 8), (15, 7, 5), (10, 11, 5), (21, 11, 5), (9, 17, 5), (22, 17, 5), (16, 16, 5),
];

#[rustfmt::skip]
const LEANING: &[Clump] = &[
    (16, 16, 7), (18, 8, 6), (10, 10, 5), (24, 15, 5), (7, 16, 5), (14, 15, 5), (20, 19, 4),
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
