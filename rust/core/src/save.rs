//! The save format: a recipe, a fingerprint and the changes. `docs/saves.md` describes it.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::error::{Error, Result};
use crate::generate::generate;
use crate::map::{Map, SavedChanges};
use crate::recipe::Recipe;

pub const MAX_SAVE_BYTES: usize = 64 << 20;
const FORMAT: &str = "map_generator";
const VERSION: u64 = 1;

/// A parsed save of one map.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Save {
    pub recipe: Recipe,
    fingerprint: String,
    changes: SavedChanges,
}

impl Save {
    pub fn of(map: &Map) -> Self {
        Self { recipe: map.recipe().clone(), fingerprint: map.fingerprint(), changes: map.saved_changes() }
    }

    pub fn to_text(&self) -> String {
        write(FORMAT, self)
    }

    pub fn parse(text: &str) -> Result<Self> {
        read(FORMAT, text)
    }

    /// Generates the map again, and applies the changes.
    pub fn restore(&self) -> Result<Map> {
        let mut map = generate(&self.recipe, &mut ()).map_err(blame_save)?;
        if map.fingerprint() != self.fingerprint {
            let (saved, actual) = (&self.fingerprint, map.fingerprint());
            return Err(Error::Save(format!(
                "its fingerprint is {saved:.16}, but its recipe gives {actual}"
            )));
        }
        map.restore(&self.changes).map_err(blame_save)?;
        Ok(map)
    }
}

/// Words an error about the contents of a save as an error of loading it.
pub(crate) fn blame_save(error: Error) -> Error {
    match error {
        Error::Save(_) => error,
        other => Error::Save(other.to_string().trim_end_matches('.').into()),
    }
}

/// `body` as JSON, with the name and version of its format.
pub(crate) fn write(format: &str, body: &impl Serialize) -> String {
    #[derive(Serialize)]
    struct Envelope<'a, T> {
        format: &'a str,
        version: u64,
        #[serde(flatten)]
        body: &'a T,
    }
    serde_json::to_string(&Envelope { format, version: VERSION, body }).expect("saves hold only plain data")
}

pub(crate) fn read<T: DeserializeOwned>(format: &str, text: &str) -> Result<T> {
    let refuse = |cause: String| Err(Error::Save(cause));
    if text.len() > MAX_SAVE_BYTES {
        return refuse(format!("it is larger than {} MiB", MAX_SAVE_BYTES >> 20));
    }
    let mut fields = match serde_json::from_str(text.trim_start_matches('\u{feff}')) {
        Ok(Value::Object(fields)) => fields,
        Ok(_) => serde_json::Map::new(),
        Err(error) if error.is_eof() => return refuse("it is empty or cut short".into()),
        Err(error) => return refuse(format!("it is not JSON ({error})")),
    };
    fields.values_mut().for_each(restore_integers);
    if fields.remove("format").as_ref().and_then(Value::as_str) != Some(format) {
        return refuse(format!(
            "it does not come from this node's save_state(), whose format is \"{format}\""
        ));
    }
    match fields.remove("version").as_ref().and_then(Value::as_u64) {
        Some(VERSION) => {}
        Some(newer) if newer > VERSION => {
            return refuse(format!(
                "it has the newer format version {newer}, and this addon reads {VERSION}. Update the addon"
            ));
        }
        _ => return refuse("its format version is missing or invalid".into()),
    }
    serde_path_to_error::deserialize(Value::Object(fields))
        .or_else(|error| refuse(format!("{:.300}", error.to_string())))
}

/// GDScript's JSON writes 1 back as 1.0. The parser has limited the depth of this recursion.
fn restore_integers(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(restore_integers),
        Value::Object(fields) => fields.values_mut().for_each(restore_integers),
        Value::Number(number) if number.is_f64() => {
            if let Some(whole) = number.as_f64().filter(|number| number.fract() == 0.0) {
                *value = (whole as i64).into();
            }
        }
        _ => {}
    }
}

/// Stores a 64-bit number as a string, since GDScript's JSON would round it.
pub(crate) mod as_text {
    use serde::{Deserialize, Deserializer, Serializer, de};

    pub(crate) fn serialize<S: Serializer>(number: &i64, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(number)
    }

    pub(crate) fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<i64, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(de::Error::custom)
    }
}
