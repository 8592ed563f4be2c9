//! Cold blue brick and dark flagstones, lit by torches.

use super::Theme;
use crate::canvas::{Canvas, TILE};
use crate::masonry::Masonry;
use crate::neighbours::Neighbours;
use crate::noise::roll;
use crate::palette::{Colour, Ramp};
use crate::{decor, doors, ornaments};

const STONE: Ramp = Ramp(&[
    0x1a1826, 0x24253a, 0x333853, 0x454d6e, 0x5a668a, 0x7380a3, 0x8896b6, 0xb7c3d9,
]);
const FLAGS: Ramp = Ramp(&[0x39323e, 0x433b47, 0x4a414d, 0x4e4551, 0x524955, 0x5a505c]);

/// Ways to divide a tile into flagstones. Each letter is a 4 x 4 pixel part of one stone.
const PAVINGS: [&str; 6] = [
    "aaaa aaaa aaaa aaaa",
    "aaaa aaaa bbcc bbcc",
    "aabb aabb cccc cccc",
    "aabb aabb aacc aacc",
    "aabb aabb ccbb ccbb",
    "aabb aabb ccdd ccdd",
];

pub(super) fn theme() -> Theme {
    let paved = (0..PAVINGS.len()).map(|i| (1.0, floor(i)));
    let worn = [
        (0.2, floor(0).with_text(decor::CRACK, 4, 3)),
        (0.2, floor(3).with_text(decor::CHIPS, 2, 4)),
        (0.1, floor(5).with_text(decor::MOSSY_JOINT, 4, 4)),
    ];
    Theme {
        name: "dungeon",
        terrain_name: "Dungeon wall",
        terrain_colour: "Color(0.45, 0.55, 0.85, 1)",
        decor_density: 0.04,
        groups: vec![
            super::walls(wall),
            super::floors(paved.chain(worn)),
            doors::tiles(&floor(0), doors::OAK),
            super::decor(&[
                (1.0, decor::RUBBLE),
                (0.7, decor::BONES),
                (0.4, decor::SKULL),
                (0.8, decor::MOSS),
                (0.5, decor::PUDDLE),
                (0.3, decor::DRAIN),
                (0.3, decor::BLOOD),
            ]),
            super::wall_variants(
                wall,
                &[
                    (0.5, ornaments::torch),
                    (0.2, ornaments::banner),
                    (0.2, ornaments::moss),
                    (0.3, ornaments::crack),
                    (0.15, ornaments::bars),
                ],
            ),
        ],
    }
}

fn wall(neighbours: Neighbours, seed: i32) -> Canvas {
    Masonry {
        stone: STONE,
        coping_length: 8,
        face: bricks,
    }
    .wall(neighbours, seed)
}

fn bricks(x: i32, row: i32, seed: i32) -> Colour {
    let course = row / 3;
    let along = x + course % 2 * 4;
    if row == 8 {
        return STONE.shade(0);
    }
    if row % 3 == 2 || along % 8 == 7 {
        return STONE.shade(1);
    }
    // The face darkens towards its foot, which sets it off from the floor.
    let tone = if course == 2 || roll(seed, along / 8, course, 4) == 0 {
        2
    } else {
        3
    };
    STONE.shade(tone + i32::from(row % 3 == 0 && along % 8 < 6))
}

fn floor(paving: usize) -> Canvas {
    let seed = paving as i32;
    let stone = |x: i32, y: i32| {
        let inside = (0..TILE).contains(&x) && (0..TILE).contains(&y);
        if inside {
            i32::from(PAVINGS[paving].as_bytes()[(y / 4 * 5 + x / 4) as usize])
        } else {
            0
        }
    };
    Canvas::tile(|x, y| {
        let is_other_stone = |dx, dy| stone(x + dx, y + dy) != stone(x, y);
        let tone = 2 + roll(seed, stone(x, y), 0, 3);
        let level = if is_other_stone(1, 0) || is_other_stone(0, 1) {
            i32::from(roll(seed, x, y, 3) == 0)
        } else if is_other_stone(2, 0) && is_other_stone(0, 2) {
            1
        } else if is_other_stone(0, -1) && !is_other_stone(-1, 0) {
            tone + 2
        } else {
            tone - i32::from(roll(seed, x / 2, y, 12) == 0)
        };
        FLAGS.shade(level)
    })
}
