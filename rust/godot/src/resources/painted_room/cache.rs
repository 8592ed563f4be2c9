//! Keeps a prefab's painted room from one map to the next, since reading a large one takes many
//! frames' time.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use godot::init::is_main_thread;
use godot::prelude::*;
use mapgen_core::Result;
use mapgen_core::recipe::Revision;
use mapgen_core::tiles::LayerTile;

use super::feature_tiles::feature_tiles;
use super::{PaintedRoom, RoomReader};
use crate::engine::{ChangeCounter, descendants};
use crate::resources::{TileSetReader, layers_in};

#[derive(Default)]
pub(crate) struct PaintedRoomCache {
    /// Only the main thread uses it.
    entry: RefCell<Option<Entry>>,
}

/// A room, and all that it was read from.
struct Entry {
    room: Rc<PaintedRoom>,
    scene_hash: u64,
    revision: Revision,
    is_side_view: bool,
    tile_sets: Vec<TileSetReader>,
    tile_set_edits: ChangeCounter,
    feature_tiles: BTreeMap<LayerTile, String>,
}

impl Entry {
    /// Whether reading the scene again would give the same room.
    fn is_fresh(&self, scene: &Gd<PackedScene>, reader: &RoomReader) -> bool {
        self.room.scene == *scene
            && self.scene_hash == reader.scene_hash
            && self.revision == reader.revision
            && self.is_side_view == reader.features.is_side_view
            && self.tile_set_edits.count() == 0
            && self.feature_tiles == feature_tiles(&self.tile_sets, reader.features)
    }
}

impl PaintedRoomCache {
    /// The room's `_init` may run in here. `get_cache` is called only on the main thread, since no
    /// other may touch the `Rc`.
    pub(crate) fn read(
        get_cache: impl FnOnce() -> Rc<Self>,
        scene: Gd<PackedScene>,
        reader: &RoomReader,
    ) -> Result<Rc<PaintedRoom>> {
        if !is_main_thread() {
            return reader.read(scene, |_| ()).map(Rc::new);
        }
        let cache = get_cache();
        let cached = cache.entry.take();
        if let Some(entry) = cached.filter(|entry| entry.is_fresh(&scene, reader)) {
            let room = entry.room.clone();
            cache.entry.replace(Some(entry));
            return Ok(room);
        }

        let mut tile_sets = Vec::new();
        let mut may_paint_itself = false;
        let room = Rc::new(reader.read(scene, |root| {
            for layer in layers_in(root) {
                tile_sets.push(TileSetReader(layer.get_tile_set().unwrap_or_default()));
            }
            may_paint_itself = descendants(root)
                .iter()
                .any(|node| node.has_method("_init"));
        })?);
        // A script's `_init` may paint other tiles each time, so such a room is not kept.
        if may_paint_itself {
            cache.entry.replace(None);
            return Ok(room);
        }

        let mut tile_set_edits = ChangeCounter::default();
        tile_set_edits.watch(tile_sets.iter().map(|tiles| tiles.0.clone().upcast()));
        let entry = Entry {
            room: room.clone(),
            scene_hash: reader.scene_hash,
            revision: reader.revision,
            is_side_view: reader.features.is_side_view,
            feature_tiles: feature_tiles(&tile_sets, reader.features),
            tile_sets,
            tile_set_edits,
        };
        cache.entry.replace(Some(entry));
        Ok(room)
    }
}
