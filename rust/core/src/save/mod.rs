//! What `save_state` writes: a recipe, a fingerprint and the changes. See `docs/reference/formats.md`.

mod collection;
mod envelope;
mod godot_json;

use serde::{Deserialize, Serialize};

pub use collection::{SaveName, read_collection, write_collection};
pub use envelope::check_save_length;

use crate::foundation::{Error, Result, is_default};
use crate::grid::Cell;
use crate::level::{DeltaNumbers, Level, Pieces, SavedChanges};
use crate::map::Map;
use crate::pipeline::{generate, generate_in_steps};
use crate::recipe::Recipe;
use crate::stages::Observer;
use crate::world::World;

/// The save of a map or of a world.
#[derive(Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Save {
    #[serde(skip)]
    format: &'static str,
    pub recipe: Recipe,
    /// Only for a world.
    #[serde(skip_serializing_if = "Option::is_none")]
    chunk_size: Option<i32>,
    fingerprint: String,
    /// Only for a map.
    #[serde(skip_serializing_if = "Option::is_none")]
    changes: Option<SavedChanges>,
    /// Only for a world: the changed chunks, in reading order.
    #[serde(skip_serializing_if = "Option::is_none")]
    chunks: Option<Vec<(Cell, SavedChanges)>>,
    /// The number of the last delta that the changes include.
    #[serde(default, skip_serializing_if = "is_default")]
    delta: u32,
    /// How many deltas a former guest has sent since that one.
    #[serde(default, skip_serializing_if = "is_default")]
    deltas_sent: u32,
}

impl Save {
    pub fn of<P: Savable>(level: &Level<P>) -> Self {
        let (delta, deltas_sent) = level.delta_numbers().for_save();
        let mut save = Self {
            format: P::FORMAT,
            recipe: level.recipe().clone(),
            chunk_size: None,
            fingerprint: level.fingerprint(),
            changes: None,
            chunks: None,
            delta,
            deltas_sent,
        };
        level.write_changes(&mut save);
        save
    }

    /// For a guest, who explores on their own.
    pub fn without_explored(mut self) -> Self {
        if let Some(changes) = &mut self.changes {
            changes.forget_explored();
        }
        if let Some(chunks) = &mut self.chunks {
            for (_, changes) in chunks.iter_mut() {
                changes.forget_explored();
            }
            chunks.retain(|(_, changes)| !changes.is_empty());
        }
        self
    }

    /// Makes the save of a map say that these of its spawns are removed.
    pub fn without_spawns(mut self, ids: &[i64]) -> Self {
        if let Some(changes) = &mut self.changes {
            changes.remove_spawns(ids);
        }
        self
    }

    pub fn to_text(&self) -> Result<String> {
        envelope::write(self.format, self)
    }

    /// Refuses the save of another kind of level than `P`.
    pub fn parse<P: Savable>(text: &str) -> Result<Self> {
        Ok(Self {
            format: P::FORMAT,
            ..envelope::read(P::FORMAT, text)?
        })
    }

    /// Generates the level again, and applies the changes.
    pub fn restore<P: Savable>(mut self) -> Result<Level<P>> {
        let pieces = P::generate(&mut self).map_err(as_save_error)?;
        self.apply_to(pieces)
    }

    /// Like [`Save::restore`] for a map, with the pauses of [`generate_in_steps`].
    pub async fn restore_in_steps(self, observer: &mut dyn Observer) -> Result<Level<Map>> {
        let map = generate_in_steps(&self.recipe, observer).await;
        self.apply_to(map.map_err(as_save_error)?)
    }

    fn apply_to<P: Savable>(mut self, mut pieces: P) -> Result<Level<P>> {
        let saved = &self.fingerprint;
        let actual = pieces.fingerprint();
        if *saved != actual {
            return Err(Error::Save(format!(
                "its fingerprint is {saved:.16}, but its recipe gives {actual}. It was edited or \
                 damaged"
            )));
        }
        pieces.take_changes(&mut self).map_err(as_save_error)?;
        // `P` has taken its own fields out, so any that are left belong to the other kind of level.
        if self.chunk_size.is_some() || self.changes.is_some() || self.chunks.is_some() {
            return Err(Error::Save(
                "it has the fields of both a map and a world".into(),
            ));
        }
        let numbers = DeltaNumbers::from_save(self.delta, self.deltas_sent);
        Ok(Level::with_delta_numbers(pieces, numbers))
    }
}

/// The fields in which the saves of maps and of worlds differ.
pub trait Savable: Pieces + Sized {
    /// The save's `format`.
    const FORMAT: &str;

    fn write_changes(&self, save: &mut Save);

    /// The pieces as they were before any change.
    fn generate(save: &mut Save) -> Result<Self>;

    /// Moves the changes out of the save, and into the pieces.
    fn take_changes(&mut self, save: &mut Save) -> Result<()>;
}

impl Savable for Map {
    const FORMAT: &str = "map_generator";

    fn write_changes(&self, save: &mut Save) {
        save.changes = Some(SavedChanges::of(self));
    }

    fn generate(save: &mut Save) -> Result<Self> {
        generate(&save.recipe, &mut ())
    }

    fn take_changes(&mut self, save: &mut Save) -> Result<()> {
        let changes = take_field(&mut save.changes, "changes")?;
        changes.check_form(self.recipe())?;
        changes.restore(self)
    }
}

impl Savable for World {
    const FORMAT: &str = "map_generator_world";

    fn write_changes(&self, save: &mut Save) {
        save.chunk_size = Some(self.chunk_size());
        save.chunks = Some(self.all_changes().into_iter().collect());
    }

    fn generate(save: &mut Save) -> Result<Self> {
        let chunk_size = take_field(&mut save.chunk_size, "chunk_size")?;
        let mut world = World::new(&save.recipe, chunk_size)?;
        // The fingerprint needs this chunk, and the player is often near it. So it stays in memory.
        world.chunk(Cell::default());
        Ok(world)
    }

    fn take_changes(&mut self, save: &mut Save) -> Result<()> {
        let chunks = take_field(&mut save.chunks, "chunks")?;
        if !chunks.is_sorted_by(|(before, _), (after, _)| before < after) {
            return Err(Error::Save(
                "its chunks are repeated or out of order".into(),
            ));
        }
        for (coords, changes) in chunks {
            let in_chunk = |error| Error::Save(format!("in chunk {coords}, {}", cause_of(error)));
            self.store_changes(coords, changes).map_err(in_chunk)?;
        }
        Ok(())
    }
}

/// Words an error about the contents of a save as an error of loading it.
pub fn as_save_error(error: Error) -> Error {
    Error::Save(cause_of(error))
}

fn cause_of(error: Error) -> String {
    match error {
        Error::Save(cause) => cause,
        other => other.to_string().trim_end_matches('.').into(),
    }
}

fn take_field<T>(field: &mut Option<T>, name: &str) -> Result<T> {
    field
        .take()
        .ok_or_else(|| Error::Save(format!("missing field `{name}`")))
}
