//! Open grass, the lowest ground.

use super::edge::{Edge, Shape};
use super::ground::{Ground, fleck, strew};
use crate::canvas::Canvas;
use crate::features::Feature;
use crate::palette::{CLEAR, Ramp};

const GRASS: Ramp = Ramp(&[0x528f47, 0x5f9c4b, 0x71ab52, 0x79b356, 0x83bb5b, 0x98c968]);

const TUFTS: [&str; 5] = [
    "1.1 .1.",
    "5.. 1.5 .11",
    ".5. 51. 1..",
    "5 1",
    "1...1 .1.1.",
];

const DETAILS: [&str; 4] = [
    "..5...5 5.1.5.1 1.151.1 .10101.",
    ".bb.... bBB1... .11..b. .....11",
    ".55.... 5115... .00.55. ...5115 ....00.",
    "w.... 1...w ....1",
];

pub(super) fn feature() -> Feature {
    let ground = Ground {
        name: "meadow",
        colour: GRASS.shade(3),
        shape: Shape::LAND,
        ramp: GRASS,
        details: &DETAILS,
    };
    ground.still(tile)
}

fn tile(edge: &Edge) -> Canvas {
    let turf = Canvas::tile(|x, y| match edge.frayed_depth(x, y) {
        ..0 => CLEAR,
        0 => GRASS.shade(2),
        _ => GRASS.shade(3 + fleck(edge.seed, x, y)),
    });
    strew(turf, edge, GRASS, &TUFTS, 3)
}
