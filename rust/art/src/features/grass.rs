//! Low grass: a thin mat of moss with tufts, which frays into the floor.

use super::feature::{Body, Feature, terrain};
use super::outline::Outline;
use super::texture::mottle;
use crate::canvas::Canvas;
use crate::neighbours::Neighbours;
use crate::noise::roll;
use crate::palette::{CLEAR, Ramp, faded};

const GREEN: Ramp = Ramp(&[0x2c5236, 0x3c683c, 0x467640, 0x518445, 0x6ba24e, 0x92c260]);

/// Sprites of 3 by 3 pixels. Each digit is a level of `GREEN`.
const TUFTS: [[&str; 3]; 4] = [
    ["5.4", "4.4", "141"],
    [".5.", "44.", "131"],
    ["..5", "4.4", "331"],
    ["...", "4.4", "131"],
];

pub(super) fn feature() -> Feature {
    let tiles = terrain(|case, seed| vec![tile(case, seed)]);
    Feature {
        name: "grass",
        colour: GREEN.shade(3),
        body: Body::Open,
        speed: None,
        tiles,
    }
}

fn tile(neighbours: Neighbours, seed: i32) -> Canvas {
    let outline = Outline {
        neighbours,
        seed,
        roughness: 4,
    };
    let mut image = mat(&outline);
    // Each square of a 3 by 3 grid gets at most one tuft, which keeps the tufts apart.
    for square in 0..9 {
        let left = square % 3 * 5 + roll(seed, square, 1, 4);
        let upper = square / 3 * 5 + roll(seed, square, 2, 4);
        let is_rooted = match outline.depth(left + 1, upper + 2) {
            ..-2 => false,
            -2..2 => true,
            _ => roll(seed, square, 3, 5) < 2,
        };
        if is_rooted {
            image = image.with(&tuft(TUFTS[roll(seed, square, 4, 4) as usize]), left, upper);
        }
    }
    image
}

fn mat(outline: &Outline) -> Canvas {
    let seed = outline.seed;
    Canvas::tile(|x, y| {
        // The noise is two pixels tall, so that the fringe is made of blades.
        let blade_roll = |bound| roll(seed, x, (y + x % 2) / 2, bound);
        let is_light = mottle(6, seed, 4, x, y) + blade_roll(40) > 80;
        let is_dark = blade_roll(11) == 0;
        let level = 2 + i32::from(is_light) - i32::from(is_dark);
        match outline.depth(x, y) + blade_roll(3) {
            ..0 => CLEAR,
            0 => faded(GREEN.shade(1), 90),
            1 => faded(GREEN.shade(level), 180),
            _ => faded(GREEN.shade(level), 235),
        }
    })
}

fn tuft(rows: [&str; 3]) -> Canvas {
    Canvas::new(3, 3, |x, y| match rows[y as usize].as_bytes()[x as usize] {
        b'.' => CLEAR,
        digit => GREEN.shade(i32::from(digit - b'0')),
    })
}
