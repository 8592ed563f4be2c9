//! How a map stores the changes made in play. Nothing is checked here: the rules are in `level`.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::OnceLock;

use super::spawn_index::SpawnIndex;
use serde::{Deserialize, Serialize};

use super::{CellState, Map, RoomId};
use crate::foundation::is_default;
use crate::grid::{BitGrid, Cell, Rect};
use crate::recipe::{FeatureId, NO_FEATURE};

/// Names something that has changed. The map tells what it is now.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Change {
    Cell(Cell),
    SpawnRemoved(i64),
    SpawnState(i64),
    /// The room was sealed or opened.
    Sealing(RoomId),
    /// The room was entered or cleared, so the spawns that waited there appear.
    Entered(RoomId),
}

impl Change {
    pub fn edited_cell(&self) -> Option<Cell> {
        if let Self::Cell(cell) = *self {
            Some(cell)
        } else {
            None
        }
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Changes {
    /// What each changed cell was when generated. A cell that is changed back drops out.
    pub original_states: BTreeMap<Cell, CellState>,
    /// The feature that each changed cell was generated with.
    pub original_features: BTreeMap<Cell, FeatureId>,
    pub removed_spawns: BTreeSet<i64>,
    pub spawn_states: BTreeMap<i64, String>,
    /// The rooms whose waiting spawns have appeared.
    pub entered_rooms: BTreeMap<RoomId, RoomVisit>,
    /// The features that a chunk's save puts where there is no floor. They go into the next save.
    pub unfit_features: BTreeMap<Cell, FeatureId>,
    pub explored: Option<BitGrid>,
    /// The changes that the map's level has yet to collect.
    pub uncollected: Vec<Change>,
    pub(super) seals: Seals,
    // These speed up questions about the generated spawns, and are built when first needed.
    spawn_ids: OnceLock<BTreeSet<i64>>,
    spawn_index: OnceLock<SpawnIndex>,
    spawn_cells: OnceLock<BitGrid>,
    blocking_spawn_cells: OnceLock<BitGrid>,
}

/// What is kept of a room that has been entered.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct RoomVisit {
    /// Where the players stood.
    pub players: Vec<Cell>,
    /// Whether the spawns that waited for the end of the fight have appeared too.
    #[serde(default, skip_serializing_if = "is_default")]
    pub is_cleared: bool,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Seals {
    pub rooms: BTreeSet<RoomId>,
    /// The cells that belong to the arena of a sealed room, and lie outside the room.
    pub detours: BTreeSet<(Cell, RoomId)>,
    /// What lies under each sealed cell.
    pub covered: BTreeMap<Cell, CellState>,
}

impl Map {
    /// Whether the cell differs from what was generated.
    pub fn is_edited(&self, cell: Cell) -> bool {
        self.changes.original_states.contains_key(&cell)
            || self.changes.original_features.contains_key(&cell)
    }

    /// What the cell was before any change.
    pub(crate) fn generated_state(&self, cell: Cell) -> CellState {
        let original = self.changes.original_states.get(&cell).copied();
        original.unwrap_or_else(|| self.unsealed_state(cell))
    }

    pub(crate) fn generated_feature(&self, cell: Cell) -> FeatureId {
        let original = self.changes.original_features.get(&cell).copied();
        original.unwrap_or_else(|| self.feature_id(cell))
    }

    pub(crate) fn was_passable(&self, cell: Cell) -> bool {
        self.generated_state(cell).is_passable()
            && !self.recipe.blocks_walking(self.generated_feature(cell))
    }

    /// Whether the map was generated with a spawn in the area, removed since or not.
    pub(crate) fn has_spawn_in(&self, area: Rect, only_blocking: bool) -> bool {
        if self.spawns.is_empty() {
            return false;
        }
        let cache = if only_blocking {
            &self.changes.blocking_spawn_cells
        } else {
            &self.changes.spawn_cells
        };
        let cells = cache.get_or_init(|| {
            let mut cells = BitGrid::new(self.cells.size());
            for spawn in &self.spawns {
                if !only_blocking || self.recipe.spawn_rules[spawn.rule].blocks_movement {
                    cells.fill(spawn.rect);
                }
            }
            cells
        });
        cells.any_in(area)
    }

    pub(crate) fn spawn_index(&self) -> &SpawnIndex {
        let index = &self.changes.spawn_index;
        index.get_or_init(|| SpawnIndex::of(&self.spawns))
    }

    /// Whether the map was generated with this spawn, removed since or not.
    pub fn has_spawn(&self, id: i64) -> bool {
        let list_ids = || self.spawns.iter().map(|spawn| spawn.id).collect();
        self.changes.spawn_ids.get_or_init(list_ids).contains(&id)
    }

    pub fn is_removed(&self, spawn_id: i64) -> bool {
        self.changes.removed_spawns.contains(&spawn_id)
    }

    pub fn spawn_state(&self, id: i64) -> &str {
        self.changes
            .spawn_states
            .get(&id)
            .map_or("", String::as_str)
    }

    pub fn is_explored(&self, cell: Cell) -> bool {
        self.changes
            .explored
            .as_ref()
            .is_some_and(|explored| explored.has(cell))
    }

    /// The cell loses its feature, as only floor has features. In a sealed cell, it is the state
    /// under the seal that changes.
    pub(crate) fn put_state(&mut self, cell: Cell, state: CellState) {
        self.put_feature(cell, NO_FEATURE);
        let stored = match self.changes.seals.covered.get_mut(&cell) {
            Some(under_seal) => under_seal,
            None => &mut self.cells[cell],
        };
        let old = std::mem::replace(stored, state);
        let original = *self.changes.original_states.entry(cell).or_insert(old);
        if original == state {
            self.changes.original_states.remove(&cell);
        }
        self.changes.uncollected.push(Change::Cell(cell));
        self.update_seal(cell);
    }

    pub(crate) fn put_feature(&mut self, cell: Cell, id: FeatureId) {
        let Some(features) = &mut self.features else {
            return;
        };
        self.changes.unfit_features.remove(&cell);
        let old = std::mem::replace(&mut features[cell], id);
        if old == id {
            return;
        }
        let original = *self.changes.original_features.entry(cell).or_insert(old);
        if original == id {
            self.changes.original_features.remove(&cell);
        }
        self.changes.uncollected.push(Change::Cell(cell));
        self.update_seal(cell);
    }

    pub(crate) fn put_spawn_removed(&mut self, id: i64) {
        if self.changes.removed_spawns.insert(id) {
            self.changes.uncollected.push(Change::SpawnRemoved(id));
        }
    }

    pub(crate) fn put_spawn_state(&mut self, id: i64, state: &str) {
        if self.spawn_state(id) == state {
            return;
        }
        if state.is_empty() {
            self.changes.spawn_states.remove(&id);
        } else {
            self.changes.spawn_states.insert(id, state.into());
        }
        self.changes.uncollected.push(Change::SpawnState(id));
    }

    pub(crate) fn put_explored(&mut self, cell: Cell) {
        let explored = self
            .changes
            .explored
            .get_or_insert_with(|| BitGrid::new(self.cells.size()));
        explored.set(cell, true);
    }
}
