//! The tiler's floor and walls, as a theme's brushes paint them.

use super::{Brush, MapCells, Terrain, Tile, Tiler};
use crate::grid::Cell;
use crate::map::CellState;

/// Which cells a wall's terrain joins. The order is that of the `WALL_` constants.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WallStyle {
    /// Walls and the rock behind them.
    Mass,
    /// Only other walls.
    Line,
}

impl WallStyle {
    pub const ALL: [Self; 2] = [Self::Mass, Self::Line];
}

#[derive(Clone, Debug)]
pub enum SurfaceBrush {
    Cells(Brush),
    /// Each cell gets the tile of its top left corner, on a layer that is half a cell off.
    DualGrid(Terrain),
    /// The other brush's dual grid draws these cells too.
    None,
}

impl SurfaceBrush {
    pub fn tiles(&self) -> Vec<Tile> {
        match self {
            Self::Cells(brush) => brush.tiles(),
            Self::DualGrid(terrain) => terrain.tiles().collect(),
            Self::None => Vec::new(),
        }
    }
}

#[derive(Clone, Debug)]
pub struct Surface {
    pub floor: SurfaceBrush,
    pub wall: SurfaceBrush,
    pub floor_layer: usize,
    pub wall_layer: usize,
    pub floor_under_walls: bool,
    pub wall_style: WallStyle,
}

impl Surface {
    pub(super) fn has_dual_grid(&self) -> bool {
        [&self.floor, &self.wall]
            .iter()
            .any(|brush| matches!(brush, SurfaceBrush::DualGrid(_)))
    }

    /// The tiles that lie on the cell.
    pub(super) fn tiles_at(
        &self,
        tiler: &Tiler,
        cells: &MapCells,
        cell: Cell,
        mut put: impl FnMut(usize, Tile),
    ) {
        let state = painted_state(tiler, cells, cell);
        if state == CellState::Empty {
            return;
        }
        let pick = |brush: &Brush, is_alike: &dyn Fn(CellState) -> bool| {
            let alike = || cell.ring_mask(|other| is_alike(painted_state(tiler, cells, other)));
            brush.pick(cells.seed_at(cell), tiler.tile_grid, alike)
        };
        if let SurfaceBrush::Cells(brush) = &self.floor
            && self.has_floor(state)
        {
            let tile = pick(brush, &|state| self.has_floor(state));
            put(self.floor_layer, tile);
        }
        if let SurfaceBrush::Cells(brush) = &self.wall
            && !state.is_tiled_as_floor()
        {
            let tile = pick(brush, &|state| self.joins_wall(state));
            put(self.wall_layer, tile);
        }
    }

    /// The tiles of dual grids, which lie on the cell's top left corner.
    pub(super) fn corner_tiles_at(
        &self,
        tiler: &Tiler,
        cells: &MapCells,
        cell: Cell,
        mut put: impl FnMut(usize, Tile),
    ) {
        if !self.has_dual_grid() {
            return;
        }
        // The four cells around the corner, clockwise from the top right as in a ring mask.
        let states = [(0, -1), (0, 0), (-1, 0), (-1, -1)]
            .map(|(x, y)| painted_state(tiler, cells, cell + Cell::new(x, y)));
        if states == [CellState::Empty; 4] {
            return;
        }
        let mut paint = |brush: &SurfaceBrush, layer: usize, is_own: &dyn Fn(CellState) -> bool| {
            let SurfaceBrush::DualGrid(terrain) = brush else {
                return;
            };
            let mut corners = 0;
            for (index, &state) in states.iter().enumerate() {
                // Corners are the odd bits of a ring mask.
                corners |= u8::from(is_own(state)) << (2 * index + 1);
            }
            let variants = if corners == 0 {
                terrain.other_cells.as_ref()
            } else {
                Some(terrain.variants(corners))
            };
            if let Some(variants) = variants {
                put(layer, variants.pick(cells.seed_at(cell)));
            }
        };
        paint(&self.floor, self.floor_layer, &|state| {
            self.has_floor(state)
        });
        paint(&self.wall, self.wall_layer, &|state| self.joins_wall(state));
    }

    fn has_floor(&self, state: CellState) -> bool {
        state.is_tiled_as_floor() || self.floor_under_walls && state == CellState::Wall
    }

    fn joins_wall(&self, state: CellState) -> bool {
        state == CellState::Wall || state == CellState::Empty && self.wall_style == WallStyle::Mass
    }
}

/// The cell's state, with `fill_solid` applied.
fn painted_state(tiler: &Tiler, cells: &MapCells, cell: Cell) -> CellState {
    let is_in_world = || cells.map.bounds().contains(cell) || !cells.map.has_border;
    match cells.state(cell) {
        CellState::Empty if tiler.fill_solid && is_in_world() => CellState::Wall,
        state => state,
    }
}
