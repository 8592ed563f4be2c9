//! The crypt: tall walls seen from the front, with no terrains. Its theme learns from an example
//! scene.

mod files;
mod level;
mod tiles;

pub(crate) use files::{example_scene, image, theme, tile_set};
