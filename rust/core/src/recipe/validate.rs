//! The checks that the pipeline makes before any stage runs. Nothing here looks at the seed.

use std::collections::BTreeSet;

use super::flow::MAX_FLOWS;
use super::limits::{ROOM_SIDES, SHARE};
use super::{
    Flow, MAX_FEATURES, Placement, Prefab, PropertyReader, Recipe, SETTINGS, Shape, SpawnRule, Zone,
};
use crate::foundation::{Error, Ratio, Result};

/// The least width and height of the part of a map that can have floor.
const MIN_INNER_SIDE: i32 = 6;
const MAX_PREFAB_ROOMS: i32 = 1000;
/// Each copy of a prefab has its own markers, so these two bound what a short save can ask for.
const MAX_MARKERS: usize = 1000;
const MAX_MARKER_NAME: usize = 100;

impl Recipe {
    /// Checks each setting, and that they agree. Whether rooms and prefabs fit is left to their stages.
    pub fn check(&self) -> Result<()> {
        let mut in_use = SETTINGS
            .iter()
            .filter(|setting| !setting.is_per_zone || self.zones_in_use().is_empty());
        in_use.try_for_each(|setting| (setting.check)(self))?;
        let read = PropertyReader::default();
        read.range("grid_room_size.x", self.grid_room_size.x, ROOM_SIDES)?;
        read.range("grid_room_size.y", self.grid_room_size.y, ROOM_SIDES)?;
        if !(1..1 << Shape::ALL.len()).contains(&self.room_shapes) {
            let demand = "must hold one or more of the six SHAPE_ flags";
            return Err(read.error("room_shapes", self.room_shapes, demand));
        }
        let wall = self.wall_thickness;
        let least = MIN_INNER_SIDE + 2 * self.wall_thickness;
        let sides = [
            ("map_width", self.map_width),
            ("map_height", self.map_height),
        ];
        if let Some((name, side)) = sides.into_iter().find(|&(_, side)| side < least) {
            let demand = format!("must be at least {least} where wall_thickness is {wall}");
            return Err(read.error(name, side, demand));
        }

        check_names("zones", 32, self.zones.iter().map(|zone| &zone.name))?;
        check_names(
            "prefabs",
            256,
            self.prefabs.iter().map(|prefab| &prefab.name),
        )?;
        check_names(
            "spawn_rules",
            256,
            self.spawn_rules.iter().map(|rule| &rule.name),
        )?;
        check_names(
            "map_features",
            MAX_FEATURES,
            self.map_features.iter().map(|feature| &feature.name),
        )?;
        self.map_features
            .iter()
            .try_for_each(|feature| feature.check(&self.map_features))?;
        self.zones_in_use().iter().try_for_each(check_zone)?;
        read.at_most("The size of flows", self.flows.len(), MAX_FLOWS)?;
        self.flows
            .iter()
            .filter(|_| self.uses_flows())
            .try_for_each(Flow::check)?;
        self.spawn_rules.iter().try_for_each(check_rule)?;
        self.sketch
            .iter()
            .try_for_each(|sketch| sketch.check(self.size(), self.map_features.len()))?;
        self.prefabs.iter().try_for_each(check_prefab)?;
        if self.uses_flows() {
            Ok(())
        } else {
            self.check_prefab_totals()
        }
    }

    fn check_prefab_totals(&self) -> Result<()> {
        let total: i32 = self.prefabs.iter().map(|prefab| prefab.max_count).sum();
        PropertyReader::default().at_most(
            "The sum of the prefabs' max_count",
            total,
            MAX_PREFAB_ROOMS,
        )?;
        for (placement, room) in [(Placement::Start, "start"), (Placement::Exit, "exit")] {
            let present = self
                .prefabs
                .iter()
                .filter(|prefab| prefab.appears_at(self.depth));
            let required = present.filter(|prefab| prefab.placement == placement);
            if let Some(second) = required
                .flat_map(|prefab| (0..prefab.min_count).map(move |_| prefab))
                .nth(1)
            {
                let problem = format!(
                    "a map has one {room} room, but min_count asks for a second. Lower min_count"
                );
                return Err(Error::prefab(&second.name, problem));
            }
        }
        Ok(())
    }
}

fn check_names<'a>(
    array: &str,
    most: usize,
    mut names: impl ExactSizeIterator<Item = &'a String>,
) -> Result<()> {
    PropertyReader::default().at_most(&format!("The size of {array}"), names.len(), most)?;
    let mut seen = BTreeSet::new();
    let Some(name) = names.find(|name| !seen.insert(*name)) else {
        return Ok(());
    };
    Err(Error::setting(
        format!("A name in {array}"),
        format!("\"{name}\" twice"),
        "must be unique",
    ))
}

fn check_zone(zone: &Zone) -> Result<()> {
    let read = PropertyReader::named("zone", &zone.name);
    if !zone.algorithm.suits_a_zone() {
        return Err(read.error(
            "algorithm",
            "ALGORITHM_FLOW",
            "a flow plans a whole map. Set it on the generator",
        ));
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
    let read = PropertyReader::named("spawn rule", &rule.name);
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
    ];
    if rule.blocks_movement && must_stay_free.contains(&rule.placement) {
        let demand =
            "the start, the exit, keys and doors must stay free. Turn it off, or change placement";
        return Err(read.error("blocks_movement", "on", demand));
    }
    read.depths(rule.min_depth, rule.max_depth)
}
