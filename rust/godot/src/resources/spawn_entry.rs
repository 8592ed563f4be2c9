//! The MapGenSpawnEntry resource, and how the generator reads it into a recipe.

use godot::prelude::*;
use godot::register::info::PropertyInfo;
use mapgen_core::Result;
use mapgen_core::recipe::SpawnEntry;

use super::entries::show_name;
use super::property_values::{CheckedValues, PropertyValues, offered_default, offered_properties};
use super::{Named, NamedEntry, PropertyReader};

/// One line of a spawn table: a monster or a piece of loot, with its odds and its cost.
///
/// Add it to [member MapGenSpawnRule.entries]. The rule draws entries until its budget buys no more.
#[derive(GodotClass)]
#[class(tool, init, base = Resource)]
pub(crate) struct MapGenSpawnEntry {
    /// The [member GeneratedSpawn.entry_name] of its spawns, and the name that saves know it by.
    /// Empty means its index in the array.
    #[export]
    #[var(set)]
    entry_name: GString,
    /// Instanced at each of its spawns. With none, it is the rule's [member MapGenSpawnRule.scene].
    #[export]
    #[var(set)]
    scene: Option<Gd<PackedScene>>,
    /// Set on each instance before its `_ready`, after the rule's [member MapGenSpawnRule.properties].
    #[export]
    properties: PropertyValues,
    /// How likely it is to be drawn, against the other entries that the budget can still buy.
    #[export(range = (0.0, 10.0, 0.01, or_greater))]
    #[init(val = 1.0)]
    weight: f64,
    /// What each of its spawns takes from the budget.
    #[export(range = (1.0, 20.0, 1.0, or_greater))]
    #[init(val = 1)]
    cost: i64,

    #[export_group(name = "Amount")]
    /// The fewest spawns that one draw gives. They stand together.
    #[export(range = (1.0, 64.0, 1.0))]
    #[init(val = 1)]
    min_pack: i64,
    /// The most spawns that one draw gives.
    #[export(range = (1.0, 64.0, 1.0))]
    #[init(val = 1)]
    max_pack: i64,
    /// The most spawns that it gets in the map or, in a [MapGenRoomKind], in one room. -1 is no
    /// limit.
    #[export(range = (-1.0, 20.0, 1.0, or_greater))]
    #[init(val = -1)]
    max_count: i64,

    #[export_group(name = "Filters")]
    /// The first [member MapGenerator.depth] at which it appears.
    #[export(range = (0.0, 100.0, 1.0, or_greater))]
    min_depth: i64,
    /// The last [member MapGenerator.depth] at which it appears. -1 is no limit.
    #[export(range = (-1.0, 100.0, 1.0, or_greater))]
    #[init(val = -1)]
    max_depth: i64,
    base: Base<Resource>,
}

#[godot_api]
impl IResource for MapGenSpawnEntry {
    fn on_get_property_list(&mut self) -> Vec<PropertyInfo> {
        offered_properties(self.scene.as_ref())
    }

    fn on_get(&self, property: StringName) -> Option<Variant> {
        self.properties
            .offered_value(&property, self.scene.as_ref())
    }

    fn on_set(&mut self, property: StringName, value: Variant) -> bool {
        self.properties
            .set_offered(&property, value, self.scene.as_ref())
    }

    fn on_property_get_revert(&self, property: StringName) -> Option<Variant> {
        offered_default(&property, self.scene.as_ref())
    }
}

#[godot_api]
impl MapGenSpawnEntry {
    /// Sets [member scene].
    #[func]
    fn set_scene(&mut self, scene: Option<Gd<PackedScene>>) {
        self.scene = scene;
        self.base_mut().notify_property_list_changed();
    }

    /// Sets [member entry_name].
    #[func]
    fn set_entry_name(&mut self, entry_name: GString) {
        let old = std::mem::replace(&mut self.entry_name, entry_name.clone());
        show_name(&mut self.base_mut(), &old, &entry_name);
    }
}

impl Named for MapGenSpawnEntry {
    fn given_name(&self) -> &GString {
        &self.entry_name
    }
}

impl NamedEntry<MapGenSpawnEntry> {
    /// `rule` is the title of its rule.
    pub(crate) fn scene(&self, rule: &str) -> Result<Option<Gd<PackedScene>>> {
        let scene = self.resource.bind().scene.clone();
        if scene.as_ref().is_some_and(|scene| !scene.can_instantiate()) {
            return Err(self
                .reader(rule)
                .error("scene", "empty", "must hold a node"));
        }
        Ok(scene)
    }

    pub(crate) fn properties(
        &self,
        rule: &str,
        scene: Option<&Gd<PackedScene>>,
    ) -> Result<CheckedValues> {
        let values = self.resource.bind().properties.clone();
        values.checked(scene, &self.reader(rule))
    }

    pub(super) fn read(&self, rule: &str) -> Result<SpawnEntry> {
        let entry = self.resource.bind();
        let read = self.reader(rule);
        Ok(SpawnEntry {
            name: self.name.clone(),
            weight: read.ratio("weight", entry.weight)?,
            cost: read.int("cost", entry.cost)?,
            min_pack: read.int("min_pack", entry.min_pack)?,
            max_pack: read.int("max_pack", entry.max_pack)?,
            max_count: read.int("max_count", entry.max_count)?,
            min_depth: read.int("min_depth", entry.min_depth)?,
            max_depth: read.int("max_depth", entry.max_depth)?,
        })
    }

    fn reader(&self, rule: &str) -> PropertyReader {
        PropertyReader::titled(&format!("entry \"{}\" of spawn rule \"{rule}\"", self.name))
    }
}
