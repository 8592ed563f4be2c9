//! Water and lava, with a level surface that ripples.

use crate::canvas::Canvas;
use crate::features::{Body, FRAMES, Feature, Role, Tile, mottle, sway};
use crate::neighbours::Neighbours;
use crate::palette::{CLEAR, Ramp, faded};

const WATER: Ramp = Ramp(&[0x2a66b8, 0x3580cc, 0x58b6ee, 0xb4f6f0]);
const LAVA: Ramp = Ramp(&[0xc8361c, 0xe8601f, 0xf2a23c, 0xffe884]);

pub(super) fn water() -> Feature {
    liquid("water", WATER, 190)
}

pub(super) fn lava() -> Feature {
    liquid("lava", LAVA, 255)
}

fn liquid(name: &'static str, ramp: Ramp, alpha: u8) -> Feature {
    let frame = |case: Neighbours, frame: i32| {
        Canvas::tile(|x, y| {
            let surface = 3 + sway(x / 4 + frame).signum();
            let depth = if case.is_alike(0, -1) {
                y + 16
            } else {
                y - surface
            };
            let level = match depth {
                ..0 => return CLEAR,
                0 => 3,
                1..3 => 2,
                _ => i32::from(mottle(7, 0, 4, (x + sway(frame + y / 4)).rem_euclid(16), y) > 60),
            };
            faded(ramp.shade(level), alpha)
        })
    };
    let tile = |case| Tile {
        role: Role::Terrain(case),
        probability: 1.0,
        frames: (0..FRAMES).map(|index| frame(case, index)).collect(),
    };
    Feature {
        name,
        colour: ramp.shade(1),
        body: Body::Open,
        speed: Some(3.0),
        tiles: Neighbours::all().map(tile).collect(),
    }
}
