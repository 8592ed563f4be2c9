//! A delta as text: a checksum, and then JSON. `docs/reference/formats.md` describes it.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::foundation::{Error, MAX_TEXT_BYTES, Result, hash_bytes};
use crate::grid::{Cell, Rect};
use crate::level::stretches::Stretch;
use crate::map::{CellState, RoomVisit};
use crate::recipe::FeatureId;

const CHECKSUM_DIGITS: usize = 8;

#[derive(Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Delta {
    /// The level's fingerprint.
    pub map: String,
    pub number: u32,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub cells: Vec<Stretch<(CellState, FeatureId)>>,
    /// A cell of the spawn's piece, its id, whether it is removed, and its state.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub spawns: Vec<(Cell, i64, bool, String)>,
    /// A room, and whether it is sealed.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub rooms: Vec<(u32, bool)>,

    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub entered: Vec<(u32, RoomVisit)>,
}

/// A delta's cells with their new state and feature, sorted into the areas of their pieces.
///
/// A world has only some chunks in memory. Going through the cells row by row would generate each
/// chunk again for every row, and put it away with half of its changes.
pub(super) type CellsByPiece = BTreeMap<Rect, Vec<(Rect, CellState, FeatureId)>>;

impl Delta {
    pub(super) fn to_text(&self) -> String {
        let json = serde_json::to_string(self).expect("a delta holds only plain data");
        format!("{:08x}{json}", checksum(&json))
    }

    /// Returns the delta and its checksum.
    pub(super) fn parse(text: &str) -> Result<(Self, u32)> {
        check_delta_length(text.len())?;
        let text = text.trim_start_matches('\u{feff}').trim();
        let (digits, json) = text.split_at_checked(CHECKSUM_DIGITS).unwrap_or_default();
        let sum = checksum(json);
        if digits != format!("{sum:08x}") {
            return refuse("it is damaged or cut short, or does not come from delta_ready");
        }
        match serde_json::from_str(json) {
            Ok(delta) => Ok((delta, sum)),
            Err(error) => refuse(format!("it is damaged ({:.200})", error.to_string())),
        }
    }
}

/// For callers who can tell a text's length before they have copied it.
pub fn check_delta_length(length: usize) -> Result<()> {
    if length > MAX_TEXT_BYTES {
        return refuse(format!(
            "it is too large, at more than {} MiB",
            MAX_TEXT_BYTES >> 20
        ));
    }
    Ok(())
}

pub(super) fn refuse<T>(cause: impl Into<String>) -> Result<T> {
    Err(Error::Delta(cause.into()))
}

fn checksum(json: &str) -> u32 {
    let hash = hash_bytes(json.bytes());
    (hash ^ hash >> 32) as u32
}
