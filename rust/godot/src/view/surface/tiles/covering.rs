//! Which of the layers' own cells a surface covers.

use std::rc::Rc;

use mapgen_core::grid::Cell;
use mapgen_core::map::CellState;
use mapgen_core::tiles::MapCells;

use super::TilePainter;
use crate::view::layers::own_cells::OwnCells;

impl TilePainter {
    /// Hides those of these cells that the map covers, now and after each edit.
    pub(crate) fn lie_over(&self, own_cells: Rc<[OwnCells]>) {
        let tile_grid = self.tiler().tile_grid;
        let origin = self.subject.origin();
        let bounds = tile_grid.layer_bounds(self.area.moved(origin));
        let beneath: Vec<Cell> = own_cells
            .iter()
            .flat_map(|own| own.within(bounds))
            .map(|coords| tile_grid.to_cell(coords) - origin)
            .filter(|&cell| self.area.contains(cell))
            .collect();
        self.own_cells.replace(own_cells);
        self.cover(beneath.into_iter());
    }

    /// Hides or shows the layers' own cells under these cells of the map.
    pub(super) fn cover(&self, map_cells: impl Iterator<Item = Cell>) {
        let own_cells = self.own_cells.borrow().clone();
        let origin = self.subject.origin();
        let coords_of = |cell| self.tiler().tile_grid.to_layer(cell + origin);
        let has_own = |&cell: &Cell| own_cells.iter().any(|own| own.has(coords_of(cell)));
        let map_cells: Vec<Cell> = map_cells.filter(has_own).collect();
        if map_cells.is_empty() {
            return;
        }
        self.read(|cells| {
            for cell in map_cells {
                let is_covered = self.covers(cells, cell);
                for own in own_cells.iter() {
                    own.set_covered(coords_of(cell), is_covered);
                }
            }
        });
    }

    /// A cell is covered on every layer or on none. Otherwise a hand-painted wall could stand on
    /// the map's floor.
    fn covers(&self, cells: &MapCells, cell: Cell) -> bool {
        let coords = self.tiler().tile_grid.to_layer(cell);
        cells.map.state(cell) != CellState::Empty
            || self.painted_rooms.covers(cells.map, cell)
            || !self.tiles_at(cells, [coords]).is_empty()
    }
}
