//! Rough boulders and packed earth, with crystals and glowing fungus.

use super::Theme;
use crate::boulders::Boulders;
use crate::canvas::Canvas;
use crate::neighbours::Neighbours;
use crate::noise::roll;
use crate::palette::Ramp;
use crate::{decor, doors, ornaments};

const ROCK: Ramp = Ramp(&[
    0x1a1522, 0x231d2f, 0x312940, 0x433853, 0x594c69, 0x72657f, 0x92859a, 0xb8acb8,
]);
const EARTH: Ramp = Ramp(&[0x543e31, 0x684d39, 0x765940, 0x7c5e43, 0x896a4b]);

const PEBBLE: &str = "
    .++.
    ++++
    .--.";

const RIPPLES: &str = "
    .+++.....
    +...++...
    .........
    ....+++..
    ...+...++";

pub(super) fn theme() -> Theme {
    let plain = (0..6).map(|seed| (1.0, floor(seed)));
    let marked = [
        (0.4, floor(6).with_text(PEBBLE, 3, 9)),
        (0.3, floor(7).with_text(PEBBLE, 10, 3)),
        (0.2, floor(8).with_text(RIPPLES, 4, 6)),
        (0.1, floor(9).with_text(decor::CRACK, 5, 4)),
    ];
    Theme {
        name: "cave",
        terrain_name: "Cave wall",
        terrain_colour: "Color(0.75, 0.45, 0.35, 1)",
        decor_density: 0.04,
        groups: vec![
            super::walls(wall),
            super::floors(plain.chain(marked)),
            doors::tiles(&floor(0), doors::PLANKS),
            super::decor(&[
                (1.0, decor::RUBBLE),
                (0.6, decor::GLOWCAPS),
                (0.4, decor::TOADSTOOLS),
                (1.0, decor::GRASS),
                (0.8, decor::MOSS),
                (0.4, decor::PUDDLE),
                (0.3, decor::CRYSTALS),
                (0.3, decor::BONES),
            ]),
            super::wall_variants(
                wall,
                &[
                    (0.35, ornaments::crystals),
                    (0.3, ornaments::gold_ore),
                    (0.2, ornaments::vines),
                ],
            ),
        ],
    }
}

fn wall(neighbours: Neighbours, seed: i32) -> Canvas {
    let boulders = Boulders {
        rock: ROCK,
        neighbours,
        seed,
    };
    floor(seed).with(&boulders.draw(), 0, 0)
}

fn floor(seed: i32) -> Canvas {
    Canvas::tile(|x, y| {
        // Odd rows are shifted, so that the specks do not line up in columns.
        let speck = |y: i32| roll(seed, (x + y % 2) / 2, y, 48);
        EARTH.shade(match (speck(y), speck(y - 1)) {
            (0, _) => 4,
            (_, 0) => 1,
            (1..8, _) => 3,
            _ => 2,
        })
    })
}
