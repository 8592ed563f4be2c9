//! Guesses what a layer, a node, a terrain or a layer of custom data is for, from its name.

use mapgen_core::tiles::Purpose;

pub(crate) const FLOOR_WORDS: &[&str] = &["floor", "floors", "ground"];
pub(crate) const WALL_WORDS: &[&str] = &["wall", "walls"];
const SOLID_WORDS: &[&str] = &[
    "block",
    "blocked",
    "blocking",
    "blocks",
    "solid",
    "obstacle",
    "obstacles",
    "impassable",
];
const DOOR_WORDS: &[&str] = &["door", "doors", "gate", "gates", "portcullis"];
/// A name with one of these, such as "DoorKey", is that of a thing that opens a door.
const DOOR_OPENER_WORDS: &[&str] = &["key", "keys", "lever", "switch", "button", "plate"];
const MARKER_WORDS: &[&str] = &[
    "marker",
    "markers",
    "spawn",
    "spawns",
    "spawner",
    "spawners",
    "trigger",
    "triggers",
    "items",
    "pickups",
    "collectibles",
    "coins",
    "enemies",
];

/// Splits a name into lowercase words: "StoneWall_02" gives "stone" and "wall".
pub(crate) fn words_of(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    let mut was_lower = false;
    for letter in name.chars() {
        if was_lower && letter.is_uppercase() {
            spaced.push(' ');
        }
        spaced.push(letter);
        was_lower = letter.is_lowercase();
    }
    let words = spaced
        .split(|letter: char| !letter.is_alphabetic())
        .filter(|word| !word.is_empty());
    words.map(str::to_lowercase).collect()
}

pub(super) fn purpose_of(name: &str) -> Purpose {
    let words = words_of(name);
    let has = |wanted: &[&str]| words.iter().any(|word| wanted.contains(&word.as_str()));
    // The order matters for mixed names. "FloorAndWalls" says nothing about any one tile, and
    // "WallsAndDoors" counts as wall.
    if has(FLOOR_WORDS) {
        Purpose::Unknown
    } else if has(WALL_WORDS) || has(SOLID_WORDS) {
        Purpose::Wall
    } else if has(DOOR_WORDS) && !has(DOOR_OPENER_WORDS) {
        Purpose::Door
    } else if has(MARKER_WORDS) {
        Purpose::Marker
    } else {
        Purpose::Unknown
    }
}
