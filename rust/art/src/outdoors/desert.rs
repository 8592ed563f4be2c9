//! Dry sand, rippled by the wind.

use super::edge::{Edge, Shape};
use super::ground::{Ground, fleck, strew};
use crate::canvas::Canvas;
use crate::features::Feature;
use crate::palette::{CLEAR, Ramp, faded};

const SAND: Ramp = Ramp(&[0xa87c48, 0xc79c5a, 0xd5ad66, 0xd9b26a, 0xddb770, 0xe8c884]);

const RIPPLES: [&str; 5] = [
    "....555..... ..5511155... 5511...11555 11.......111",
    "..555... 5511155. 11...111",
    "55.... 11555. ..1111",
    ".55. 5111",
    "1",
];

const DETAILS: [&str; 4] = [
    "w.....w bw...wb .bwwwb. ..uwu1. ..bwb1. ...B1..",
    "..0..... ...0..0. .00100.. 0...0... ....10.. ......0.",
    ".55.... 5tt0... .000.5. .....t0",
    "O..O. .OT.O O.TT. .1001",
];

pub(super) fn feature() -> Feature {
    let ground = Ground {
        name: "desert",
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
        -1 | 0 => faded(SAND.shade(1), 110),
        1 => faded(SAND.shade(2), 205),
        _ => SAND.shade(3 + fleck(edge.seed, x, y)),
    });
    strew(sand, edge, SAND, &RIPPLES, 2)
}
