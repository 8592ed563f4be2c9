//! Every change that a game can make in play, with its checks. A refused one changes nothing.

use super::closed::{Leak, leak_of};
use super::{Level, Pieces};
use crate::foundation::{Error, Result};
use crate::grid::Cell;
use crate::map::{CellKind, CellState, MAX_ENTRANTS, Map, RoomId, RoomVisit};
use crate::recipe::NO_FEATURE;

impl<P: Pieces + ?Sized> Level<P> {
    /// Sets a cell, and grows wall around new floor so that the level stays closed.
    pub fn set_cell(&mut self, cell: Cell, kind: CellKind) -> Result<()> {
        let Some(old) = self.state_at(cell) else {
            let problem = if self.pieces.only_piece().is_some() {
                "is outside the map"
            } else {
                "is past the end of the world"
            };
            return refuse(cell, problem);
        };
        if old.kind() == kind {
            return Ok(());
        }
        if old == CellState::LockedDoor {
            return self.refuse_as_locked(cell);
        }
        let new = CellState::from(kind);
        let neighbors = cell.ring().map(|other| self.neighbor_at(other));
        match leak_of(new, neighbors) {
            Some(Leak::FloorOnBorder) => {
                refuse(cell, "is on the map's border, which must stay solid")
            }
            Some(Leak::EmptyBesideFloor) => refuse(
                cell,
                "touches floor, so it cannot be empty. Make it CELL_WALL",
            ),
            Some(Leak::FloorBesideEmpty) => {
                self.put_state(cell, new);
                for (other, state) in cell.ring().into_iter().zip(neighbors) {
                    if state == Some(CellState::Empty) {
                        self.put_state(other, CellState::Wall);
                    }
                }
                Ok(())
            }
            None => {
                self.put_state(cell, new);
                Ok(())
            }
        }
    }

    /// Opens or closes the whole doorway that `cell` is part of.
    pub fn set_door_open(&mut self, cell: Cell, open: bool) -> Result<()> {
        match self.state_at(cell) {
            Some(CellState::Door | CellState::OpenDoor) => {}
            Some(CellState::LockedDoor) if !open => return Ok(()),
            Some(CellState::LockedDoor) => return self.refuse_as_locked(cell),
            _ => return refuse(cell, "is not a door"),
        }
        let old = if open {
            CellState::Door
        } else {
            CellState::OpenDoor
        };
        let new = if open {
            CellState::OpenDoor
        } else {
            CellState::Door
        };
        let mut to_visit = vec![cell];
        while let Some(cell) = to_visit.pop() {
            if self.state_at(cell) == Some(old) {
                self.put_state(cell, new);
                to_visit.extend(cell.neighbors());
            }
        }
        Ok(())
    }

    /// An empty name takes the cell's feature away. Outdoors, that leaves the biome.
    pub fn set_feature(&mut self, cell: Cell, name: &str) -> Result<()> {
        let id = self.pieces.recipe().feature_named(name)?;
        if self.state_at(cell) != Some(CellState::Floor) {
            return refuse(cell, NO_FLOOR_FOR_FEATURE);
        }
        self.change_piece(cell, |piece, local| {
            let id = if id == NO_FEATURE {
                piece.ground_at(local)
            } else {
                id
            };
            piece.put_feature(local, id);
        });
        Ok(())
    }

    /// Turns the secret door that `cell` is part of into a closed door. Doing so twice is no error.
    pub fn reveal(&mut self, cell: Cell) -> Result<()> {
        let secret_at = |piece: &Map, local: Cell| {
            let secret = piece
                .secret_doors()
                .iter()
                .find(|secret| secret.passage.contains(local))?;
            let corner = cell - local;
            Some((secret.passage.moved(corner), secret.door.moved(corner)))
        };
        let Some((passage, door)) = self.ask(cell, secret_at).flatten() else {
            return refuse(cell, "is no secret door");
        };
        for cell in passage.cells() {
            if self.state_at(cell) == Some(CellState::Wall) {
                let kind = if door.contains(cell) {
                    CellKind::Door
                } else {
                    CellKind::Floor
                };
                self.set_cell(cell, kind)?;
            }
        }
        Ok(())
    }

    /// Turns the lock's doors into ordinary closed ones.
    pub fn unlock(&mut self, id: i64) -> Result<()> {
        let locks = self.pieces.only_piece().map_or(&[][..], Map::locks);
        let lock = usize::try_from(id).ok().and_then(|index| locks.get(index));
        let doors = lock
            .ok_or(Error::UnknownId { what: "lock", id })?
            .doors
            .clone();
        for door in doors {
            if self.ask(door, Map::unsealed_state) == Some(CellState::LockedDoor) {
                self.put_state(door, CellState::Door);
            }
        }
        Ok(())
    }

    /// Shuts or opens every way into a room.
    pub fn set_room_sealed(&mut self, id: i64, is_sealed: bool) -> Result<()> {
        let room = self.pieces.only_piece().and_then(|map| map.room_id(id));
        let room = room.ok_or(Error::UnknownId { what: "room", id })?;
        self.change_piece(Cell::default(), |map, _| map.put_sealed(room, is_sealed));
        Ok(())
    }

    /// Records that a room's waiting spawns appear, clear of the players on these cells.
    pub fn enter_room(&mut self, room: RoomId, players: &[Cell]) -> Result<()> {
        let players = &players[..players.len().min(MAX_ENTRANTS)];
        let map = self.pieces.only_piece();
        if !map.is_some_and(|map| map.may_be_entered(room.0, players)) {
            let id = room.0.into();
            return Err(Error::UnknownId { what: "room", id });
        }
        self.change_piece(Cell::default(), |map, _| {
            let visit = RoomVisit {
                players: players.to_vec(),
                is_cleared: map.is_cleared(room),
            };
            map.put_visit(room, &visit);
        });
        Ok(())
    }

    /// Records that the spawns appear which waited for the end of a room's fight.
    pub fn clear_room(&mut self, room: RoomId) -> Result<()> {
        let visit = self.pieces.only_piece().and_then(|map| map.visit(room));
        let mut visit = visit.cloned().unwrap_or_default();
        self.enter_room(room, &visit.players)?;
        visit.is_cleared = true;
        self.change_piece(Cell::default(), |map, _| map.put_visit(room, &visit));
        Ok(())
    }

    /// Removing a spawn twice is no error: two hits may land in one frame.
    pub fn remove_spawn(&mut self, id: i64) -> Result<()> {
        let home = self.require_spawn(id)?;
        self.change_piece(home, |piece, _| piece.put_spawn_removed(id));
        Ok(())
    }

    pub fn set_spawn_state(&mut self, id: i64, state: &str) -> Result<()> {
        let home = self.require_spawn(id)?;
        self.change_piece(home, |piece, _| piece.put_spawn_state(id, state));
        Ok(())
    }

    /// Cells outside the level are passed over. Each player explores alone, so no delta tells of
    /// it.
    pub fn mark_explored(&mut self, cells: impl IntoIterator<Item = Cell>) {
        for cell in cells {
            if self.ask(cell, Map::is_explored) == Some(false) {
                self.change_piece(cell, Map::put_explored);
                self.history.explored.record(cell);
            }
        }
    }

    fn put_state(&mut self, cell: Cell, state: CellState) {
        self.change_piece(cell, |piece, local| piece.put_state(local, state));
    }

    /// Returns a cell of the spawn's piece.
    fn require_spawn(&mut self, id: i64) -> Result<Cell> {
        if let Some(home) = self.pieces.spawn_home(id)
            && self.ask(home, |piece, _| piece.has_spawn(id)) == Some(true)
        {
            return Ok(home);
        }
        let what = if self.pieces.only_piece().is_some() {
            "spawn"
        } else {
            "loaded spawn"
        };
        Err(Error::UnknownId { what, id })
    }

    fn refuse_as_locked(&mut self, cell: Cell) -> Result<()> {
        if self.ask(cell, Map::unsealed_state) == Some(CellState::LockedDoor) {
            refuse(cell, "is a locked door. Call unlock() first")
        } else {
            refuse(cell, "shuts a sealed room. Call set_room_sealed() first")
        }
    }
}

pub(super) const NO_FLOOR_FOR_FEATURE: &str = "is not floor, which a feature must lie on";

pub(super) fn refuse<T>(cell: Cell, problem: &'static str) -> Result<T> {
    Err(Error::Edit { cell, problem })
}
