//! Many saves as one text, which is what `save_remembered` writes. See `docs/reference/formats.md`.

use serde::{Deserialize, Serialize};
use unicode_normalization::UnicodeNormalization;

use super::{Save, cause_of, envelope};
use crate::foundation::{Error, Result, hash_bytes};
use crate::map::Map;
use crate::world::World;

const FORMAT: &str = "map_generator_remembered";

/// What a remembered save is found by.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct SaveName {
    pub name: String,
    pub depth: i64,
}

impl SaveName {
    /// Names that look alike are alike, whatever spaces are around them and however their accents
    /// were typed.
    pub fn new(name: &str, depth: i64) -> Self {
        Self {
            name: name.trim().nfc().collect(),
            depth,
        }
    }
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Collection {
    levels: Vec<CollectedSave>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct CollectedSave {
    name: String,
    depth: i64,
    /// Finds damage at once. A save's fingerprint would need its whole map to be generated.
    checksum: String,
    save: String,
}

pub fn write_collection(saves: impl IntoIterator<Item = (SaveName, String)>) -> Result<String> {
    let collect = |(SaveName { name, depth }, save): (SaveName, String)| CollectedSave {
        checksum: checksum(&name, depth, &save),
        name,
        depth,
        save,
    };
    let levels = saves.into_iter().map(collect).collect();
    envelope::write(FORMAT, &Collection { levels })
}

/// Refuses the whole text if any of its saves is damaged.
pub fn read_collection(text: &str) -> Result<Vec<(SaveName, String)>> {
    let collection: Collection = envelope::read(FORMAT, text)?;
    let mut saves = Vec::new();
    for level in collection.levels {
        if let Err(error) = check(&level) {
            let CollectedSave { name, depth, .. } = level;
            let cause = cause_of(error);
            return Err(Error::Save(format!(
                "in \"{name:.100}\" at depth {depth}, {cause}"
            )));
        }
        saves.push((SaveName::new(&level.name, level.depth), level.save));
    }
    Ok(saves)
}

fn check(level: &CollectedSave) -> Result<()> {
    if level.checksum != checksum(&level.name, level.depth, &level.save) {
        return Err(Error::Save("the text was edited or damaged".into()));
    }
    if let Err(error) = Save::parse::<Map>(&level.save) {
        Save::parse::<World>(&level.save).map_err(|_| error)?;
    }
    Ok(())
}

fn checksum(name: &str, depth: i64, save: &str) -> String {
    let bytes = name.bytes().chain(depth.to_le_bytes()).chain(save.bytes());
    format!("{:016x}", hash_bytes(bytes))
}
