//! A blanket of snow, just thick enough to show a blue lip.

use super::edge::{Edge, Shape};
use super::ground::{Ground, fleck, strew};
use crate::canvas::{Canvas, TILE};
use crate::features::Feature;
use crate::palette::{CLEAR, Ramp, faded};

pub(super) const SNOW: Ramp = Ramp(&[0xa9bdd8, 0xcfdbea, 0xe3eaf2, 0xe8eef4, 0xecf1f6, 0xfbfdff]);

const DRIFTS: [&str; 5] = [
    "...5555... .55....55. 1.......11 .1111111..",
    ".555.. 5...11 .111..",
    "55. .11",
    "555.. ..111",
    "5",
];

const DETAILS: [&str; 3] = [
    "..55.. .5555. 1IiI51 .jII01 ..111.",
    "0....... ..0..... ...0.... .....0.. .......0",
    "B..B. .B.B. .BB.B 15551",
];

pub(super) fn feature() -> Feature {
    let ground = Ground {
        name: "snow",
        colour: SNOW.shade(3),
        shape: Shape::LAND,
        ramp: SNOW,
        details: &DETAILS,
    };
    ground.still(tile)
}

fn tile(edge: &Edge) -> Canvas {
    let blanket = Canvas::tile(|x, y| {
        let is_lip = edge.depth(x, (y + 2).min(TILE - 1)) < 0;
        match edge.depth(x, y) {
            ..0 if edge.frayed_depth(x, y) >= -1 => faded(SNOW.shade(3), 100),
            ..0 => CLEAR,
            0 if is_lip => SNOW.shade(0),
            0 => SNOW.shade(1),
            1 if is_lip => SNOW.shade(1),
            _ => SNOW.shade(3 + fleck(edge.seed, x, y)),
        }
    });
    strew(blanket, edge, SNOW, &DRIFTS, 2)
}
