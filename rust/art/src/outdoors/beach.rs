//! Pale sand, with what the tide has left.

use super::edge::{Edge, Shape};
use super::ground::{Ground, fleck, strew};
use crate::canvas::Canvas;
use crate::features::Feature;
use crate::palette::{CLEAR, Ramp, faded};

const SAND: Ramp = Ramp(&[0xb39b68, 0xcfb87e, 0xdfca8e, 0xe3cf94, 0xe7d49b, 0xf2e4b4]);

const GRAINS: [&str; 4] = ["1", "5 1", "1.. ..1", "55. .11"];

const DETAILS: [&str; 4] = [
    "..S.. SSpSS .SSS1 .S1S.",
    ".ww. wpwb .bB1",
    "b...... BbbbB.. .1BBbbB ...1111",
    ".i.... iI1... .1..b. ....B1",
];

pub(super) fn feature() -> Feature {
    let ground = Ground {
        name: "beach",
        colour: SAND.shade(3),
        shape: Shape::LAND,
        ramp: SAND,
        details: &DETAILS,
    };
    ground.still(tile)
}

fn tile(edge: &Edge) -> Canvas {
    let sand = Canvas::tile(|x, y| match edge.frayed_depth(x, y) {
        ..-1 => CLEAR,
        -1 => faded(SAND.shade(1), 90),
        0 => faded(SAND.shade(1), 210),
        _ => SAND.shade(3 + fleck(edge.seed, x, y)),
    });
    strew(sand, edge, SAND, &GRAINS, 3)
}
