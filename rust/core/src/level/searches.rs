//! Paths and sight over what is loaded of a level. A finite map is read directly, which is faster.

use super::loaded::LoadedPieces;
use super::{Level, Pieces};
use crate::grid::{Cell, Grid, Rect};
use crate::map::Map;
use crate::search::{self, DiagonalSteps, Ground, SideSteps};

impl<P: Pieces + ?Sized> Level<P> {
    /// A cheapest path with both ends, or nothing. It enters no cell of `avoid`.
    pub fn find_path(&self, from: Cell, to: Cell, diagonal: bool, avoid: &[Cell]) -> Vec<Cell> {
        match self.pieces.only_piece() {
            Some(map) if map.has_features() => path_over(map, from, to, diagonal, avoid),
            Some(map) => path_over(map.cells(), from, to, diagonal, avoid),
            None => {
                let loaded = LoadedPieces::around(from, &self.pieces);
                path_over(&loaded, from, to, diagonal, avoid)
            }
        }
    }

    /// The cells seen from `origin` within `radius`, in reading order.
    pub fn field_of_view(&self, origin: Cell, radius: i32) -> Vec<Cell> {
        match self.pieces.only_piece() {
            Some(map) => search::field_of_view(map, origin, radius),
            None => {
                search::field_of_view(&LoadedPieces::around(origin, &self.pieces), origin, radius)
            }
        }
    }

    pub fn has_line_of_sight(&self, from: Cell, to: Cell) -> bool {
        match self.pieces.only_piece() {
            Some(map) => search::has_line_of_sight(map, from, to),
            None => search::has_line_of_sight(&LoadedPieces::around(from, &self.pieces), from, to),
        }
    }

    /// Writes what `read` says of each loaded cell of `area` into `values`, whose cell (0, 0) is
    /// `corner`.
    pub fn read_loaded<T: Copy>(
        &self,
        area: Rect,
        values: &mut Grid<T>,
        corner: Cell,
        read: impl Fn(&Map, Cell) -> T,
    ) {
        let size = self.pieces.recipe().size();
        let first = area.min.divided(size);
        let last = (area.end - Cell::splat(1)).divided(size);
        let pieces = Rect {
            min: first,
            end: last + Cell::splat(1),
        };
        for coords in pieces.cells() {
            let own = Rect::new(Cell::new(coords.x * size.x, coords.y * size.y), size);
            let Some(piece) = self.pieces.loaded_piece_at(own.min) else {
                continue;
            };
            for cell in own.intersection(area).cells() {
                values[cell - corner] = read(piece, cell - own.min);
            }
        }
    }
}

fn path_over(
    ground: &impl Ground,
    from: Cell,
    to: Cell,
    diagonal: bool,
    avoid: &[Cell],
) -> Vec<Cell> {
    if diagonal {
        search::find_path(&DiagonalSteps(ground), from, to, avoid)
    } else {
        search::find_path(&SideSteps(ground), from, to, avoid)
    }
}
