//! Reads a room from its scene, and chooses among the ways to tell its floor from its walls.

use std::collections::BTreeSet;

use godot::classes::{Engine, TileMapLayer};
use godot::init::is_main_thread;
use godot::prelude::*;
use mapgen_core::recipe::Revision;
use mapgen_core::tiles::{
    Art, ExampleLevel, LayerTile, Painting, faces_without_collision, widen_entrances,
};
use mapgen_core::{Error, Result};

use super::PaintedRoom;
use super::contents::RoomContents;
use crate::engine::Memo;
use crate::resources::tile_facts::{LayerTiles, SceneTiles};
use crate::resources::{FeatureList, layers_in};

/// What a room is read with, besides its scene.
pub(crate) struct RoomReader<'a> {
    pub prefab_name: &'a str,
    pub features: &'a FeatureList,
    pub revision: Revision,
    /// A hash of the scene's contents.
    pub scene_hash: u64,
    /// The faces that the main thread found. Other threads cannot see the tiles' pictures.
    pub known_faces: &'a Memo<BTreeSet<LayerTile>>,
}

impl RoomReader<'_> {
    /// `inspect` sees the instance that the room is read from.
    pub(super) fn read(
        &self,
        scene: Gd<PackedScene>,
        inspect: impl FnOnce(&Gd<Node>),
    ) -> Result<PaintedRoom> {
        let root = if scene.can_instantiate() {
            scene.instantiate()
        } else {
            None
        };
        let root = root.ok_or_else(|| Error::prefab(self.prefab_name, "its scene is empty"))?;
        inspect(&root);
        let mut room = self.read_instance(scene, &root);
        if let Ok(room) = &mut room
            && room.is_large()
            && !Engine::singleton().is_editor_hint()
        {
            room.blank_scene = Some(without_tiles(&room.scene, &layers_in(&root)));
        }
        root.free();
        room
    }

    fn read_instance(&self, scene: Gd<PackedScene>, root: &Gd<Node>) -> Result<PaintedRoom> {
        let contents = RoomContents::of(scene, root, self.prefab_name, self.features)?;
        let by_collision = contents.painting(&BTreeSet::new())?;
        let mut plan = contents.plan(&by_collision);
        if !self.revision.reads_faces_and_drawn_doors() {
            return contents.room(&plan?);
        }

        // Faces count as wall, unless that spoils the room or buries one of its markers.
        let faces = self.faces(&contents.layers, by_collision);
        if !faces.is_empty()
            && let Ok(with_faces) = contents.plan(&contents.painting(&faces)?)
            && let Some(room) = contents.valid_room(&with_faces)
        {
            let plain_room = plan.as_ref().ok().and_then(|plan| contents.room(plan).ok());
            if plain_room.is_none_or(|plain_room| !room.buries_a_marker_of(&plain_room)) {
                plan = Ok(with_faces);
            }
        }
        let plan = plan?;

        let widened = widen_entrances(&plan, |tile| contents.has_terrain(tile));
        match widened.and_then(|widened| contents.valid_room(&widened)) {
            Some(room) => Ok(room),
            None => contents.room(&plan),
        }
    }

    /// The tiles that show the face of a wall, but have no collision.
    fn faces(&self, layers: &[Gd<TileMapLayer>], painting: Painting) -> BTreeSet<LayerTile> {
        if !is_main_thread()
            && let Some(known) = self.known_faces.get(self.scene_hash)
        {
            return known;
        }
        let layers = layers
            .iter()
            .map(|layer| LayerTiles::of(layer, layer.is_visible()));
        let tiles = SceneTiles::new(layers.collect());
        let faces = faces_without_collision(&ExampleLevel::new(painting, Art::new(&tiles)));
        if is_main_thread() {
            self.known_faces.set(self.scene_hash, faces.clone());
        }
        faces
    }
}

/// A copy of the scene in which the data of these layers is empty.
fn without_tiles(scene: &Gd<PackedScene>, layers: &[Gd<TileMapLayer>]) -> Gd<PackedScene> {
    let tile_data: Vec<Variant> = layers
        .iter()
        .map(|layer| layer.get_tile_map_data_as_array().to_variant())
        .collect();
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
