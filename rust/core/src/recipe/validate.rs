//! The checks that the pipeline makes before any stage runs. Nothing here looks at the seed.

use super::flow::MAX_FLOWS;
use super::limits::{ROOM_SIDES, SHARE};
use super::properties::check_array;
use super::{
    MAX_FEATURES, Placement, Prefab, PropertyReader, Recipe, SETTINGS, Shape, SpawnRule, Zone,
};
use crate::foundation::{Error, Ratio, Result};
use crate::grid::Side;

/// The least width and height of the part of a map that can have floor.
const MIN_INNER_SIDE: i32 = 6;
const MAX_ZONES: usize = 32;
const MAX_PREFABS: usize = 256;
const MAX_SPAWN_RULES: usize = 256;
const MAX_PREFAB_ROOMS: i32 = 1000;
// Each copy of a prefab has its own markers. Without limits on their number and on the length of
// their names, a short save could ask for a great deal of memory.
const MAX_MARKERS: usize = 1000;
const MAX_MARKER_NAME: usize = 100;

impl Recipe {
    /// Checks each setting, and that they agree. Whether rooms and prefabs fit is left to their
    /// stages.
    pub fn check(&self) -> Result<()> {
        self.check_own_settings()?;
        self.check_side_view()?;
        self.check_gates()?;
        self.check_map_size()?;
        self.check_gates_fit()?;
        self.check_names()?;
        for feature in &self.map_features {
            feature.check(&self.map_features)?;
        }
        for zone in self.zones_in_use() {
            check_zone(zone)?;
        }
        self.check_outdoors()?;
        PropertyReader::default().at_most("The size of flows", self.flows.len(), MAX_FLOWS)?;
        if self.uses_flows() {
            for flow in &self.flows {
                flow.check()?;
            }
        }
        for rule in &self.spawn_rules {
            check_rule(rule)?;
        }
        self.check_furnishing()?;
        if let Some(sketch) = &self.sketch {
            sketch.check(self.size(), self.map_features.len())?;
        }
        for prefab in &self.prefabs {
            check_prefab(prefab)?;
        }
        // Under a flow, the flow decides how often each prefab is used.
        if !self.uses_flows() {
            self.check_prefab_total()?;
            self.check_one_prefab_at(Placement::Start, "start")?;
            self.check_one_prefab_at(Placement::Exit, "exit")?;
        }
        Ok(())
    }

    /// Checks the range of each setting that is a plain value.
    fn check_own_settings(&self) -> Result<()> {
        let has_zones = !self.zones_in_use().is_empty();
        for setting in SETTINGS {
            let is_replaced_by_zones = has_zones && setting.is_per_zone;
            if !is_replaced_by_zones {
                (setting.check)(self)?;
            }
        }
        let read = PropertyReader::default();
        read.range("grid_room_size.x", self.grid_room_size.x, ROOM_SIDES)?;
        read.range("grid_room_size.y", self.grid_room_size.y, ROOM_SIDES)?;
        let all_shapes = (1 << Shape::ALL.len()) - 1;
        if !(1..=all_shapes).contains(&self.room_shapes) {
            let demand = "must hold one or more of the six SHAPE_ flags";
            return Err(read.error("room_shapes", self.room_shapes, demand));
        }
        Ok(())
    }

    /// The map must have space for floor inside its outer wall.
    fn check_map_size(&self) -> Result<()> {
        let wall = self.wall_thickness;
        let sides = [
            ("map_width", self.map_width, [Side::Left, Side::Right]),
            ("map_height", self.map_height, [Side::Up, Side::Down]),
        ];
        for (name, side, edges) in sides {
            let for_gates = self.gate_margin(edges[0]) + self.gate_margin(edges[1]);
            let least = MIN_INNER_SIDE + 2 * wall + for_gates;
            if side < least {
                let mut demand = format!("must be at least {least} where wall_thickness is {wall}");
                if for_gates > 0 {
                    demand += &format!(" and the gates take {for_gates} cells");
                }
                return Err(PropertyReader::default().error(name, side, demand));
            }
        }
        Ok(())
    }

    fn check_names(&self) -> Result<()> {
        let zones = self.zones.iter().map(|zone| &zone.name);
        check_array("zones", MAX_ZONES, zones)?;
        let prefabs = self.prefabs.iter().map(|prefab| &prefab.name);
        check_array("prefabs", MAX_PREFABS, prefabs)?;
        let rules = self.rule_names_of("").into_iter();
        check_array("spawn_rules", MAX_SPAWN_RULES, rules)?;
        let features = self.map_features.iter().map(|feature| &feature.name);
        check_array("map_features", MAX_FEATURES, features)
    }

    fn check_prefab_total(&self) -> Result<()> {
        let total: i32 = self.prefabs.iter().map(|prefab| prefab.max_count).sum();
        let name = "The sum of the prefabs' max_count";
        PropertyReader::default().at_most(name, total, MAX_PREFAB_ROOMS)
    }

    /// The prefabs of this depth may require at most one start room, or one exit room.
    fn check_one_prefab_at(&self, placement: Placement, room: &str) -> Result<()> {
        let mut required = 0;
        for prefab in &self.prefabs {
            if prefab.placement == placement && prefab.appears_at(self.depth) {
                required += prefab.min_count;
            }
            if required > 1 {
                let problem = format!(
                    "a map has one {room} room, but min_count asks for a second. Lower min_count"
                );
                return Err(Error::prefab(&prefab.name, problem));
            }
        }
        Ok(())
    }
}

fn check_zone(zone: &Zone) -> Result<()> {
    let read = PropertyReader::named("zone", &zone.name);
    if !zone.algorithm.suits_a_zone() {
        let demand = "a flow plans a whole map. Set it on the generator";
        return Err(read.error("algorithm", "ALGORITHM_FLOW", demand));
    }
    read.range(
        "weight",
        zone.weight,
        Ratio::percent(1)..=Ratio::whole(1000),
    )?;
    read.range("density", zone.density, Ratio::ZERO..=Ratio::whole(10))?;
    read.range("room_min_size", zone.room_min_size, ROOM_SIDES)?;
    read.range("room_max_size", zone.room_max_size, ROOM_SIDES)
}

fn check_prefab(prefab: &Prefab) -> Result<()> {
    let read = PropertyReader::named("prefab", &prefab.name);
    if !Placement::FOR_PREFABS.contains(&prefab.placement) {
        return Err(read.error("placement", prefab.placement as i32, "must be from 0 to 3"));
    }
    read.range("min_count", prefab.min_count, 0..=MAX_PREFAB_ROOMS)?;
    read.range("max_count", prefab.max_count, 0..=MAX_PREFAB_ROOMS)?;
    read.ordered(
        ("min_count", prefab.min_count),
        ("max_count", prefab.max_count),
    )?;
    read.range("weight", prefab.weight, Ratio::ZERO..=Ratio::whole(1000))?;
    read.range(
        "The number of Marker2Ds",
        prefab.markers.len(),
        0..=MAX_MARKERS,
    )?;
    let directed = prefab.direction.in_cells.len() + prefab.direction.out_cells.len();
    read.at_most("The number of ways in and out", directed, MAX_MARKERS)?;
    let longest_name = prefab
        .markers
        .iter()
        .map(|marker| marker.name.chars().count())
        .max()
        .unwrap_or(0);
    read.range(
        "The length of a marker's name",
        longest_name,
        0..=MAX_MARKER_NAME,
    )?;
    read.depths(prefab.min_depth, prefab.max_depth)
}

fn check_rule(rule: &SpawnRule) -> Result<()> {
    let read = PropertyReader::named("spawn rule", &rule.title());
    read.range("count", rule.count, -1..=i32::MAX)?;
    read.range("density", rule.density, SHARE)?;
    read.range(
        "growth_per_depth",
        rule.growth_per_depth,
        Ratio::whole(-1)..=Ratio::whole(100),
    )?;
    read.range("max_per_room", rule.max_per_room, 0..=i32::MAX)?;
    read.range("min_start_distance", rule.min_start_distance, 0..=i32::MAX)?;
    read.range("spacing", rule.spacing, 0..=4096)?;
    read.range("clearance", rule.clearance, 0..=32)?;
    let must_stay_free = [
        Placement::Start,
        Placement::Exit,
        Placement::Key,
        Placement::Door,
        Placement::Doorway,
        Placement::Lock,
    ];
    if rule.blocks_movement && must_stay_free.contains(&rule.placement) {
        let demand =
            "the start, the exit, keys and doors must stay free. Turn it off, or change placement";
        return Err(read.error("blocks_movement", "on", demand));
    }
    read.depths(rule.min_depth, rule.max_depth)
}
