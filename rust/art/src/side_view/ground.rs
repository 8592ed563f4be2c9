//! Earth with turf on top, before a dim wall of stone.

use crate::canvas::{Canvas, TILE};
use crate::doors;
use crate::features::mottle;
use crate::neighbours::Neighbours;
use crate::noise::roll;
use crate::palette::{Colour, Ramp};
use crate::themes::{self, Theme};
use crate::tile::{Role, Tile};

const EARTH: Ramp = Ramp(&[
    0x24161c, 0x3a2426, 0x442b2a, 0x553630, 0x6e4737, 0x8a5c40, 0xa5744c,
]);
const TURF: Ramp = Ramp(&[0x24502f, 0x2f7246, 0x4c9a46, 0x74c250, 0xb0e468]);
const BACK_WALL: Ramp = Ramp(&[0x2b3852, 0x2f3e5a, 0x334461, 0x384a69]);

const PLANTS: [(f32, &str); 5] = [
    (1.0, "...l.... .l.g..l. .g.g.lg. .GgGggG."),
    (1.0, "l......l... g..l...g..l Gg.g.l.G.g. .GgG.gGGgG."),
    (0.5, ".y. yoy .y. .g. lg. .Gl .G."),
    (
        0.4,
        "..rrr.... .rwrrr... rrrrwrR.. ..bB..rr. ..bB.rwrR ..bB..b..",
    ),
    (0.4, "...443.... ..44332... .4433322.3 4333222132"),
];

pub(crate) fn theme() -> Theme {
    let standing = |&(probability, text): &(f32, &str)| {
        let sprite = Canvas::from_text(text);
        let (width, height) = sprite.size();
        Tile {
            role: Role::Decor,
            probability,
            image: Canvas::clear_tile().with(&sprite, (TILE - width) / 2, TILE - height),
        }
    };
    let mut variants = themes::wall_variants(earth, &[]);
    variants.extend((1..=5).map(|seed| Tile {
        role: Role::Wall(Neighbours::SURROUNDED),
        probability: 1.0,
        image: earth(Neighbours::SURROUNDED, seed),
    }));
    Theme {
        name: "side_view",
        terrain_name: "Ground",
        terrain_colour: "Color(0.45, 0.75, 0.3, 1)",
        decor_density: 0.3,
        groups: vec![
            themes::walls(earth),
            themes::floors((0..6).map(|seed| (1.0, back_wall(seed)))),
            doors::tiles(&back_wall(0), doors::OAK),
            PLANTS.iter().map(standing).collect(),
            variants,
        ],
    }
}

/// Large blocks with little contrast, so that nothing on it looks solid.
fn back_wall(seed: i32) -> Canvas {
    Canvas::tile(|x, y| {
        let course = y / 8;
        let along = (x + 8 * course) % TILE;
        let is_joint = y % 8 == 7 || (along == 15 && roll(seed, 0, course, 4) > 0);
        let is_lit = y % 8 == 0 && course == 0 && roll(seed, 1, 0, 3) == 0;
        BACK_WALL.shade(match (is_joint, is_lit) {
            (true, _) => 1,
            (_, true) => 3,
            _ => 2 - i32::from(roll(seed, x / 2, y, 40) == 0),
        })
    })
}

fn earth(neighbours: Neighbours, seed: i32) -> Canvas {
    let background = back_wall(seed);
    Canvas::tile(|x, y| {
        let depth = depth_in(neighbours, x, y);
        if depth < 0 {
            return background.get(x, y);
        }
        turf_at(neighbours, seed, x, y).unwrap_or_else(|| earth_at(depth, seed, x, y))
    })
}

/// The pixels from the air. It is negative in the tip of an outer corner, which is rounded off.
fn depth_in(neighbours: Neighbours, x: i32, y: i32) -> i32 {
    let nearer = |at: i32| {
        if at < TILE / 2 {
            (-1, at)
        } else {
            (1, TILE - 1 - at)
        }
    };
    let (dx, across) = nearer(x);
    let (dy, down) = nearer(y);
    match (neighbours.is_alike(dx, 0), neighbours.is_alike(0, dy)) {
        (false, false) => across.min(down).min(across + down - 1),
        (false, true) => across,
        (true, false) => down,
        (true, true) if neighbours.is_alike(dx, dy) => TILE,
        (true, true) => across.max(down),
    }
}

fn turf_at(neighbours: Neighbours, seed: i32, x: i32, y: i32) -> Option<Colour> {
    // The outermost columns are alike in all tiles, so that any two join.
    let is_at_seam = x == 0 || x == TILE - 1;
    let thickness = 4 + if is_at_seam {
        0
    } else {
        roll(seed, x / 2, 0, 3)
    };
    if neighbours.is_alike(0, -1) || y > thickness {
        return None;
    }
    Some(match y {
        0 => TURF.shade(4),
        1 => TURF.shade(3),
        _ if y == thickness => EARTH.shade(1),
        _ if y == thickness - 1 => TURF.shade(1),
        _ => TURF.shade(2),
    })
}

fn earth_at(depth: i32, seed: i32, x: i32, y: i32) -> Colour {
    let clod = mottle(5, seed, 4, x, y);
    let is_pebble = roll(seed, x / 2, y / 2, 40) == 0;
    let level = match depth {
        0 => return EARTH.shade(0),
        1..4 => 5,
        4..6 if clod > 35 => 5,
        4..8 => 4,
        _ => 3,
    };
    EARTH.shade(level + i32::from(is_pebble) - i32::from(clod < 18))
}
