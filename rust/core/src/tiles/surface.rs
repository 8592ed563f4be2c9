//! The tiler's floor and walls, as a theme's brushes paint them.

use super::seen_cells::SeenCells;
use super::terrain::{cells_at_corner, corner_mask};
use super::{Brush, MapCells, Terrain, Tile, Tiler};
use crate::grid::{Cell, Rect};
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
        seen: &SeenCells,
        cell: Cell,
        mut put: impl FnMut(usize, Tile),
    ) {
        let state = painted_state(tiler, seen, cell);
        if state == CellState::Empty {
            return;
        }
        let pick = |brush: &Brush, is_alike: &dyn Fn(CellState) -> bool| {
            let alike = || cell.ring_mask(|other| is_alike(painted_state(tiler, seen, other)));
            brush.pick(seen.cells.seed_at(cell), tiler.tile_grid, alike)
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
        veil_layer: Option<usize>,
        cell: Cell,
        mut put: impl FnMut(usize, Tile),
    ) {
        if !self.has_dual_grid() {
            return;
        }
        let around = Rect::square(cell - Cell::splat(1), 2);
        let mut seen = tiler.seen_from(cells, around);
        let is_hidden = |cell| cells.state(cell).is_tiled_as_floor() && !seen.is_floor(cell);
        // A tile that reaches onto the hidden floor must not collide there. So the true tile stays,
        // and the disguise is laid over it.
        if let Some(veil_layer) = veil_layer
            && around.cells().any(is_hidden)
        {
            let mut topmost = None;
            self.paint_corner(tiler, &seen, cell, |layer, tile| {
                topmost = Some((layer, tile));
            });
            if let Some((layer, tile)) = topmost
                && layer == self.layer_of_walls()
            {
                put(veil_layer, tile);
            }
            seen.hidden.clear();
        }
        self.paint_corner(tiler, &seen, cell, put);
    }

    /// The layer that shows the walls. It is the floor's if that dual grid draws both.
    pub fn layer_of_walls(&self) -> usize {
        match self.wall {
            SurfaceBrush::None => self.floor_layer,
            _ => self.wall_layer,
        }
    }

    /// The brush that paints [`Surface::layer_of_walls`].
    pub fn brush_of_walls(&self) -> &SurfaceBrush {
        match &self.wall {
            SurfaceBrush::None => &self.floor,
            wall => wall,
        }
    }

    fn paint_corner(
        &self,
        tiler: &Tiler,
        seen: &SeenCells,
        cell: Cell,
        mut put: impl FnMut(usize, Tile),
    ) {
        let states = cells_at_corner(cell).map(|other| painted_state(tiler, seen, other));
        if states == [CellState::Empty; 4] {
            return;
        }
        let mut paint = |brush: &SurfaceBrush, layer: usize, is_own: &dyn Fn(CellState) -> bool| {
            let SurfaceBrush::DualGrid(terrain) = brush else {
                return;
            };
            let corners = corner_mask(states.map(is_own));
            let variants = if corners == 0 {
                terrain.other_cells.as_ref()
            } else {
                Some(terrain.variants(corners))
            };
            if let Some(variants) = variants {
                put(layer, variants.pick(seen.cells.seed_at(cell)));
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
fn painted_state(tiler: &Tiler, seen: &SeenCells, cell: Cell) -> CellState {
    let map = seen.cells.map;
    let is_in_world = || map.bounds().contains(cell) || !map.has_border;
    match seen.state(cell) {
        CellState::Empty if tiler.fill_solid && is_in_world() => CellState::Wall,
        state => state,
    }
}
