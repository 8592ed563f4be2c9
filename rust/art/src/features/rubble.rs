//! Scattered stones. They are lit from straight overhead, because their brush turns them upside
//! down too.

use super::feature::{Body, Feature, Role, Tile};
use crate::canvas::Canvas;
use crate::palette::ink;

const BOULDER: &str = "
    ..-==-..
    .=2332=.
    =234443=
    =3455432
    =2444332
    -=23322=
    ..-===-.";

const BLOCK: &str = "
    .-===-.
    =23332=
    =34543=
    =23443=
    .=2332=
    ..-==-.";

const SHARD: &str = "
    ..-==-
    .=343=
    =3542=
    =232=.
    .-=-..";

const STONE: &str = "
    .===-
    =343=
    =454=
    =232=
    -===.";

const PEBBLE: &str = "
    .==.
    =43=
    =32-
    .=-.";

const GRIT: &str = "
    3-...
    .....
    ...-4";

/// Each tile's stones, with their top left corners.
const HEAPS: [&[(&str, i32, i32)]; 8] = [
    &[
        (BOULDER, 1, 2),
        (STONE, 10, 9),
        (PEBBLE, 3, 12),
        (GRIT, 10, 2),
    ],
    &[(BLOCK, 8, 1), (SHARD, 2, 8), (PEBBLE, 10, 11), (GRIT, 1, 3)],
    &[
        (STONE, 1, 2),
        (STONE, 6, 11),
        (SHARD, 9, 4),
        (PEBBLE, 1, 9),
        (GRIT, 11, 12),
    ],
    &[
        (SHARD, 2, 4),
        (BOULDER, 6, 6),
        (PEBBLE, 10, 1),
        (GRIT, 1, 12),
    ],
    &[
        (PEBBLE, 2, 1),
        (STONE, 9, 3),
        (STONE, 3, 7),
        (PEBBLE, 11, 11),
        (GRIT, 4, 12),
    ],
    &[
        (BLOCK, 3, 3),
        (STONE, 8, 7),
        (PEBBLE, 2, 11),
        (PEBBLE, 12, 2),
        (GRIT, 9, 12),
    ],
    &[(SHARD, 5, 0), (BLOCK, 0, 8), (STONE, 10, 10), (GRIT, 9, 5)],
    &[(SHARD, 6, 6), (PEBBLE, 2, 3), (GRIT, 9, 1), (GRIT, 2, 11)],
];

pub(super) fn feature() -> Feature {
    let tile = |heap: &[(&str, i32, i32)]| {
        let mut image = Canvas::clear_tile();
        for &(stone, x, y) in heap {
            image = image.with_text(stone, x, y);
        }
        Tile::still(Role::Flippable, 1.0, image)
    };
    Feature {
        name: "rubble",
        colour: ink('3'),
        body: Body::Open,
        speed: None,
        tiles: HEAPS.map(tile).into(),
    }
}
