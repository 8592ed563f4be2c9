//! Which of a generator's properties the inspector shows.

use godot::register::info::PropertyInfo;
use mapgen_core::recipe::{Algorithm, Flow, Setting};

use super::MapGenerator;
use crate::resources::{entries, hide_unless};

/// The facts inside other resources that decide which properties are shown. The generator is not
/// told when they change, so it polls them.
#[derive(Clone, Default, PartialEq)]
pub(super) struct InspectorInputs {
    zone_algorithms: Vec<i64>,
    has_prefabs: bool,
    clears_drops: bool,
    may_have_locks: bool,
    is_3d: bool,
    /// Whether a drawn flow serves every depth, so that no mission is ever invented.
    always_follows_a_flow: bool,
}

impl MapGenerator {
    pub(super) fn inspector_inputs(&self) -> InspectorInputs {
        let mut zone_algorithms = Vec::new();
        if self.algorithm != Algorithm::Flow as i64 {
            zone_algorithms.extend(entries(&self.zones).map(|zone| zone.resource.bind().algorithm));
        }
        InspectorInputs {
            zone_algorithms,
            clears_drops: self.clears_drops,
            has_prefabs: !self.prefabs.0.is_empty(),
            may_have_locks: self.may_have_locks(),
            is_3d: self.is_3d(),
            always_follows_a_flow: self
                .read_flows()
                .is_ok_and(|flows| flows.iter().any(Flow::serves_every_depth)),
        }
    }

    pub(super) fn hide_if_unused(&self, property: &mut PropertyInfo) {
        let is_used = match property.property_name.to_string().as_str() {
            "paint_viewer" => self.paint_radius > 0 && !self.is_3d(),
            "viewer_3d" => self.paint_radius > 0 && self.is_3d(),
            "floor_layer" => !self.is_3d() || self.floor_layer.get().is_some(),
            "wall_layer" => !self.is_3d() || self.wall_layer.get().is_some(),
            "decor_layer" => !self.is_3d() || self.decor_layer.get().is_some(),
            "limited_camera" => !self.is_3d() || self.limited_camera.get().is_some(),
            "viewer_group" => self.paint_radius > 0 || self.clears_drops,
            "fill_solid" => self.side_view.is_none(),
            "body_size" => self.side_view.is_none() || self.body_size > 1,
            "side_view" => {
                self.side_view.is_some()
                    || (self.algorithm != Algorithm::Outdoors as i64 && !self.is_3d())
            }
            "sketch_layer" => self.uses_setting("sketch"),
            name @ ("lock_doorways" | "lock_sides") => {
                self.may_have_locks() && self.uses_setting(name)
            }
            name => self.uses_setting(name),
        };
        hide_unless(is_used, property);
    }

    /// A drawn flow has locks of its own.
    fn may_have_locks(&self) -> bool {
        self.lock_count > 0 || self.algorithm == Algorithm::Flow as i64
    }

    /// Whether the setting has any effect on the map. It is true for a property that is not a
    /// setting of the recipe.
    fn uses_setting(&self, name: &str) -> bool {
        let Some(setting) = Setting::named(name) else {
            return true;
        };
        let inputs = self.inspector_inputs();
        let has_zones = !inputs.zone_algorithms.is_empty();
        let is_left_to_zones = has_zones && setting.is_per_zone;
        let is_left_to_flows = inputs.always_follows_a_flow && setting.is_set_by_flows;
        if is_left_to_zones || is_left_to_flows {
            return false;
        }
        let values = if has_zones {
            inputs.zone_algorithms
        } else {
            vec![self.algorithm]
        };
        let algorithms: Vec<Algorithm> = values
            .iter()
            .filter_map(|&value| Algorithm::ALL.get(value as usize).copied())
            .collect();
        // With an unknown algorithm nothing is hidden, so that it can be put right.
        algorithms.is_empty() || setting.applies_to(&algorithms, inputs.has_prefabs)
    }
}
