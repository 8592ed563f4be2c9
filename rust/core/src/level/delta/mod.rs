//! Carries the changes made in play from a host to its guests.
//!
//! A delta tells what things are now, and not what was done to them. So a new kind of edit needs
//! nothing here, and a delta does no harm where a guest has some of it already.

mod check;
mod numbers;
mod text;

use std::collections::BTreeSet;

pub(crate) use numbers::DeltaNumbers;
pub use text::check_delta_length;

use super::stretches::stretches;
use super::{Level, Pieces};
use crate::foundation::{Error, Result};
use crate::grid::Cell;
use crate::map::{Change, Map, RoomId};
use text::{CellsByPiece, Delta, refuse};

impl<P: Pieces + ?Sized> Level<P> {
    /// The delta of the changes made here since the last one, or `None` if there are none.
    pub fn take_delta(&mut self) -> Result<Option<String>> {
        let changes = std::mem::take(&mut self.unsent);
        if changes.is_empty() {
            return Ok(None);
        }
        let delta = self.describe(&changes);
        let text = delta.to_text();
        if check_delta_length(text.len()).is_err() || self.check_extent(&delta).is_err() {
            let demand = "guests need them. Send them save_state()";
            return Err(Error::setting(
                "One frame's changes",
                "too large for a delta",
                demand,
            ));
        }
        Ok(Some(text))
    }

    /// Leaves the changes so far out of the next delta, as nobody is listening.
    pub fn discard_unsent(&mut self) {
        self.unsent.clear();
    }

    /// Applies a delta whole, or not at all. One that has been applied before is ignored.
    pub fn apply_delta(&mut self, text: &str) -> Result<()> {
        let (delta, checksum) = Delta::parse(text)?;
        if delta.map != self.pieces.fingerprint() {
            return refuse(format!(
                "it is meant for another map, whose fingerprint is {:.16}",
                delta.map
            ));
        }
        if !self.delta_numbers.is_new(delta.number, checksum)? {
            return Ok(());
        }
        let cells = self.check_extent(&delta)?;
        self.check_cells(&delta, &cells)?;
        self.check_ids(&delta)?;
        self.delta_numbers.receive(delta.number, checksum);

        // What has come from another machine is not sent on.
        let own_changes = std::mem::take(&mut self.unsent);
        self.apply_checked(&delta, &cells);
        self.unsent = own_changes;
        Ok(())
    }

    /// The next delta, which tells the outcome of these changes.
    fn describe(&mut self, changes: &BTreeSet<Change>) -> Delta {
        let mut delta = Delta {
            map: self.pieces.fingerprint(),
            number: self.delta_numbers.send(),
            ..Delta::default()
        };
        // The cells are read piece by piece, so that no chunk is generated twice.
        let mut changes: Vec<Change> = changes.iter().copied().collect();
        changes.sort_by_cached_key(|change| self.pieces.area_at(change.edited_cell()?));
        let mut cells = Vec::new();
        for change in changes {
            match change {
                Change::Cell(cell) => {
                    let read =
                        |piece: &Map, local| (piece.unsealed_state(local), piece.feature_id(local));
                    if let Some(now) = self.ask(cell, read) {
                        cells.push((cell, now));
                    }
                }
                Change::SpawnRemoved(id) | Change::SpawnState(id) => {
                    let home = self.pieces.spawn_home(id).unwrap_or_default();
                    let read = |piece: &Map, _| {
                        (home, id, piece.is_removed(id), piece.spawn_state(id).into())
                    };
                    if let Some(now) = self.ask(home, read) {
                        delta.spawns.push(now);
                    }
                }
                Change::Sealing(room) => {
                    let is_sealed = self
                        .pieces
                        .only_piece()
                        .is_some_and(|map| map.sealed_rooms().contains(&room));
                    delta.rooms.push((room.0, is_sealed));
                }
                Change::Entered(room) => {
                    if let Some(visit) = self.pieces.only_piece().and_then(|map| map.visit(room)) {
                        delta.entered.push((room.0, visit.clone()));
                    }
                }
            }
        }
        cells.sort_unstable_by_key(|&(cell, _)| cell);
        delta.cells = stretches(cells);
        delta
    }

    fn apply_checked(&mut self, delta: &Delta, cells: &CellsByPiece) {
        for (area, parts) in cells {
            self.change_piece(area.min, |piece, _| {
                for &(part, state, feature) in parts {
                    for local in part.moved(area.min * -1).cells() {
                        if piece.unsealed_state(local) != state {
                            piece.put_state(local, state);
                        }
                        piece.put_feature(local, feature);
                    }
                }
            });
        }
        for (home, id, is_removed, state) in &delta.spawns {
            self.change_piece(*home, |piece, _| {
                piece.put_spawn_state(*id, state);
                if *is_removed {
                    piece.put_spawn_removed(*id);
                }
            });
        }
        for &(room, is_sealed) in &delta.rooms {
            self.change_piece(Cell::default(), |map, _| {
                map.put_sealed(RoomId(room), is_sealed)
            });
        }
        for (room, visit) in &delta.entered {
            self.change_piece(Cell::default(), |map, _| {
                map.put_visit(RoomId(*room), visit)
            });
        }
    }
}
