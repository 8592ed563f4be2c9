//! Takes the tiles of a large room out of its packed scene. The engine needs far longer to put them
//! into layers than it takes to read them.

use godot::classes::{SceneState, TileMapLayer};
use godot::prelude::*;

use super::MOST_CELLS_AT_ONCE;

const BYTES_A_CELL: usize = 12;

/// The `tile_map_data` of a scene's layers, by their paths.
#[derive(Default)]
pub(super) struct StoredTiles(Vec<(NodePath, PackedByteArray)>);

impl StoredTiles {
    /// Empty for a small room, and for one whose layers may have scripts that change their tiles.
    pub(super) fn of(scene: &Gd<PackedScene>) -> Self {
        let Some(state) = scene.get_state() else {
            return Self::default();
        };
        let mut layers = Vec::new();
        for node in 0..state.get_node_count() {
            let Some(data) = stored_value(&state, node, "tile_map_data") else {
                continue;
            };
            // A node of another scene has no type here, and its script cannot be seen.
            let is_plain = state.get_node_type(node) == "TileMapLayer"
                && stored_value(&state, node, "script").is_none();
            match data.try_to::<PackedByteArray>() {
                Ok(data) if is_plain => layers.push((state.get_node_path(node), data)),
                _ => return Self::default(),
            }
        }
        let bytes: usize = layers.iter().map(|(_, data)| data.len()).sum();
        if bytes / BYTES_A_CELL > MOST_CELLS_AT_ONCE {
            Self(layers)
        } else {
            Self::default()
        }
    }

    /// The scene without the tiles that are held here.
    pub(super) fn rest_of(&self, scene: &Gd<PackedScene>) -> Gd<PackedScene> {
        if self.0.is_empty() {
            return scene.clone();
        }
        without_tiles(scene, self.0.iter().map(|(_, data)| data.clone()))
    }

    /// The whole data of a layer in `root`, which is an instance of the rest.
    pub(super) fn data_of(&self, layer: &Gd<TileMapLayer>, root: &Gd<Node>) -> PackedByteArray {
        let is_own = |path: &NodePath| root.get_node_or_null(path) == Some(layer.clone().upcast());
        match self.0.iter().find(|(path, _)| is_own(path)) {
            Some((_, data)) => data.clone(),
            None => layer.get_tile_map_data_as_array(),
        }
    }
}

fn stored_value(state: &Gd<SceneState>, node: i32, name: &str) -> Option<Variant> {
    (0..state.get_node_property_count(node))
        .find(|&property| state.get_node_property_name(node, property) == name)
        .map(|property| state.get_node_property_value(node, property))
}

/// A copy of the scene in which the layers with this data are empty.
pub(super) fn without_tiles(
    scene: &Gd<PackedScene>,
    tile_data: impl Iterator<Item = PackedByteArray>,
) -> Gd<PackedScene> {
    let tile_data: Vec<Variant> = tile_data.map(|data| data.to_variant()).collect();
    let empty_if_tiles = |value: Variant| {
        if tile_data.contains(&value) {
            PackedByteArray::new().to_variant()
        } else {
            value
        }
    };
    // A packed scene keeps the values of all its nodes' properties in one array.
    let mut bundle = scene.get("_bundled").to::<VarDictionary>();
    let values = bundle.at("variants").to::<VarArray>();
    let emptied: VarArray = values.iter_shared().map(empty_if_tiles).collect();
    bundle.set("variants", &emptied);

    let mut blank = PackedScene::new_gd();
    blank.set("_bundled", &bundle.to_variant());
    blank
}
