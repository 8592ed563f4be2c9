//! Maps as pixels, for `to_image`, the overlay and the editor. It is plain data, so a worker thread can make one.

use godot::classes::image::Format;
use godot::classes::{Image, ImageTexture};
use godot::prelude::*;
use mapgen_core::Map;
use mapgen_core::grid::{Cell, Rect};
use mapgen_core::map::CellState;

const START: u32 = 0x4cd964ff;
const EXIT: u32 = 0xf04a4aff;

pub(crate) struct MapPicture {
    size: Cell,
    pixels: Vec<u8>,
}

impl MapPicture {
    /// One pixel a cell, with the start and the exit marked.
    pub(crate) fn of(map: &Map) -> Self {
        Self::shrunk(map, 1, 0)
    }

    /// One pixel for every `stride` cells. The marks on start and exit reach `mark_radius` pixels further.
    pub(crate) fn shrunk(map: &Map, stride: i32, mark_radius: i32) -> Self {
        let area = map.bounds().blocks(stride);
        let mut picture = Self::of_cells(area, |pixel| color_at(map, pixel * stride));
        for (cell, color) in map
            .ends()
            .iter()
            .flat_map(|ends| [(ends.start, START), (ends.exit, EXIT)])
        {
            let mark = Rect::of_cell(cell.divided(Cell::splat(stride))).grown(mark_radius);
            for pixel in mark.intersection(area).cells() {
                let index = (pixel.y * area.width() + pixel.x) as usize;
                picture.pixels.as_chunks_mut().0[index] = color.to_be_bytes();
            }
        }
        picture
    }

    /// `color` gives RGBA.
    pub(crate) fn of_cells(area: Rect, color: impl Fn(Cell) -> u32) -> Self {
        let mut pixels = Vec::with_capacity(area.area() as usize * 4);
        area.cells()
            .for_each(|cell| pixels.extend(color(cell).to_be_bytes()));
        Self {
            size: area.size(),
            pixels,
        }
    }

    pub(crate) fn to_image(&self) -> Option<Gd<Image>> {
        let Cell {
            x: width,
            y: height,
        } = self.size;
        Image::create_from_data(
            width,
            height,
            false,
            Format::RGBA8,
            &self.pixels.as_slice().into(),
        )
    }

    pub(crate) fn to_texture(&self) -> Option<Gd<ImageTexture>> {
        ImageTexture::create_from_image(&self.to_image()?)
    }
}

/// As RGBA. A feature's colour lies over that of the floor.
pub(crate) fn color_at(map: &Map, cell: Cell) -> u32 {
    let ground = color_of(map.state(cell));
    let order = ColorChannelOrder::RGBA;
    let over = |color| {
        Color::from_u32_rgba(ground, order)
            .blend(Color::from_u32_rgba(color, order))
            .to_u32(order)
    };
    map.feature(cell)
        .filter(|_| map.state(cell) == CellState::Floor)
        .map_or(ground, |feature| over(feature.color))
}

/// As RGBA.
pub(crate) fn color_of(state: CellState) -> u32 {
    match state {
        CellState::Empty => 0,
        CellState::Floor => 0xc9c2b4ff,
        CellState::Wall => 0x4a4660ff,
        CellState::Door | CellState::OpenDoor => 0xb0703aff,
        CellState::LockedDoor => 0xf2c230ff,
    }
}

/// Colours that stay apart however many there are, by steps of the golden angle.
pub(crate) fn distinct_color(index: usize) -> Color {
    Color::from_hsv((0.85 + index as f64 * 0.618).fract(), 0.65, 1.0)
}
