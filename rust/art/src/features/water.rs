//! Deep water, and the shallows that ring it.

use super::feature::{Body, FRAMES, Feature, terrain};
use super::outline::Outline;
use super::texture::{mottle, seam_distance, sway};
use crate::canvas::Canvas;
use crate::neighbours::Neighbours;
use crate::noise::roll;
use crate::palette::{CLEAR, Colour, Ramp, faded, ink, over, rgb};

const WATER: Ramp = Ramp(&[
    0x1a3a70, 0x1e4580, 0x23528f, 0x2a66a3, 0x3580b8, 0x4aa2cf, 0x8fd6ea,
]);

/// Strong enough to stay blue over a brown floor.
const SHALLOW: Colour = rgb(0x3498e0);

/// Deep water and shallows have one speed, so that they move together.
const SPEED: Option<f32> = Some(3.0);

/// A crest that rises, spreads and breaks.
const CREST: [&str; FRAMES as usize] = ["..... ..+..", "..... .+*+.", ".**+. +...+", ".+.+. ....."];

pub(super) fn deep() -> Feature {
    let tiles = terrain(|case, seed| {
        (0..FRAMES)
            .map(|frame| deep_tile(case, seed, frame))
            .collect()
    });
    Feature {
        name: "water",
        colour: rgb(0x2a66b8),
        body: Body::Pit,
        speed: SPEED,
        tiles,
    }
}

pub(super) fn shallows() -> Feature {
    let tiles = terrain(|case, seed| {
        (0..FRAMES)
            .map(|frame| shallow_tile(case, seed, frame))
            .collect()
    });
    Feature {
        name: "shallows",
        colour: rgb(0x5aa8d2),
        body: Body::Open,
        speed: SPEED,
        tiles,
    }
}

/// The edge of deep water pales and has no foam. So it looks like a slope where shallows cover it,
/// and like a shore where they do not.
fn deep_tile(neighbours: Neighbours, seed: i32, frame: i32) -> Canvas {
    let outline = Outline {
        neighbours,
        seed,
        roughness: 2,
    };
    let crest = Canvas::from_text(CREST[((frame + seed) % FRAMES) as usize]);
    let left = roll(seed, 0, 1, 12);
    let upper = roll(seed, 1, 1, 15);
    Canvas::tile(|x, y| {
        let ripple = i32::from(seam_distance(seed, frame, x + sway(y / 2 + frame), y) < 2);
        match outline.depth(x, y) {
            ..-1 => CLEAR,
            -1 => faded(WATER.shade(4), 70),
            0 => faded(WATER.shade(4 + ripple), 215),
            1 | 2 => WATER.shade(3 + ripple),
            3 | 4 => WATER.shade(2 + ripple),
            _ => over(crest.get(x - left, y - upper), WATER.shade(1 + ripple)),
        }
    })
}

fn shallow_tile(neighbours: Neighbours, seed: i32, frame: i32) -> Canvas {
    let outline = Outline {
        neighbours,
        seed,
        roughness: 3,
    };
    Canvas::tile(|x, y| {
        let is_ripple = seam_distance(seed, frame, x + sway(y / 2 + frame), y) < 2;
        let foam = mottle(3, seed, 4, x, y) + 14 * sway(frame + (x + y) / 8);
        match outline.depth(x, y) {
            ..-1 => CLEAR,
            -1 => faded(ink('k'), 56),
            0 if foam > 45 => faded(ink('c'), 185),
            0 => faded(WATER.shade(6), 140),
            1 if foam > 70 => faded(WATER.shade(6), 140),
            1 => faded(SHALLOW, 140),
            _ if is_ripple => faded(rgb(0x58b6ee), 172),
            _ => faded(SHALLOW, 160),
        }
    })
}
