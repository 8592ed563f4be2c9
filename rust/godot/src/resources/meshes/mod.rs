//! Reads MeshLibraries, and scenes that were built in GridMaps, as plain data for the core.

mod models;
mod scene;
mod shapes;

pub(crate) use models::{Models, Source, quarter_turns};
pub(crate) use scene::{BuiltScene, is_built_in_3d};
