use mapgen_core::Ratio;
use mapgen_core::grid::Cell;
use mapgen_core::map::CellState;
use mapgen_core::recipe::Orientation;
use mapgen_core::tiles::{
    Brush, Structure, Surface, SurfaceBrush, TerrainMode, TerrainSet, TerrainTile, Tile, TileGrid,
    TileLayout, Variants, WallStyle,
};

use crate::support::{maps, paint, tile, tiler, top};

/// The letter of the tile with these four bits.
fn piece(bits: u8) -> char {
    char::from(b'a' + bits)
}

fn bits_of(cells: [Cell; 4], test: impl Fn(Cell) -> bool) -> u8 {
    cells
        .iter()
        .rfold(0, |bits, &cell| bits << 1 | u8::from(test(cell)))
}

/// Sixteen tiles whose sides or corners, clockwise from the top or the top right, are terrain 1 or else `other`.
fn terrain_set(mode: TerrainMode, other: i32, center: fn(u8) -> i32) -> TerrainSet {
    let tiles = (0..16).map(|own: u8| {
        let bit = |way: usize| if own >> (way / 2) & 1 == 1 { 1 } else { other };
        let bits = std::array::from_fn(|way| if mode.uses(way) { bit(way) } else { -1 });
        TerrainTile {
            tile: tile(piece(own)),
            probability: Ratio::ONE,
            is_solid: false,
            terrain: center(own),
            bits,
        }
    });
    TerrainSet {
        mode,
        tiles: tiles.collect(),
    }
}

fn corners_without_centers() -> TerrainSet {
    terrain_set(TerrainMode::Corners, 0, |corners| match corners {
        0 => 0,
        15 => 1,
        _ => -1,
    })
}

fn surface(floor: SurfaceBrush, wall: SurfaceBrush) -> Surface {
    Surface {
        floor,
        wall,
        floor_layer: 0,
        wall_layer: 1,
        floor_under_walls: false,
        wall_style: WallStyle::Mass,
    }
}

#[test]
fn a_line_of_wall_joins_only_walls_and_has_floor_under_it() {
    let floor = SurfaceBrush::Cells(Brush::Tiles {
        variants: Variants::only(tile('.')),
        random_flip: false,
    });
    let wall = SurfaceBrush::Cells(Brush::Terrain(
        terrain_set(TerrainMode::Sides, -1, |_| 1).alone(1).unwrap(),
    ));
    let line = Surface {
        floor_under_walls: true,
        wall_style: WallStyle::Line,
        ..surface(floor, wall)
    };
    let tiler = tiler(Structure::Brushes(line.into()));
    for map in maps(1) {
        let painted = paint(&tiler, &map);
        let is_wall = |cell| map.state(cell) == CellState::Wall;
        for cell in map.bounds().cells().filter(|&cell| is_wall(cell)) {
            assert_eq!(
                painted[&cell],
                [(0, '.'), (1, piece(bits_of(cell.neighbors(), is_wall)))].into()
            );
        }
    }
}

#[test]
fn corner_tiles_without_a_centre_give_one_outline() {
    let [floor, wall] = corners_without_centers()
        .pair(0, 1)
        .map(|terrain| SurfaceBrush::Cells(Brush::Terrain(terrain.unwrap())));
    let [map, ..] = maps(1);
    let painted = paint(
        &tiler(Structure::Brushes(surface(floor, wall).into())),
        &map,
    );
    assert!(
        painted
            .keys()
            .all(|&cell| !map.state(cell).is_passable() || top(&painted, cell) == piece(0))
    );
    assert!(
        painted
            .keys()
            .any(|&cell| ![piece(0), piece(15)].contains(&top(&painted, cell)))
    );
}

#[test]
fn a_dual_grid_gives_each_corner_the_tile_of_its_four_cells() {
    let wall = SurfaceBrush::DualGrid(corners_without_centers().dual_grid(1, None, true).unwrap());
    let tiler = tiler(Structure::Brushes(surface(SurfaceBrush::None, wall).into()));
    for map in maps(1) {
        let painted = paint(&tiler, &map);
        for corner in map.bounds().grown(2).cells() {
            let cells = [[0, -1], [0, 0], [-1, 0], [-1, -1]].map(|offset| corner + offset.into());
            let is_drawn = cells
                .iter()
                .any(|&cell| map.state(cell) != CellState::Empty);
            let expected = if is_drawn {
                piece(bits_of(cells, |cell| !map.state(cell).is_passable()))
            } else {
                ' '
            };
            assert_eq!(top(&painted, corner), expected, "{corner}");
        }
    }
}

#[test]
fn a_turned_tile_maps_its_pixels_as_the_room_maps_its_cells() {
    for (mirrored, quarter_turns) in [false, true]
        .into_iter()
        .flat_map(|way| (0..4).map(move |turns| (way, turns)))
    {
        let orientation = Orientation {
            mirrored,
            quarter_turns,
        };
        let bits = TileGrid::Square.orient(tile('a'), orientation).alternative;
        // The engine transposes first, and then flips.
        let (x, y) = if bits & Tile::TRANSPOSE == 0 {
            (1, 2)
        } else {
            (2, 1)
        };
        let sign = |flip| if bits & flip == 0 { 1 } else { -1 };
        assert_eq!(
            Cell::new(x * sign(Tile::FLIP_H), y * sign(Tile::FLIP_V)),
            orientation.apply(Cell::new(1, 2))
        );
    }
}

#[test]
fn every_isometric_layout_converts_both_ways() {
    for (layout, upright) in TileLayout::ALL
        .into_iter()
        .flat_map(|layout| [(layout, false), (layout, true)])
    {
        let tile_grid = TileGrid::Isometric { layout, upright };
        assert!(
            mapgen_core::grid::Rect::square(Cell::splat(-5), 11)
                .cells()
                .all(|cell| tile_grid.to_cell(tile_grid.to_layer(cell)) == cell)
        );
    }
}
