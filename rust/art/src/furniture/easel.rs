//! Draws a piece of furniture from boxes, ovals and text sprites. Colours are palette letters.

use crate::canvas::{Canvas, TILE};
use crate::noise::roll;
use crate::palette::{CLEAR, ink};

/// Left, top, width and height, in pixels.
pub(super) type Area = [i32; 4];

/// Positions count from the top left corner of the footprint. A tall piece may use the cell above
/// it, at negative heights.
pub(super) struct Easel {
    canvas: Canvas,
}

impl Easel {
    /// For a footprint of so many cells.
    pub(super) fn new(columns: i32, rows: i32) -> Self {
        let canvas = Canvas::new(columns * TILE, (rows + 1) * TILE, |_, _| CLEAR);
        Self { canvas }
    }

    /// Fills the area with the letter that `paint` gives for each position within it.
    pub(super) fn shade(&mut self, area: Area, paint: impl Fn(i32, i32) -> char) {
        let [left, top, width, height] = area;
        let patch = Canvas::new(width, height, |x, y| ink(paint(x, y)));
        self.canvas = self.canvas.with(&patch, left, top + TILE);
    }

    pub(super) fn rect(&mut self, area: Area, letter: char) {
        self.shade(area, |_, _| letter);
    }

    /// A box that is lit from above. `shades` are its light, middle and dark letters.
    pub(super) fn block(&mut self, area: Area, shades: &str) {
        let [light, middle, dark] = three(shades);
        let [_, _, width, height] = area;
        self.shade(area, |x, y| {
            if y == height - 1 || x == width - 1 {
                dark
            } else if y == 0 || x == 0 {
                light
            } else {
                middle
            }
        });
    }

    pub(super) fn oval(&mut self, area: Area, letter: char) {
        let is_inside = |x, y| is_in_oval(area, x, y);
        self.shade(area, |x, y| if is_inside(x, y) { letter } else { '.' });
    }

    /// A rough, round mass that is lit from the top left, such as leaves or coins.
    pub(super) fn heap(&mut self, area: Area, shades: &str) {
        let [light, middle, dark] = three(shades);
        let [left, top, width, height] = area;
        self.shade(area, |x, y| {
            let grain = roll(left + top, x / 2, y, 7) * 8;
            match 30 * x / width + 70 * y / height + grain {
                _ if !is_in_oval(area, x, y) => '.',
                ..52 => light,
                52..92 => middle,
                _ => dark,
            }
        });
    }

    pub(super) fn text(&mut self, left: i32, top: i32, sprite: &str) {
        self.canvas = self.canvas.with_text(sprite, left, top + TILE);
    }

    /// The piece with its outline, and a shadow below that.
    pub(super) fn finish(&self) -> Canvas {
        let piece = self.canvas.outlined();
        let (width, height) = piece.size();
        let is_shaded = |x, y| y > TILE + 4 && piece.get(x, y - 2)[3] == 255;
        let shadow = Canvas::new(width, height, |x, y| {
            if is_shaded(x, y) { ink('-') } else { CLEAR }
        });
        shadow.with(&piece, 0, 0)
    }
}

/// A piece of one cell, from a text sprite that stands on the cell's lower edge.
pub(super) fn standing(sprite: &str) -> Canvas {
    let (width, height) = Canvas::from_text(sprite).size();
    let mut easel = Easel::new(1, 1);
    easel.text((TILE - width) / 2, TILE - 2 - height, sprite);
    easel.finish()
}

/// A small thing that lies on the floor.
pub(super) fn lying(sprite: &str) -> Canvas {
    Canvas::centred(sprite).outlined()
}

fn is_in_oval([_, _, width, height]: Area, x: i32, y: i32) -> bool {
    // Doubled, to measure from the middle of a pixel.
    let across = (2 * x + 1 - width) * height;
    let down = (2 * y + 1 - height) * width;
    across * across + down * down <= width * width * height * height
}

fn three(shades: &str) -> [char; 3] {
    std::array::from_fn(|index| shades.as_bytes()[index].into())
}
