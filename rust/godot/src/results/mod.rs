//! What a script gets back: the map, and its rooms, locks and spawns.

mod enums;
mod jump_move;
mod level_methods;
mod level_texts;
mod lock;
mod map;
mod map_in_play;
mod picture;
mod room;
mod spawn;

pub(crate) use enums::register_enums;
pub(crate) use jump_move::GeneratedMove;
pub(crate) use level_methods::{EditsLevel, ReadsLevel, Removal, cells_or_error, level_methods};
pub(crate) use level_texts::{apply_delta, delta_to_send, parse_save, save_of, save_text};
pub(crate) use lock::GeneratedLock;
pub(crate) use map::GeneratedMap;
pub(crate) use picture::{MapPicture, color_at, color_of, distinct_color, state_shown_at};
pub(crate) use room::GeneratedRoom;
pub(crate) use spawn::GeneratedSpawn;
