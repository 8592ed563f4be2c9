//! Reads a generator's themes and features into the core's `Tiler`, and the layers that it needs.

pub(super) mod base_layers;
mod blockers;
mod brush_palette;
pub(super) mod brushes;
mod door_layers;
mod door_scenes;
mod example_layers;
mod example_palette;
mod feature_art;
mod feature_bodies;
mod feature_layers;
mod furniture_layers;
mod ground_layers;
mod guess;
pub(super) mod meshes;
mod own_land;
pub(super) mod themes;
