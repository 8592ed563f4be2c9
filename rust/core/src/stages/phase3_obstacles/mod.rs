//! The stages that put things in the player's way, while the map stays winnable.

// In the order in which they run.
pub(crate) mod locks;

pub(crate) mod features;

pub(crate) mod scatters;

pub(crate) mod secrets;

pub(crate) mod footholds;

// What features and secrets must respect.
pub(crate) mod landmarks;
mod lock_levels;
