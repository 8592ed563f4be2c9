//! Decor keeps off what matters, and solid decor cuts nothing off.

use std::collections::BTreeMap;

use mapgen_core::grid::{Cell, Rect};
use mapgen_core::map::{CellKind, CellState};
use mapgen_core::recipe::Algorithm;
use mapgen_core::tiles::{
    Decor, Footprint, MapCells, Palette, Props, Structure, Surface, SurfaceBrush, Tile, TileGrid,
    Tiler, WallStyle,
};
use mapgen_core::{Map, Ratio, Recipe, validate};

use crate::checks::check_body;
use crate::dice::Dice;
use crate::support::{Cells, build, cells_where, open_cells, parts, recipe};

/// A tile's source is its pattern, and its atlas coordinates are its place there.
fn pattern(index: u16, size: [i32; 2]) -> Vec<(Cell, Tile)> {
    let tile = |cell: Cell| Tile {
        source: index,
        atlas: [cell.x as u16, cell.y as u16],
        alternative: 0,
    };
    Rect::of_size(size.into())
        .cells()
        .map(|cell| (cell, tile(cell)))
        .collect()
}

const SIZES: [[i32; 2]; 4] = [[1, 1], [1, 1], [2, 1], [2, 3]];

fn decor_of(map: &Map, percent: i64) -> BTreeMap<Cell, Tile> {
    let props = Props::Patterns(
        (0..)
            .zip(SIZES)
            .map(|(index, size)| pattern(index, size))
            .collect(),
    );
    let decor = Decor::new(props, Ratio::percent(percent), |_| Footprint {
        is_solid: true,
        ..Footprint::FLAT
    });
    let floor = SurfaceBrush::None;
    let wall = SurfaceBrush::None;
    let wall_style = WallStyle::Mass;
    let surface = Surface {
        floor,
        wall,
        floor_layer: 0,
        wall_layer: 0,
        floor_under_walls: false,
        wall_style,
    };
    let structure = Structure::Brushes(surface.into());
    let palette = Palette {
        decor: Some(decor),
        ..Palette::of(structure)
    };
    let tiler = Tiler {
        features: Default::default(),
        furniture: Default::default(),
        palettes: vec![palette],
        tile_grid: TileGrid::Square,
        fill_solid: false,
    };
    let map_cells = MapCells::of(map);
    let mut tiles = BTreeMap::new();
    map.bounds().cells().for_each(|cell| {
        tiler.tiles_at(&map_cells, cell, false, |_, tile| {
            _ = tiles.insert(cell, tile)
        })
    });
    tiles
}

#[test]
fn solid_props_are_whole_and_cut_nothing_off() {
    let mut painted = 0;
    for case in 0..600 {
        let mut dice = Dice::new(case);
        let map = build(
            &std::iter::repeat_with(|| dice.recipe())
                .find(|recipe| validate(recipe).is_ok())
                .unwrap(),
        );
        let decor = decor_of(&map, dice.pick(&[5, 15, 100]));
        painted += decor.len();
        for (&cell, tile) in &decor {
            let corner = cell - Cell::new(tile.atlas[0].into(), tile.atlas[1].into());
            let whole = pattern(tile.source, SIZES[usize::from(tile.source)]);
            ensure!(
                map,
                whole
                    .iter()
                    .all(|(at, part)| decor.get(&(corner + *at)) == Some(part)),
                "half a prop at {cell}"
            );
            ensure!(
                map,
                map.state(cell) == CellState::Floor && !map.is_reserved(cell),
                "decor on {cell}"
            );
        }
        ensure!(
            map,
            map.spawns()
                .flat_map(|spawn| spawn.rect.cells())
                .all(|cell| !decor.contains_key(&cell)),
            "a spawn is under decor"
        );

        let blocking = map
            .spawns()
            .filter(|spawn| map.recipe().spawn_rules[spawn.rule].blocks_movement);
        let blocked: Cells = blocking
            .flat_map(|spawn| spawn.rect.cells())
            .chain(decor.into_keys())
            .collect();
        for floor in [
            open_cells(&map),
            map.bounds()
                .cells()
                .filter(|&cell| map.is_walkable(cell))
                .collect(),
        ] {
            ensure!(
                map,
                parts(&floor - &blocked).len() == parts(floor).len(),
                "floor is cut off by {blocked:?}"
            );
        }
        check_body(&map, &blocked);
    }
    assert!(painted > 10_000, "only {painted} tiles were tried");
}

#[test]
fn digging_makes_no_prop_appear_and_building_removes_a_whole_one() {
    let mut map = build(&Recipe {
        corridor_width: 2,
        ..recipe(Algorithm::Rooms)
    });
    let before = decor_of(&map, 30);
    for cell in cells_where(&map, |state| state == CellState::Wall) {
        _ = map.set_cell(cell, CellKind::Floor);
    }
    assert_eq!(decor_of(&map, 30), before);

    let (&cell, _) = before.iter().find(|(_, tile)| tile.source == 3).unwrap();
    map.set_cell(cell, CellKind::Wall).unwrap();
    assert_eq!(decor_of(&map, 30).len(), before.len() - 6);
}
