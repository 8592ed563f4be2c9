//! Reads a generator's themes and features into the core's `Tiler`, and the layers that it needs.

mod blockers;
mod brushes;
mod door_layers;
mod door_scenes;
mod example_layers;
mod feature_layers;
mod guess;
pub(super) mod themes;
