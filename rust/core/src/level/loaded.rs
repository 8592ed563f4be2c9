//! The loaded pieces of a world, seen as one ground by the searches.

use std::collections::BTreeMap;

use super::Pieces;
use crate::grid::{Cell, Grid, Rect};
use crate::jumping::{Block, Terrain};
use crate::map::Map;
use crate::search::{Ground, See};

/// The loaded pieces that touch one another, around some cell. Far ones are left out: after a
/// teleport they would stretch the bounds over half the world.
pub(super) struct LoadedPieces<'a> {
    bounds: Rect,
    piece_size: Cell,
    /// One entry for each piece of the bounds.
    pieces: Grid<Option<&'a Map>>,
    highest_cost: u32,
    may_have_solids: bool,
}

impl<'a> LoadedPieces<'a> {
    /// Empty if the cell's own piece is not loaded.
    pub(super) fn around(cell: Cell, level: &'a (impl Pieces + ?Sized)) -> Self {
        let mut found = BTreeMap::new();
        let mut to_visit = vec![cell];
        while let Some(cell) = to_visit.pop() {
            if let Some(area) = level.area_at(cell)
                && !found.contains_key(&area)
                && let Some(piece) = level.loaded_piece_at(cell)
            {
                found.insert(area, piece);
                to_visit.extend(Cell::RING.map(|step| area.min + step * area.width()));
            }
        }

        let bounds = found
            .keys()
            .copied()
            .reduce(Rect::union)
            .unwrap_or_default();
        let may_have_solids = found.values().any(|piece| piece.may_have_solids());
        let piece_size = level.recipe().size();
        let mut pieces = Grid::new(bounds.size().divided(piece_size), None);
        for (area, piece) in found {
            pieces[(area.min - bounds.min).divided(piece_size)] = Some(piece);
        }
        Self {
            bounds,
            piece_size,
            pieces,
            highest_cost: level.recipe().highest_move_cost(),
            may_have_solids,
        }
    }

    /// The cell's piece, and its local cell there.
    fn locate(&self, cell: Cell) -> Option<(&'a Map, Cell)> {
        if !self.bounds.contains(cell) {
            return None;
        }
        let Cell { x, y } = cell - self.bounds.min;
        let size = self.piece_size;
        let piece = self.pieces[Cell::new(x / size.x, y / size.y)]?;
        Some((piece, Cell::new(x % size.x, y % size.y)))
    }
}

impl Ground for LoadedPieces<'_> {
    fn bounds(&self) -> Rect {
        self.bounds
    }

    fn cost(&self, cell: Cell) -> u32 {
        self.locate(cell)
            .map_or(0, |(piece, local)| piece.cost(local))
    }

    fn has_solid(&self, cell: Cell) -> bool {
        self.may_have_solids
            && self
                .locate(cell)
                .is_some_and(|(piece, local)| piece.has_solid_at(local))
    }

    fn highest_cost(&self) -> u32 {
        self.highest_cost
    }
}

impl See for LoadedPieces<'_> {
    fn has_cell(&self, cell: Cell) -> bool {
        self.locate(cell).is_some()
    }

    fn is_clear(&self, cell: Cell) -> bool {
        self.locate(cell)
            .is_some_and(|(piece, local)| piece.is_see_through(local))
    }
}

impl Terrain for LoadedPieces<'_> {
    fn bounds(&self) -> Rect {
        self.bounds
    }

    fn block(&self, cell: Cell) -> Block {
        self.locate(cell)
            .map_or(Block::Solid, |(piece, local)| piece.block(local))
    }
}
