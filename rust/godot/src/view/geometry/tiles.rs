//! Converts between cells and positions on a tile layer.

use godot::classes::tile_set::TileShape;
use godot::classes::{TileMapLayer, TileSet};
use godot::prelude::*;
use mapgen_core::grid::Cell;
use mapgen_core::tiles::TileGrid;
use mapgen_core::world::REACH;

use crate::engine::{global_transform, to_cell, to_vector};
use crate::view::LayerSpec;
use crate::view::precise::PrecisePoint;

/// A layer converts positions in 32 bits. So it is asked about a cell's place within a square of
/// this side, and the square's own place is worked out in 64 bits. The side is even, which keeps
/// the stagger of hexagons.
const SQUARE: i32 = 4096;
/// Up to this many pixels from its origin, a layer's own answer is good to 1/128 pixel.
const NEAR: real = 65_536.0;

/// Where a map's cells lie on the screen. It holds a node, so it is made when needed and not kept.
pub(crate) struct TileGeometry {
    pub layer: Gd<TileMapLayer>,
    pub tile_set: Gd<TileSet>,
    pub tile_grid: TileGrid,
}

impl TileGeometry {
    /// `None` if the spec's layer was freed.
    pub(crate) fn of(floor: &LayerSpec, tile_grid: TileGrid) -> Option<Self> {
        Some(Self {
            layer: floor.host.get()?,
            tile_set: floor.tile_set.clone(),
            tile_grid,
        })
    }

    /// From the floor layer's own space to the canvas.
    pub(crate) fn transform(&self) -> Transform2D {
        global_transform(&self.layer.clone().upcast())
    }

    /// The middle of the cell, in the floor layer's own space.
    pub(crate) fn cell_to_local(&self, cell: Cell) -> Vector2 {
        self.measure(|layer| layer.map_to_local(to_vector(self.tile_grid.to_layer(cell))))
    }

    /// From a plane where each cell is a unit square to the floor layer's own space. It evens out
    /// the stagger of hexagons.
    pub(crate) fn plane(&self) -> Transform2D {
        let middle = |x, y| self.cell_to_local(Cell::new(x, y));
        let right = (middle(2, 0) - middle(0, 0)) / 2.0;
        let down = (middle(0, 2) - middle(0, 0)) / 2.0;
        let origin = (middle(0, 0) + middle(1, 1)) / 2.0 - right - down;
        Transform2D::from_cols(right, down, origin)
    }

    pub(crate) fn local_to_cell(&self, position: Vector2) -> Cell {
        let coords = self.measure(|layer| layer.local_to_map(position));
        self.tile_grid.to_cell(to_cell(coords))
    }

    /// How far the cell lies from cell (0, 0), in the floor layer's own space.
    pub(crate) fn offset_of(&self, cell: Cell) -> PrecisePoint {
        self.precise_middle(cell) - self.cell_to_local(Cell::default()).into()
    }

    pub(crate) fn cell_to_global(&self, cell: Cell) -> Vector2 {
        if square_of(cell) == Cell::default() {
            return self.transform() * self.cell_to_local(cell);
        }
        self.precise_middle(cell).after(self.transform()).rounded()
    }

    /// The smallest upright rectangle around the tiles of `cells`, on the canvas.
    pub(crate) fn cells_to_global_rect(&self, cells: Rect2i) -> Rect2 {
        let transform = self.transform();
        let half = self.tile_set.get_tile_size().to_vector2() / 2.0;
        let is_isometric = self.tile_set.get_tile_shape() == TileShape::ISOMETRIC;
        let corners = if is_isometric {
            [(0.0, -1.0), (1.0, 0.0), (0.0, 1.0), (-1.0, 0.0)]
        } else {
            [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)]
        };
        let outline = corners.map(|(x, y)| transform.basis_xform(half * Vector2::new(x, y)));
        if cells.size.x == 0 || cells.size.y == 0 {
            let middle = self.cell_to_global(outermost_cells(cells)[0]);
            return Rect2::new(middle + outline[0], Vector2::ZERO);
        }
        let mut least = Vector2::INF;
        let mut most = -Vector2::INF;
        for cell in outermost_cells(cells) {
            let middle = self.cell_to_global(cell);
            for offset in outline {
                least = least.coord_min(middle + offset);
                most = most.coord_max(middle + offset);
            }
        }
        Rect2::new(least, most - least)
    }

    pub(crate) fn global_to_cell(&self, position: Vector2) -> Cell {
        let transform = self.transform();
        let local = transform.affine_inverse() * position;
        if local.x.abs().max(local.y.abs()) < NEAR {
            return self.local_to_cell(local);
        }
        let local = PrecisePoint::from(position).before(transform);
        let on_plane = local.before(self.plane());
        let roughly = Cell::new(on_plane.x as i32, on_plane.y as i32);
        let is_countable = |value: f64| value.abs() < f64::from(i32::MAX - SQUARE);
        if !is_countable(on_plane.x) || !is_countable(on_plane.y) {
            return roughly;
        }
        let square = square_of(roughly);
        square + self.local_to_cell((local - self.offset_of_square(square)).rounded())
    }

    fn precise_middle(&self, cell: Cell) -> PrecisePoint {
        let square = square_of(cell);
        self.offset_of_square(square) + self.cell_to_local(cell - square).into()
    }

    fn offset_of_square(&self, corner: Cell) -> PrecisePoint {
        let mut steps = self.plane();
        steps.origin = Vector2::ZERO;
        let corner = PrecisePoint {
            x: corner.x.into(),
            y: corner.y.into(),
        };
        corner.after(steps)
    }

    /// Asks a layer that has `tile_set`, since only a layer can convert positions. A stand-in is
    /// made if the floor layer has not been given that TileSet yet.
    fn measure<T>(&self, ask: impl FnOnce(&Gd<TileMapLayer>) -> T) -> T {
        if self.layer.get_tile_set().as_ref() == Some(&self.tile_set) {
            return ask(&self.layer);
        }
        let mut stand_in = TileMapLayer::new_alloc();
        stand_in.set_tile_set(&self.tile_set);
        let answer = ask(&stand_in);
        stand_in.free();
        answer
    }
}

/// Two cells by two in each corner, since every other row of hexagons juts out. A negative size
/// counts backwards.
fn outermost_cells(cells: Rect2i) -> Vec<Cell> {
    let ends = |start: i32, size: i32| {
        let end = start.saturating_add(size);
        let first = start.min(end).clamp(-REACH, REACH);
        let last = start.max(end).saturating_sub(1).clamp(first, REACH);
        [first, (first + 1).min(last), (last - 1).max(first), last]
    };
    let columns = ends(cells.position.x, cells.size.x);
    let rows = ends(cells.position.y, cells.size.y);
    rows.into_iter()
        .flat_map(|y| columns.map(|x| Cell::new(x, y)))
        .collect()
}

/// The corner of the cell's square that is nearest to the origin.
fn square_of(cell: Cell) -> Cell {
    Cell::new(cell.x / SQUARE, cell.y / SQUARE) * SQUARE
}
