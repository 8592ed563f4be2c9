//! Changes made in play. `GeneratedMap` and endless worlds call these methods.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::OnceLock;

use super::seals::Seals;
use super::{CellKind, CellState, Change, DeltaNumbers, History, Map, Spawn};
use crate::foundation::{Error, Result};
use crate::grid::{BitGrid, Cell, Rect};
use crate::recipe::{FeatureId, NO_FEATURE};

pub(crate) const TOUCHES_FLOOR: &str = "touches floor, so it cannot be empty. Make it CELL_WALL";

#[derive(Clone, Debug, Default)]
pub(crate) struct Changes {
    /// What each changed cell was when generated. A cell that is changed back drops out.
    originals: BTreeMap<Cell, CellState>,
    /// Likewise for features.
    pub(super) original_features: BTreeMap<Cell, FeatureId>,
    pub(super) removed: BTreeSet<i64>,
    pub(super) states: BTreeMap<i64, String>,
    pub(super) explored: Option<BitGrid>,
    spawn_ids: OnceLock<BTreeSet<i64>>,
    /// The cells of all spawns as generated, and those of the blocking ones.
    spawn_cells: OnceLock<[BitGrid; 2]>,
    pub(super) seals: Seals,
    pub(crate) delta_numbers: DeltaNumbers,
    pub(super) history: History,
}

impl Changes {
    pub(crate) fn originals(&self) -> impl Iterator<Item = (Cell, CellState)> {
        self.originals.iter().map(|(&cell, &state)| (cell, state))
    }
}

impl Map {
    pub fn history(&self) -> &History {
        &self.changes.history
    }

    /// Whether the cell differs from what was generated.
    pub fn is_edited(&self, cell: Cell) -> bool {
        self.changes.originals.contains_key(&cell)
            || self.changes.original_features.contains_key(&cell)
    }

    /// What the cell was before any change.
    pub(crate) fn generated_state(&self, cell: Cell) -> CellState {
        self.changes
            .originals
            .get(&cell)
            .copied()
            .unwrap_or_else(|| self.unsealed_state(cell))
    }

    pub(crate) fn generated_feature(&self, cell: Cell) -> FeatureId {
        self.changes
            .original_features
            .get(&cell)
            .copied()
            .unwrap_or_else(|| self.feature_id(cell))
    }

    pub(crate) fn was_passable(&self, cell: Cell) -> bool {
        self.generated_state(cell).is_passable()
            && !self.recipe.blocks_walking(self.generated_feature(cell))
    }

    /// Whether the map was generated with a spawn in the area, removed since or not.
    pub(crate) fn has_spawn_in(&self, area: Rect, only_blocking: bool) -> bool {
        let cells_of = |only_blocking: bool| {
            let mut cells = BitGrid::new(self.cells.size());
            let counts = |spawn: &&Spawn| {
                !only_blocking || self.recipe.spawn_rules[spawn.rule].blocks_movement
            };
            self.spawns
                .iter()
                .filter(counts)
                .for_each(|spawn| cells.set(spawn.cell, true));
            cells
        };
        let cached = || {
            self.changes
                .spawn_cells
                .get_or_init(|| [false, true].map(cells_of))
        };
        !self.spawns.is_empty() && cached()[usize::from(only_blocking)].any_in(area)
    }

    /// Sets a cell, and grows wall around new floor so that the map stays closed.
    pub fn set_cell(&mut self, cell: Cell, kind: CellKind) -> Result<()> {
        let refuse = |problem| Err(Error::Edit { cell, problem });
        let Some(old) = self.cells.get(cell) else {
            return refuse("is outside the map");
        };
        let new = CellState::from(kind);
        if old.kind() == kind {
            return Ok(());
        } else if old == CellState::LockedDoor {
            return refuse(self.why_locked(cell));
        } else if new.is_walled_in() && self.is_border(cell) {
            return refuse("is on the map's border, which must stay solid");
        } else if kind == CellKind::Empty
            && cell
                .ring()
                .iter()
                .any(|&other| self.state(other).is_walled_in())
        {
            return refuse(TOUCHES_FLOOR);
        }
        self.put(cell, new);
        for other in cell.ring() {
            if new.is_walled_in() && self.cells.get(other) == Some(CellState::Empty) {
                self.put(other, CellState::Wall);
            }
        }
        Ok(())
    }

    /// Opens or closes the whole doorway that `cell` is part of.
    pub fn set_door_open(&mut self, cell: Cell, open: bool) -> Result<()> {
        match self.state(cell) {
            CellState::Door | CellState::OpenDoor => {}
            CellState::LockedDoor if !open => return Ok(()),
            CellState::LockedDoor => {
                return Err(Error::Edit {
                    cell,
                    problem: self.why_locked(cell),
                });
            }
            _ => {
                return Err(Error::Edit {
                    cell,
                    problem: "is not a door",
                });
            }
        }
        let [from, to] = [!open, open].map(|open| {
            if open {
                CellState::OpenDoor
            } else {
                CellState::Door
            }
        });
        let mut span = vec![cell];
        while let Some(cell) = span.pop() {
            if self.state(cell) == from {
                self.put(cell, to);
                span.extend(cell.neighbors());
            }
        }
        Ok(())
    }

    /// Turns the lock's doors into ordinary closed ones.
    pub fn unlock(&mut self, id: i64) -> Result<()> {
        let lock = usize::try_from(id)
            .ok()
            .and_then(|index| self.locks.get(index));
        for door in lock
            .ok_or(Error::UnknownId { what: "lock", id })?
            .doors
            .clone()
        {
            if self.unsealed_state(door) == CellState::LockedDoor {
                self.put(door, CellState::Door);
            }
        }
        Ok(())
    }

    /// Whether the map was generated with this spawn, removed since or not.
    pub fn has_spawn(&self, id: i64) -> bool {
        let collect = || self.spawns.iter().map(|spawn| spawn.id).collect();
        self.changes.spawn_ids.get_or_init(collect).contains(&id)
    }

    pub fn is_removed(&self, spawn_id: i64) -> bool {
        self.changes.removed.contains(&spawn_id)
    }

    /// Removing a spawn twice is no error: two hits may land in one frame.
    pub fn remove_spawn(&mut self, id: i64) -> Result<()> {
        self.require_spawn(id)?;
        if self.changes.removed.insert(id) {
            self.changes.history.edits.record(Change::SpawnRemoved(id));
        }
        Ok(())
    }

    pub fn spawn_state(&self, id: i64) -> &str {
        self.changes.states.get(&id).map_or("", String::as_str)
    }

    pub fn set_spawn_state(&mut self, id: i64, state: &str) -> Result<()> {
        self.require_spawn(id)?;
        if self.spawn_state(id) != state {
            self.changes.history.edits.record(Change::SpawnState(id));
        }
        match state {
            "" => self.changes.states.remove(&id),
            _ => self.changes.states.insert(id, state.into()),
        };
        Ok(())
    }

    pub fn is_explored(&self, cell: Cell) -> bool {
        self.changes
            .explored
            .as_ref()
            .is_some_and(|explored| explored.has(cell))
    }

    /// Cells outside the map are passed over.
    pub fn mark_explored(&mut self, cells: impl IntoIterator<Item = Cell>) {
        for cell in cells {
            if self.bounds().contains(cell) && !self.is_explored(cell) {
                self.changes
                    .explored
                    .get_or_insert_with(|| BitGrid::new(self.cells.size()))
                    .set(cell, true);
                self.changes.history.explored.record(cell);
            }
        }
    }

    /// Makes the cell what it is on another machine, where it was checked.
    pub(crate) fn overwrite(&mut self, cell: Cell, state: CellState, feature: FeatureId) {
        if self.unsealed_state(cell) != state {
            self.put(cell, state);
        }
        self.put_feature(cell, feature);
    }

    fn why_locked(&self, cell: Cell) -> &'static str {
        match self.unsealed_state(cell) {
            CellState::LockedDoor => "is a locked door. Call unlock() first",
            _ => "shuts a sealed room. Call set_room_sealed() first",
        }
    }

    fn require_spawn(&self, id: i64) -> Result<()> {
        if self.has_spawn(id) {
            Ok(())
        } else {
            Err(Error::UnknownId { what: "spawn", id })
        }
    }

    pub(super) fn is_border(&self, cell: Cell) -> bool {
        self.has_border && !self.bounds().grown(-1).contains(cell)
    }

    pub(super) fn put_feature(&mut self, cell: Cell, id: FeatureId) {
        let Some(features) = self
            .features
            .as_mut()
            .filter(|features| features[cell] != id)
        else {
            return;
        };
        let old = std::mem::replace(&mut features[cell], id);
        if *self.changes.original_features.entry(cell).or_insert(old) == id {
            self.changes.original_features.remove(&cell);
        }
        self.changes.history.edits.record(Change::Cell(cell));
        self.update_seal(cell);
    }

    /// Only floor has features, so a cell that changes loses its own.
    pub(super) fn put(&mut self, cell: Cell, state: CellState) {
        self.put_feature(cell, NO_FEATURE);
        let old = std::mem::replace(
            self.changes
                .seals
                .covered
                .get_mut(&cell)
                .unwrap_or(&mut self.cells[cell]),
            state,
        );
        if *self.changes.originals.entry(cell).or_insert(old) == state {
            self.changes.originals.remove(&cell);
        }
        self.changes.history.edits.record(Change::Cell(cell));
        self.update_seal(cell);
    }
}
