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
        if changes.has_rooms() {
            return Err(Error::Save(
                "a room is sealed or entered, which only a map's can be".into(),
            ));
        }
        changes.check_form(self.recipe())?;
        self.spawn_homes
            .extend(changes.spawn_ids().map(|id| (id, coords)));
        self.stored_changes.insert(coords, changes);
        self.apply_stored_changes(coords);
        Ok(())
    }

    /// A finished chunk gets its stored changes. Only those of a damaged save can fail to fit.
    pub(super) fn apply_stored_changes(&mut self, coords: Cell) {
        let Some(chunk) = self.cache.finished(coords) else {
            return;
        };
        let Some(changes) = self.stored_changes.remove(&coords) else {
            return;
        };
        if let Err(error) = changes.restore(chunk) {
            self.warnings.push(Warning::UnfitChunkChanges {
                chunk: coords,
                cause: error.to_string(),
            });
        }
    }
}
