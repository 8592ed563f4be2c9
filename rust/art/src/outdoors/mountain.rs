//! Raised rock: a top strewn with crags, steep flanks, and a tall cliff in the south.

use super::edge::{Edge, Shape};
use super::ground::{Ground, fleck, strew};
use crate::canvas::{Canvas, TILE};
use crate::features::Feature;
use crate::noise::roll;
use crate::palette::{CLEAR, Colour, Ramp, ink};

pub(super) const STONE: Ramp = Ramp(&[
    0x2b2734, 0x433e4d, 0x565060, 0x68626f, 0x77717b, 0x7d7780, 0x847e86, 0x999398, 0xb5afaf,
]);

const FOOT: Shape = Shape::flat(3, 3);

const TOP: Shape = Shape {
    inset: 4,
    roughness: 3,
    flank: 3,
    front: 7,
};

const CRAGS: [&str; 6] = [
    ".....8...... ....872..... ...87722.... ...77322.7.. ..877232872. .77763227322 776.6.333.33",
    "...8.... ..872... .87722.. .773222. 76.63333",
    "....87... .8.8722.. 872773222 763.63.33",
    "..8.. .872. 77322",
    "77... 2277. ..232",
    ".7. 732",
];

pub(super) fn feature() -> Feature {
    let ground = Ground {
        name: "mountain",
        colour: STONE.shade(5),
        shape: FOOT,
        ramp: STONE,
        details: &["..mm.. .mmmM. mM.MM.", "7..... 27.77. .1722. ..11.. ...2.."],
    };
    ground.still(tile)
}

fn tile(foot: &Edge) -> Canvas {
    let top = Edge {
        shape: TOP,
        ..*foot
    };
    let rock = Canvas::tile(|x, y| match (foot.depth(x, y), top.depth(x, y)) {
        (-2 | -1, _) if faces_south(foot, x, y) => ink('-'),
        (..0, _) => CLEAR,
        (0, _) => STONE.shade(0),
        (_, ..0) => cliff(foot, x, y),
        (_, 0) => STONE.shade(8),
        (_, 1) => STONE.shade(7),
        _ => STONE.shade(5 + fleck(foot.seed, x, y)),
    });
    strew(rock, &top, STONE, &CRAGS, 12)
}

fn faces_south(foot: &Edge, x: i32, y: i32) -> bool {
    foot.depth(x, (y - 2).max(0)) > foot.depth(x, (y + 2).min(TILE - 1))
}

/// Upright slabs, each lit on its left, which darken towards the foot.
fn cliff(foot: &Edge, x: i32, y: i32) -> Colour {
    let seed = foot.seed;
    let slab = |x: i32| {
        let ledge = (y + roll(seed, x / 4, 3, 6)) / 6;
        (x + roll(seed, ledge, 4, 3)) / 4
    };
    let light = if slab(x + 1) != slab(x) {
        -1
    } else {
        i32::from(slab(x - 1) != slab(x))
    };
    let level = if foot.depth(x, y) < 3 { 1 } else { 2 };
    STONE.shade(level + light + roll(seed, slab(x), 5, 3).min(1))
}
