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
use super::stored_tiles::{StoredTiles, without_tiles};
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
        let stored = StoredTiles::of(&scene);
        let root = if scene.can_instantiate() {
            stored.rest_of(&scene).instantiate()
        } else {
            None
        };
        let root = root.ok_or_else(|| Error::prefab(self.prefab_name, "its scene is empty"))?;
        inspect(&root);
        let mut room = RoomContents::of(scene, &root, &stored, self.prefab_name, self.features)
            .and_then(|contents| self.room_of(&contents));
        if let Ok(room) = &mut room
            && room.is_large()
            && !Engine::singleton().is_editor_hint()
        {
            let layers = layers_in(&root);
            let tile_data = layers.iter().map(|layer| stored.data_of(layer, &root));
            room.blank_scene = Some(without_tiles(&room.scene, tile_data));
        }
        root.free();
        room
    }

    fn room_of(&self, contents: &RoomContents) -> Result<PaintedRoom> {
        let by_collision = contents.painting(&BTreeSet::new());
        let mut plan = contents.plan(&by_collision);
        if !self.revision.reads_faces_and_drawn_doors() {
            return contents.room(&plan?);
        }

        // Faces count as wall, unless that spoils the room or buries one of its markers.
        let faces = self.faces(&contents.layers, by_collision.clone());
        let by_faces = contents.painting(&faces);
        if !faces.is_empty()
            && let Ok(with_faces) = contents.plan(&by_faces)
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
