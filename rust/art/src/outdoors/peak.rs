//! Summits that rise from the mountain's rock, each with a lit side and a dark one.

use super::mountain::STONE;
use super::scatter;
use super::snow::SNOW;
use crate::canvas::{Canvas, TILE};
use crate::features::Feature;
use crate::noise::roll;
use crate::palette::{CLEAR, faded};

const SIDE: i32 = 2 * TILE;

/// The last row of the rock. It is short of the cell's bottom, to leave a cliff there in sight.
const BASE: i32 = 28;

/// The tip's column and row, half the width at the base, and the rows of snow.
type Summit = (i32, i32, i32, i32);

/// Later summits stand in front.
const VARIANTS: [&[Summit]; 6] = [
    &[(15, 3, 15, 9)],
    &[(18, 4, 13, 8), (9, 13, 9, 0)],
    &[(13, 5, 13, 7), (22, 14, 9, 0)],
    &[(16, 9, 14, 0)],
    &[(11, 9, 11, 0), (20, 12, 11, 0)],
    &[(20, 8, 11, 0), (12, 13, 11, 0)],
];

pub(super) fn feature() -> Feature {
    let variants = VARIANTS
        .into_iter()
        .zip(1..)
        .map(|(summits, seed)| (1.0, peak(summits, seed)));
    scatter::feature("peak", STONE.shade(8), variants)
}

fn peak(summits: &[Summit], seed: i32) -> Canvas {
    let mut image = Canvas::new(SIDE, SIDE, |_, _| CLEAR);
    for &summit in summits {
        image = image.with(&cone(summit, seed), 0, 0);
    }
    image
}

fn cone((tip_x, tip_y, half_width, snow_rows): Summit, seed: i32) -> Canvas {
    let seed = seed * SIDE + tip_x;
    let is_inside = |x: i32, y: i32| {
        let dx = x - tip_x;
        let jag = roll(seed, dx.signum(), y / 3, 2);
        let reach = (half_width - 1) * (y - tip_y + 1) / (BASE - 3 - tip_y) + jag;
        y >= tip_y && dx.abs() <= reach.min(half_width)
    };
    Canvas::new(SIDE, SIDE, |x, y| {
        let dx = x - tip_x;
        let drop = y - tip_y;
        let base = BASE - dx * dx * 4 / (half_width * half_width) - roll(seed, x / 2, 0, 2);
        if !is_inside(x, y) || y > base + 2 {
            return CLEAR;
        }
        if y > base {
            return faded(STONE.shade(0), if dx > 0 { 70 } else { 35 });
        }
        let zigzag = ((drop + seed) % 8 - 4).abs() - 2;
        let is_lit = dx <= zigzag * drop.min(6) / 6 + drop / 8;
        // Gullies run down parallel to the slope on their side.
        let lane = (dx.abs() + 2 * SIDE - drop / 2) * if is_lit { 1 } else { -1 };
        let gully = roll(seed, lane, (y + lane).div_euclid(5), 6);
        let is_rim = !is_inside(x - 1, y) || !is_inside(x + 1, y) || !is_inside(x, y - 1);
        let is_snowy = snow_rows > 0 && drop < snow_rows + roll(seed, x, 1, 4);
        match (is_snowy, is_lit) {
            _ if is_rim => STONE.shade(i32::from(is_lit)),
            (true, true) => SNOW.shade(5),
            (true, false) => SNOW.shade(0),
            (false, true) if gully == 0 => STONE.shade(4),
            (false, true) => STONE.shade(6 + ((base - y + gully / 2) / 4).min(2)),
            (false, false) if gully == 0 => STONE.shade(3),
            (false, false) => STONE.shade(1 + i32::from(base - y + gully < 9)),
        }
    })
}
