//! Notices that a setting has changed, for the preview and for `regenerate_on_change`.
//!
//! Settings are compared once a frame, since nothing announces a change to an array or inside a
//! nested resource.

use std::collections::{HashMap, HashSet};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::rc::Rc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use godot::classes::{TileMapLayer, TileSet};
use godot::prelude::*;

use crate::engine::{is_stored, stored_properties};

/// Properties that decide when and how fast a map is made, but not what it is.
const IGNORED: &[&str] = &[
    "generate_on_ready",
    "randomize_seed",
    "frame_budget_ms",
    "paint_viewer",
    "viewer_3d",
    "viewer_group",
    "clears_drops",
    "remember_as",
    "limited_camera",
    "preview",
    "regenerate_on_change",
    "verbose",
    "tile_map_data",
];

/// Resources of these classes are hashed by identity alone. Pixels are too many to read in each
/// frame, and an ImageTexture gives a new Image each time.
const OPAQUE_CLASSES: [&str; 3] = ["Script", "Image", "ImageTexture"];

/// How often the editor has saved or imported a file. A sketch's script may use any file, such as a
/// mask or another script.
static FILE_CHANGES: AtomicU64 = AtomicU64::new(0);

#[derive(Default)]
pub(crate) struct SettingsHasher {
    /// The properties to read, by class.
    names: HashMap<String, Rc<[StringName]>>,
}

/// A hash of some objects' settings, and the TileSets among them, whose contents it leaves out.
#[derive(Default)]
pub(crate) struct SettingsHash {
    pub hasher: DefaultHasher,
    pub tile_sets: Vec<Gd<TileSet>>,
    /// The resources read so far. They may form a circle, as when two features are each other's
    /// shore.
    seen: HashSet<InstanceId>,
}

impl SettingsHasher {
    pub(crate) fn note_file_change() {
        FILE_CHANGES.fetch_add(1, Relaxed);
    }

    pub(super) fn hash_of(&mut self, object: &Gd<Object>) -> u64 {
        let mut digest = SettingsHash::default();
        self.read(object, &mut digest);
        digest.hasher.finish()
    }

    /// Reads the properties that the object's own class declares, and those of the addon's
    /// resources in them.
    pub(crate) fn read(&mut self, object: &Gd<Object>, digest: &mut SettingsHash) {
        let names = self
            .names
            .entry(object.get_class().to_string())
            .or_insert_with_key(|class| hashed_properties(class))
            .clone();
        for name in names.iter() {
            self.read_value(&object.get(name), digest);
        }
        if object.is_class("MapGenerator") {
            self.read_sketch(object, digest);
        }
    }

    /// Reads all that a sketch depends on besides the seed: its script with its properties, and the
    /// painted cells.
    pub(crate) fn read_sketch(&mut self, generator: &Gd<Object>, digest: &mut SettingsHash) {
        if let Ok(layer) = generator.get("sketch_layer").try_to::<Gd<TileMapLayer>>() {
            layer.is_inside_tree().hash(&mut digest.hasher);
            let cells = layer.get_tile_map_data_as_array();
            cells.as_slice().hash(&mut digest.hasher);
        }
        let sketch = generator.get("sketch").try_to::<Gd<Resource>>();
        if let Ok(sketch) = sketch
            && let Some(script) = sketch.get_script()
        {
            script.get_source_code().hash(&mut digest.hasher);
            FILE_CHANGES.load(Relaxed).hash(&mut digest.hasher);
            self.read_stored(&sketch, digest);
        }
    }

    /// Reads a resource of any class, such as the noise that a sketch exports.
    fn read_stored(&mut self, resource: &Gd<Resource>, digest: &mut SettingsHash) {
        for property in resource.get_property_list().iter_shared().filter(is_stored) {
            self.read_stored_value(&resource.get(&property.at("name").to_string()), digest);
        }
    }

    fn read_stored_value(&mut self, value: &Variant, digest: &mut SettingsHash) {
        if let Ok(inner) = value.try_to::<Gd<Resource>>()
            && !is_opaque(&inner)
        {
            let is_new = digest.seen.insert(inner.instance_id());
            if is_new {
                self.read_stored(&inner, digest);
                return;
            }
        }
        if let Ok(items) = value.try_to::<AnyArray>() {
            items.len().hash(&mut digest.hasher);
            for item in items.iter_shared() {
                self.read_stored_value(&item, digest);
            }
        } else {
            self.read_value(value, digest);
        }
    }

    fn read_value(&mut self, value: &Variant, digest: &mut SettingsHash) {
        match value.get_type() {
            VariantType::ARRAY => {
                let items = value.to::<AnyArray>();
                items.len().hash(&mut digest.hasher);
                for item in items.iter_shared() {
                    self.read_value(&item, digest);
                }
            }
            VariantType::OBJECT => match value.try_to() {
                Ok(object) => self.read_object(object, digest),
                Err(_) => Variant::nil().hash_u32().hash(&mut digest.hasher),
            },
            _ => value.hash_u32().hash(&mut digest.hasher),
        }
    }

    fn read_object(&mut self, object: Gd<Object>, digest: &mut SettingsHash) {
        object.instance_id().hash(&mut digest.hasher);
        if object.is_class("Resource") && object.get_class().begins_with("MapGen") {
            if digest.seen.insert(object.instance_id()) {
                self.read(&object, digest);
            }
        } else if let Ok(scene) = object.clone().try_cast::<PackedScene>() {
            // Saving or reloading a scene gives it a new state.
            let state_id = scene.get_state().map(|state| state.instance_id());
            state_id.hash(&mut digest.hasher);
        } else if let Ok(tile_set) = object.try_cast::<TileSet>() {
            digest.tile_sets.push(tile_set);
        }
    }
}

fn is_opaque(resource: &Gd<Resource>) -> bool {
    OPAQUE_CLASSES
        .into_iter()
        .any(|class| resource.is_class(class))
}

fn hashed_properties(class: &str) -> Rc<[StringName]> {
    let names = stored_properties(class).into_iter();
    names
        .filter(|name| !IGNORED.contains(&name.as_str()))
        .map(|name| StringName::from(&name))
        .collect()
}
