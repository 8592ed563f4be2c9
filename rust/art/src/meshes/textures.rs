//! The textures of the built-in meshes. Each covers two metres, and repeats without a seam.

use crate::noise::roll;
use crate::palette::{Colour, Ramp, rgb};

pub(super) const SIDE: i32 = 32;

const STONE: Ramp = Ramp(&[0x2b2838, 0x4c4a5e, 0x5d5b70, 0x6b6a80, 0x797990, 0x8c8da3]);
const PAVING: Ramp = Ramp(&[0x35302f, 0x5a524c, 0x655c55, 0x70665d, 0x7a7066, 0x887d71]);
const WOOD: Ramp = Ramp(&[0x2e1c14, 0x5a3820, 0x6c4527, 0x7d522e, 0x8c5f36, 0x9c6e41]);
const IRON: Ramp = Ramp(&[0x15151c, 0x30323d, 0x3d404d, 0x4a4e5c, 0x585d6c, 0x747a8a]);
const PALE: Ramp = Ramp(&[0xb8b8b8, 0xcccccc, 0xd8d8d8, 0xe4e4e4, 0xf0f0f0, 0xffffff]);

pub(super) fn bricks(x: i32, y: i32) -> Colour {
    blocks(STONE, x + y / 8 % 2 * 8, y, [16, 8])
}

pub(super) fn flagstones(x: i32, y: i32) -> Colour {
    blocks(PAVING, x, y, [16, 16])
}

pub(super) fn planks(x: i32, y: i32) -> Colour {
    if y % 16 == 7 || y % 16 == 8 {
        return IRON.shade(if x % 4 == 2 && y % 16 == 7 { 5 } else { 2 });
    }
    WOOD.shade(if x % 4 == 0 {
        0
    } else {
        2 + roll(3, x / 4, 0, 2) + roll(4, x, y / 5, 2)
    })
}

/// Riveted iron, with a row of brass locks.
pub(super) fn plates(x: i32, y: i32) -> Colour {
    let is_lock = !(3..SIDE - 3).contains(&x) && (4..10).contains(&y);
    let is_keyhole = !(1..SIDE - 1).contains(&x) && (6..9).contains(&y);
    match (is_lock, is_keyhole) {
        (true, false) => rgb(0xd9a531),
        (true, true) => IRON.shade(0),
        _ if x % 8 == 2 && y % 8 == 2 => IRON.shade(5),
        _ => blocks(IRON, x, y, [8, 16]),
    }
}

pub(super) fn speckles(x: i32, y: i32) -> Colour {
    PALE.shade(1 + roll(5, x / 4, y / 2, 3) + roll(6, x, y, 2))
}

/// Blocks of this size with dark joints, each in its own shade and lit from above.
fn blocks(ramp: Ramp, x: i32, y: i32, [width, height]: [i32; 2]) -> Colour {
    let x = x % SIDE;
    if x % width == 0 || y % height == 0 {
        return ramp.shade(0);
    }
    let own = 2 + roll(1, x / width, y / height, 2);
    let grain = [-1, 0, 0, 0, 0, 0, 0, 1][roll(2, x, y, 8) as usize];
    ramp.shade(own + grain + i32::from(y % height == 1))
}
