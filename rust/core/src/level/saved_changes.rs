//! The changes of one piece as plain data. Saves hold them, and so does a world for each chunk that
//! has left memory.

use serde::{Deserialize, Serialize};

use super::closed::{LEAVES_IT_OPEN, close_leak, leak_of, neighbor_in_piece};
use super::edits::{NO_FLOOR_FOR_FEATURE, refuse};
use super::stretches::{Stretch, first_out_of_order, stretches};
use crate::foundation::{Error, Result};
use crate::grid::{BitGrid, Cell, Rect};
use crate::map::{CellState, Map, RoomId, RoomVisit};
use crate::recipe::{NO_FEATURE, Recipe};

/// In local cells. `docs/reference/formats.md` describes each field.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct SavedChanges {
    cells: Vec<Stretch<CellState>>,
    /// With the name of the feature that lies there now, or an empty one.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    features: Vec<Stretch<String>>,
    removed_spawns: Vec<SpawnId>,
    spawn_states: Vec<(SpawnId, String)>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    sealed_rooms: Vec<u32>,

    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    entered_rooms: Vec<(u32, RoomVisit)>,
    /// The lengths of unexplored and explored stretches in turn, in reading order.
    explored: Vec<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
struct SpawnId(#[serde(with = "crate::foundation::number_as_text")] i64);

impl SavedChanges {
    pub(crate) fn of(piece: &Map) -> Self {
        let changes = &piece.changes;
        let state_at = |&cell: &Cell| (cell, piece.unsealed_state(cell));
        let mut features = changes.unfit_features.clone();
        for &cell in changes.original_features.keys() {
            features.insert(cell, piece.feature_id(cell));
        }
        let with_name = |(cell, id)| {
            let name = piece
                .recipe()
                .feature(id)
                .map(|feature| feature.name.clone());
            (cell, name.unwrap_or_default())
        };
        Self {
            cells: stretches(changes.original_states.keys().map(state_at)),
            features: stretches(features.into_iter().map(with_name)),
            removed_spawns: changes
                .removed_spawns
                .iter()
                .copied()
                .map(SpawnId)
                .collect(),
            spawn_states: changes
                .spawn_states
                .iter()
                .map(|(&id, state)| (SpawnId(id), state.clone()))
                .collect(),
            sealed_rooms: piece.sealed_rooms().iter().map(|room| room.0).collect(),
            entered_rooms: changes
                .entered_rooms
                .iter()
                .map(|(room, visit)| (room.0, visit.clone()))
                .collect(),
            explored: changes
                .explored
                .as_ref()
                .map(run_lengths)
                .unwrap_or_default(),
        }
    }

    pub(crate) fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// The spawns that were removed or given a state.
    pub(crate) fn spawn_ids(&self) -> impl Iterator<Item = i64> {
        let with_state = self.spawn_states.iter().map(|(id, _)| id);
        self.removed_spawns.iter().chain(with_state).map(|id| id.0)
    }

    pub(crate) fn spawn_state(&self, id: i64) -> &str {
        let entry = self.spawn_states.iter().rfind(|(own, _)| own.0 == id);
        entry.map_or("", |(_, state)| state)
    }

    pub(crate) fn remove_spawns(&mut self, ids: &[i64]) {
        self.removed_spawns.extend(ids.iter().copied().map(SpawnId));
        self.removed_spawns.sort_unstable();
        self.removed_spawns.dedup();
    }

    pub(crate) fn forget_explored(&mut self) {
        self.explored.clear();
    }

    pub(crate) fn has_rooms(&self) -> bool {
        !self.sealed_rooms.is_empty() || !self.entered_rooms.is_empty()
    }

    /// Checks all that can be told without generating the piece.
    pub(crate) fn check_form(&self, recipe: &Recipe) -> Result<()> {
        let bounds = Rect::of_size(recipe.size());
        check_stretches(&self.cells, bounds)?;
        if let Some(stretch) = self
            .cells
            .iter()
            .find(|stretch| *stretch.value() == CellState::LockedDoor)
        {
            return refuse(stretch.first(), "becomes a locked door");
        }
        check_stretches(&self.features, bounds)?;
        for stretch in &self.features {
            recipe.feature_named(stretch.value())?;
        }
        if self.explored.iter().copied().map(i64::from).sum::<i64>() > bounds.area() {
            return Err(Error::Save(
                "its explored cells run past the end of the map".into(),
            ));
        }
        Ok(())
    }

    /// Applies changes that have passed [`Self::check_form`] to a freshly generated piece.
    ///
    /// The error is the first that does not fit. The piece is sound even then, and has lost nothing:
    /// gaps are closed with wall, and the rest is kept for the next save.
    pub(crate) fn restore(&self, piece: &mut Map) -> Result<()> {
        let results = [
            self.restore_cells(piece),
            self.restore_features(piece),
            self.restore_spawns(piece),
            self.restore_rooms(piece),
        ];
        self.restore_explored(piece);
        // Restored changes are not new, so they must reach neither the history nor a delta.
        piece.changes.uncollected = Vec::new();
        results.into_iter().collect()
    }

    fn restore_cells(&self, piece: &mut Map) -> Result<()> {
        for stretch in &self.cells {
            for cell in stretch.cells() {
                piece.put_state(cell, *stretch.value());
            }
        }
        let is_leak = |&cell: &Cell| {
            let neighbors = cell.ring().map(|other| neighbor_in_piece(piece, other));
            leak_of(piece.state(cell), neighbors).is_some()
        };
        let edited = piece.changes.original_states.keys().copied();
        let leaks: Vec<Cell> = edited.filter(is_leak).collect();
        for &leak in &leaks {
            close_leak(piece, leak);
        }
        match leaks.first() {
            Some(&cell) => refuse(cell, LEAVES_IT_OPEN),
            None => Ok(()),
        }
    }

    fn restore_features(&self, piece: &mut Map) -> Result<()> {
        for stretch in &self.features {
            let id = piece.recipe().feature_named(stretch.value())?;
            for cell in stretch.cells() {
                if id == NO_FEATURE || piece.state(cell) == CellState::Floor {
                    piece.put_feature(cell, id);
                } else {
                    piece.changes.unfit_features.insert(cell, id);
                }
            }
        }
        match piece.changes.unfit_features.keys().next() {
            Some(&cell) => refuse(cell, NO_FLOOR_FOR_FEATURE),
            None => Ok(()),
        }
    }

    fn restore_spawns(&self, piece: &mut Map) -> Result<()> {
        for id in &self.removed_spawns {
            piece.put_spawn_removed(id.0);
        }
        for (id, state) in &self.spawn_states {
            piece.put_spawn_state(id.0, state);
        }
        match self.spawn_ids().find(|&id| !piece.has_spawn(id)) {
            Some(id) => Err(Error::UnknownId { what: "spawn", id }),
            None => Ok(()),
        }
    }

    fn restore_rooms(&self, piece: &mut Map) -> Result<()> {
        let unknown = |id: u32| Error::UnknownId {
            what: "room",
            id: id.into(),
        };
        for &id in &self.sealed_rooms {
            let room = piece.room_id(id.into()).ok_or(unknown(id))?;
            piece.put_sealed(room, true);
        }
        for (id, visit) in &self.entered_rooms {
            if !piece.may_be_entered(*id, &visit.players) {
                return Err(unknown(*id));
            }
            piece.put_visit(RoomId(*id), visit);
        }
        Ok(())
    }

    fn restore_explored(&self, piece: &mut Map) {
        let mut position = 0;
        for (turn, &length) in self.explored.iter().enumerate() {
            let end = position + length as usize;
            if turn % 2 == 1 {
                for index in position..end {
                    piece.put_explored(piece.cells.cell_at(index));
                }
            }
            position = end;
        }
    }
}

fn check_stretches<T>(stretches: &[Stretch<T>], bounds: Rect) -> Result<()> {
    for stretch in stretches {
        if !bounds.contains(stretch.first())
            || stretch.length() < 1
            || stretch.end().x > bounds.end.x
        {
            return refuse(
                stretch.first(),
                "starts a stretch that is not inside the map",
            );
        }
    }
    match first_out_of_order(stretches) {
        Some(cell) => refuse(cell, "is out of order"),
        None => Ok(()),
    }
}

/// The lengths of the stretches outside and inside the set in turn, in reading order.
fn run_lengths(cells: &BitGrid) -> Vec<u32> {
    let mut lengths = Vec::new();
    let mut position = 0;
    for row in cells.rows() {
        let start = (row.min.y * cells.size().x + row.min.x) as u32;
        let length = row.width() as u32;
        match lengths.last_mut() {
            Some(last) if start == position => *last += length,
            _ => lengths.extend([start - position, length]),
        }
        position = start + length;
    }
    lengths
}
