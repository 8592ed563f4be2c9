//! Which of MapGenerator's properties the inspector shows.

use godot::register::info::PropertyInfo;
use mapgen_core::recipe::Algorithm;

use super::MapGenerator;
use crate::settings::{entries, hide_unless};

impl MapGenerator {
    pub(super) fn hide_if_unused(&self, property: &mut PropertyInfo) {
        let mut in_use: Vec<i64> = entries(&self.zones).map(|zone| zone.resource.bind().algorithm).collect();
        let has_zones = !in_use.is_empty();
        in_use.extend((!has_zones).then_some(self.algorithm));
        let uses =
            |wanted: &[Algorithm]| wanted.iter().any(|&algorithm| in_use.contains(&(algorithm as i64)));

        use Algorithm::{Bsp, Caves, Drunkard, Growth, RoomGrid, Rooms};
        let applies = match property.property_name.to_string().as_str() {
            "algorithm" => !has_zones,
            "room_min_size" | "room_max_size" => !has_zones && uses(&[Rooms, Bsp]),
            "max_rooms" | "rooms_per_depth" => uses(&[Rooms, Bsp, RoomGrid]),
            "room_shapes" | "corridor_style" | "straighten_corridors" | "loop_ratio" => uses(&[Rooms, Bsp]),
            "grid_room_size" | "grid_branching" => uses(&[RoomGrid]),
            "place_doors" => uses(&[Rooms, Bsp, RoomGrid]) || !self.prefabs.0.is_empty(),
            "cave_fill" | "cave_smoothing" => uses(&[Caves]),
            "coverage" => uses(&[Drunkard, Growth]),
            "growth_chance" => uses(&[Growth]),
            _ => true,
        };
        hide_unless(applies, property);
    }
}
