//! What the things that stand on the grounds share. A picture's bottom row is that of its cell.

use crate::canvas::Canvas;
use crate::features::{Body, Feature, Role, Tile};
use crate::palette::{CLEAR, Colour, DEEP_ROCK, faded};

/// Each variant is a picture with its weight.
pub(super) fn feature(
    name: &'static str,
    colour: Colour,
    variants: impl IntoIterator<Item = (f32, Canvas)>,
) -> Feature {
    let tiles = variants
        .into_iter()
        .map(|(probability, image)| Tile::still(Role::Plain, probability, image))
        .collect();
    Feature {
        name,
        colour,
        body: Body::Open,
        speed: None,
        tiles,
    }
}

/// A picture of the given size with `sprite` at the bottom, clear of the last `gap` rows.
pub(super) fn standing(sprite: &Canvas, (width, height): (i32, i32), gap: i32) -> Canvas {
    let (sprite_width, sprite_height) = sprite.size();
    let left = (width - sprite_width) / 2;
    let upper = height - gap - sprite_height;
    Canvas::new(width, height, |x, y| sprite.get(x - left, y - upper))
}

/// `image` over an oval shadow with the given radii, which touches the bottom row.
pub(super) fn shadowed(image: &Canvas, across: i32, down: i32) -> Canvas {
    let (width, height) = image.size();
    let shadow = Canvas::new(width, height, |x, y| {
        // In hundredths of a radius. The light comes from the left.
        let dx = 100 * (x - width / 2) / across;
        let dy = 50 * (2 * (y - height + down) + 1) / down;
        match (dx * dx + dy * dy).isqrt() {
            ..75 => faded(DEEP_ROCK, 70),
            75..100 => faded(DEEP_ROCK, 40),
            _ => CLEAR,
        }
    });
    shadow.with(image, 0, 0)
}
