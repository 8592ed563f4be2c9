//! The MapGenGate resource, and how the generator reads it into a recipe.

use godot::prelude::*;
use godot::register::info::PropertyInfo;
use mapgen_core::Result;
use mapgen_core::recipe::MapGate;

use super::entries::{hide_unless, show_name};
use super::property_values::{PropertyValues, offered_default, offered_properties};
use super::{InstanceSetup, Named, NamedEntry, PropertyReader};

/// A named opening in the map's outer wall, where the level joins another.
///
/// Add it to [member MapGenerator.map_gates]. A passage leads from the floor to the map's edge. It
/// is painted open, but no body can leave by it, so give it a [member scene] that changes the level.
/// [method GeneratedMap.get_gate_arrival] tells where to put a player who comes in.
#[derive(GodotClass)]
#[class(tool, init, base = Resource)]
pub(crate) struct MapGenGate {
    /// The name that scripts and saves know this gate by. Empty means its index in the array.
    #[export]
    #[var(set)]
    gate_name: GString,
    /// The edge of the map that it is in: [constant GeneratedRoom.DOOR_UP], or another `DOOR_`
    /// constant. The gates of one side lie in the array's order, from the left or from the top.
    #[export]
    #[var(hint = ENUM, hint_string = "Up:1,Right:2,Down:4,Left:8")]
    #[init(val = 1)]
    side: i64,
    /// The width of its mouth. It is raised to [member MapGenerator.body_size].
    #[export(range = (1.0, 16.0, 1.0, or_greater, suffix = "cells"))]
    #[init(val = 2)]
    width: i64,
    /// If true, its arrival cell is the map's start, in front of every lock.
    #[export]
    is_start: bool,
    /// If true, its arrival cell is the map's exit, behind every lock.
    #[export]
    is_exit: bool,
    /// Instanced in the middle of the mouth, under [member MapGenerator.spawn_parent]: as a rule an
    /// [Area2D] that leads to another level. [method MapGenerator.spawn_of] gives the gate's name as
    /// its `rule_name`, the mouth as its `rect`, and `is_upright` on the left and the right.
    #[export]
    #[var(set)]
    scene: Option<Gd<PackedScene>>,
    /// Set on the instance of [member scene], before its `_ready`, as
    /// [member MapGenSpawnRule.properties] are.
    #[export]
    properties: PropertyValues,
    base: Base<Resource>,
}

#[godot_api]
impl IResource for MapGenGate {
    fn on_validate_property(&self, property: &mut PropertyInfo) {
        if property.property_name == "properties" {
            hide_unless(
                self.scene.is_some() || !self.properties.is_empty(),
                property,
            );
        }
    }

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
impl MapGenGate {
    /// Sets [member scene].
    #[func]
    fn set_scene(&mut self, scene: Option<Gd<PackedScene>>) {
        self.scene = scene;
        self.base_mut().notify_property_list_changed();
    }

    /// Sets [member gate_name].
    #[func]
    fn set_gate_name(&mut self, gate_name: GString) {
        let old = std::mem::replace(&mut self.gate_name, gate_name.clone());
        show_name(&mut self.base_mut(), &old, &gate_name);
    }
}

impl Named for MapGenGate {
    fn given_name(&self) -> &GString {
        &self.gate_name
    }
}

impl NamedEntry<MapGenGate> {
    pub(crate) fn scene(&self) -> Result<Option<Gd<PackedScene>>> {
        let scene = self.resource.bind().scene.clone();
        if scene.as_ref().is_some_and(|scene| !scene.can_instantiate()) {
            let read = PropertyReader::named("gate", &self.name);
            return Err(read.error("scene", "empty", "must hold a node"));
        }
        Ok(scene)
    }

    pub(crate) fn setup(&self) -> Result<InstanceSetup> {
        let values = self.resource.bind().properties.clone();
        let read = PropertyReader::named("gate", &self.name);
        Ok(InstanceSetup {
            properties: values.checked(self.scene()?.as_ref(), &read)?,
            ..InstanceSetup::default()
        })
    }

    pub(crate) fn read(self) -> Result<MapGate> {
        let gate = self.resource.bind();
        let read = PropertyReader::named("gate", &self.name);
        Ok(MapGate {
            name: self.name,
            side: read.side("side", gate.side)?,
            width: read.int("width", gate.width)?,
            is_start: gate.is_start,
            is_exit: gate.is_exit,
        })
    }
}
