//! Everything that shapes a map, as plain data that can go to a worker thread or into a save. The
//! binding fills it in from the inspector's properties, and the pipeline reads it.

mod biomes;
mod choices;
mod feature;
mod flow;
mod furnished_room;
mod furnishing;
mod gate;
mod gate_space;
mod jumper;
mod limits;
mod lock_limits;
mod map_gate;
mod outdoors;
mod placement;
mod prefab;
mod prefab_direction;
mod prefab_shape;
mod properties;
mod revision;
mod room_kind;
mod settings;
mod side_view;
mod sketch;
mod spawn_entry;
mod spawn_filters;
mod spawn_rule;
mod symbols;
mod validate;
mod zone;

pub(crate) use biomes::{AXES, BiomeTree};
pub use choices::{Algorithm, CorridorStyle, Shape};
pub use feature::{
    Feature, FeatureId, FeatureShape, MAX_FEATURES, NO_FEATURE, RankRange, feature_id,
};
pub use flow::{Flow, FlowLink, FlowRoom, LinkKind, MAX_FLOW_ROOMS};
pub use furnished_room::{ExampleThing, FurnishedRoom};
pub(crate) use furnished_room::{
    MAX_EXAMPLE_ROOMS, MAX_EXAMPLE_THINGS, MAX_PIECE_SIDE, example_pieces,
};
pub(crate) use gate::Gate;
pub use gate::Orientation;
pub(crate) use gate_space::MOUTH_DEPTH;
pub use jumper::Jumper;
pub use limits::{CHUNK_SIZES, MAX_PREFAB_SIDE, MAX_SPAWNS, MAX_WALL_THICKNESS};
pub(crate) use lock_limits::LockLimits;
pub use map_gate::MapGate;
pub use placement::Placement;
pub use prefab::{Marker, Prefab, PrefabDirection};

pub(crate) use prefab_direction::Ways;
pub(crate) use prefab_shape::PrefabShape;
pub use properties::PropertyReader;
pub use revision::Revision;
pub use room_kind::{KindPlacement, RoomKind};
pub use settings::{Recipe, SETTINGS, Setting};
pub use side_view::{LADDER, PLATFORM};
pub use sketch::{MAX_SKETCH_ROOMS, Sketch, SketchCell, SketchRoom};
pub use spawn_entry::SpawnEntry;
pub(crate) use spawn_filters::{CellFilter, MarkerFilter};
pub use spawn_rule::SpawnRule;
pub use symbols::{Symbol, SymbolGrid};
pub use zone::Zone;

use crate::foundation::{Error, Result, Seed};
use crate::grid::Cell;

/// The least widths that every stage keeps to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct MinWidths {
    /// `wall_thickness`: the least width of rock between two floors.
    pub wall: i32,
    /// `body_size`: the least width of every way that matters.
    pub body: i32,
}

impl MinWidths {
    pub(crate) const ONE: Self = Self { wall: 1, body: 1 };

    /// The rock between two built rooms: a wall each, and a corridor between them.
    pub(crate) fn room_gap(self, corridor_width: i32) -> i32 {
        2 * self.wall + corridor_width
    }
}

impl Recipe {
    pub fn size(&self) -> Cell {
        Cell::new(self.map_width, self.map_height)
    }

    /// With all that the settings imply: the rules of the gates, the features that come by
    /// themselves, and the room that a jumper needs.
    pub fn completed(self) -> Self {
        self.with_implied_content().with_room_to_jump()
    }

    /// The part of [`Recipe::completed`] that does not depend on the prefabs.
    pub fn with_implied_content(self) -> Self {
        self.with_gate_rules()
            .with_default_biomes()
            .with_footholds()
    }

    /// The algorithms that lay out this map: its zones', or else its own.
    pub fn algorithms(&self) -> impl Iterator<Item = Algorithm> {
        let zones = self.zones_in_use();
        let own = if zones.is_empty() {
            Some(self.algorithm)
        } else {
            None
        };
        zones.iter().map(|zone| zone.algorithm).chain(own)
    }

    pub fn uses_flows(&self) -> bool {
        self.algorithm == Algorithm::Flow
    }

    /// A flow plans the whole map, and so leaves no place for zones.
    pub fn zones_in_use(&self) -> &[Zone] {
        if self.uses_flows() { &[] } else { &self.zones }
    }

    pub(crate) fn min_widths(&self) -> MinWidths {
        MinWidths {
            wall: self.wall_thickness,
            body: self.body_size,
        }
    }

    /// The shapes whose flags are set in `room_shapes`.
    pub(crate) fn shapes(&self) -> Vec<Shape> {
        Shape::ALL
            .into_iter()
            .filter(|&shape| self.room_shapes & shape as i32 != 0)
            .collect()
    }

    /// `corridor_width`, raised to `body_size` and to what a jumper needs.
    pub(crate) fn passage_width(&self) -> i32 {
        self.corridor_width
            .max(self.body_size)
            .max(self.jumping_width())
    }

    /// `None` for [`NO_FEATURE`].
    pub fn feature(&self, id: FeatureId) -> Option<&Feature> {
        let index = usize::from(id).checked_sub(1)?;
        self.map_features.get(index)
    }

    /// The id of the feature with this name. An empty name is [`NO_FEATURE`].
    pub(crate) fn feature_named(&self, name: &str) -> Result<FeatureId> {
        if name.is_empty() {
            return Ok(NO_FEATURE);
        }
        feature_id(&self.map_features, name).ok_or_else(|| {
            let demand = "the map has no such feature. Add it to map_features";
            Error::setting("name", format!("\"{name:.40}\""), demand)
        })
    }

    pub(crate) fn highest_move_cost(&self) -> u32 {
        let costs = self
            .map_features
            .iter()
            .map(|feature| feature.move_cost as u32);
        costs.fold(1, u32::max)
    }

    pub(crate) fn blocks_walking(&self, id: FeatureId) -> bool {
        self.feature(id).is_some_and(|feature| !feature.walkable)
    }

    /// The zones, or one that stands for the whole map.
    pub(crate) fn zones_or_whole(&self) -> Vec<Zone> {
        if !self.zones_in_use().is_empty() {
            return self.zones.clone();
        }
        vec![Zone {
            algorithm: self.algorithm,
            room_min_size: self.room_min_size,
            room_max_size: self.room_max_size,
            ..Zone::default()
        }]
    }

    pub(crate) fn root_seed(&self) -> Seed {
        Seed::new(self.seed).numbered(self.depth.into())
    }

    /// The seed for the random numbers of a script that draws the sketch.
    pub fn sketch_seed(&self) -> u64 {
        self.root_seed().named("sketch").bits()
    }

    /// `max_rooms` at this depth.
    pub(crate) fn room_count(&self) -> i64 {
        let rooms =
            i64::from(self.max_rooms) + i64::from(self.rooms_per_depth) * i64::from(self.depth);
        rooms.min(limits::MAX_ROOMS.into())
    }
}
