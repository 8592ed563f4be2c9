//! The one way to get a map into a scene. The generator, its preview, baking and the streamer's
//! chunks all use it.
//!
//! [`MapAssets`] are read before anything is touched, so that every error comes first. A
//! [`MapView`] then shows one map. It has three parts that know nothing of each other: the
//! `surface`, the `instances` and the `pacing`.

mod assets;
mod duplicates;
mod engine_limits;
mod example_pieces;
mod geometry;
mod grids;
mod hosts;
mod instances;
mod layers;
mod load_area;
mod look;
mod map_view;
mod origin_shift;
mod pacing;
mod paint_window;
mod painted_tiles;
mod placed_rooms;
mod precise;
mod spawn_scenes;
mod subject;
mod surface;

pub(crate) use assets::{Content, MapAssets, Themes};
pub(crate) use duplicates::{free_copies_under, is_original};
pub(crate) use example_pieces::ExamplePieces;
pub(crate) use geometry::{Geometry, GridGeometry, TileGeometry};
pub(crate) use grids::GridHost;
pub(crate) use hosts::Hosts;
pub(crate) use instances::{Fate, SiteOwner, SpawnKey, SpawnSite, Strays};
pub(crate) use layers::layer_copies::{LayerCopies, LayerTemplates};
pub(crate) use layers::layer_look::LayerLook;
pub(crate) use layers::layer_spec::LayerSpec;
pub(crate) use layers::own_cells::keep_map_for_good;
pub(crate) use layers::scene_tiles::watch_scene_tiles;
pub(crate) use layers::targets::{SKETCH_LAYER, TargetLayers, first_grid_under, internal_layer};
pub(crate) use layers::tile_access::{put_tile, used_area};
pub(crate) use layers::tile_writer::empty_if_copy;
pub(crate) use load_area::LoadArea;
pub(crate) use look::base_layers::{floor_geometry, theme_layers};
pub(crate) use look::brushes::side_view_theme_for;
pub(crate) use look::meshes::MeshThemes;
pub(crate) use look::themes::{ResolvedThemes, ThemeInputs};
pub(crate) use map_view::MapView;
pub(crate) use origin_shift::OriginShift;
pub(crate) use pacing::Limit;
pub(crate) use paint_window::ShownChunks;
pub(crate) use subject::{SharedWorld, Subject};
