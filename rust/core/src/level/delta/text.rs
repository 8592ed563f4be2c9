//! A delta as text: a checksum, and then JSON. `docs/multiplayer.md` describes it.

use serde::{Deserialize, Serialize};

use crate::foundation::{Error, MAX_TEXT_BYTES, Result, hash_bytes};
use crate::grid::Cell;
use crate::level::stretches::Stretch;
use crate::map::CellState;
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
}

impl Delta {
    pub(super) fn to_text(&self) -> String {
        let json = serde_json::to_string(self).expect("a delta holds only plain data");
        checksum(&json) + &json
    }

    pub(super) fn parse(text: &str) -> Result<Self> {
        check_delta_length(text.len())?;
        let text = text.trim_start_matches('\u{feff}').trim();
        match text.split_at_checked(CHECKSUM_DIGITS) {
            Some((sum, json)) if sum == checksum(json) => serde_json::from_str(json)
                .or_else(|error| refuse(format!("it is damaged ({:.200})", error.to_string()))),
            _ => refuse("it is damaged or cut short, or does not come from delta_ready"),
        }
    }

    /// Each cell with its new state and feature.
    pub(super) fn each_cell(&self) -> impl Iterator<Item = (Cell, CellState, FeatureId)> {
        self.cells.iter().flat_map(|stretch| {
            let (state, feature) = *stretch.value();
            stretch.cells().map(move |cell| (cell, state, feature))
        })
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

fn checksum(json: &str) -> String {
    let hash = hash_bytes(json.bytes());
    format!("{:08x}", (hash ^ hash >> 32) as u32)
}
