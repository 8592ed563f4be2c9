//! Sunlit sandstone with a carved frieze, over a glazed jade floor.

use super::Theme;
use crate::canvas::Canvas;
use crate::masonry::Masonry;
use crate::neighbours::Neighbours;
use crate::noise::roll;
use crate::palette::{Colour, Ramp};
use crate::{decor, doors, ornaments};

const STONE: Ramp = Ramp(&[
    0x271b22, 0x3d2829, 0x65402f, 0x8c5c39, 0xb4814c, 0xcfa264, 0xe0bb7c, 0xf8e4b0,
]);
const GLAZE: Ramp = Ramp(&[0x22474d, 0x275156, 0x2b595c, 0x2f6062, 0x336767, 0x3c7371]);

/// The face, as shades of stone: a running key pattern above a plinth.
const FRIEZE: &str = "
    22222222
    44444424
    42222424
    42442424
    42422224
    32333333
    22222222
    33333332
    00000000";

const ROSETTE: &str = "
    ...+...
    ..+.+..
    .+.-.+.
    +.-t-.+
    .+.-.+.
    ..+.+..
    ...+...";

pub(super) fn theme() -> Theme {
    let plain = (0..4).map(|seed| (1.0, floor(seed)));
    let marked = [
        (0.15, floor(4).with_text(ROSETTE, 0, 0)),
        (0.15, floor(5).with_text(decor::CRACK, 7, 6)),
        (0.2, floor(6).with_text(decor::CHIPS, 3, 5)),
        (0.1, floor(7).with_text(decor::MOSSY_JOINT, 4, 4)),
    ];
    Theme {
        name: "temple",
        terrain_name: "Temple wall",
        terrain_colour: "Color(0.95, 0.8, 0.4, 1)",
        decor_density: 0.04,
        groups: vec![
            super::walls(wall),
            super::floors(plain.chain(marked)),
            doors::tiles(&floor(0), doors::LACQUER),
            super::decor(&[
                (0.7, decor::SAND),
                (0.7, decor::SHARDS),
                (0.7, decor::PETALS),
                (0.8, decor::GRASS),
                (0.3, decor::SUN_INLAY),
                (0.3, decor::CANDLES),
                (0.2, decor::BONES),
            ]),
            super::wall_variants(
                wall,
                &[
                    (0.35, ornaments::lamp),
                    (0.4, ornaments::pilaster),
                    (0.15, ornaments::idol),
                    (0.3, ornaments::vines),
                    (0.2, ornaments::crack),
                ],
            ),
        ],
    }
}

fn wall(neighbours: Neighbours, seed: i32) -> Canvas {
    Masonry {
        stone: STONE,
        coping_length: 16,
        face: frieze,
    }
    .wall(neighbours, seed)
}

fn frieze(x: i32, row: i32, seed: i32) -> Colour {
    let levels: Vec<u32> = FRIEZE
        .chars()
        .filter_map(|digit| digit.to_digit(10))
        .collect();
    let level = levels[(row * 8 + x % 8) as usize] as i32;
    let is_worn = level == 4 && roll(seed, x, row, 8) == 0;
    STONE.shade(level - i32::from(is_worn))
}

fn floor(seed: i32) -> Canvas {
    Canvas::tile(|x, y| {
        let chequer = (x / 8 + y / 8) % 2;
        let is_dull = roll(seed, x / 8, y / 8, 4) == 0;
        let tone = 2 + chequer * 2 - i32::from(is_dull);
        GLAZE.shade(match (x % 8, y % 8) {
            (7, 7) => 0,
            (7, _) | (_, 7) => 1,
            (0..5, 0) | (0, 0..3) => tone + 1,
            _ => tone,
        })
    })
}
