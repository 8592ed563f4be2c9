//! All that a preview depends on: the settings, the layers, and the contents of their TileSets.

use std::cell::Cell;
use std::hash::{Hash, Hasher};
use std::rc::Rc;

use godot::classes::TileSet;
use godot::classes::object::ConnectFlags;
use godot::prelude::*;

use super::bake::BAKED;
use crate::engine::connect_quietly;
use crate::generator::{Digest, MapGenerator, Watch};

#[derive(Default)]
pub(super) struct Surroundings {
    watch: Watch,
    listeners: Vec<Listener>,
    tile_set_edits: Rc<Cell<u64>>,
}

impl Surroundings {
    /// It changes when the preview or the warnings must.
    pub(super) fn hash(&mut self, generator: &Gd<MapGenerator>) -> u64 {
        let mut digest = Digest::default();
        self.watch.read(&generator.clone().upcast(), &mut digest);
        for name in ["preview", "generate_on_ready", "frame_budget_ms"] {
            generator.get(name).hash_u32().hash(&mut digest.hasher);
        }
        generator.has_meta(BAKED).hash(&mut digest.hasher);
        for layer in MapGenerator::targets(generator).all() {
            (layer.instance_id(), layer.get_used_rect().has_area()).hash(&mut digest.hasher);
            (layer.is_y_sort_enabled(), layer.get_name()).hash(&mut digest.hasher);
            self.watch.read(&layer.upcast(), &mut digest);
        }

        self.listeners.retain(|listener| digest.tile_sets.contains(&listener.tile_set));
        for tile_set in digest.tile_sets {
            if self.listeners.iter().all(|listener| listener.tile_set != tile_set) {
                self.listeners.push(Listener::new(tile_set, self.tile_set_edits.clone()));
            }
        }
        self.tile_set_edits.get().hash(&mut digest.hasher);
        digest.hasher.finish()
    }
}

/// Counts a TileSet's changes until it is dropped.
struct Listener {
    tile_set: Gd<TileSet>,
    count: Callable,
}

impl Listener {
    fn new(tile_set: Gd<TileSet>, edits: Rc<Cell<u64>>) -> Self {
        let count = Callable::from_fn("map_generator_preview", move |_| edits.update(|edits| edits + 1));
        connect_quietly(tile_set.clone().upcast(), "changed", &count, ConnectFlags::default());
        Self { tile_set, count }
    }
}

impl Drop for Listener {
    fn drop(&mut self) {
        self.tile_set.disconnect("changed", &self.count);
    }
}
