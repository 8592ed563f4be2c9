//! Finds, makes and writes TileMapLayers. Nothing here knows what the tiles mean.

pub(super) mod layer_copies;
pub(super) mod layer_look;
pub(super) mod layer_spec;
pub(super) mod quadrants;
pub(super) mod targets;
pub(super) mod tile_writer;
