//! Open water, for rivers too. The pale rim is thin, which leaves blue in a river one cell wide.

use super::edge::{Edge, Shape};
use super::ground::Ground;
use crate::canvas::Canvas;
use crate::features::{FRAMES, Feature, mottle, sway};
use crate::noise::roll;
use crate::palette::{CLEAR, Ramp, faded, rgb};

const WATER: Ramp = Ramp(&[
    0x2a66ad, 0x2f6fb7, 0x357dc1, 0x4092cc, 0x58b0da, 0x8fd6ea, 0xe6f8f8,
]);

/// A wave that rises, spreads and sinks.
const WAVE: [&str; FRAMES as usize] = [
    "....... ..222.. .......",
    "..33... .2..32. ..00...",
    "..443.. 33...32 ..000..",
    "...2... 22...22 .......",
];

const SWELL: [&str; FRAMES as usize] = [
    "222... .000..",
    ".222.. .000..",
    "..222. ..000.",
    ".222.. ..000.",
];

pub(super) fn feature() -> Feature {
    let ground = Ground {
        name: "sea",
        colour: WATER.shade(1),
        shape: Shape::flat(2, 2),
        ramp: WATER,
        details: &[],
    };
    ground.feature(Some(2.5), |edge| {
        (0..FRAMES).map(|frame| tile(edge, frame)).collect()
    })
}

fn tile(edge: &Edge, frame: i32) -> Canvas {
    let seed = edge.seed;
    let waves = waves(seed, frame);
    Canvas::tile(|x, y| {
        let foam = mottle(seed, 0, 4, x, y) + 22 * sway(frame);
        match edge.depth(x, y) {
            ..-1 => CLEAR,
            // The bank's own colour, wet.
            -1 => faded(rgb(0x3a3428), 60),
            0 if foam > 56 => WATER.shade(6),
            0 => WATER.shade(5),
            1 if foam > 80 => WATER.shade(5),
            1 => WATER.shade(4),
            _ => match edge.frayed_depth(x, y) {
                ..4 => WATER.shade(3),
                4..8 => WATER.shade(2),
                _ => waves.get(x, y),
            },
        }
    })
}

/// Deep water. Each seed starts at its own frame, so that the sea does not pulse as one.
fn waves(seed: i32, frame: i32) -> Canvas {
    let calm = Canvas::tile(|_, _| WATER.shade(1));
    let frames = match roll(seed, 0, 2, 5) {
        0 | 1 => WAVE,
        2 | 3 => SWELL,
        _ => return calm,
    };
    let wave = Canvas::from_shaded_text(frames[((frame + seed) % FRAMES) as usize], WATER);
    calm.with(&wave, roll(seed, 0, 1, 10), roll(seed, 1, 1, 14))
}
