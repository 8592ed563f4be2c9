//! Built walls: a row of coping stones above a patterned face.

use crate::canvas::{Canvas, TILE};
use crate::neighbours::Neighbours;
use crate::noise::roll;
use crate::palette::{Colour, DEEP_ROCK, Ramp};
use crate::relief::{self, FACE_TOP, Surface};

pub(crate) struct Masonry {
    /// Eight shades.
    pub(crate) stone: Ramp,
    /// The length of a coping stone. The tile's width must be a multiple of it.
    pub(crate) coping_length: i32,
    /// The colour at a column and a row of the face, for a seed.
    pub(crate) face: fn(i32, i32, i32) -> Colour,
}

impl Masonry {
    pub(crate) fn wall(&self, neighbours: Neighbours, seed: i32) -> Canvas {
        Canvas::tile(|x, y| {
            let is_wall_end = (x == 0 && !neighbours.is_alike(-1, 0))
                || (x == TILE - 1 && !neighbours.is_alike(1, 0));
            match relief::square(neighbours, x, y) {
                Surface::Face if is_wall_end => self.stone.shade(0),
                Surface::Face => (self.face)(x, y - FACE_TOP, seed),
                _ => self.cap(neighbours, x, y, seed),
            }
        })
    }

    fn cap(&self, neighbours: Neighbours, x: i32, y: i32, seed: i32) -> Colour {
        let surface = |x, y| relief::square(neighbours, x, y);
        // The outermost pixel of each edge is an outline, except on the edge above a face.
        let inset = |dx: i32, dy: i32| {
            let outline = i32::from(surface(x + dx, y + dy) == Surface::Ground);
            (dx.abs() - 1).max(dy.abs() - outline)
        };
        let Some((dx, dy)) = relief::nearest_edge(surface, (x, y), inset) else {
            return DEEP_ROCK;
        };
        let along = if dx.abs() > dy.abs() { y } else { x };
        let straight = dx == 0 || dy == 0;
        let joint = straight && along % self.coping_length == self.coping_length / 2;
        let worn = roll(seed, x, y, 14) == 0;
        let level = match inset(dx, dy) {
            0 => 0,
            1 if joint => 5,
            1 => 7,
            2..=4 if joint => 4,
            2..=4 if worn => 5,
            2..=4 => 6,
            5 => 3,
            6 => 1,
            _ => return DEEP_ROCK,
        };
        self.stone.shade(level)
    }
}
