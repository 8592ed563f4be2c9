//! Natural walls: heaped rock with a ragged outline. The ground round it is left transparent.

use crate::canvas::{Canvas, TILE};
use crate::neighbours::Neighbours;
use crate::noise::roll;
use crate::palette::{CLEAR, Colour, DEEP_ROCK, Ramp, ink};
use crate::relief::{self, FACE_TOP, Surface};

/// Three profiles of how many pixels the rock draws back from an open side. Each starts and ends at
/// 0, so that any two tiles meet.
const BAYS: [[i32; TILE as usize]; 3] = [
    [0, 0, 0, 1, 1, 1, 0, 0, 0, 0, 0, 0, 1, 1, 1, 0],
    [0, 1, 1, 1, 0, 0, 0, 0, 1, 1, 2, 2, 1, 1, 0, 0],
    [0, 1, 1, 2, 2, 1, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0],
];

/// How much an outer corner is rounded off.
const CORNER_CUT: i32 = 6;

/// The middles of the boulders that cross a tile's border, which are the same in every tile.
const SHARED_BOULDERS: [(i32, i32); 4] = [(0, 3), (15, 11), (6, 1), (10, 14)];
const INNER_BOULDERS: [(i32, i32); 2] = [(9, 5), (4, 9)];

pub(crate) struct Boulders {
    /// Eight shades.
    pub(crate) rock: Ramp,
    pub(crate) neighbours: Neighbours,
    pub(crate) seed: i32,
}

/// One side of the tile, as seen from a pixel.
struct TileSide {
    /// The direction in which the side faces.
    dx: i32,
    dy: i32,
    /// The pixel's distance from the side.
    inset: i32,
    /// The pixel's place along the side.
    along: i32,
}

impl Boulders {
    pub(crate) fn draw(&self) -> Canvas {
        Canvas::tile(|x, y| match self.surface(x, y) {
            Surface::Top => self.top(x, y),
            Surface::Face => self.face(x, y),
            Surface::Ground if self.surface(x, y - 1) == Surface::Face => ink('-'),
            Surface::Ground => CLEAR,
        })
    }

    fn surface(&self, x: i32, y: i32) -> Surface {
        if !(0..TILE).contains(&x) || !(0..TILE).contains(&y) {
            return relief::square(self.neighbours, x, y);
        }
        // The foot of the rock has the same outline as its top, a face's height further down.
        if !self.covers(x, y, TILE - 1) {
            Surface::Ground
        } else if self.covers(x, y, FACE_TOP) {
            Surface::Top
        } else {
            Surface::Face
        }
    }

    /// Whether a pixel is inside the rock's outline, if an open south side ends it at `last_row`.
    fn covers(&self, x: i32, y: i32, last_row: i32) -> bool {
        let side = |dx, dy, inset, along| TileSide {
            dx,
            dy,
            inset,
            along,
        };
        let sides = [
            side(-1, 0, x, y),
            side(1, 0, TILE - 1 - x, y),
            side(0, -1, y, x),
            side(0, 1, last_row - y, x),
        ];
        let is_open = |side: &&TileSide| !self.neighbours.is_alike(side.dx, side.dy);
        if sides
            .iter()
            .filter(is_open)
            .any(|side| self.is_in_bay(side))
        {
            return false;
        }

        // Where two open sides meet, the corner is rounded off.
        let least_inset =
            |pair: &[TileSide]| pair.iter().filter(is_open).map(|side| side.inset).min();
        let Some(across) = least_inset(&sides[..2]) else {
            return true;
        };
        let Some(down) = least_inset(&sides[2..]) else {
            return true;
        };
        (across + 1) * (down + 1) > CORNER_CUT
    }

    fn is_in_bay(&self, side: &TileSide) -> bool {
        let profile = (self.seed + side.dx + 2 * side.dy).rem_euclid(3);
        side.inset < BAYS[profile as usize][side.along as usize]
    }

    fn top(&self, x: i32, y: i32) -> Colour {
        let squared = |dx, dy| dx * dx + dy * dy;
        let Some((dx, dy)) = relief::nearest_edge(|x, y| self.surface(x, y), (x, y), squared)
        else {
            return DEEP_ROCK;
        };
        let level = match squared(dx, dy) {
            1 if self.surface(x + dx, y + dy) == Surface::Ground => return self.rock.shade(0),
            0..6 => 6,
            6..17 => 5,
            17..27 => 3,
            27..40 => 2,
            40..50 => 1,
            _ => return DEEP_ROCK,
        };
        let is_other_boulder = |dx, dy| self.boulder(x + dx, y + dy) != self.boulder(x, y);
        let light = if is_other_boulder(1, 0) || is_other_boulder(0, 1) {
            -2
        } else {
            i32::from(level > 2 && is_other_boulder(0, -1))
        };
        self.rock.shade(level + light)
    }

    fn face(&self, x: i32, y: i32) -> Colour {
        let touches_ground = [(-1, 0), (1, 0), (0, 1)]
            .iter()
            .any(|(dx, dy)| self.surface(x + dx, y + dy) == Surface::Ground);
        if touches_ground {
            return self.rock.shade(0);
        }
        // Slices of the boulder pattern, stretched upright, make columns of rock.
        let column = |x| self.boulder(x * 3 / 2, y / 2 + 2);
        let light = if column(x + 1) != column(x) {
            -2
        } else {
            i32::from(column(x - 1) != column(x))
        };
        let level = if y < 12 { 3 } else { 2 };
        self.rock.shade(level + light)
    }

    /// The middle of the boulder that a pixel belongs to.
    fn boulder(&self, x: i32, y: i32) -> Option<(i32, i32)> {
        let jitter = |(x, y)| {
            (
                x + roll(self.seed, x, 0, 3),
                y + roll(self.seed, 0, y, 3) - 1,
            )
        };
        let middles = SHARED_BOULDERS
            .into_iter()
            .chain(INNER_BOULDERS.map(jitter));
        // The pattern repeats every tile, so each boulder has a copy within half a tile.
        let nearest_copy = |of: i32, to: i32| of + (to - of + TILE / 2).div_euclid(TILE) * TILE;
        middles
            .map(|(bx, by)| (nearest_copy(bx, x), nearest_copy(by, y)))
            .min_by_key(|(bx, by)| (bx - x).pow(2) + (by - y).pow(2))
    }
}
