//! Finds the addon's own files, for the built-in theme and the editor's panels.

use godot::classes::GDExtensionManager;
use godot::prelude::*;

const MANIFEST: &str = "map_generator.gdextension";

/// The `res://` path of one of the addon's files, wherever the user has put its folder.
pub(crate) fn addon_file(path: &str) -> String {
    let manifests = GDExtensionManager::singleton().get_loaded_extensions();
    let folder_of = |manifest: &GString| {
        manifest
            .to_string()
            .strip_suffix(MANIFEST)
            .map(String::from)
    };
    let folder = manifests.as_slice().iter().find_map(folder_of);
    folder.unwrap_or_default() + path
}
