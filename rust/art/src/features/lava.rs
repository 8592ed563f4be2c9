//! Molten rock inside a rim of dark crust, which lights the floor round it.

use super::feature::{Body, FRAMES, Feature, terrain};
use super::outline::Outline;
use super::texture::{mottle, seam_distance, sway};
use crate::canvas::{Canvas, TILE};
use crate::neighbours::Neighbours;
use crate::noise::roll;
use crate::palette::{CLEAR, Ramp, faded, over};

const HEAT: Ramp = Ramp(&[
    0x2a151c, 0x4a2024, 0x9c2a1e, 0xc2381c, 0xd84c1c, 0xf2792a, 0xfcab3c, 0xffe884,
]);

/// A bubble that swells and bursts.
const BUBBLE: [&str; FRAMES as usize] = [
    ".",
    ".... .Y.. .... ....",
    ".YY. YyYo YYYo .oo.",
    "y..y .... .... Y..Y",
];

pub(super) fn feature() -> Feature {
    let tiles = terrain(|case, seed| (0..FRAMES).map(|frame| tile(case, seed, frame)).collect());
    Feature {
        name: "lava",
        colour: HEAT.shade(5),
        body: Body::Pit,
        speed: Some(2.5),
        tiles,
    }
}

fn tile(neighbours: Neighbours, seed: i32, frame: i32) -> Canvas {
    let outline = Outline {
        neighbours,
        seed,
        roughness: 2,
    };
    let has_bubble = seed % 3 == 0;
    // The first frame of a bubble is empty.
    let bubble_frame = if has_bubble {
        (frame + seed) % FRAMES
    } else {
        0
    };
    let bubble = Canvas::from_text(BUBBLE[bubble_frame as usize]);
    let left = 2 + roll(seed, 0, 1, 9);
    let upper = 2 + roll(seed, 1, 1, 9);
    Canvas::tile(|x, y| {
        let depth = outline.depth(x, y);
        let is_crack = seam_distance(seed, 0, 2 * x % TILE, 2 * y % TILE) < 2;
        let past_crust = depth - 2 - i32::from(mottle(4, seed, 4, x, y) > 62);
        let warmth = mottle(7, seed, 8, x, y) + mottle(8, seed, 4, x, y);
        let flow = match seam_distance(seed, frame, x + sway(y / 2), y) {
            0..2 if warmth > 115 => 6,
            0..2 if warmth > 70 => 5,
            2..5 if warmth > 115 => 5,
            0..6 => 4,
            9.. if warmth < 85 => 2,
            _ => 3,
        };
        match (depth, past_crust) {
            (..-2, _) => CLEAR,
            (-2, _) => faded(HEAT.shade(5), 30),
            (-1, _) => faded(HEAT.shade(4), (70 + 12 * sway(frame)) as u8),
            (0, _) => HEAT.shade(if is_crack { 2 } else { 0 }),
            (_, ..0) if is_crack => HEAT.shade(4 + sway(frame)),
            (_, ..0) => HEAT.shade(1),
            (_, 0) => HEAT.shade(3),
            (_, 1) => HEAT.shade(flow.max(5) + 1),
            (_, 2) => HEAT.shade(flow.max(4) + 1),
            _ => over(bubble.get(x - left, y - upper), HEAT.shade(flow)),
        }
    })
}
