//! Maps as pixels, for `to_image`, the overlay and the editor. A picture is plain data, so a worker
//! thread can make one.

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

    /// One pixel for every `stride` cells. The marks on start and exit reach `mark_radius` pixels
    /// further.
    pub(crate) fn shrunk(map: &Map, stride: i32, mark_radius: i32) -> Self {
        let area = map.bounds().blocks(stride);
        let mut picture = Self::of_cells(area, |pixel| color_at(map, pixel * stride));
        if let Some(ends) = map.ends() {
            let mark_on = |cell: Cell| {
                let pixel = cell.divided(Cell::splat(stride));
                Rect::of_cell(pixel).grown(mark_radius).intersection(area)
            };
            picture.fill(mark_on(ends.start), START);
            picture.fill(mark_on(ends.exit), EXIT);
        }
        picture
    }

    /// One pixel for each cell of `area`. `color` gives the cell's colour as RGBA.
    pub(crate) fn of_cells(area: Rect, color: impl Fn(Cell) -> u32) -> Self {
        let mut pixels = Vec::with_capacity(area.area() as usize * 4);
        for y in area.min.y..area.end.y {
            for x in area.min.x..area.end.x {
                pixels.extend(color(Cell::new(x, y)).to_be_bytes());
            }
        }
        Self {
            size: area.size(),
            pixels,
        }
    }

    pub(crate) fn to_image(&self) -> Option<Gd<Image>> {
        let bytes = PackedByteArray::from(self.pixels.as_slice());
        Image::create_from_data(self.size.x, self.size.y, false, Format::RGBA8, &bytes)
    }

    pub(crate) fn to_texture(&self) -> Option<Gd<ImageTexture>> {
        ImageTexture::create_from_image(&self.to_image()?)
    }

    /// `area` must lie within the picture.
    fn fill(&mut self, area: Rect, color: u32) {
        let (pixels, _) = self.pixels.as_chunks_mut();
        for pixel in area.cells() {
            pixels[(pixel.y * self.size.x + pixel.x) as usize] = color.to_be_bytes();
        }
    }
}

/// The cell's colour as RGBA. A feature's colour is blended over that of the floor.
pub(crate) fn color_at(map: &Map, cell: Cell) -> u32 {
    let state = state_shown_at(map, cell);
    let ground = color_of(state);
    if state == CellState::Floor
        && let Some(feature) = map.recipe().feature(map.feature_shown_at(cell))
    {
        let order = ColorChannelOrder::RGBA;
        Color::from_u32_rgba(ground, order)
            .blend(Color::from_u32_rgba(feature.color, order))
            .to_u32(order)
    } else {
        ground
    }
}

/// The colour of a cell in this state, as RGBA.
pub(crate) fn color_of(state: CellState) -> u32 {
    match state {
        CellState::Empty => 0,
        CellState::Floor => 0xc9c2b4ff,
        CellState::Wall => 0x4a4660ff,
        CellState::Door | CellState::OpenDoor => 0xb0703aff,
        CellState::LockedDoor => 0xf2c230ff,
    }
}

/// A colour for each index. Hues go by steps of the golden angle, so they stay apart however many
/// there are.
pub(crate) fn distinct_color(index: usize) -> Color {
    Color::from_hsv((0.85 + index as f64 * 0.618).fract(), 0.65, 1.0)
}

/// A wall of the outdoors is shown as floor with a feature, like the sea or the trees beside it.
pub(crate) fn state_shown_at(map: &Map, cell: Cell) -> CellState {
    if map.is_hedge(cell) {
        CellState::Floor
    } else {
        map.state(cell)
    }
}
