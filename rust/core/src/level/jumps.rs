//! Standing and jumping in a side view, over what is loaded of a level.

use super::loaded::LoadedPieces;
use super::{Level, Pieces};
use crate::grid::{Cell, Rect};
use crate::jumping::{self, Block, Flight, Mover, PathMove, Terrain};

impl<P: Pieces + ?Sized> Level<P> {
    /// `None` for a level that is seen from above.
    fn flight(&self) -> Option<&Flight> {
        let jumper = self.pieces.recipe().side_view.as_ref();
        self.flight
            .get_or_init(|| Some(Box::new(Flight::of(jumper?))))
            .as_deref()
    }

    /// Whether the body can stand with its feet in this cell, on ground right beneath it.
    pub fn is_standable(&self, cell: Cell) -> bool {
        let Some(flight) = self.flight() else {
            return false;
        };
        let terrain = &LoadedCells(&self.pieces);
        self.pieces.area_at(cell).is_some() && Mover { flight, terrain }.standing_on(cell).is_some()
    }

    /// The moves from one cell to another, or nothing. Each end is taken to drop to the ground.
    pub fn find_jump_path(&self, from: Cell, to: Cell) -> Vec<PathMove> {
        let Some(flight) = self.flight() else {
            return Vec::new();
        };
        match self.pieces.only_piece() {
            Some(terrain) => jumping::find_jump_path(&Mover { flight, terrain }, from, to),
            None => {
                let terrain = &LoadedPieces::around(from, &self.pieces);
                jumping::find_jump_path(&Mover { flight, terrain }, from, to)
            }
        }
    }
}

/// Looks each cell's piece up, which is quicker than [`LoadedPieces`] for a few cells.
struct LoadedCells<'a, P: ?Sized>(&'a P);

impl<P: Pieces + ?Sized> Terrain for LoadedCells<'_, P> {
    fn bounds(&self) -> Rect {
        Rect::default()
    }

    fn block(&self, cell: Cell) -> Block {
        match (self.0.loaded_piece_at(cell), self.0.area_at(cell)) {
            (Some(piece), Some(area)) => piece.block(cell - area.min),
            _ => Block::Solid,
        }
    }
}
