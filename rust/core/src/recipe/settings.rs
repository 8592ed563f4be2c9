//! The one table of a map's settings. It declares [`Recipe`], and feeds validation, the inspector's
//! hiding, the editor's presets and the tests' random recipes.
//!
//! Names are those of the inspector's properties, and the defaults are frozen with the maps. A new
//! setting needs a serde default that gives the old behaviour, since older saves lack it.

use serde::{Deserialize, Serialize};

use super::Algorithm::{self, Accretion, Bsp, Caves, Drunkard, Growth, Outdoors, RoomGrid, Rooms};
use super::limits::{
    ALL_SIDES, MAP_SIDES, MAX_DEPTH, MAX_ROOMS, MAX_WALL_THICKNESS, ROOM_SIDES, SHARE,
};

use super::{
    CorridorStyle, Feature, Flow, Jumper, MapGate, Prefab, PropertyReader, Revision, RoomKind,
    Shape, Sketch, SpawnRule, Zone,
};
use crate::foundation::{Ratio, Result, is_default};
use crate::grid::Cell;

/// A row is `name: type = default, in range => options`. The options are methods of [`Setting`].
macro_rules! settings {
    ($(
        $(#[$attribute:meta])*
        $name:ident: $type:ty = $default:expr
        $(, in $range:expr)?
        $(=> $($option:ident $(($with:expr))?),+)?;
    )*) => {
        #[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
        #[serde(deny_unknown_fields)]
        pub struct Recipe {
            $($(#[$attribute])* pub $name: $type,)*
        }

        impl Default for Recipe {
            fn default() -> Self {
                Self { $($name: $default,)* }
            }
        }

        pub const SETTINGS: &[Setting] = &[$(
            Setting {
                name: stringify!($name),
                is_switch: matches!(stringify!($type).as_bytes(), b"bool"),
                $(
                    range: Some(|| [*$range.start(), $default, *$range.end()].map(i64::from)),
                    check: |recipe| {
                        PropertyReader::default().range(stringify!($name), recipe.$name, $range)
                    },
                )?
                ..Setting::PLAIN
            }$($(.$option($($with)?))+)?,
        )*];
    };
}

/// The algorithms that build rooms.
const BUILT: &[Algorithm] = &[Rooms, Bsp, RoomGrid, Accretion, Algorithm::Flow];
/// The algorithms whose rooms vary in shape.
const SHAPED: &[Algorithm] = &[Rooms, Bsp, Accretion, Algorithm::Flow];
/// The algorithms that aim for a number of rooms or sites.
const COUNTED: &[Algorithm] = &[Rooms, Bsp, RoomGrid, Accretion, Algorithm::Flow, Outdoors];
/// The algorithms whose rooms or sites vary in size, and may be joined in loops.
const SIZED: &[Algorithm] = &[Rooms, Bsp, Accretion, Algorithm::Flow, Outdoors];
/// The algorithms whose rooms are joined by corridors afterwards.
const SCATTERED: &[Algorithm] = &[Rooms, Bsp];

settings! {
    #[serde(default = "Revision::first", skip_serializing_if = "Revision::is_first")]
    revision: Revision = Revision::NEWEST;
    #[serde(with = "crate::foundation::number_as_text")]
    seed: i64 = 0;
    depth: i32 = 0, in 0..=MAX_DEPTH;
    algorithm: Algorithm = Rooms => in_presets, per_zone;
    #[serde(default, skip_serializing_if = "is_default")]
    side_view: Option<Jumper> = None => in_presets;
    map_width: i32 = 100, in MAP_SIDES => in_presets;
    map_height: i32 = 100, in MAP_SIDES => in_presets;
    #[serde(default = "one", skip_serializing_if = "is_one")]
    wall_thickness: i32 = 1, in 1..=MAX_WALL_THICKNESS;
    #[serde(default = "one", skip_serializing_if = "is_one")]
    body_size: i32 = 1, in 1..=5;
    max_rooms: i32 = 30, in 1..=MAX_ROOMS => used_by(COUNTED), in_presets, set_by_flows;
    rooms_per_depth: i32 = 0, in 0..=MAX_ROOMS => used_by(COUNTED), set_by_flows;
    room_min_size: i32 = 6, in ROOM_SIDES => used_by(SIZED), in_presets, per_zone;
    room_max_size: i32 = 12, in ROOM_SIDES => used_by(SIZED), in_presets, per_zone;
    room_shapes: i32 = Shape::Rectangle as i32 => used_by(SHAPED), in_presets;
    grid_room_size: Cell = Cell::new(13, 7) => used_by(&[RoomGrid]), in_presets;
    grid_branching: Ratio = Ratio::percent(50), in SHARE => used_by(&[RoomGrid]), in_presets;
    corridor_style: CorridorStyle = CorridorStyle::L
        => used_by(SCATTERED), used_by_joins, in_presets;
    corridor_width: i32 = 1, in 1..=5 => in_presets;
    straighten_corridors: bool = true => used_by(SCATTERED), used_by_joins, in_presets;
    loop_ratio: Ratio = Ratio::percent(15), in SHARE
        => used_by(SIZED), used_by_prefabs, in_presets, set_by_flows;
    place_doors: bool = true => used_by(BUILT), used_by_prefabs, in_presets;
    #[serde(default = "certain", skip_serializing_if = "is_certain")]
    door_chance: Ratio = Ratio::ONE, in SHARE => used_by(BUILT), used_by_prefabs, in_presets;
    #[serde(default, skip_serializing_if = "is_default")]
    secret_doors: i32 = 0, in 0..=32 => in_presets, set_by_flows;
    #[serde(default, skip_serializing_if = "is_default")]
    align_stairs: bool = false;
    #[serde(default, skip_serializing_if = "is_default")]
    min_main_path: i32 = 0, in 0..=MAX_ROOMS => ignored_by_flows;
    cave_fill: Ratio = Ratio::percent(45), in SHARE => used_by(&[Caves]), in_presets;
    cave_smoothing: i32 = 5, in 0..=32 => used_by(&[Caves]), in_presets;
    coverage: Ratio = Ratio::percent(35), in SHARE => used_by(&[Drunkard, Growth]), in_presets;
    growth_chance: Ratio = Ratio::percent(40), in SHARE => used_by(&[Growth]), in_presets;
    #[serde(default = "usual_scale", skip_serializing_if = "is_usual_scale")]
    land_scale: i32 = usual_scale(), in 8..=4096 => used_by(&[Outdoors]), in_presets;
    #[serde(default = "on", skip_serializing_if = "is_on")]
    island: bool = true => used_by(&[Outdoors]), in_presets;
    #[serde(default, skip_serializing_if = "is_default")]
    flows: Vec<Flow> = Vec::new() => used_by(&[Algorithm::Flow]);
    zones: Vec<Zone> = Vec::new() => ignored_by_flows;
    #[serde(default, skip_serializing_if = "is_default")]
    sketch: Option<Sketch> = None => ignored_by_flows;
    prefabs: Vec<Prefab> = Vec::new();
    #[serde(default, skip_serializing_if = "is_default")]
    map_features: Vec<Feature> = Vec::new();
    #[serde(default, skip_serializing_if = "is_default")]
    map_gates: Vec<MapGate> = Vec::new();
    #[serde(default, skip_serializing_if = "is_default")]
    room_kinds: Vec<RoomKind> = Vec::new();
    spawn_rules: Vec<SpawnRule> = Vec::new();
    lock_count: i32 = 0, in 0..=32 => set_by_flows;
    #[serde(default, skip_serializing_if = "is_default")]
    lock_doorways: i32 = 0, in 0..=32 => ignored_by_flows;
    #[serde(default = "all_sides", skip_serializing_if = "is_all_sides")]
    lock_sides: i32 = ALL_SIDES, in 1..=ALL_SIDES;
}

fn usual_scale() -> i32 {
    48
}

fn is_usual_scale(value: &i32) -> bool {
    *value == usual_scale()
}

fn on() -> bool {
    true
}

fn is_on(value: &bool) -> bool {
    *value
}

fn all_sides() -> i32 {
    ALL_SIDES
}

fn is_all_sides(value: &i32) -> bool {
    *value == ALL_SIDES
}

fn one() -> i32 {
    1
}

fn is_one(value: &i32) -> bool {
    *value == 1
}

fn certain() -> Ratio {
    Ratio::ONE
}

fn is_certain(value: &Ratio) -> bool {
    *value == Ratio::ONE
}

/// One row of the table.
#[derive(Clone, Copy)]
pub struct Setting {
    pub name: &'static str,
    /// The least, the default and the greatest value. They are in the units of a save, where a
    /// [`Ratio`] is in millionths.
    pub range: Option<fn() -> [i64; 3]>,
    /// Whether it is a `bool`.
    pub is_switch: bool,
    /// Whether presets cover it. A preset either sets it, or puts it back to its default.
    pub is_in_presets: bool,
    /// Whether each zone has its own, which replaces the map's.
    pub is_per_zone: bool,
    /// Whether it has no effect on a map that follows one of the recipe's flows, since the flow
    /// decides that matter itself.
    pub is_set_by_flows: bool,
    pub(super) check: fn(&Recipe) -> Result<()>,
    /// The algorithms that use it.
    algorithms: &'static [Algorithm],
    is_ignored_by_flows: bool,
    is_used_by_prefabs: bool,
    is_used_by_joins: bool,
}

impl Setting {
    const PLAIN: Self = Self {
        name: "",
        range: None,
        is_switch: false,
        is_in_presets: false,
        is_per_zone: false,
        is_set_by_flows: false,
        check: |_| Ok(()),
        algorithms: &Algorithm::ALL,
        is_ignored_by_flows: false,
        is_used_by_prefabs: false,
        is_used_by_joins: false,
    };

    pub fn named(name: &str) -> Option<&'static Self> {
        SETTINGS.iter().find(|setting| setting.name == name)
    }

    /// Whether it has any effect on a map that these algorithms lay out.
    pub fn applies_to(&self, algorithms: &[Algorithm], has_prefabs: bool) -> bool {
        let is_flow = algorithms == [Algorithm::Flow];
        if is_flow && self.is_ignored_by_flows {
            return false;
        }
        let is_used = |algorithm: &Algorithm| self.algorithms.contains(algorithm);
        let zones_with_rooms = algorithms
            .iter()
            .filter(|algorithm| BUILT.contains(algorithm))
            .count();
        algorithms.iter().any(is_used)
            || (self.is_used_by_prefabs && has_prefabs && !is_flow)
            || (self.is_used_by_joins && zones_with_rooms > 1)
    }

    const fn ignored_by_flows(self) -> Self {
        Self {
            is_ignored_by_flows: true,
            ..self
        }
    }

    const fn used_by(self, algorithms: &'static [Algorithm]) -> Self {
        Self { algorithms, ..self }
    }

    const fn used_by_prefabs(self) -> Self {
        Self {
            is_used_by_prefabs: true,
            ..self
        }
    }

    /// For a setting of the corridors that join a prefab to the map, or two zones of built rooms to
    /// each other. Those are dug whatever the algorithms are.
    const fn used_by_joins(self) -> Self {
        Self {
            is_used_by_joins: true,
            ..self.used_by_prefabs()
        }
    }

    const fn in_presets(self) -> Self {
        Self {
            is_in_presets: true,
            ..self
        }
    }

    const fn set_by_flows(self) -> Self {
        Self {
            is_set_by_flows: true,
            ..self
        }
    }

    const fn per_zone(self) -> Self {
        Self {
            is_per_zone: true,
            ..self
        }
    }
}
