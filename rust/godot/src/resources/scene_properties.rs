//! The properties of a scene's root, read without making any of its nodes.

use godot::classes::{ClassDb, SceneState, Script};
use godot::prelude::*;
use godot::register::info::{PropertyHint, PropertyHintInfo, PropertyInfo, PropertyUsageFlags};

/// Those of the root's script, exported or not.
pub(super) fn script_properties(scene: &Gd<PackedScene>) -> Vec<PropertyInfo> {
    match root_script(scene) {
        Some(script) => to_infos(&script.get_script_property_list()),
        None => Vec::new(),
    }
}

pub(super) fn class_properties(scene: &Gd<PackedScene>) -> Vec<PropertyInfo> {
    match states(scene).last() {
        Some(state) => {
            to_infos(&ClassDb::singleton().class_get_property_list(&state.get_node_type(0)))
        }
        None => Vec::new(),
    }
}

/// What a script's property is in a new instance of the scene.
pub(super) fn initial_value(scene: &Gd<PackedScene>, name: &StringName) -> Option<Variant> {
    stored_value(scene, name).or_else(|| Some(root_script(scene)?.get_property_default_value(name)))
}

/// Reads a property list, and leaves out its groups and categories.
pub(super) fn to_infos(list: &Array<VarDictionary>) -> Vec<PropertyInfo> {
    let headings =
        PropertyUsageFlags::GROUP | PropertyUsageFlags::SUBGROUP | PropertyUsageFlags::CATEGORY;
    let to_info = |entry: VarDictionary| PropertyInfo {
        variant_type: VariantType::from_ord(entry.at("type").to()),
        class_name: entry.at("class_name").to_string().as_str().into(),
        property_name: entry.at("name").to_string().as_str().into(),
        hint_info: PropertyHintInfo {
            hint: PropertyHint::try_from_ord(entry.at("hint").to()).unwrap_or(PropertyHint::NONE),
            hint_string: entry.at("hint_string").to(),
        },
        usage: PropertyUsageFlags::from_ord(entry.at("usage").to::<i64>() as u64),
    };
    list.iter_shared()
        .map(to_info)
        .filter(|info| !info.usage.is_set(headings))
        .collect()
}

fn root_script(scene: &Gd<PackedScene>) -> Option<Gd<Script>> {
    stored_value(scene, &"script".into())?.try_to().ok()
}

fn stored_value(scene: &Gd<PackedScene>, name: &StringName) -> Option<Variant> {
    states(scene).find_map(|state| {
        let mut properties = 0..state.get_node_property_count(0);
        let index = properties.find(|&index| state.get_node_property_name(0, index) == *name)?;
        Some(state.get_node_property_value(0, index))
    })
}

/// The scene's state, and then those of the scenes that it inherits from.
fn states(scene: &Gd<PackedScene>) -> impl Iterator<Item = Gd<SceneState>> {
    let state_of =
        |scene: &Gd<PackedScene>| scene.get_state().filter(|state| state.get_node_count() > 0);
    std::iter::successors(state_of(scene), move |state| {
        state_of(&state.get_node_instance(0)?)
    })
}
