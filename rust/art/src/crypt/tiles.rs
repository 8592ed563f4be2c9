//! The crypt's tiles, and where each lies in its image.

use crate::canvas::{Canvas, TILE};
use crate::noise::roll;
use crate::palette::{CLEAR, DEEP_ROCK, Ramp, faded, ink};

const FLAGSTONE: Ramp = Ramp(&[0x262a38, 0x343a4b, 0x3e4658, 0x485165, 0x566177]);
const BRICK: Ramp = Ramp(&[0x231d2e, 0x3d3348, 0x574659, 0x6c586a, 0x846d7b, 0x9c858d]);
const COPING: Ramp = Ramp(&[0x231d2e, 0x6f6a80, 0x9a94a4, 0xb9b2ba, 0xd9d2cf]);
/// The width of the stones along the top of a wall, in pixels.
const COPING_WIDTH: i32 = 6;

/// The directions in which a wall's top ends, as `(x, y)`. A diagonal one is an inner corner.
pub(super) type Edges = &'static [(i32, i32)];

const TOPS: [Edges; 12] = [
    &[(0, 1)],
    &[(0, -1)],
    &[(1, 0)],
    &[(-1, 0)],
    &[(1, 1)],
    &[(-1, 1)],
    &[(1, -1)],
    &[(-1, -1)],
    &[(0, -1), (-1, 0)],
    &[(0, -1), (1, 0)],
    &[(0, 1), (-1, 0)],
    &[(0, 1), (1, 0)],
];

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Tile {
    Floor(i32),
    CrackedFloor,
    /// Under a wall's face.
    ShadedFloor,
    /// The column and row within a seal of 2 by 2.
    Seal(i32, i32),
    Top(Edges),
    /// `row` is 0 at the foot of the wall, and 1 above that. `end` is -1 or 1 where the wall turns
    /// a corner on the left or the right, and otherwise 0.
    Face {
        row: i32,
        end: i32,
    },
    CrackedFace,
    Banner {
        row: i32,
    },
    Torch,
    Niche,
    Door {
        is_locked: bool,
        is_upright: bool,
    },
    Urn,
    /// What `fill_solid` paints. The example does not show it.
    Rock,
}

/// The rows of the image.
pub(super) fn atlas() -> Vec<Vec<Tile>> {
    use Tile::*;
    let face = |row| [-1, 0, 1].map(|end| Face { row, end });
    let doors = |is_locked| {
        [false, true].map(|is_upright| Door {
            is_locked,
            is_upright,
        })
    };
    vec![
        TOPS.map(Top).into(),
        [
            &face(1)[..],
            &[
                CrackedFace,
                Banner { row: 1 },
                Torch,
                Seal(0, 0),
                Seal(1, 0),
            ],
            &doors(false),
        ]
        .concat(),
        [
            &face(0)[..],
            &[Niche, Banner { row: 0 }, Urn, Seal(0, 1), Seal(1, 1)],
            &doors(true),
        ]
        .concat(),
        vec![
            Floor(0),
            Floor(1),
            Floor(2),
            CrackedFloor,
            ShadedFloor,
            Rock,
        ],
    ]
}

impl Tile {
    /// The tile for a wall's top that ends in the directions for which `ends` is true, if any fits.
    /// Sides come before inner corners, and two sides before one.
    pub(super) fn top(ends: impl Fn(i32, i32) -> bool) -> Option<Tile> {
        let is_side = |edges: &Edges| edges[0].0 * edges[0].1 == 0;
        let fitting = TOPS
            .into_iter()
            .filter(|edges| edges.iter().all(|&(x, y)| ends(x, y)));
        fitting
            .max_by_key(|edges| (is_side(edges), edges.len()))
            .map(Tile::Top)
    }

    pub(super) fn coords(self) -> (usize, usize) {
        for (y, row) in atlas().iter().enumerate() {
            if let Some(x) = row.iter().position(|&tile| tile == self) {
                return (x, y);
            }
        }
        unreachable!("every tile is in the atlas")
    }

    pub(super) fn is_solid(self) -> bool {
        use Tile::*;
        matches!(
            self,
            Top(_)
                | Rock
                | Face { .. }
                | CrackedFace
                | Niche
                | Urn
                | Door {
                    is_locked: true,
                    ..
                }
        )
    }

    pub(super) fn image(self) -> Canvas {
        match self {
            Self::Floor(variant) => floor(variant),
            Self::CrackedFloor => floor(0).with_text(CRACK, 3, 2),
            Self::ShadedFloor => {
                let shadow = Canvas::tile(|_, y| faded(DEEP_ROCK, (130 - y / 2 * 40).max(0) as u8));
                floor(0).with(&shadow, 0, 0)
            }
            Self::Seal(column, row) => floor(0).with(&seal(), -column * TILE, -row * TILE),
            Self::Top(edges) => top(edges),
            Self::Face { row, end } => face(row, end),
            Self::CrackedFace => face(1, 0).with_text(CRACK, 3, 3),
            Self::Banner { row } => Canvas::clear_tile().with_text(BANNER, 2, 3 - (1 - row) * TILE),
            Self::Torch => Canvas::clear_tile()
                .with_glow(ink('Y'), 8, 7)
                .with_text(TORCH, 5, 3),
            Self::Niche => face(0, 0).with_text(NICHE, 3, 1),
            Self::Door {
                is_locked,
                is_upright,
            } => {
                let gate = Canvas::centred(if is_upright { SIDE_GATE } else { GATE });
                if is_locked {
                    gate.with_text(PADLOCK, 5, 5)
                } else {
                    gate
                }
            }
            Self::Urn => Canvas::centred(URN),
            Self::Rock => Canvas::tile(|_, _| DEEP_ROCK),
        }
    }
}

/// The variants 0, 1 and 2 have one slab, two and four.
fn floor(variant: i32) -> Canvas {
    let (width, height) = [(16, 16), (16, 8), (8, 8)][variant as usize];
    Canvas::tile(|x, y| {
        let speck = match roll(variant, x, y, 26) {
            0 => -1,
            1 => 1,
            _ => 0,
        };
        FLAGSTONE.shade(match (x % width, y % height) {
            (across, down) if across == width - 1 || down == height - 1 => 1,
            (_, 0) => 3,
            _ => 2 + speck,
        })
    })
}

fn seal() -> Canvas {
    Canvas::new(2 * TILE, 2 * TILE, |x, y| {
        // Doubled, to measure from the corner between four pixels.
        let dx = (2 * x - 31).abs();
        let dy = (2 * y - 31).abs();
        match (dx * dx + dy * dy).isqrt() {
            30.. => CLEAR,
            28..30 | 20..22 => FLAGSTONE.shade(0),
            22..28 => FLAGSTONE.shade(4),
            _ if dx + dy < 18 && dx.min(dy) * 3 + dx.max(dy) < 22 => ink('O'),
            _ => FLAGSTONE.shade(1),
        }
    })
}

fn top(edges: Edges) -> Canvas {
    Canvas::tile(|x, y| {
        let distances = edges.iter().map(|&(dx, dy)| {
            let across = distance_to_edge(x, dx);
            let down = distance_to_edge(y, dy);
            let is_upright = across > down || dy == 0;
            (across.max(down), is_upright)
        });
        let (distance, is_upright) = distances.min().expect("a top has an edge");
        let along = if is_upright { y } else { x };
        match distance {
            0 => COPING.shade(i32::from(!is_upright && y > 0)),
            _ if distance > COPING_WIDTH => DEEP_ROCK,
            COPING_WIDTH => COPING.shade(0),
            _ if along % 8 == 7 => COPING.shade(1),
            1 => COPING.shade(4),
            _ => COPING.shade(2 + i32::from(distance < 4 && roll(7, x, y, 9) > 0)),
        }
    })
}

/// On one axis, the distance to the tile's edge in `direction`. It is 0 if the direction is 0.
fn distance_to_edge(position: i32, direction: i32) -> i32 {
    match direction {
        -1 => position,
        1 => TILE - 1 - position,
        _ => 0,
    }
}

/// Courses of bricks that darken towards the foot.
fn face(row: i32, end: i32) -> Canvas {
    Canvas::tile(|x, y| {
        let course = (1 - row) * 4 + y / 4;
        let along = (x + course % 2 * 4) % TILE;
        let is_shaded = course == 0 || course > 5;
        let is_pale_brick = roll(3, along / 8, course, 4) == 0;
        let light = 3 - i32::from(is_shaded) + i32::from(is_pale_brick);
        BRICK.shade(match (end, x) {
            (-1, 0) | (1, 15) => 0,
            _ if y % 4 == 3 || along % 8 == 7 => 1 - i32::from(course == 7),
            (-1, 1) => light + 1,
            (1, 14) => light - 1,
            _ => light + i32::from(y % 4 == 0 && along % 8 < 6),
        })
    })
}

const CRACK: &str = "
    ..=.......
    ..=-......
    ...=......
    ...==...=.
    ....-===-.
    ....=.....
    ...=-.....
    ...=......
    ..=-......";

const BANNER: &str = "
    kOYYYYYYYYOk
    .kRRRRRRRRk.
    .kRrrrrrrRk-
    .kRrrrrrrRk-
    .kRrrrrrrRk-
    .kRrrYYrrRk-
    .kRrYyyYrRk-
    .kRYyrryYRk-
    .kRYyrryYRk-
    .kRrYyyYrRk-
    .kRrrYYrrRk-
    .kRrrYYrrRk-
    .kRrYYYYrRk-
    .kRrrYYrrRk-
    .kRrrYYrrRk-
    .kRrrrrrrRk-
    .kRrrrrrrRk-
    .kRrrRRrrRk-
    .kRrRkkRrRk-
    .kRRk--kRRk-
    .kYk--..kYk-
    ..k--....k--";

const TORCH: &str = "
    ..o...
    ..oo..
    .oYYo.
    .oyyo.
    .oYyo.
    kIiiIk
    .kjjk.
    ..Tu-.
    ..Tu-.
    ..kk-.";

const NICHE: &str = "
    ..BBBBBB..
    .BkkkkkkB.
    BkkkkkkkkB
    BkkkbbkkkB
    BkkbbbbkkB
    BkbkbbkbkB
    BkbbbbbbkB
    BkkbBBbkkB
    BkkBkkBkkB
    bbbbbbbbbb
    ----------";

const GATE: &str = "
    .i...i...i...i..
    kik.kik.kik.kik.
    kIk.kIk.kIk.kIk.
    iiiiiiiiiiiiiiii
    jIjjjIjjjIjjjIjj
    kIk.kIk.kIk.kIk.
    kIk.kIk.kIk.kIk.
    kIk.kIk.kIk.kIk.
    kIk.kIk.kIk.kIk.
    kIk.kIk.kIk.kIk.
    iiiiiiiiiiiiiiii
    jIjjjIjjjIjjjIjj
    kIk.kIk.kIk.kIk.
    kIk.kIk.kIk.kIk.
    kjk-kjk-kjk-kjk-
    ----------------";

const SIDE_GATE: &str = "
    kiIk--
    kiIk--
    iiiI--
    kjjk--
    kiIk--
    kiIk--
    iiiI--
    kjjk--
    kiIk--
    kiIk--
    iiiI--
    kjjk--
    kiIk--
    kiIk--
    iiiI--
    kjjk--";

const PADLOCK: &str = "
    .kkkk.
    kyyyYk
    kykkOk
    kyYkOk
    kYOOOk
    .kkkk.";

const URN: &str = "
    ...kkkkkk...
    ..ktuuuuTk..
    ...kttTTk...
    ..kttttTTk..
    .ktSttttTTk.
    .ktSttttTTk.
    .kuYuYuYuuk.
    .ktttttTTuk.
    .ktttttTTuk.
    ..ktttTTuk..
    .--kTTuuk--.
    .---kkkk---.";
