//! Paths and sight over what is loaded of a level. A finite map is read directly, which is faster.

use super::loaded::LoadedPieces;
use super::{Level, Pieces};
use crate::grid::{Cell, Grid, Rect};
use crate::map::{Map, WithSolids};
use crate::search::{self, DiagonalSteps, Ground, HexagonSteps, See, SideSteps};

impl<P: Pieces + ?Sized> Level<P> {
    /// A cheapest path with both ends, or nothing. Only its ends may hold something solid, or be
    /// cells of `avoid`.
    pub fn find_path(&self, from: Cell, to: Cell, diagonal: bool, avoid: &[Cell]) -> Vec<Cell> {
        match self.pieces.only_piece() {
            Some(map) if map.may_have_solids() => {
                self.path_over(&WithSolids(map), from, to, diagonal, avoid)
            }
            Some(map) if map.has_features() => self.path_over(map, from, to, diagonal, avoid),
            Some(map) => self.path_over(map.cells(), from, to, diagonal, avoid),
            None => {
                let loaded = LoadedPieces::around(from, &self.pieces);
                self.path_over(&loaded, from, to, diagonal, avoid)
            }
        }
    }

    /// The cells seen from `origin` within `radius`, in reading order.
    pub fn field_of_view(&self, origin: Cell, radius: i32) -> Vec<Cell> {
        match self.pieces.only_piece() {
            Some(map) => self.view_over(map, origin, radius),
            None => self.view_over(&LoadedPieces::around(origin, &self.pieces), origin, radius),
        }
    }

    pub fn has_line_of_sight(&self, from: Cell, to: Cell) -> bool {
        match self.pieces.only_piece() {
            Some(map) => self.line_over(map, from, to),
            None => self.line_over(&LoadedPieces::around(from, &self.pieces), from, to),
        }
    }

    /// The footprint of a spawn with `blocks_movement`, removed since or not, if its piece is loaded.
    pub fn solid_spawn_rect(&self, id: i64) -> Option<Rect> {
        let home = self.pieces.spawn_home(id)?;
        let local = self.pieces.loaded_piece_at(home)?.solid_spawn_rect(id)?;
        Some(local.moved(self.pieces.area_at(home)?.min))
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

    fn path_over(
        &self,
        ground: &impl Ground,
        from: Cell,
        to: Cell,
        diagonal: bool,
        avoid: &[Cell],
    ) -> Vec<Cell> {
        match self.pieces.scenery().hexagons {
            Some(hexagons) => search::find_path(&HexagonSteps(ground, hexagons), from, to, avoid),
            None if diagonal => search::find_path(&DiagonalSteps(ground), from, to, avoid),
            None => search::find_path(&SideSteps(ground), from, to, avoid),
        }
    }

    fn view_over(&self, cells: &impl See, origin: Cell, radius: i32) -> Vec<Cell> {
        match self.pieces.scenery().hexagons {
            Some(hexagons) => hexagons.field_of_view(cells, origin, radius),
            None => search::field_of_view(cells, origin, radius),
        }
    }

    fn line_over(&self, cells: &impl See, from: Cell, to: Cell) -> bool {
        match self.pieces.scenery().hexagons {
            Some(hexagons) => hexagons.has_line_of_sight(cells, from, to),
            None => search::has_line_of_sight(cells, from, to),
        }
    }
}

impl Level<Map> {
    /// The cost of the cheapest way from any source to each cell, or -1. A way may end at something
    /// solid or in a cell of `avoid`, but leads through neither.
    pub fn distance_map(&self, sources: &[Cell], avoid: &[Cell]) -> Grid<i32> {
        let map = &self.pieces;
        let ground = &WithSolids(map);
        match map.scenery().hexagons {
            Some(hexagons) => search::distance_map(&HexagonSteps(ground, hexagons), sources, avoid),
            None if map.may_have_solids() => {
                search::distance_map(&SideSteps(ground), sources, avoid)
            }
            None => search::distance_map(&SideSteps(map), sources, avoid),
        }
    }
}
