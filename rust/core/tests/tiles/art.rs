//! Small sets of art for examples, and a look that is learned from drawings in them.

use std::collections::BTreeMap;
use std::rc::Rc;

use mapgen_core::Map;
use mapgen_core::grid::Cell;
use mapgen_core::tiles::{
    Art, CellShape, Collision, Example, ExampleLevel, Label, LayerFacts, LayerTile, Reading,
    Structure, Tile, TileFacts, TilePicture, TileSets, Tiler,
};

use crate::support::{Painted, letter, maps, paint, painting, tile, tiler};

const SHAPE: CellShape = CellShape {
    size: Cell::splat(16),
    is_diamond: false,
};

/// A pixel of a letter's tile, counted from its top left.
pub(crate) type Pixels = fn(char, Cell) -> [u8; 4];

/// As when a texture cannot be read.
pub(crate) fn no_pictures(_: char, _: Cell) -> [u8; 4] {
    [0; 4]
}

/// A colour for each letter. `x` is the floor `.` with a crack, and `s` the floor in shadow.
pub(crate) fn flat_colors(letter: char, pixel: Cell) -> [u8; 4] {
    match letter {
        'x' if pixel.x == pixel.y && (5..11).contains(&pixel.x) => [80, 80, 90, 255],
        '.' | 'x' => [110, 110, 120, 255],
        's' => [70, 70, 76, 255],
        _ => {
            let [red, green, blue, _] = (letter as u32).wrapping_mul(0x9e37_79b9).to_be_bytes();
            [red, green, blue, 255]
        }
    }
}

pub(crate) struct Sheet<'a> {
    pub pixels: Pixels,
    pub solid: &'a str,
    /// The tiles that the atlas has besides those in use.
    pub spare: &'a str,
}

impl TileSets for Sheet<'_> {
    fn facts(&self, (_, tile): LayerTile) -> TileFacts {
        let pixel = |offset: Cell| (self.pixels)(letter(tile), offset + Cell::splat(8));
        let collision = if self.solid.contains(letter(tile)) {
            Collision::Whole
        } else {
            Collision::None
        };
        TileFacts {
            picture: TilePicture::of(tile, SHAPE, pixel, &[]),
            collision,
            ..TileFacts::default()
        }
    }

    fn tiles_of(&self, _: usize) -> Vec<Tile> {
        self.spare.chars().map(tile).collect()
    }

    fn have_one_frame(&self, _: usize, _: [Tile; 2]) -> bool {
        true
    }
}

impl<'a> Sheet<'a> {
    pub(crate) fn new(pixels: Pixels, solid: &'a str) -> Self {
        Self {
            pixels,
            solid,
            spare: "",
        }
    }

    pub(crate) fn level(&self, layers: &[&str]) -> ExampleLevel<'_> {
        let mut level = ExampleLevel::new(painting(layers, self.solid), Art::new(self));
        level.layers.resize_with(layers.len(), LayerFacts::default);
        level
    }

    pub(crate) fn marked(&self, layers: &[&str], marks: &[([i32; 2], &str)]) -> ExampleLevel<'_> {
        let mut level = self.level(layers);
        level.marks = marks
            .iter()
            .map(|&(cell, name)| (cell.into(), Label::named(name)))
            .collect();
        level
    }
}

pub(crate) fn learn(level: &ExampleLevel) -> Example {
    Example::learn(level, &Reading::of(level)).expect("it has floor")
}

/// Each cell as `.` for floor, `#` for wall, or else the first letter of its label.
pub(crate) fn reading_of(level: &ExampleLevel) -> String {
    let reading = Reading::of(level);
    let mut rows = BTreeMap::<i32, String>::new();
    for (cell, label) in reading.labels() {
        let row = rows.entry(cell.y).or_default();
        row.extend(std::iter::repeat_n(' ', cell.x as usize - row.len()));
        row.push(match label {
            Label::Floor => '.',
            Label::Wall => '#',
            other => other.name().chars().next().unwrap(),
        });
    }
    rows.into_values().map(|row| format!("\n{row}")).collect()
}

pub(crate) fn tiler_of(example: Example) -> Tiler {
    tiler(Structure::Example(Rc::new(example), (0..9).collect()))
}

/// A map of each algorithm, with the thickness that the example asks for.
pub(crate) fn painted_maps(example: Example) -> Vec<(Map, Painted)> {
    let maps = maps(example.wall_thickness);
    let tiler = tiler_of(example);
    let with_tiles = |map: Map| {
        let painted = paint(&tiler, &map);
        (map, painted)
    };
    maps.into_iter().map(with_tiles).collect()
}
