//! Keeps a prefab's painted room from one map to the next, since reading a large one takes many frames' time.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use godot::init::is_main_thread;
use godot::prelude::*;
use mapgen_core::Result;
use mapgen_core::recipe::Revision;
use mapgen_core::tiles::LayerTile;

use super::painted_room::{RoomReader, feature_tiles};
use super::{PaintedRoom, TileSetReader, layers_in};
use crate::engine::{ChangeCounter, descendants};

#[derive(Default)]
pub(super) struct PaintedRoomCache {
    /// Only the main thread uses it.
    entry: RefCell<Option<Entry>>,
}

/// A room, and all that it was read from.
struct Entry {
    room: Rc<PaintedRoom>,
    scene_hash: u64,
    revision: Revision,
    tile_sets: Vec<TileSetReader>,
    tile_set_edits: ChangeCounter,
    feature_tiles: BTreeMap<LayerTile, String>,
}

impl PaintedRoomCache {
    /// The room's `_init` may run in here.
    pub(super) fn read(
        cache: impl FnOnce() -> Rc<Self>,
        scene: Gd<PackedScene>,
        reader: &RoomReader,
    ) -> Result<Rc<PaintedRoom>> {
        if !is_main_thread() {
            return PaintedRoom::read(scene, reader, |_| ()).map(Rc::new);
        }
        let cache = cache();
        let RoomReader {
            features,
            revision,
            key: scene_hash,
            ..
        } = *reader;
        let is_fresh = |entry: &Entry| {
            entry.room.scene == scene
                && entry.scene_hash == scene_hash
                && entry.revision == revision
                && entry.tile_set_edits.count() == 0
                && entry.feature_tiles == feature_tiles(&entry.tile_sets, features)
        };
        if let Some(entry) = cache.entry.take().filter(is_fresh) {
            return Ok(cache.entry.borrow_mut().insert(entry).room.clone());
        }
        let mut tile_sets = Vec::new();
        let mut may_paint_itself = false;
        let room = Rc::new(PaintedRoom::read(scene, reader, |root| {
            tile_sets.extend(
                layers_in(root)
                    .iter()
                    .map(|layer| TileSetReader(layer.get_tile_set().unwrap_or_default())),
            );
            may_paint_itself = descendants(root)
                .iter()
                .any(|node| node.has_method("_init"));
        })?);
        let mut tile_set_edits = ChangeCounter::default();
        tile_set_edits.watch(tile_sets.iter().map(|tiles| tiles.0.clone().upcast()));
        let feature_tiles = feature_tiles(&tile_sets, features);
        cache.entry.replace((!may_paint_itself).then(|| Entry {
            room: room.clone(),
            scene_hash,
            revision,
            tile_sets,
            tile_set_edits,
            feature_tiles,
        }));
        Ok(room)
    }
}
