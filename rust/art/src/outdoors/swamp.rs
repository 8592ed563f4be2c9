//! Boggy ground. Its puddles are small and murky, so that it does not look like a barrier.

use super::edge::{Edge, Shape};
use super::ground::{Ground, fleck, strew};
use crate::canvas::Canvas;
use crate::features::Feature;
use crate::palette::{CLEAR, Ramp, faded};

/// Six shades of peat, then two of standing water.
const BOG: Ramp = Ramp(&[
    0x34483c, 0x455c44, 0x506a4b, 0x55704f, 0x5d7750, 0x778c55, 0x4a7672, 0x7aa698,
]);

const PUDDLES: [&str; 8] = [
    "...0000......
     .0066660000..
     0666776666600
     5666666667766
     .55666666665.
     ...5566655...
     .....555.....",
    "..0000... 00666600. 667766660 466666664 .4556654. ....55...",
    ".000. 06660 66766 .555.",
    ".....000.. .00006660. 0666667766 5676666655 .555555...",
    ".00... 066000 566766 .55555",
    "5.5 151",
    "..5 5.5 111",
    ".11. 1001",
];

const DETAILS: [&str; 3] = [
    "...00000... .006666600. 066gl666660 666Gg66p666 56666666g65 .556776655. ...55555...",
    ".T..... .uT..T. ..uTTu. .0uuu00 5666665 .55555.",
    "..m5.. .m555m 1MmmM1 .0000.",
];

pub(super) fn feature() -> Feature {
    let ground = Ground {
        name: "swamp",
        colour: BOG.shade(3),
        shape: Shape::LAND,
        ramp: BOG,
        details: &DETAILS,
    };
    ground.still(tile)
}

fn tile(edge: &Edge) -> Canvas {
    let peat = Canvas::tile(|x, y| match edge.frayed_depth(x, y) {
        ..-1 => CLEAR,
        -1 | 0 => faded(BOG.shade(4), 120),
        1 => faded(BOG.shade(3), 210),
        _ => BOG.shade(3 + fleck(edge.seed, x, y)),
    });
    strew(peat, edge, BOG, &PUDDLES, 4)
}
