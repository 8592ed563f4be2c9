//! What the grounds share: their set of tiles, and the marks on them. A ground is one flat colour
//! with marks that stay inside their tile, because a pattern that crossed tiles would repeat.

use super::edge::{Edge, Shape};
use crate::canvas::{Canvas, TILE};
use crate::features::{Body, Feature, Role, Tile, mottle, terrain};
use crate::neighbours::Neighbours;
use crate::noise::roll;
use crate::palette::{Colour, Ramp};

/// The weight of a middle with a detail, against 1 for each of the plain ones.
const DETAIL_PROBABILITY: f32 = 0.12;

pub(super) struct Ground {
    pub(super) name: &'static str,
    pub(super) colour: Colour,
    pub(super) shape: Shape,
    /// The digits of `details` are its levels.
    pub(super) ramp: Ramp,
    /// Text sprites, each of which lies on a rare middle tile.
    pub(super) details: &'static [&'static str],
}

impl Ground {
    pub(super) fn still(&self, draw: impl Fn(&Edge) -> Canvas) -> Feature {
        self.feature(None, |edge| vec![draw(edge)])
    }

    /// `draw` gives a tile's frames.
    pub(super) fn feature(
        &self,
        speed: Option<f32>,
        draw: impl Fn(&Edge) -> Vec<Canvas>,
    ) -> Feature {
        let frames = |neighbours, seed| {
            draw(&Edge {
                neighbours,
                seed,
                shape: self.shape,
            })
        };
        let mut tiles = terrain(frames);
        for case in further_variants() {
            tiles.push(Tile {
                role: Role::Terrain(case),
                probability: 1.0,
                frames: frames(case, tiles.len() as i32 + 1),
            });
        }
        for text in self.details {
            let seed = tiles.len() as i32 + 1;
            let detail = Canvas::from_shaded_text(text, self.ramp);
            let (left, upper) = place(&detail, seed, 0);
            let plain = frames(Neighbours::SURROUNDED, seed);
            tiles.push(Tile {
                role: Role::Terrain(Neighbours::SURROUNDED),
                probability: DETAIL_PROBABILITY,
                frames: plain
                    .iter()
                    .map(|frame| frame.with(&detail, left, upper))
                    .collect(),
            });
        }
        Feature {
            name: self.name,
            colour: self.colour,
            body: Body::Open,
            speed,
            tiles,
        }
    }
}

/// Outdoors, areas are wider and diagonals longer than in a dungeon, so repetition shows sooner.
fn further_variants() -> Vec<Neighbours> {
    let mut cases = vec![Neighbours::SURROUNDED; 14];
    cases.extend(Neighbours::CORNERS.repeat(2));
    cases.extend(Neighbours::LINES.repeat(3));
    cases
}

/// `image` with up to `most` of the text sprites `marks` on it, apart and clear of the edge.
pub(super) fn strew(
    mut image: Canvas,
    edge: &Edge,
    ramp: Ramp,
    marks: &[&str],
    most: i32,
) -> Canvas {
    let seed = edge.seed;
    let mut taken = Vec::new();
    for index in 1..=roll(seed, most, 7, most as u32 + 1) {
        let text = marks[roll(seed, index, 8, marks.len() as u32) as usize];
        let mark = Canvas::from_shaded_text(text, ramp);
        let (width, height) = mark.size();
        let (left, upper) = place(&mark, seed, index);
        let pixels: Vec<_> = (0..width * height)
            .map(|i| (left + i % width, upper + i / width))
            .collect();
        let is_free = |&(x, y): &(i32, i32)| edge.depth(x, y) > 0 && !taken.contains(&(x, y));
        if pixels.iter().all(is_free) {
            image = image.with(&mark, left, upper);
            taken.extend(pixels);
        }
    }
    image
}

/// A top left corner at which the sprite is wholly inside the tile.
fn place(sprite: &Canvas, seed: i32, index: i32) -> (i32, i32) {
    let (width, height) = sprite.size();
    let left = roll(seed, index, 9, (TILE - width + 1) as u32);
    let upper = roll(seed, index, 10, (TILE - height + 1) as u32);
    (left, upper)
}

/// 1 in a light fleck, -1 in a dark one, and 0 over most of the tile.
pub(super) fn fleck(seed: i32, x: i32, y: i32) -> i32 {
    // Flecks are two pixels wide, and their noise belongs to one seed right up to the border.
    let grain = roll(seed, (x + y % 2) / 2, y, 70);
    match mottle(seed + 3000, 0, 4, x, y) + grain {
        ..36 => -1,
        132.. => 1,
        _ => 0,
    }
}
