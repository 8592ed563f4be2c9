//! The changes of a map in the form that `save` and `world` store.

use serde::{Deserialize, Serialize};

use super::features::id_of_feature;
use super::{CellState, Map};
use crate::foundation::{Error, Result};
use crate::grid::{BitGrid, Cell, Rect};
use crate::recipe::{NO_FEATURE, Recipe};

/// `docs/saves.md` describes each field.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct SavedChanges {
    /// `x`, `y`, a length, and what that stretch of the row has become.
    cells: Vec<(i32, i32, i32, CellState)>,
    /// Likewise, with the name of the feature that lies there now, or an empty one.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    features: Vec<(i32, i32, i32, String)>,
    removed_spawns: Vec<SpawnId>,
    spawn_states: Vec<(SpawnId, String)>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    sealed_rooms: Vec<u32>,
    /// The lengths of unexplored and explored stretches in turn, in reading order.
    explored: Vec<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
struct SpawnId(#[serde(with = "crate::foundation::number_as_text")] i64);

impl SavedChanges {
    /// The spawns that were removed or given a state.
    pub(crate) fn spawn_ids(&self) -> impl Iterator<Item = i64> {
        self.removed_spawns
            .iter()
            .chain(self.spawn_states.iter().map(|(id, _)| id))
            .map(|id| id.0)
    }

    /// Checks all that can be told without the cells of the map, which has this size and recipe.
    pub(crate) fn check_form(&self, bounds: Rect, recipe: &Recipe) -> Result<()> {
        if let Some((cell, ..)) = checked_stretches(&self.cells, bounds)?
            .into_iter()
            .find(|(.., state)| **state == CellState::LockedDoor)
        {
            return Err(Error::Edit {
                cell,
                problem: "becomes a locked door",
            });
        }
        checked_stretches(&self.features, bounds)?
            .iter()
            .try_for_each(|(.., name)| id_of_feature(recipe, name).map(drop))?;
        match self.explored.iter().copied().map(i64::from).sum::<i64>() <= bounds.area() {
            true => Ok(()),
            false => Err(Error::Save(
                "its explored cells run past the end of the map".into(),
            )),
        }
    }

    pub(crate) fn forget_explored(&mut self) {
        self.explored.clear();
    }

    /// The oldest save format that can hold them.
    pub(crate) fn save_version(&self) -> u64 {
        1 + u64::from(!self.sealed_rooms.is_empty())
    }
}

impl Map {
    pub(crate) fn saved_changes(&self) -> SavedChanges {
        let changes = &self.changes;
        let name_at = |cell| {
            self.feature(cell)
                .map(|feature| feature.name.clone())
                .unwrap_or_default()
        };
        let mut saved = SavedChanges {
            removed_spawns: changes.removed.iter().copied().map(SpawnId).collect(),
            spawn_states: changes
                .states
                .iter()
                .map(|(&id, state)| (SpawnId(id), state.clone()))
                .collect(),
            cells: stretches(
                changes
                    .originals()
                    .map(|(cell, _)| (cell, self.unsealed_state(cell))),
            ),
            features: stretches(
                changes
                    .original_features
                    .keys()
                    .map(|&cell| (cell, name_at(cell))),
            ),
            sealed_rooms: changes.seals.rooms.iter().map(|room| room.0).collect(),
            explored: Vec::new(),
        };
        let size = self.cells.size();
        let mut position = 0;
        let rows = changes
            .explored
            .iter()
            .flat_map(|bits| (0..size.y).map(move |y| (y, bits.spans(y))));
        for (y, xs) in rows.flat_map(|(y, spans)| spans.map(move |xs| (y, xs))) {
            let from = (y * size.x + xs.start) as u32;
            let length = xs.len() as u32;
            match saved.explored.last_mut() {
                Some(last) if from == position => *last += length,
                _ => saved.explored.extend([from - position, length]),
            }
            position = from + length;
        }
        saved
    }

    /// Applies saved changes to a freshly generated map. After an error the map is not fit for use.
    pub(crate) fn restore(&mut self, saved: &SavedChanges) -> Result<()> {
        saved.check_form(self.bounds(), &self.recipe)?;
        self.restore_cells(&saved.cells)?;
        for (first, length, name) in checked_stretches(&saved.features, self.bounds())? {
            let id = id_of_feature(&self.recipe, name)?;
            for cell in Rect::new(first, Cell::new(length, 1)).cells() {
                // A cell that is no floor any more has lost its feature already.
                if id == NO_FEATURE {
                    self.put_feature(cell, id)
                } else {
                    self.set_feature(cell, name)?
                }
            }
        }
        saved
            .removed_spawns
            .iter()
            .try_for_each(|id| self.remove_spawn(id.0))?;
        saved
            .spawn_states
            .iter()
            .try_for_each(|(id, state)| self.set_spawn_state(id.0, state))?;
        saved
            .sealed_rooms
            .iter()
            .try_for_each(|&room| self.set_room_sealed(room.into(), true))?;

        let mut position = 0;
        for (turn, &length) in saved.explored.iter().enumerate() {
            let stretch = position..position + length as usize;
            position = stretch.end;
            if turn % 2 == 1 {
                let explored = self
                    .changes
                    .explored
                    .get_or_insert_with(|| BitGrid::new(self.cells.size()));
                stretch.for_each(|index| explored.set(self.cells.cell_at(index), true));
            }
        }
        Ok(())
    }

    fn restore_cells(&mut self, stretches: &[(i32, i32, i32, CellState)]) -> Result<()> {
        let refuse = |cell, problem| Err(Error::Edit { cell, problem });
        for (first, length, &state) in checked_stretches(stretches, self.bounds())? {
            Rect::new(first, Cell::new(length, 1))
                .cells()
                .for_each(|cell| self.put(cell, state));
        }
        for (cell, _) in self.changes.originals() {
            let around = cell.ring().map(|other| self.cells.get(other));
            let leaks = match self.cells[cell] {
                CellState::Wall => false,
                CellState::Empty => around.into_iter().flatten().any(CellState::is_walled_in),
                _ => self.is_border(cell) || around.contains(&Some(CellState::Empty)),
            };
            if leaks {
                return refuse(cell, "would leave the map open");
            }
        }
        Ok(())
    }
}

/// Joins cells in reading order into stretches of one row and one value.
pub(crate) fn stretches<T: PartialEq>(
    cells: impl Iterator<Item = (Cell, T)>,
) -> Vec<(i32, i32, i32, T)> {
    let mut stretches: Vec<(i32, i32, i32, T)> = Vec::new();
    for (cell, now) in cells {
        match stretches.last_mut() {
            Some((x, y, length, value))
                if (*x + *length, *y, &*value) == (cell.x, cell.y, &now) =>
            {
                *length += 1
            }
            _ => stretches.push((cell.x, cell.y, 1, now)),
        }
    }
    stretches
}

/// Stretches must come in order, which also bounds the work by the map's area.
fn checked_stretches<'a, T>(
    stretches: &'a [(i32, i32, i32, T)],
    bounds: Rect,
) -> Result<Vec<(Cell, i32, &'a T)>> {
    let mut next_free = Cell::default();
    let check = |(x, y, length, value): &'a (i32, i32, i32, T)| {
        let cell = Cell::new(*x, *y);
        let length = *length;
        if !bounds.contains(cell) || length < 1 || length > bounds.end.x - x {
            return Err(Error::Edit {
                cell,
                problem: "starts a stretch that is not inside the map",
            });
        } else if cell < std::mem::replace(&mut next_free, Cell::new(x + length, *y)) {
            return Err(Error::Edit {
                cell,
                problem: "is out of order",
            });
        }
        Ok((cell, length, value))
    };
    stretches.iter().map(check).collect()
}
