//! The one way to get a map into a scene. The generator, its preview, baking and the streamer's chunks all use it.
//!
//! [`MapAssets`] are read before anything is touched, so that every error comes first. A [`MapView`] then shows
//! one map.

mod assets;
mod blockers;
mod brushes;
mod door_layers;
mod door_scenes;
mod engine_limits;
mod example_layers;
mod feature_layers;
mod geometry;
mod guess;
mod instances;
mod layer_copies;
mod layer_look;
mod layer_spec;
mod load_area;
mod map_view;
mod paint_window;
mod placed_rooms;
mod quadrants;
mod spawner;
mod subject;
mod targets;
mod themes;
mod tile_writer;

pub(crate) use assets::MapAssets;
pub(crate) use geometry::Geometry;
pub(crate) use instances::free_copies_under;
pub(crate) use layer_copies::{LayerCopies, LayerTemplates};
pub(crate) use layer_look::LayerLook;
pub(crate) use layer_spec::LayerSpec;
pub(crate) use load_area::LoadArea;
pub(crate) use map_view::{Limit, MapView, can_change_tree};
pub(crate) use paint_window::ShownChunks;
pub(crate) use subject::{SharedWorld, Subject};
pub(crate) use targets::{SKETCH_LAYER, TargetLayers, internal_layer};
pub(crate) use themes::{ResolvedThemes, ThemeInputs, floor_geometry, theme_layers};
