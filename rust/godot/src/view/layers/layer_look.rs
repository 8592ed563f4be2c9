//! What an internal layer takes over from the game's own layer that it is a child of.
//!
//! The rule is every stored property, but for those that a child node gets from its parent anyway.

use std::cell::RefCell;

use godot::classes::{Script, TileMapLayer};
use godot::prelude::*;
use godot::register::info::PropertyUsageFlags;

use crate::engine::{NodeRef, stored_properties};

/// The cells, and the properties of CanvasItem that would apply twice if they were copied.
const NOT_COPIED: [&str; 13] = [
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
    "material",
    "use_parent_material",
];
/// A script is copied if it has one of these. Any other is about its node, and must not run once for each chunk.
const TILE_CALLBACKS: [&str; 3] = [
    "_update_cells",
    "_use_tile_data_runtime_update",
    "_tile_data_runtime_update",
];

pub(crate) type Properties = Vec<(StringName, Variant)>;

pub(crate) struct LayerLook {
    pub(crate) host: NodeRef<TileMapLayer>,
    /// As they were last read.
    values: RefCell<Properties>,
}

impl LayerLook {
    pub(crate) fn of(host: &Gd<TileMapLayer>) -> Self {
        let names = ["CanvasItem", "TileMapLayer"]
            .into_iter()
            .flat_map(stored_properties);
        let names = names
            .filter(|name| !NOT_COPIED.contains(&name.as_str()))
            .map(|name| StringName::from(&name));
        let values = names
            .map(|name| (name.clone(), host.get(&name)))
            .collect::<Vec<_>>();
        Self {
            host: NodeRef::to(host),
            values: values.into(),
        }
    }

    pub(crate) fn new_layer(&self) -> Gd<TileMapLayer> {
        let mut layer = TileMapLayer::new_alloc();
        layer.set_use_parent_material(true);
        self.values
            .borrow()
            .iter()
            .for_each(|(name, value)| layer.set(name, value));
        layer
    }

    /// The properties that have changed on the host since the last call.
    pub(crate) fn changes(&self) -> Properties {
        let (Some(host), mut values) = (self.host.get(), self.values.borrow_mut()) else {
            return Vec::new();
        };
        let changed = values.iter_mut().filter_map(|(name, value)| {
            let now = host.get(&*name);
            (std::mem::replace(value, now.clone()) != now).then(|| (name.clone(), now))
        });
        changed.collect()
    }
}

/// Gives `layer` the script of `host` with the values of its variables, if that script works on tiles.
pub(crate) fn copy_tile_script(host: &Gd<TileMapLayer>, layer: &mut Gd<TileMapLayer>) {
    let scripts = std::iter::successors(host.get_script(), |script: &Gd<Script>| {
        script.get_base_script()
    });
    let mut methods = scripts.flat_map(|script| {
        script
            .get_script_method_list()
            .iter_shared()
            .collect::<Vec<_>>()
    });
    if !methods.any(|method| TILE_CALLBACKS.contains(&method.at("name").to_string().as_str())) {
        return;
    }
    layer.set_script(host.get_script().as_ref());
    let exported = (PropertyUsageFlags::SCRIPT_VARIABLE | PropertyUsageFlags::STORAGE).ord() as i64;
    for property in host
        .get_property_list()
        .iter_shared()
        .filter(|it| it.at("usage").to::<i64>() & exported == exported)
    {
        let name = StringName::from(&property.at("name").to_string());
        layer.set(&name, &host.get(&name));
    }
}
