//! A small image, and the few drawing operations that the art needs.

use anyhow::Result;

use crate::palette::{CLEAR, Colour, Ramp, faded, ink, over};

/// The side of a tile, in pixels.
pub(crate) const TILE: i32 = 16;

#[derive(Clone, PartialEq)]
pub(crate) struct Canvas {
    width: i32,
    height: i32,
    pixels: Vec<Colour>,
}

impl Canvas {
    pub(crate) fn new(width: i32, height: i32, paint: impl Fn(i32, i32) -> Colour) -> Self {
        let pixels = (0..width * height)
            .map(|i| paint(i % width, i / width))
            .collect();
        Self {
            width,
            height,
            pixels,
        }
    }

    pub(crate) fn tile(paint: impl Fn(i32, i32) -> Colour) -> Self {
        Self::new(TILE, TILE, paint)
    }

    pub(crate) fn clear_tile() -> Self {
        Self::tile(|_, _| CLEAR)
    }

    /// A sprite drawn as rows of palette letters.
    pub(crate) fn from_text(text: &str) -> Self {
        Self::from_letters(text, ink)
    }

    /// A text sprite in which each digit is a level of `ramp`.
    pub(crate) fn from_shaded_text(text: &str, ramp: Ramp) -> Self {
        Self::from_letters(text, |letter| match letter.to_digit(10) {
            Some(level) => ramp.shade(level as i32),
            None => ink(letter),
        })
    }

    fn from_letters(text: &str, colour_of: impl Fn(char) -> Colour) -> Self {
        let rows: Vec<&[u8]> = text.split_whitespace().map(str::as_bytes).collect();
        assert!(
            rows.iter().all(|row| row.len() == rows[0].len()),
            "ragged sprite:{text}"
        );
        Self::new(rows[0].len() as i32, rows.len() as i32, |x, y| {
            colour_of(rows[y as usize][x as usize].into())
        })
    }

    /// A transparent tile with a text sprite in its middle.
    pub(crate) fn centred(text: &str) -> Self {
        let sprite = Self::from_text(text);
        Self::tile(|x, y| {
            sprite.get(
                x - (TILE - sprite.width) / 2,
                y - (TILE - sprite.height) / 2,
            )
        })
    }

    /// The width and the height, in pixels.
    pub(crate) fn size(&self) -> (i32, i32) {
        (self.width, self.height)
    }

    /// A pixel's colour. Pixels outside the image are transparent.
    pub(crate) fn get(&self, x: i32, y: i32) -> Colour {
        let inside = (0..self.width).contains(&x) && (0..self.height).contains(&y);
        if inside {
            self.pixels[(y * self.width + x) as usize]
        } else {
            CLEAR
        }
    }

    /// A copy with `top` laid over it, with the top left corner of `top` at the given pixel.
    pub(crate) fn with(&self, top: &Self, left: i32, upper: i32) -> Self {
        Self::new(self.width, self.height, |x, y| {
            over(top.get(x - left, y - upper), self.get(x, y))
        })
    }

    pub(crate) fn with_text(&self, text: &str, left: i32, upper: i32) -> Self {
        self.with(&Self::from_text(text), left, upper)
    }

    /// A copy lit around a point, in flat bands as pixel art is.
    pub(crate) fn with_glow(&self, colour: Colour, centre_x: i32, centre_y: i32) -> Self {
        let glow = Self::tile(|x, y| {
            // Doubled, to measure from the corner between four pixels.
            let dx = 2 * (x - centre_x) + 1;
            let dy = 2 * (y - centre_y) + 1;
            match dx * dx + dy * dy {
                0..70 => faded(colour, 90),
                70..150 => faded(colour, 52),
                150..250 => faded(colour, 22),
                _ => CLEAR,
            }
        });
        self.with(&glow, 0, 0)
    }

    /// A copy with a dark line round its opaque pixels, which keeps a sprite readable on any floor.
    pub(crate) fn outlined(&self) -> Self {
        self.outlined_in(ink('k'))
    }

    pub(crate) fn outlined_in(&self, colour: Colour) -> Self {
        let opaque = |x, y| self.get(x, y)[3] == 255;
        Self::new(self.width, self.height, |x, y| {
            let touches =
                opaque(x - 1, y) || opaque(x + 1, y) || opaque(x, y - 1) || opaque(x, y + 1);
            if touches && !opaque(x, y) {
                colour
            } else {
                self.get(x, y)
            }
        })
    }

    /// Rows of tiles of one size as one image. Short rows end in transparency.
    pub(crate) fn sheet(rows: &[Vec<&Self>]) -> Self {
        let columns = rows.iter().map(Vec::len).max().unwrap_or(0);
        let (width, height) = rows[0][0].size();
        Self::new(
            columns as i32 * width,
            rows.len() as i32 * height,
            |x, y| {
                let tile = rows[(y / height) as usize].get((x / width) as usize);
                tile.map_or(CLEAR, |tile| tile.get(x % width, y % height))
            },
        )
    }

    pub(crate) fn to_png(&self) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        let mut encoder = png::Encoder::new(&mut bytes, self.width as u32, self.height as u32);
        encoder.set_color(png::ColorType::Rgba);
        let mut writer = encoder.write_header()?;
        writer.write_image_data(self.pixels.as_flattened())?;
        writer.finish()?;
        Ok(bytes)
    }
}
