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
    if length > MAX_TEXT_BYTES {
        return refuse(format!("it is larger than {} MiB", MAX_TEXT_BYTES >> 20));
    }
    Ok(())
}

/// `body` as JSON, with the name and version of its format. What `read` would refuse as too large
/// is an error.
pub(super) fn write(format: &str, body: &impl Serialize) -> Result<String> {
    #[derive(Serialize)]
    struct Envelope<'a, T> {
        format: &'a str,
        version: u64,
        #[serde(flatten)]
        body: &'a T,
    }
    let envelope = Envelope {
        format,
        version: VERSION,
        body,
    };
    let text = serde_json::to_string(&envelope).expect("saves hold only plain data");
    if text.len() > MAX_TEXT_BYTES {
        let demand = format!(
            "at most {MAX_TEXT_BYTES} can be loaded again. Store less with set_spawn_state()"
        );
        return Err(Error::setting(
            "The save's size in bytes",
            text.len(),
            demand,
        ));
    }
    Ok(text)
}

/// The body of a save, once its format and version have been checked.
pub(super) fn read<T: DeserializeOwned>(format: &str, text: &str) -> Result<T> {
    check_save_length(text.len())?;
    let text = godot_json::standardized(text.trim_start_matches('\u{feff}'));
    let mut fields = split_into_fields(&text)?;
    check_format(fields.remove("format"), format)?;
    check_version(fields.remove("version"))?;
    serde_path_to_error::deserialize(MapDeserializer::new(fields.into_iter())).or_else(|error| {
        // The error's line and column count from the start of one field, so only its path is of
        // use.
        let message = error.to_string();
        let cause = match message.rsplit_once(" at line ") {
            Some((cause, _)) => cause,
            None => &message,
        };
        refuse(format!("{cause:.300}"))
    })
}

/// The fields stay text until their type is known. A tree of JSON values could take 100 times the
/// space.
fn split_into_fields(json: &str) -> Result<BTreeMap<String, &RawValue>> {
    match serde_json::from_str(json) {
        Ok(fields) => Ok(fields),
        Err(error) if error.is_eof() => refuse("it is empty or cut short"),
        // JSON that is no object has no fields, and is then refused for its missing format.
        Err(error) if error.is_data() => Ok(BTreeMap::new()),
        Err(error) => refuse(format!("it is not JSON ({error})")),
    }
}

fn check_format(field: Option<&RawValue>, format: &str) -> Result<()> {
    let quoted = format!("\"{format}\"");
    if field.is_some_and(|name| name.get() == quoted) {
        return Ok(());
    }
    let source = if format.ends_with("remembered") {
        "save_remembered()"
    } else {
        "this node's save_state()"
    };
    refuse(format!(
        "it does not come from {source}, whose format is {quoted}"
    ))
}

fn check_version(field: Option<&RawValue>) -> Result<()> {
    let version: Option<u64> = field.and_then(|version| version.get().parse().ok());
    match version {
        Some(1..=VERSION) => Ok(()),
        Some(newer) if newer > VERSION => refuse(format!(
            "it has the newer format version {newer}, and this addon reads up to {VERSION}. \
             Update the addon"
        )),
        _ => refuse("its format version is missing or invalid"),
    }
}

fn refuse<T>(cause: impl Into<String>) -> Result<T> {
    Err(Error::Save(cause.into()))
}
