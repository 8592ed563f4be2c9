//! The result of generation, with the changes made to it in play. The pipeline makes it, and a
//! `Level` changes it.

mod arena;
mod cells;
mod changes;
mod doorways;
mod entered_rooms;
mod features;
mod fingerprint;
mod gates;
mod metrics;
mod obstacles;
mod outdoors;
mod rooms;
mod seals;
mod searching;
mod side_view;
mod solids;
mod spawn_index;

use std::sync::{Arc, OnceLock};

pub use arena::Arena;
pub use cells::{CellKind, CellState};
pub use changes::Change;
pub(crate) use changes::{Changes, RoomVisit};
pub use doorways::Doorway;

pub use entered_rooms::MAX_ENTRANTS;

pub use features::SecretDoor;
pub use gates::PlacedGate;
pub use metrics::Metrics;
pub use rooms::{PlacedPrefab, Room, RoomId, RoomLabel, Rooms};
pub use solids::{Scenery, SolidDecor, SolidTile};
pub(crate) use solids::{Solids, WithSolids};

use crate::foundation::{Warning, hash_bytes};
use crate::grid::{BitGrid, Cell, Grid, Rect, Side};
use crate::jumping::Footing;
use crate::recipe::{FeatureId, Flow, MarkerFilter, Placement, Recipe};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Ends {
    pub start: Cell,
    pub exit: Cell,
}

/// Doors that one key opens. A lock's id is its index, which is also the order of play.
#[derive(Clone, Debug)]
pub struct Lock {
    pub doors: Vec<Cell>,
    /// For a shortcut, the cell just inside the side that opens it.
    pub key: Cell,
    pub is_shortcut: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Spawn {
    /// Below 2^53.
    pub id: i64,
    /// An index into the recipe's spawn rules.
    pub rule: usize,
    /// An index into its rule's entries, if that has any.
    pub entry: Option<usize>,
    /// One of the cells of `rect`.
    pub cell: Cell,
    /// Its footprint as it stands.
    pub rect: Rect,
    pub facing: Side,
    /// For a door, a room beside it.
    pub room: RoomId,
    /// The lock whose key or door it stands on.
    pub lock: Option<usize>,
    /// For [`Placement::Doorway`] and [`Placement::Lock`]: the doorway that it stands in the
    /// middle of. For a gate: its mouth.
    pub doorway: Option<Doorway>,
}

impl Spawn {
    /// The cells that its instance is centred on: its doorway, or else its footprint.
    pub fn area(&self) -> Rect {
        self.doorway.map_or(self.rect, |doorway| doorway.rect)
    }
}

#[derive(Clone, Debug)]
pub struct Map {
    pub(crate) recipe: Arc<Recipe>,
    pub(crate) cells: Grid<CellState>,
    /// `None` if the recipe has no features.
    pub(crate) features: Option<Grid<FeatureId>>,
    /// The biome or river beneath each cell of the outdoors. A wall that has one looks like the
    /// outdoors too. `None` if no zone is outdoors.
    pub(crate) ground: Option<Grid<FeatureId>>,
    pub(crate) secret_doors: Vec<SecretDoor>,
    /// The cells of each zone.
    pub(crate) areas: Arc<[BitGrid]>,
    /// A whole map has a solid border. A chunk is open to its neighbours.
    pub(crate) has_border: bool,
    pub(crate) rooms: Rooms,
    pub(crate) ends: Option<Ends>,
    pub(crate) locks: Vec<Lock>,
    pub(crate) gates: Vec<PlacedGate>,
    /// The flow that was invented for it, if any.
    pub(crate) mission: Option<Flow>,
    /// What the spawns of a side view must respect. It is dropped once they stand.
    pub(crate) footing: Option<Box<Footing>>,
    pub(crate) spawns: Vec<Spawn>,
    pub(crate) warnings: Vec<Warning>,
    pub(crate) changes: Changes,
    pub(crate) solids: Solids,
    pub(crate) fingerprint: OnceLock<u64>,
}

impl Map {
    pub fn recipe(&self) -> &Recipe {
        &self.recipe
    }

    pub fn cells(&self) -> &Grid<CellState> {
        &self.cells
    }

    pub fn bounds(&self) -> Rect {
        self.cells.bounds()
    }

    /// Empty outside the map.
    pub fn state(&self, cell: Cell) -> CellState {
        self.cells.get(cell).unwrap_or(CellState::Empty)
    }

    pub fn rooms(&self) -> &Rooms {
        &self.rooms
    }

    /// `None` for a chunk of an endless world.
    pub fn ends(&self) -> Option<Ends> {
        self.ends
    }

    pub fn locks(&self) -> &[Lock] {
        &self.locks
    }

    /// The id of the lock that has a door on this cell, whether or not it is still locked.
    pub fn lock_at(&self, cell: Cell) -> Option<usize> {
        self.locks
            .iter()
            .position(|lock| lock.doors.contains(&cell))
    }

    pub fn is_locked(&self, lock: &Lock) -> bool {
        lock.doors
            .iter()
            .any(|&door| self.unsealed_state(door) == CellState::LockedDoor)
    }

    /// The spawns that have not been removed, in the order of their rules.
    pub fn spawns(&self) -> impl Iterator<Item = &Spawn> {
        self.spawns
            .iter()
            .filter(|spawn| !self.is_removed(spawn.id))
    }

    /// All spawns, including those that have been removed.
    pub fn generated_spawns(&self) -> &[Spawn] {
        &self.spawns
    }

    pub fn warnings(&self) -> &[Warning] {
        &self.warnings
    }

    /// An index into the recipe's zones. `None` outside the map, and where there are no zones.
    pub fn zone_at(&self, cell: Cell) -> Option<usize> {
        if self.recipe.zones_in_use().is_empty() {
            return None;
        }
        self.areas.iter().position(|area| area.has(cell))
    }

    /// The role that its kind, a flow or its prefab gives the room, or "".
    pub fn role_of<'a>(&'a self, room: &'a Room) -> &'a str {
        // A mission's plain room keeps its role, whichever kind furnishes it.
        let has_own_role = room.label.as_ref().is_some_and(|it| !it.role.is_empty());
        if let Some(kind) = room.kind.filter(|_| !has_own_role) {
            &self.recipe.room_kinds[kind].role
        } else if let Some(label) = &room.label {
            &label.role
        } else if let Some(placed) = &room.prefab {
            &self.recipe.prefabs[placed.index].role
        } else {
            ""
        }
    }

    /// The kind of the cell's room, as an index into the recipe's.
    pub(crate) fn kind_at(&self, cell: Cell) -> Option<usize> {
        self.rooms[self.rooms.id_at(cell)?].kind
    }

    /// The name of the marker that the spawn stands on, or "". Of several, it is one that its rule
    /// asks for.
    pub fn marker_of(&self, spawn: &Spawn) -> &str {
        let rule = &self.recipe.spawn_rules[spawn.rule];
        let filter = MarkerFilter::of(rule, &self.recipe);
        let is_unwanted = |name: &str| rule.placement == Placement::Marker && !filter.matches(name);
        self.rooms[spawn.room]
            .markers()
            .iter()
            .filter(|marker| marker.cell == spawn.cell)
            .min_by_key(|marker| is_unwanted(&marker.name))
            .map_or("", |marker| &marker.name)
    }

    /// A number that tells the spawn from those of other seeds and depths, which its id does not.
    pub fn key_of(&self, spawn: &Spawn) -> i64 {
        let Cell { x, y } = spawn.cell;
        let parts = [
            self.recipe.seed,
            self.recipe.depth.into(),
            spawn.id,
            x.into(),
            y.into(),
        ];
        hash_bytes(parts.into_iter().flat_map(i64::to_le_bytes)) as i64
    }

    pub fn mission(&self) -> Option<&Flow> {
        self.mission.as_ref()
    }

    /// One character a cell: `#` wall, `.` floor, `+` door, `'` open door, `L` locked door, `S`
    /// secret door, `k` key, `<` start, `>` exit, and each feature's symbol.
    pub fn to_ascii(&self) -> String {
        let mut symbols = self
            .cells
            .clone()
            .converted(|state| char::from(state.symbol()));
        for cell in self.bounds().cells() {
            if let Some(feature) = self.feature(cell)
                && self.cells[cell] == CellState::Floor
            {
                let fallback = if feature.walkable { '.' } else { '?' };
                symbols[cell] = feature.character().unwrap_or(fallback);
            }
        }
        for cell in self.hidden_cells() {
            symbols[cell] = 'S';
        }

        let mut mark_if_passable = |cell: Cell, symbol: char| {
            if self.cells[cell].is_passable() {
                symbols[cell] = symbol;
            }
        };
        for lock in &self.locks {
            if self.is_locked(lock) && !lock.is_shortcut {
                mark_if_passable(lock.key, 'k');
            }
        }
        if let Some(ends) = self.ends {
            mark_if_passable(ends.start, '<');
            mark_if_passable(ends.exit, '>');
        }
        let lines: Vec<String> = symbols.rows().map(String::from_iter).collect();
        lines.join("\n")
    }
}
