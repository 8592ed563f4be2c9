//! Finds, makes and writes TileMapLayers. Nothing here knows what the tiles mean.

pub(super) mod layer_copies;
pub(super) mod layer_look;
pub(super) mod layer_spec;
pub(super) mod own_cells;
pub(super) mod quadrants;
pub(super) mod scene_tiles;
pub(super) mod stand_ins;
pub(super) mod targets;
pub(super) mod tile_access;
pub(super) mod tile_writer;
