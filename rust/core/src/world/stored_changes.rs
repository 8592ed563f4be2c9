//! The changes of a world's chunks, on their way into a save and out of one.

use std::collections::BTreeMap;

use super::World;
use crate::foundation::{Error, Result, Warning};
use crate::grid::Cell;
use crate::level::SavedChanges;

impl World {
    /// The changes of each chunk that has any, in memory or not.
    pub(crate) fn all_changes(&self) -> BTreeMap<Cell, SavedChanges> {
        let mut all = self.stored_changes.clone();
        for (coords, chunk) in self.cache.all_finished() {
            all.insert(coords, SavedChanges::of(chunk));
        }
        all.retain(|_, changes| !changes.is_empty());
        all
    }

    /// Takes over a chunk's saved changes. Only their form is checked now, since the rest needs the
    /// chunk to be generated.
    pub(crate) fn store_changes(&mut self, coords: Cell, changes: SavedChanges) -> Result<()> {
        if !self.chunks().contains(coords) {
            return Err(Error::Save(
                "the changes lie past the end of the world".into(),
            ));
        }
        changes.check_form(self.recipe())?;
        self.spawn_homes
            .extend(changes.spawn_ids().map(|id| (id, coords)));
        self.stored_changes.insert(coords, changes);
        self.apply_stored_changes(coords);
        Ok(())
    }

    /// A finished chunk gets all of its stored changes or, with a warning, none.
    pub(super) fn apply_stored_changes(&mut self, coords: Cell) {
        let Some(chunk) = self.cache.finished(coords) else {
            return;
        };
        let Some(changes) = self.stored_changes.remove(&coords) else {
            return;
        };
        let mut changed = chunk.clone();
        match changes.restore(&mut changed) {
            Ok(()) => *chunk = changed,
            Err(error) => self.warnings.push(Warning::ChunkChangesDropped {
                chunk: coords,
                cause: error.to_string(),
            }),
        }
    }
}
