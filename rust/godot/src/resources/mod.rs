//! The resources that a game maker fills in, and how each is read into the core's plain data.

mod brush;
mod entries;
mod enums;
mod example;
mod feature;
mod flow;
mod gate;
mod kind_example;
mod names;
mod painted_layers;
mod painted_room;
mod prefab;
mod property_values;
mod ready_made;
mod room_kind;
mod scene_properties;
mod sketch;
mod sketch_canvas;
mod spawn_entry;
mod spawn_rule;
mod theme;
mod tile_facts;
mod tile_set;
mod zone;

pub(crate) use mapgen_core::recipe::PropertyReader;

pub(crate) use brush::{BrushSpec, MapGenBrush};
pub(crate) use entries::{Named, NamedEntry, entries, hide_unless};
pub(crate) use enums::register_enums;
pub(crate) use example::{ExampleLayer, ExampleLook, ExampleScene, PieceFit, PieceScene};
pub(crate) use feature::{FeatureList, MapGenFeature};
pub(crate) use flow::MapGenFlow;
pub(crate) use gate::MapGenGate;
pub(crate) use names::{FLOOR_WORDS, WALL_WORDS, words_of};
pub(crate) use painted_layers::{layers_in, tiles_on};
pub(crate) use painted_room::{PaintedCell, PaintedRoom, RoomPart};
pub(crate) use prefab::MapGenPrefab;
pub(crate) use ready_made::{has_ready_made_physics, ready_made_feature};
pub(crate) use room_kind::MapGenRoomKind;
pub(crate) use sketch::MapGenSketch;
pub(crate) use sketch_canvas::draw_sketch;
pub(crate) use spawn_entry::MapGenSpawnEntry;
pub(crate) use spawn_rule::{Appears, InstanceSetup, MapGenSpawnRule};
pub(crate) use theme::MapGenTheme;
pub(crate) use tile_set::{AtlasTile, PhysicsLayer, TileSetReader, grid_like, tile_grid_of};
pub(crate) use zone::{MapGenZone, algorithm_hint};
