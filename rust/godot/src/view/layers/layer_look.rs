//! What an internal layer takes over from the game's own layer that it is a child of.
//!
//! It copies every stored property, except those that a child node gets from its parent anyway.

use std::cell::RefCell;
use std::iter::successors;

use godot::classes::{Script, TileMapLayer};
use godot::prelude::*;
use godot::register::info::PropertyUsageFlags;

use crate::engine::{NodeRef, stored_properties};

/// The cells, and the properties of CanvasItem that would apply twice if they were copied.
const NOT_COPIED: [&str; 11] = [
    "tile_map_data",
    "tile_set",
    "visible",
    "modulate",
    "show_behind_parent",
    "top_level",
    "clip_children",
    "z_index",
    "z_as_relative",
    "texture_filter",
    "texture_repeat",
];
/// A layer inherits its host's material, unless it runs the host's script. Such a script may go by
/// these properties, as one does that hides its own tiles and draws on a child.
const MATERIAL: [&str; 2] = ["material", "use_parent_material"];
/// A layer's script is copied only if it has one of these methods. Any other script is meant for
/// that one node, and must not run once for each chunk.
const TILE_CALLBACKS: [&str; 3] = [
    "_update_cells",
    "_use_tile_data_runtime_update",
    "_tile_data_runtime_update",
];

pub(crate) type Properties = Vec<(StringName, Variant)>;

pub(crate) struct LayerLook {
    pub(crate) host: NodeRef<TileMapLayer>,
    /// The host's properties, as they were last read.
    values: RefCell<Properties>,
}

impl LayerLook {
    pub(crate) fn of(host: &Gd<TileMapLayer>) -> Self {
        Self::without(&MATERIAL, host)
    }

    /// For layers that [`copy_tile_script`] is called on.
    pub(crate) fn with_script_of(host: &Gd<TileMapLayer>) -> Self {
        if has_tile_script(host) {
            Self::without(&[], host)
        } else {
            Self::of(host)
        }
    }

    fn without(inherited: &[&str], host: &Gd<TileMapLayer>) -> Self {
        let mut values = Properties::new();
        for name in ["CanvasItem", "TileMapLayer"]
            .into_iter()
            .flat_map(stored_properties)
        {
            if !NOT_COPIED.contains(&name.as_str()) && !inherited.contains(&name.as_str()) {
                let name = StringName::from(&name);
                let value = host.get(&name);
                values.push((name, value));
            }
        }
        Self {
            host: NodeRef::to(host),
            values: values.into(),
        }
    }

    pub(crate) fn new_layer(&self) -> Gd<TileMapLayer> {
        let mut layer = TileMapLayer::new_alloc();
        layer.set_use_parent_material(true);
        for (name, value) in self.values.borrow().iter() {
            layer.set(name, value);
        }
        layer
    }

    /// The properties that have changed on the host since the last call.
    pub(crate) fn changes(&self) -> Properties {
        let Some(host) = self.host.get() else {
            return Vec::new();
        };
        let mut changes = Properties::new();
        // Reading a property may run the host's `_get`, which may call back. So it works on a copy.
        let mut values = self.values.borrow().clone();
        for (name, value) in &mut values {
            if !host.is_instance_valid() {
                return Vec::new();
            }
            let now = host.get(&*name);
            if *value != now {
                changes.push((name.clone(), now.clone()));
            }
            *value = now;
        }
        self.values.replace(values);
        changes
    }
}

/// Gives `layer` the script of `host` with the values of its variables, if that script works on
/// tiles.
pub(crate) fn copy_tile_script(host: &Gd<TileMapLayer>, layer: &mut Gd<TileMapLayer>) {
    if !has_tile_script(host) {
        return;
    }
    layer.set_script(host.get_script().as_ref());
    let exported = (PropertyUsageFlags::SCRIPT_VARIABLE | PropertyUsageFlags::STORAGE).ord() as i64;
    for property in host.get_property_list().iter_shared() {
        let usage = property.at("usage").to::<i64>();
        if usage & exported == exported {
            let name = StringName::from(&property.at("name").to_string());
            layer.set(&name, &host.get(&name));
        }
    }
}

fn has_tile_script(host: &Gd<TileMapLayer>) -> bool {
    let mut scripts = successors(host.get_script(), |script| script.get_base_script());
    scripts.any(|script| has_tile_callback(&script))
}

fn has_tile_callback(script: &Gd<Script>) -> bool {
    script
        .get_script_method_list()
        .iter_shared()
        .any(|method| TILE_CALLBACKS.contains(&method.at("name").to_string().as_str()))
}
