//! A hole in the floor. Only its north side shows a cliff, as only a room's north wall shows a
//! face.

use super::feature::{Body, Feature, terrain};
use super::outline::Outline;
use super::texture::mottle;
use crate::canvas::{Canvas, TILE};
use crate::neighbours::Neighbours;
use crate::noise::roll;
use crate::palette::{CLEAR, Ramp, faded, ink};

/// The darkest shades are darker than solid rock, which tells a chasm from the inside of a wall.
const ROCK: Ramp = Ramp(&[
    0x07060c, 0x0d0b15, 0x191521, 0x28222e, 0x3a313c, 0x4f444b, 0x685a5c,
]);

pub(super) fn feature() -> Feature {
    let tiles = terrain(|case, seed| vec![tile(case, seed)]);
    Feature {
        name: "chasm",
        colour: ROCK.shade(2),
        body: Body::Pit,
        speed: None,
        tiles,
    }
}

fn tile(neighbours: Neighbours, seed: i32) -> Canvas {
    let outline = Outline {
        neighbours,
        seed,
        roughness: 3,
    };
    Canvas::tile(|x, y| {
        let side = match outline.depth(x, y) {
            ..-1 => return CLEAR,
            // The lip is the floor's own colour, lit.
            -1 => return faded(ink('w'), if roll(seed, x, y, 4) == 0 { 30 } else { 70 }),
            _ if outline.depth(x, (y + 1).min(TILE - 1)) < 0 => 1,
            0 => 3,
            1 => 2,
            2 => 1,
            _ => i32::from(roll(seed, x / 2, y, 40) == 0),
        };
        let level = match outline.drop(x, y) {
            Some(drop) => cliff(&outline, x, y, drop).max(side),
            None => side,
        };
        ROCK.shade(level)
    })
}

/// The shade of a cliff, `drop` pixels below its edge. Its upright slabs darken towards the bottom.
fn cliff(outline: &Outline, x: i32, y: i32, drop: i32) -> i32 {
    let seed = outline.seed;
    if drop == 0 {
        return 2;
    }
    let slab = |x: i32| (x + mottle(5, seed, 4, x, y) / 25) / 5;
    let light = if slab(x + 1) != slab(x) {
        -2
    } else {
        i32::from(slab(x - 1) != slab(x))
    };
    let level = 6 - (drop + roll(seed, slab(x), 0, 3)) / 2 + light;
    // The tile below cannot know of the cliff, so the cliff must be dark by the last row.
    // In a narrow crack the cliff ends sooner, to leave some darkness.
    let last_row = if outline.neighbours.is_alike(0, 1) {
        TILE - 1
    } else {
        10
    };
    level.min(last_row - y)
}
