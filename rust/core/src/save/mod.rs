//! The format of `save_state` and `load_state`: a recipe, a fingerprint and the changes. See `docs/saves.md`.

mod delta;
mod godot_json;

use std::collections::BTreeMap;

use serde::de::DeserializeOwned;
use serde::de::value::MapDeserializer;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

pub use delta::{Deltas, check_delta_length};

use crate::foundation::{Error, Result};
use crate::map::{DeltaNumbers, Map, SavedChanges};
use crate::pipeline::generate;
use crate::recipe::{Recipe, is_default};

pub const MAX_SAVE_BYTES: usize = 64 << 20;
const FORMAT: &str = "map_generator";
const NEWEST_VERSION: u64 = 3;

/// A parsed save of one map.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Save {
    pub recipe: Recipe,
    fingerprint: String,
    changes: SavedChanges,
    /// The number of the last delta that the changes include.
    #[serde(default, skip_serializing_if = "is_default")]
    delta: u32,
}

impl Save {
    pub fn of(map: &Map) -> Self {
        Self {
            recipe: map.recipe().clone(),
            fingerprint: map.fingerprint(),
            changes: map.saved_changes(),
            delta: map.changes.delta_numbers.saved(),
        }
    }

    /// For a guest, who explores on their own.
    pub fn without_explored(mut self) -> Self {
        self.changes.forget_explored();
        self
    }

    pub fn to_text(&self) -> Result<String> {
        write(
            FORMAT,
            self.recipe
                .save_version()
                .max(self.changes.save_version())
                .max(1 + u64::from(self.delta > 0)),
            self,
        )
    }

    pub fn parse(text: &str) -> Result<Self> {
        read(FORMAT, text)
    }

    /// Generates the map again, and applies the changes.
    pub fn restore(&self) -> Result<Map> {
        let mut map = generate(&self.recipe, &mut ()).map_err(as_save_error)?;
        check_fingerprint(&self.fingerprint, &map.fingerprint())?;
        map.restore(&self.changes).map_err(as_save_error)?;
        map.changes.delta_numbers = DeltaNumbers::after(self.delta);
        Ok(map)
    }
}

/// For callers who can tell a text's length before they have copied it.
pub fn check_save_length(length: usize) -> Result<()> {
    match length {
        ..=MAX_SAVE_BYTES => Ok(()),
        _ => Err(Error::Save(format!(
            "it is larger than {} MiB",
            MAX_SAVE_BYTES >> 20
        ))),
    }
}

pub(crate) fn check_fingerprint(saved: &str, actual: &str) -> Result<()> {
    let cause = format!(
        "its fingerprint is {saved:.16}, but its recipe gives {actual}. It was edited or damaged"
    );
    if saved == actual {
        Ok(())
    } else {
        Err(Error::Save(cause))
    }
}

/// Words an error about the contents of a save as an error of loading it.
pub fn as_save_error(error: Error) -> Error {
    match error {
        Error::Save(_) => error,
        other => Error::Save(other.to_string().trim_end_matches('.').into()),
    }
}

/// `body` as JSON, with the name and version of its format. What `read` would refuse as too large is an error.
pub(crate) fn write(format: &str, version: u64, body: &impl Serialize) -> Result<String> {
    #[derive(Serialize)]
    struct Envelope<'a, T> {
        format: &'a str,
        version: u64,
        #[serde(flatten)]
        body: &'a T,
    }
    let text = serde_json::to_string(&Envelope {
        format,
        version,
        body,
    })
    .expect("saves hold only plain data");
    let demand =
        format!("at most {MAX_SAVE_BYTES} can be loaded again. Store less with set_spawn_state()");
    match text.len() {
        ..=MAX_SAVE_BYTES => Ok(text),
        length => Err(Error::setting("The save's size in bytes", length, demand)),
    }
}

pub(crate) fn read<T: DeserializeOwned>(format: &str, text: &str) -> Result<T> {
    let refuse = |cause: String| Err(Error::Save(cause));
    check_save_length(text.len())?;
    // The fields stay text until their type is known. A tree of JSON values could take 100 times the space.
    let text = godot_json::standardized(text.trim_start_matches('\u{feff}'));
    let mut fields: BTreeMap<String, &RawValue> = match serde_json::from_str(&text) {
        Ok(fields) => fields,
        Err(error) if error.is_eof() => return refuse("it is empty or cut short".into()),
        Err(error) if error.is_data() => BTreeMap::new(),
        Err(error) => return refuse(format!("it is not JSON ({error})")),
    };
    if fields
        .remove("format")
        .is_none_or(|name| name.get() != format!("\"{format}\""))
    {
        return refuse(format!(
            "it does not come from this node's save_state(), whose format is \"{format}\""
        ));
    }
    match fields
        .remove("version")
        .and_then(|version| version.get().parse().ok())
    {
        Some(1..=NEWEST_VERSION) => {}
        Some(newer) if newer > NEWEST_VERSION => {
            return refuse(format!(
                "it has the newer format version {newer}, and this addon reads up to {NEWEST_VERSION}. \
                 Update the addon"
            ));
        }
        _ => return refuse("its format version is missing or invalid".into()),
    }
    serde_path_to_error::deserialize(MapDeserializer::new(fields.into_iter())).or_else(|error| {
        // Its line and column count from the start of one field, so only the path is of use.
        let message = error.to_string();
        refuse(format!(
            "{:.300}",
            message
                .rsplit_once(" at line ")
                .map_or(&*message, |(cause, _)| cause)
        ))
    })
}
