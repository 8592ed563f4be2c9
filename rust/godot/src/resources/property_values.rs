//! The `properties` that a resource gives the instances of its scene: their check, and how the
//! inspector offers them.

use godot::classes::{ClassDb, Engine};
use godot::meta::shape::GodotShape;
use godot::prelude::*;
use godot::register::info::{PropertyHint, PropertyInfo, PropertyUsageFlags};
use godot::register::property::{Export, Var};
use mapgen_core::Result;

use super::PropertyReader;
use super::entries::clean;
use super::scene_properties::{class_properties, initial_value, script_properties, to_infos};

/// The inspector's rows for a scene's exported properties are named so.
const OFFERED: &str = "scene_properties/";

/// An exported typed Dictionary that also takes an untyped one, as in `{item = "sword"}`.
#[derive(Clone, Default)]
pub(crate) struct PropertyValues(Dictionary<StringName, Variant>);

/// Values that their scene's root is known to take.
#[derive(Default)]
pub(crate) struct CheckedValues(Vec<(StringName, Variant)>);

impl PropertyValues {
    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(super) fn checked(
        &self,
        scene: Option<&Gd<PackedScene>>,
        read: &PropertyReader,
    ) -> Result<CheckedValues> {
        let Some(scene) = scene.filter(|_| !self.is_empty()) else {
            return Ok(CheckedValues::default());
        };
        let mut declared = script_properties(scene);
        declared.extend(class_properties(scene));
        let mut values = Vec::new();
        for (key, value) in self.0.iter_shared() {
            let name = clean(key);
            let is_it = |info: &PropertyInfo| info.property_name == name.as_str();
            if !declared.iter().any(is_it) {
                declared.extend(properties_of_an_instance(scene));
            }
            match declared.iter().find(|info| is_it(info)) {
                Some(info) if !takes(info, &value) => {
                    let demand = format!("the scene's root declares it as {}", type_name(info));
                    return Err(read.error(
                        &format!("properties[\"{name}\"]"),
                        format!("{:.100}", value.to_string()),
                        demand,
                    ));
                }
                None if !name.starts_with("metadata/") => {
                    let demand = "the scene's root has no property of that name";
                    return Err(read.error(
                        "A key of properties",
                        format!("\"{name:.100}\""),
                        demand,
                    ));
                }
                _ => values.push((name.as_str().into(), value)),
            }
        }
        Ok(CheckedValues(values))
    }

    pub(super) fn offered_value(
        &self,
        row: &StringName,
        scene: Option<&Gd<PackedScene>>,
    ) -> Option<Variant> {
        self.0
            .get(&name_in_row(row)?)
            .or_else(|| offered_default(row, scene))
    }

    /// Keeps only what differs from the scene, so that a later change to the scene shows through.
    /// Returns false for any other property than an offered one.
    pub(super) fn set_offered(
        &mut self,
        row: &StringName,
        value: Variant,
        scene: Option<&Gd<PackedScene>>,
    ) -> bool {
        let Some(name) = name_in_row(row) else {
            return false;
        };
        // A duplicated resource shares the old Dictionary.
        self.0 = self.0.duplicate_shallow();
        if offered_default(row, scene).as_ref() == Some(&value) {
            self.0.remove(&name);
        } else {
            self.0.set(&name, &value);
        }
        true
    }
}

impl CheckedValues {
    pub(crate) fn get(&self, property: &str) -> Option<&Variant> {
        let (_, value) = self.0.iter().rfind(|(name, _)| *name == property)?;
        Some(value)
    }

    pub(crate) fn extend(&mut self, later: Self) {
        self.0.extend(later.0);
    }

    pub(crate) fn apply(&self, instance: &mut Gd<Node>) {
        for (name, value) in &self.0 {
            let value = own_copy(value, &instance.get(name));
            instance.set(name, &value);
        }
    }
}

/// A row for each exported property of the scene's root. A resource can hold no node, so those are
/// left out.
pub(super) fn offered_properties(scene: Option<&Gd<PackedScene>>) -> Vec<PropertyInfo> {
    let Some(scene) = scene.filter(|_| Engine::singleton().is_editor_hint()) else {
        return Vec::new();
    };
    let mut rows = vec![PropertyInfo::new_group("Scene Properties", OFFERED)];
    for mut info in script_properties(scene) {
        if info.usage.is_set(PropertyUsageFlags::EDITOR)
            && info.hint_info.hint != PropertyHint::NODE_TYPE
        {
            info.property_name = format!("{OFFERED}{}", info.property_name).as_str().into();
            info.usage =
                PropertyUsageFlags::from_ord(info.usage.ord() & !PropertyUsageFlags::STORAGE.ord());
            rows.push(info);
        }
    }
    rows
}

pub(super) fn offered_default(
    row: &StringName,
    scene: Option<&Gd<PackedScene>>,
) -> Option<Variant> {
    initial_value(scene?, &name_in_row(row)?)
}

fn name_in_row(row: &StringName) -> Option<StringName> {
    Some(row.to_string().strip_prefix(OFFERED)?.into())
}

/// A node may add properties at run time, as a Control does for its theme.
fn properties_of_an_instance(scene: &Gd<PackedScene>) -> Vec<PropertyInfo> {
    let Some(node) = scene.instantiate() else {
        return Vec::new();
    };
    let properties = to_infos(&node.get_property_list());
    node.free();
    properties
}

/// Whether the property can be set to the value. The engine ignores one that cannot, in silence.
fn takes(property: &PropertyInfo, value: &Variant) -> bool {
    use VariantType as Type;
    const KIN: [&[VariantType]; 6] = [
        &[Type::BOOL, Type::INT, Type::FLOAT],
        &[Type::STRING, Type::STRING_NAME, Type::NODE_PATH],
        &[Type::VECTOR2, Type::VECTOR2I],
        &[Type::VECTOR3, Type::VECTOR3I],
        &[Type::RECT2, Type::RECT2I],
        &[Type::OBJECT, Type::NIL],
    ];
    let wanted = property.variant_type;
    let given = value.get_type();
    if let Ok(object) = value.try_to::<Gd<Object>>()
        && ClassDb::singleton().class_exists(&property.class_name)
    {
        return object.is_class(&property.class_name.to_string());
    }
    let is_array = |kind: VariantType| kind.ord() >= Type::ARRAY.ord();
    wanted == Type::NIL
        || wanted == given
        || (is_array(wanted) && is_array(given))
        || (wanted == Type::COLOR && given == Type::STRING)
        || KIN
            .iter()
            .any(|kin| kin.contains(&wanted) && kin.contains(&given))
}

fn type_name(property: &PropertyInfo) -> String {
    if property.variant_type == VariantType::OBJECT {
        property.class_name.to_string()
    } else {
        godot::global::type_string(property.variant_type.ord().into()).to_string()
    }
}

/// Each instance gets its own copy of an array or a Dictionary, with the item type that the property
/// has `now`.
fn own_copy(value: &Variant, now: &Variant) -> Variant {
    match value.get_type() {
        kind @ (VariantType::ARRAY | VariantType::DICTIONARY) => {
            let copy = value.call("duplicate", vslice![true]);
            if now.get_type() != kind {
                return copy;
            }
            let typed = now.call("duplicate", &[]);
            typed.call("assign", &[copy]);
            typed
        }
        packed if packed.ord() > VariantType::ARRAY.ord() => value.call("duplicate", &[]),
        _ => value.clone(),
    }
}

impl GodotConvert for PropertyValues {
    type Via = AnyDictionary;

    fn godot_shape() -> GodotShape {
        Dictionary::<StringName, Variant>::godot_shape()
    }
}

impl Var for PropertyValues {
    type PubType = AnyDictionary;

    fn var_get(field: &Self) -> AnyDictionary {
        field.0.clone().upcast_any_dictionary()
    }

    fn var_set(field: &mut Self, value: AnyDictionary) {
        field.0 = value.try_cast_dictionary().unwrap_or_else(|untyped| {
            let mut typed = Dictionary::new();
            for (key, value) in untyped.iter_shared() {
                typed.set(&StringName::from(&key.to_string()), &value);
            }
            typed
        });
    }

    fn var_pub_get(field: &Self) -> AnyDictionary {
        Self::var_get(field)
    }

    fn var_pub_set(field: &mut Self, value: AnyDictionary) {
        Self::var_set(field, value);
    }
}

impl Export for PropertyValues {}
