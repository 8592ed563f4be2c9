//! Rooms that are shut for a fight. A seal lies over a cell and reads as a locked door, and what it covers is kept.

use std::collections::{BTreeMap, BTreeSet};

use super::{CellState, Change, Map, RoomId};

use crate::grid::Cell;

#[derive(Clone, Debug, Default)]
pub(super) struct Seals {
    pub rooms: BTreeSet<RoomId>,
    /// What lies under each sealed cell.
    pub covered: BTreeMap<Cell, CellState>,
}

impl Map {
    /// Shuts or opens every way into a room. The sealed cells lie just outside it, so all of its floor stays free.
    pub(crate) fn put_sealed(&mut self, room: RoomId, is_sealed: bool) {
        let sealed_rooms = &mut self.changes.seals.rooms;
        let has_changed = if is_sealed {
            sealed_rooms.insert(room)
        } else {
            sealed_rooms.remove(&room)
        };
        if !has_changed {
            return;
        }
        self.changes.uncollected.push(Change::Sealing(room));
        let neighbors = self.rooms.cells(room).flat_map(Cell::neighbors);
        let outside: Vec<Cell> = neighbors
            .filter(|&cell| self.rooms.id_at(cell) != Some(room))
            .collect();
        for cell in outside {
            self.update_seal(cell);
        }
    }

    pub fn sealed_rooms(&self) -> &BTreeSet<RoomId> {
        &self.changes.seals.rooms
    }

    pub fn room_id(&self, id: i64) -> Option<RoomId> {
        u32::try_from(id)
            .ok()
            .map(RoomId)
            .filter(|id| id.index() < self.rooms.list.len())
    }

    /// What the cell is when no room is sealed.
    pub(crate) fn unsealed_state(&self, cell: Cell) -> CellState {
        self.changes
            .seals
            .covered
            .get(&cell)
            .copied()
            .unwrap_or_else(|| self.state(cell))
    }

    /// Puts a seal on the cell or takes it off, as the sealed rooms and the cell itself now demand.
    pub(super) fn update_seal(&mut self, cell: Cell) {
        let seals = &self.changes.seals;
        let state = self.unsealed_state(cell);
        let is_sealed_room =
            |room: RoomId| seals.rooms.contains(&room) && self.rooms.id_at(cell) != Some(room);
        let is_needed = !seals.rooms.is_empty()
            && state.is_passable()
            && !self.recipe.blocks_walking(self.feature_id(cell))
            && cell
                .neighbors()
                .into_iter()
                .filter_map(|other| self.rooms.id_at(other))
                .any(is_sealed_room);
        if is_needed != seals.covered.contains_key(&cell) {
            let covered = &mut self.changes.seals.covered;
            if is_needed {
                covered.insert(cell, state)
            } else {
                covered.remove(&cell)
            };
            self.cells[cell] = if is_needed {
                CellState::LockedDoor
            } else {
                state
            };
            self.changes.uncollected.push(Change::Cell(cell));
        }
    }
}
