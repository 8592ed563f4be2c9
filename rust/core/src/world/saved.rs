//! The streamer's save: a world's recipe, and the changes of each chunk. `docs/endless-worlds.md` describes it.

use serde::{Deserialize, Serialize};

use super::World;
use crate::foundation::{Error, Result, Warning};
use crate::grid::{Cell, Rect};
use crate::map::{Change, DeltaNumbers, Map, SavedChanges};
use crate::recipe::{Feature, Recipe, is_default};
use crate::save::{self, Deltas, as_save_error};

const FORMAT: &str = "map_generator_world";

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct WorldSave {
    recipe: Recipe,
    chunk_size: i32,
    /// Of chunk (0, 0).
    fingerprint: String,
    /// In reading order.
    chunks: Vec<(Cell, SavedChanges)>,
    /// The number of the last delta that the chunks include.
    #[serde(default, skip_serializing_if = "is_default")]
    delta: u32,
}

impl World {
    pub fn save(&mut self) -> Result<String> {
        self.save_with(true)
    }

    pub fn save_with(&mut self, explored: bool) -> Result<String> {
        let mut chunks = self.stored_changes.clone();
        chunks.extend(
            self.cache
                .all_finished()
                .filter_map(|(coords, map)| changes_of(coords, map)),
        );
        if !explored {
            chunks.values_mut().for_each(SavedChanges::forget_explored);
            chunks.retain(|_, changes| *changes != SavedChanges::default());
        }
        let save = WorldSave {
            delta: self.delta_numbers.saved(),
            recipe: self.recipe().clone(),
            chunk_size: self.chunk_size(),
            fingerprint: self.identity(),
            chunks: chunks.into_iter().collect(),
        };
        save::write(
            FORMAT,
            save.recipe
                .save_version()
                .max(1 + u64::from(save.delta > 0)),
            &save,
        )
    }

    pub fn load(text: &str) -> Result<Self> {
        Self::load_with(text, |_| ())
    }

    /// `color` gives each feature its colour, which a save does not hold.
    pub fn load_with(text: &str, color: impl FnMut(&mut Feature)) -> Result<Self> {
        let mut save: WorldSave = save::read(FORMAT, text)?;
        save.recipe.map_features.iter_mut().for_each(color);
        let mut world = Self::new(&save.recipe, save.chunk_size).map_err(as_save_error)?;
        save::check_fingerprint(&save.fingerprint, &world.identity())?;
        world.delta_numbers = DeltaNumbers::after(save.delta);
        if !save.chunks.is_sorted_by(|a, b| a.0 < b.0) {
            return Err(Error::Save(
                "its chunks are repeated or out of order".into(),
            ));
        }
        for (coords, changes) in save.chunks {
            world.restore_chunk(coords, changes)?;
        }
        Ok(world)
    }

    /// Takes over a chunk's saved changes. Only their form is checked, since the rest needs the chunk to be built.
    fn restore_chunk(&mut self, coords: Cell, changes: SavedChanges) -> Result<()> {
        let refuse = |cause: String| Error::Save(format!("in chunk {coords}, {cause}"));
        if !self.chunks().contains(coords) {
            return Err(refuse("the world has ended".into()));
        }
        changes
            .check_form(Rect::of_size(self.recipe().size()), self.recipe())
            .map_err(|error| match as_save_error(error) {
                Error::Save(cause) => refuse(cause),
                other => other,
            })?;
        self.spawn_homes
            .extend(changes.spawn_ids().map(|id| (id, coords)));
        self.stored_changes.insert(coords, changes);
        if self.cache.finished(coords).is_some() {
            self.apply_stored_changes(coords);
        }
        Ok(())
    }

    /// A finished chunk gets all of its stored changes or, with a warning, none.
    pub(super) fn apply_stored_changes(&mut self, coords: Cell) {
        let Some((changes, map)) = self
            .stored_changes
            .remove(&coords)
            .zip(self.cache.finished(coords))
        else {
            return;
        };
        let mut changed = map.clone();
        match changed.restore(&changes) {
            Ok(()) if changed.sealed_rooms().is_empty() => *map = changed,
            result => {
                let cause = result
                    .err()
                    .map_or("It has a sealed room.".into(), |error| error.to_string());
                self.warnings.push(Warning::ChunkChangesDropped {
                    chunk: coords,
                    cause,
                });
            }
        }
    }
}

impl Deltas for World {
    /// The fingerprint of chunk (0, 0).
    fn identity(&mut self) -> String {
        if self.fingerprint.is_empty() {
            self.fingerprint = self
                .chunk(Cell::default())
                .map(Map::fingerprint)
                .unwrap_or_default();
        }
        self.fingerprint.clone()
    }

    fn delta_numbers(&mut self) -> &mut DeltaNumbers {
        &mut self.delta_numbers
    }

    fn part_at(&self, cell: Cell) -> Option<Rect> {
        Some(self.chunk_of(cell))
            .filter(|&coords| self.chunks().contains(coords))
            .map(|coords| self.area_of(coords))
    }

    fn locate(&mut self, cell: Cell) -> Option<(&mut Map, Cell)> {
        World::locate(self, cell)
    }

    fn home_of(&self, spawn_id: i64) -> Cell {
        self.spawn_homes
            .get(&spawn_id)
            .map(|&coords| self.area_of(coords).min)
            .unwrap_or_default()
    }

    fn note(&mut self, change: Change, home: Cell) {
        if let Change::SpawnRemoved(id) | Change::SpawnState(id) = change {
            self.spawn_homes.insert(id, self.chunk_of(home));
        }
        self.history.edits.record(change);
    }
}

/// What must be kept of a chunk, if anything.
pub(super) fn changes_of(coords: Cell, map: &Map) -> Option<(Cell, SavedChanges)> {
    Some((coords, map.saved_changes())).filter(|(_, changes)| *changes != SavedChanges::default())
}
