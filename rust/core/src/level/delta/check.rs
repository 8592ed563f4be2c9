//! What a delta must be like. It comes from another machine, so all is checked before any is
//! applied.

use super::text::{CellsByPiece, Delta, refuse};
use crate::foundation::Result;
use crate::grid::{Cell, Rect};
use crate::level::closed::{LEAVES_IT_OPEN, leak_of};
use crate::level::stretches::{Stretch, first_out_of_order, value_at};
use crate::level::{Level, Pieces};
use crate::map::{CellState, Map};
use crate::recipe::NO_FEATURE;

/// Each chunk that a delta touches may have to be generated.
const MAX_CHUNKS: usize = 1024;
const MAX_CELLS: i64 = 1 << 24;

impl<P: Pieces + ?Sized> Level<P> {
    /// Bounds the work, before any chunk is generated.
    pub(super) fn check_extent(&self, delta: &Delta) -> Result<CellsByPiece> {
        let without_length = delta.cells.iter().find(|stretch| stretch.length() < 1);
        let misplaced = first_out_of_order(&delta.cells).or(without_length.map(Stretch::first));
        if let Some(cell) = misplaced {
            return refuse(format!("it is damaged, as cell {cell} is out of order"));
        }
        let mut cell_count = delta.spawns.len() as i64;
        let mut pieces = CellsByPiece::new();
        for stretch in &delta.cells {
            cell_count += i64::from(stretch.length());
            let (state, feature) = *stretch.value();
            let mut cell = stretch.first();
            // A stretch may run through several pieces.
            loop {
                let area = self.area_of_piece_at(cell)?;
                let end = Cell::new(area.end.x.min(stretch.end().x), cell.y + 1);
                let part = Rect { min: cell, end };
                pieces.entry(area).or_default().push((part, state, feature));
                check_limits(pieces.len(), cell_count)?;
                cell.x = area.end.x;
                if cell >= stretch.end() {
                    break;
                }
            }
        }
        for &(home, ..) in &delta.spawns {
            pieces.entry(self.area_of_piece_at(home)?).or_default();
            check_limits(pieces.len(), cell_count)?;
        }
        Ok(pieces)
    }

    fn area_of_piece_at(&self, cell: Cell) -> Result<Rect> {
        match self.pieces.area_at(cell) {
            Some(area) => Ok(area),
            None => refuse(format!("cell {cell} is outside the map")),
        }
    }

    /// The level must stay closed, and get no lock that it was not generated with.
    pub(super) fn check_cells(&mut self, delta: &Delta, cells: &CellsByPiece) -> Result<()> {
        let each_cell = cells
            .values()
            .flatten()
            .flat_map(|&(part, state, feature)| {
                part.cells().map(move |cell| (cell, state, feature))
            });
        for (cell, state, feature) in each_cell {
            let state_afterwards = |other: Cell| match value_at(&delta.cells, other) {
                Some(&(state, _)) => Some(state),
                None => self.neighbor_at(other),
            };
            if leak_of(state, cell.ring().map(state_afterwards)).is_some() {
                return refuse(format!("cell {cell} {LEAVES_IT_OPEN}"));
            }
            if state == CellState::LockedDoor && self.ask(cell, Map::generated_state) != Some(state)
            {
                return refuse(format!("cell {cell} becomes a locked door"));
            }
            let may_have_feature =
                state == CellState::Floor && self.pieces.recipe().feature(feature).is_some();
            if feature != NO_FEATURE && !may_have_feature {
                return refuse(format!("cell {cell} gets a feature that it cannot have"));
            }
        }
        Ok(())
    }

    pub(super) fn check_ids(&mut self, delta: &Delta) -> Result<()> {
        for &(home, id, ..) in &delta.spawns {
            if self.ask(home, |piece, _| piece.has_spawn(id)) != Some(true) {
                return refuse(format!("the map has no spawn with id {id}"));
            }
        }
        for &(room, _) in &delta.rooms {
            if self
                .pieces
                .only_piece()
                .is_none_or(|map| map.room_id(room.into()).is_none())
            {
                return refuse(format!("the map has no room with id {room}"));
            }
        }
        for (room, visit) in &delta.entered {
            let map = self.pieces.only_piece();
            if !map.is_some_and(|map| map.may_be_entered(*room, &visit.players)) {
                return refuse(format!("the map has no room with id {room} to enter there"));
            }
        }
        Ok(())
    }
}

fn check_limits(piece_count: usize, cell_count: i64) -> Result<()> {
    if piece_count > MAX_CHUNKS || cell_count > MAX_CELLS {
        return refuse(format!(
            "it is too large, with more than {MAX_CHUNKS} chunks or {MAX_CELLS} cells"
        ));
    }
    Ok(())
}
