//! A dirt track. Its dark verge sets it off from sand as well as from grass.

use super::edge::{Edge, Shape};
use super::ground::{Ground, fleck, strew};
use crate::canvas::Canvas;
use crate::features::Feature;
use crate::noise::roll;
use crate::palette::{CLEAR, Ramp, faded};

const DIRT: Ramp = Ramp(&[0x7c5c3c, 0x9a764a, 0xa88352, 0xb08a58, 0xb99462, 0xcdb080]);

const GRAVEL: [&str; 4] = ["5 1", "11", "55 10", "1"];

pub(super) fn feature() -> Feature {
    let ground = Ground {
        name: "road",
        colour: DIRT.shade(3),
        shape: Shape::flat(3, 2),
        ramp: DIRT,
        details: &[".55. 5BB0 .00.", "111... ...111"],
    };
    ground.still(tile)
}

fn tile(edge: &Edge) -> Canvas {
    let dirt = Canvas::tile(|x, y| {
        let is_crumb = roll(edge.seed, x, y, 3) == 0;
        match edge.depth(x, y) {
            -1 if is_crumb => faded(DIRT.shade(1), 170),
            -1 => faded(DIRT.shade(0), 50),
            ..0 => CLEAR,
            0 if is_crumb => DIRT.shade(2),
            0 => DIRT.shade(1),
            _ => DIRT.shade(3 + fleck(edge.seed, x, y)),
        }
    });
    strew(dirt, edge, DIRT, &GRAVEL, 5)
}
