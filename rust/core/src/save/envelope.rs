//! The JSON around a save's fields: the name and the version of its format.

use std::collections::BTreeMap;

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde::de::value::MapDeserializer;
use serde_json::value::RawValue;

use super::godot_json;
use crate::foundation::{Error, MAX_TEXT_BYTES, Result};

/// Saves are written in this version. Every earlier one is still read.
const VERSION: u64 = 3;

/// For callers who can tell a text's length before they have copied it.
pub fn check_save_length(length: usize) -> Result<()> {
    match length {
        ..=MAX_TEXT_BYTES => Ok(()),
        _ => Err(Error::Save(format!(
            "it is larger than {} MiB",
            MAX_TEXT_BYTES >> 20
        ))),
    }
}

/// `body` as JSON, with the name and version of its format. What `read` would refuse as too large is an error.
pub(super) fn write(format: &str, body: &impl Serialize) -> Result<String> {
    #[derive(Serialize)]
    struct Envelope<'a, T> {
        format: &'a str,
        version: u64,
        #[serde(flatten)]
        body: &'a T,
    }
    let text = serde_json::to_string(&Envelope {
        format,
        version: VERSION,
        body,
    })
    .expect("saves hold only plain data");
    let demand =
        format!("at most {MAX_TEXT_BYTES} can be loaded again. Store less with set_spawn_state()");
    match text.len() {
        ..=MAX_TEXT_BYTES => Ok(text),
        length => Err(Error::setting("The save's size in bytes", length, demand)),
    }
}

pub(super) fn read<T: DeserializeOwned>(format: &str, text: &str) -> Result<T> {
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
        Some(1..=VERSION) => {}
        Some(newer) if newer > VERSION => {
            return refuse(format!(
                "it has the newer format version {newer}, and this addon reads up to {VERSION}. \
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
