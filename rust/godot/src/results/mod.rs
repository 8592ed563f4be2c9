//! What a script gets back: the map, and its rooms, locks and spawns.

mod edits;
mod lock;
mod map;
mod picture;
mod room;
mod search;
mod spawn;

pub(crate) use map::GeneratedMap;
pub(crate) use picture::{MapPicture, color_at, color_of, distinct_color};
pub(crate) use room::GeneratedRoom;
pub(crate) use spawn::spawn_meta;
