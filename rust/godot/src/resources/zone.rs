//! The MapGenZone resource, and how the generator reads it into a recipe.

use godot::prelude::*;
use godot::register::info::PropertyInfo;
use mapgen_core::Result;
use mapgen_core::recipe::{Algorithm, Setting, Zone};

use super::entries::show_name;
use super::{MapGenTheme, Named, NamedEntry, PropertyReader, hide_unless};

/// A share of the map with its own algorithm, room sizes and theme.
///
/// Add two or more to [member MapGenerator.zones] for a temple beside a cave. They make one
/// connected map.
#[derive(GodotClass)]
#[class(tool, init, base = Resource)]
pub(crate) struct MapGenZone {
    /// The name that spawn rules and saves know this zone by. Empty means its index in the array.
    #[export]
    #[var(set)]
    zone_name: GString,
    /// Its share of the area and of [member MapGenerator.max_rooms], relative to the other zones'
    /// weights.
    #[export(range = (0.01, 10.0, 0.01, or_greater))]
    #[init(val = 1.0)]
    weight: f64,
    /// How this zone is laid out: a [enum MapGenerator.Algorithm], but not that of flows.
    #[export]
    #[var(set, hint = ENUM, hint_string = algorithm_hint(Algorithm::suits_a_zone))]
    pub algorithm: i64,
    /// The least width and height of a room's floor. Walls are not counted.
    #[export(range = (3.0, 32.0, 1.0, or_greater, suffix = "cells"))]
    #[init(val = 6)]
    room_min_size: i64,
    /// The greatest width and height of a room's floor. Walls are not counted.
    #[export(range = (3.0, 32.0, 1.0, or_greater, suffix = "cells"))]
    #[init(val = 12)]
    room_max_size: i64,
    /// Multiplies the zone's number of rooms or sites or, for a cave or the like, its share of floor.
    #[export(range = (0.0, 3.0, 0.01, or_greater))]
    #[init(val = 1.0)]
    density: f64,
    /// The zone's tiles. With none, it uses the generator's. A theme with another TileSet gets
    /// layers of its own.
    #[export]
    pub theme: Option<Gd<MapGenTheme>>,
    base: Base<Resource>,
}

#[godot_api]
impl IResource for MapGenZone {
    fn on_validate_property(&self, property: &mut PropertyInfo) {
        if let Some(setting) = Setting::named(&property.property_name.to_string())
            && let Some(&algorithm) = Algorithm::ALL.get(self.algorithm as usize)
        {
            hide_unless(setting.applies_to(&[algorithm], false), property);
        }
    }
}

#[godot_api]
impl MapGenZone {
    /// Sets [member zone_name].
    #[func]
    fn set_zone_name(&mut self, zone_name: GString) {
        let old = std::mem::replace(&mut self.zone_name, zone_name.clone());
        show_name(&mut self.base_mut(), &old, &zone_name);
    }

    /// Sets [member algorithm].
    #[func]
    fn set_algorithm(&mut self, algorithm: i64) {
        self.algorithm = algorithm;
        self.base_mut().notify_property_list_changed();
    }
}

impl Named for MapGenZone {
    fn given_name(&self) -> &GString {
        &self.zone_name
    }
}

impl NamedEntry<MapGenZone> {
    pub(crate) fn read(self) -> Result<Zone> {
        let zone = self.resource.bind();
        let read = PropertyReader::named("zone", &self.name);
        Ok(Zone {
            name: self.name,
            slot: self.slot as u32,
            weight: read.ratio("weight", zone.weight)?,
            algorithm: read.choice("algorithm", zone.algorithm, "ALGORITHM_", &Algorithm::ALL)?,
            room_min_size: read.int("room_min_size", zone.room_min_size)?,
            room_max_size: read.int("room_max_size", zone.room_max_size)?,
            density: read.ratio("density", zone.density)?,
        })
    }
}

/// The inspector's list of the algorithms that are offered, each with its value.
pub(crate) fn algorithm_hint(is_offered: fn(Algorithm) -> bool) -> GString {
    let offered = Algorithm::ALL
        .into_iter()
        .filter(|&algorithm| is_offered(algorithm));
    let entries: Vec<String> = offered
        .map(|algorithm| format!("{}:{}", algorithm.title(), algorithm as i64))
        .collect();
    GString::from(&entries.join(","))
}
