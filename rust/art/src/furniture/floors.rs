//! The floors of the ready-made kinds. Each takes a ramp of four shades, and is quiet enough for
//! furniture and creatures to stand out.

use crate::canvas::Canvas;
use crate::noise::roll;
use crate::palette::Ramp;

const VARIANTS: i32 = 3;

/// `level` gives the shade of a pixel of a variant.
fn variants(ramp: Ramp, level: impl Fn(i32, i32, i32) -> i32) -> Vec<Canvas> {
    let tile = |variant| Canvas::tile(|x, y| ramp.shade(level(variant, x, y)));
    (0..VARIANTS).map(tile).collect()
}

pub(super) fn planks(ramp: Ramp) -> Vec<Canvas> {
    variants(ramp, |variant, x, y| {
        let is_joint = y % 4 == 3 || x == roll(variant, 1, y / 4, 40);
        let has_grain = roll(variant, x / 3, y, 9) == 0;
        if is_joint {
            0
        } else {
            1 + y / 4 % 2 + i32::from(has_grain)
        }
    })
}

pub(super) fn parquet(ramp: Ramp) -> Vec<Canvas> {
    variants(ramp, |variant, x, y| {
        let across = if x / 8 == y / 8 { y } else { x };
        if across % 4 == 3 {
            0
        } else {
            1 + roll(variant + across / 4, x / 8, y / 8, 3)
        }
    })
}

pub(super) fn checks(ramp: Ramp) -> Vec<Canvas> {
    variants(ramp, |variant, x, y| {
        let is_worn = roll(variant, x, y, 14) == 0;
        2 * i32::from(x / 8 == y / 8) + i32::from(is_worn)
    })
}

/// Stones of this size, in courses that are half a stone apart.
pub(super) fn paving(ramp: Ramp, width: i32, height: i32) -> Vec<Canvas> {
    variants(ramp, |variant, x, y| {
        let along = x + y / height % 2 * width / 2;
        if y % height == height - 1 || along % width == width - 1 {
            0
        } else {
            let stone = roll(variant, along % 16 / width, y / height, 2);
            1 + stone + i32::from(roll(variant, x, y, 11) == 0)
        }
    })
}

/// A lattice of diamonds, with the last shade at the heart of each.
pub(super) fn diamonds(ramp: Ramp) -> Vec<Canvas> {
    let level = |x: i32, y: i32| match (x - 8).abs() + (y - 8).abs() {
        0..2 => 3,
        2..8 => 2,
        8 => 0,
        _ => 1,
    };
    vec![Canvas::tile(|x, y| ramp.shade(level(x, y)))]
}

pub(super) fn ground(ramp: Ramp) -> Vec<Canvas> {
    variants(ramp, |variant, x, y| {
        match roll(variant, x, (y + x % 2) / 2, 22) {
            0 => 0,
            1 => 3,
            2..6 => 2,
            _ => 1,
        }
    })
}
