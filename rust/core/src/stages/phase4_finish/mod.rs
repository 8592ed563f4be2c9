//! The stages that turn the draft into a map, and populate it.

// In the order in which they run.
pub(crate) mod walls;

pub(crate) mod room_kinds;
pub(crate) mod spawns;
