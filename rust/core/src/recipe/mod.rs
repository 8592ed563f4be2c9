//! Everything that shapes a map, as plain data that can go to a worker thread or into a save. The binding fills
//! it in from the inspector's properties, and the pipeline reads it.

mod choices;
mod content;
mod feature;
mod flow;
mod gate;
mod prefab_shape;
mod properties;
mod revision;
mod settings;
mod sketch;
mod validate;

pub use choices::{Algorithm, CorridorStyle, Shape};
pub use content::{Marker, Placement, Prefab, SpawnRule, Zone};
pub use feature::{Feature, FeatureId, FeatureShape, MAX_FEATURES, NO_FEATURE, feature_id};
pub use flow::{Flow, FlowLink, FlowRoom, LinkKind, MAX_FLOW_ROOMS};
pub(crate) use gate::Gate;
pub use gate::Orientation;
pub(crate) use prefab_shape::PrefabShape;
pub use prefab_shape::{Symbol, SymbolGrid};
pub use properties::PropertyReader;
pub use revision::Revision;
pub(crate) use settings::is_default;
pub use settings::{Recipe, SETTINGS, Setting};
pub use sketch::{MAX_SKETCH_ROOMS, Sketch, SketchCell, SketchRoom};
pub use validate::{CHUNK_SIZES, MAX_PREFAB_SIDE, MAX_SPAWNS, MAX_WALL_THICKNESS};

use crate::foundation::Seed;
use crate::grid::Cell;

/// `wall_thickness` and `body_size`: the least width of rock between two floors, and of every way that matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct MinWidths {
    pub wall: i32,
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

    /// The algorithms that lay out this map: its zones', or else its own.
    pub fn algorithms(&self) -> impl Iterator<Item = Algorithm> {
        let own = self.zones_in_use().is_empty().then_some(self.algorithm);
        self.zones_in_use()
            .iter()
            .map(|zone| zone.algorithm)
            .chain(own)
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

    pub(crate) fn shapes(&self) -> Vec<Shape> {
        Shape::ALL
            .into_iter()
            .filter(|&shape| self.room_shapes & shape as i32 != 0)
            .collect()
    }

    /// `corridor_width`, raised to `body_size`.
    pub(crate) fn passage_width(&self) -> i32 {
        self.corridor_width.max(self.body_size)
    }

    /// The oldest save format that can hold this recipe, so that older addons can still read what they know.
    pub(crate) fn save_version(&self) -> u64 {
        if !self.revision.is_first() {
            return 3;
        }
        let is_new_rule = |rule: &SpawnRule| {
            rule.placement as u8 > Placement::Door as u8
                || !rule.on_feature.is_empty()
                || rule.matches_numbered
        };
        let is_new = SETTINGS
            .iter()
            .any(|setting| setting.is_new && !(setting.is_default)(self))
            || self
                .algorithms()
                .chain([self.algorithm])
                .any(|algorithm| algorithm as u8 > Algorithm::RoomGrid as u8)
            || self.room_shapes >= Shape::Cross as i32
            || self.spawn_rules.iter().any(is_new_rule);
        1 + u64::from(is_new)
    }

    /// `None` for [`NO_FEATURE`].
    pub fn feature(&self, id: FeatureId) -> Option<&Feature> {
        self.map_features.get(usize::from(id).wrapping_sub(1))
    }

    pub(crate) fn blocks_walking(&self, id: FeatureId) -> bool {
        self.feature(id).is_some_and(|feature| !feature.walkable)
    }

    /// The zones, or one that stands for the whole map.
    pub(crate) fn zones_or_whole(&self) -> Vec<Zone> {
        if !self.zones_in_use().is_empty() {
            return self.zones.clone();
        }
        let Self {
            algorithm,
            room_min_size,
            room_max_size,
            ..
        } = *self;
        vec![Zone {
            algorithm,
            room_min_size,
            room_max_size,
            ..Zone::default()
        }]
    }

    pub(crate) fn root_seed(&self) -> Seed {
        Seed::new(self.seed).numbered(self.depth.into())
    }

    /// For the random numbers of a script that draws the sketch.
    pub fn sketch_seed(&self) -> u64 {
        self.root_seed().named("sketch").bits()
    }

    /// `max_rooms` at this depth.
    pub(crate) fn room_count(&self) -> i64 {
        let rooms =
            i64::from(self.max_rooms) + i64::from(self.rooms_per_depth) * i64::from(self.depth);
        rooms.min(validate::MAX_ROOMS.into())
    }
}
