//! The shaded floor of a wood.

use super::edge::{Edge, Shape};
use super::ground::{Ground, fleck, strew};
use crate::canvas::Canvas;
use crate::features::Feature;
use crate::palette::{CLEAR, Ramp, faded};

const MOSS: Ramp = Ramp(&[0x2a5a38, 0x33693e, 0x3b7743, 0x3f7d45, 0x468548, 0x5a9a4e]);

const UNDERGROWTH: [&str; 5] = ["1.1 .1.", "5.5 151 .1.", ".5 51", "m. 1m", "5... 1..5 ...1"];

const DETAILS: [&str; 4] = [
    ".rr... rwrR.. .bB.rr .00.b. ....0.",
    "....T... tTTTuTT. .uuuuuu0 ..00000.",
    "5..5..5 .5.5.5. 5155515 .01510. ...0...",
    ".O.... ....Y. O...0. 0.O...",
];

pub(super) fn feature() -> Feature {
    let ground = Ground {
        name: "forest",
        colour: MOSS.shade(3),
        shape: Shape::LAND,
        ramp: MOSS,
        details: &DETAILS,
    };
    ground.still(tile)
}

fn tile(edge: &Edge) -> Canvas {
    let floor = Canvas::tile(|x, y| match edge.frayed_depth(x, y) {
        ..-1 => CLEAR,
        -1 | 0 => faded(MOSS.shade(3), 90),
        1 | 2 => faded(MOSS.shade(3), 180),
        _ => MOSS.shade(3 + fleck(edge.seed, x, y)),
    });
    strew(floor, edge, MOSS, &UNDERGROWTH, 4)
}
