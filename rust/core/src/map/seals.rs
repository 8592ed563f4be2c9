//! Rooms that are shut for a fight. A seal lies over a cell and reads as a locked door, and the
//! state that it covers is kept.

use std::collections::BTreeSet;

use super::{Arena, CellState, Change, Map, RoomId};
use crate::grid::{Cell, Rect};

impl Map {
    /// Shuts or opens every way into a room. The sealed cells lie just outside its arena, so all
    /// of its floor stays free and joined.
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
        let arena = Arena::of(self, room);
        for &cell in &arena.detours {
            if is_sealed {
                self.changes.seals.detours.insert((cell, room));
            } else {
                self.changes.seals.detours.remove(&(cell, room));
            }
        }
        for cell in arena.rim(self) {
            self.update_seal(cell);
        }
    }

    /// The bounds of a sealed room's arena.
    pub fn sealed_bounds(&self, room: RoomId) -> Rect {
        let detours = self
            .changes
            .seals
            .detours
            .iter()
            .filter(|(_, own)| *own == room);
        detours.fold(self.rooms[room].rect, |bounds, &(cell, _)| {
            bounds.union(Rect::of_cell(cell))
        })
    }

    pub fn sealed_rooms(&self) -> &BTreeSet<RoomId> {
        &self.changes.seals.rooms
    }

    /// The room with an id that a script, a save or a delta has given, if there is one.
    pub fn room_id(&self, id: i64) -> Option<RoomId> {
        let room = RoomId(u32::try_from(id).ok()?);
        (room.index() < self.rooms.list.len()).then_some(room)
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
        let state = self.unsealed_state(cell);
        let needs_seal = self.is_beside_sealed_room(cell)
            && state.is_passable()
            && !self.recipe.blocks_walking(self.feature_id(cell));
        let covered = &mut self.changes.seals.covered;
        if needs_seal == covered.contains_key(&cell) {
            return;
        }
        if needs_seal {
            covered.insert(cell, state);
            self.cells[cell] = CellState::LockedDoor;
        } else {
            covered.remove(&cell);
            self.cells[cell] = state;
        }
        self.changes.uncollected.push(Change::Cell(cell));
    }

    /// Whether the cell lies just outside the arena of a sealed room.
    fn is_beside_sealed_room(&self, cell: Cell) -> bool {
        if self.sealed_rooms().is_empty() {
            return false;
        }
        cell.neighbors()
            .into_iter()
            .flat_map(|other| self.sealed_arenas_at(other))
            .any(|room| self.sealed_arenas_at(cell).all(|own| own != room))
    }

    fn sealed_arenas_at(&self, cell: Cell) -> impl Iterator<Item = RoomId> {
        let seals = &self.changes.seals;
        let own = self
            .rooms
            .id_at(cell)
            .filter(|room| seals.rooms.contains(room));
        let detours = seals
            .detours
            .range((cell, RoomId(0))..=(cell, RoomId(u32::MAX)));
        detours.map(|&(_, room)| room).chain(own)
    }
}
