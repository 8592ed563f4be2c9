//! A tile is a character here, and a layer is a drawing.

use std::collections::BTreeMap;

use mapgen_core::grid::Cell;
use mapgen_core::recipe::Algorithm;
use mapgen_core::tiles::{MapCells, Painting, Palette, Structure, Tile, TileGrid, Tiler};
use mapgen_core::{Map, Recipe, generate};

pub(crate) type Painted = BTreeMap<Cell, BTreeMap<usize, char>>;

pub(crate) fn tile(letter: char) -> Tile {
    Tile {
        source: 0,
        atlas: [letter as u16, 0],
        alternative: 0,
    }
}

pub(crate) fn letter(tile: Tile) -> char {
    char::from_u32(tile.atlas[0].into()).unwrap()
}

/// The tiles in `solid` collide.
pub(crate) fn painting(layers: &[&str], solid: &str) -> Painting {
    let mut tiles = Vec::new();
    for (layer, drawing) in layers.iter().enumerate() {
        for (y, line) in (0..).zip(drawing.lines().skip(1)) {
            for (x, letter) in (0..).zip(line.chars()).filter(|&(_, letter)| letter != ' ') {
                tiles.push((Cell::new(x, y), (layer, tile(letter))));
            }
        }
    }
    Painting::new(&tiles)
        .unwrap()
        .with_solid(|(_, tile)| solid.contains(letter(tile)))
}

pub(crate) fn tiler(structure: Structure) -> Tiler {
    Tiler {
        features: Default::default(),
        furniture: Default::default(),
        palettes: vec![Palette::of(structure)],
        tile_grid: TileGrid::Square,
        fill_solid: false,
    }
}

pub(crate) fn paint(tiler: &Tiler, map: &Map) -> Painted {
    paint_on(tiler, &MapCells::of(map))
}

pub(crate) fn paint_on(tiler: &Tiler, map_cells: &MapCells) -> Painted {
    let mut painted = Painted::new();
    for cell in tiler.area(map_cells.map).cells() {
        tiler.tiles_at(map_cells, cell, false, |layer, tile| {
            _ = painted.entry(cell).or_default().insert(layer, letter(tile))
        });
    }
    painted
}

/// The tile on the highest layer, or a space.
pub(crate) fn top(painted: &Painted, cell: Cell) -> char {
    painted
        .get(&cell)
        .and_then(|stack| stack.values().last().copied())
        .unwrap_or(' ')
}

pub(crate) fn count(painted: &Painted, letter: char) -> usize {
    painted
        .values()
        .filter(|stack| stack.values().any(|&own| own == letter))
        .count()
}

/// One map of each algorithm that has walls.
pub(crate) fn maps(wall_thickness: i32) -> [Map; Algorithm::Outdoors as usize] {
    std::array::from_fn(|index| {
        let recipe = Recipe {
            algorithm: Algorithm::ALL[index],
            wall_thickness,
            room_shapes: 15,
            ..Recipe::default()
        };
        generate(&recipe, &mut ()).unwrap()
    })
}
