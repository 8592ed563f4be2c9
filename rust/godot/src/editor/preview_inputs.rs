//! Hashes all that the preview depends on: the settings, the layers, and the contents of their
//! TileSets.

use std::hash::{Hash, Hasher};

use godot::prelude::*;

use crate::engine::ChangeCounter;
use crate::nodes::generator::{BAKED, MapGenerator, SettingsHash, SettingsHasher};

#[derive(Default)]
pub(super) struct PreviewInputs {
    settings: SettingsHasher,
    tile_set_edits: ChangeCounter,
    library_edits: ChangeCounter,
}

impl PreviewInputs {
    /// A hash that changes whenever the preview or the warnings must be made again.
    pub(super) fn hash(&mut self, generator: &Gd<MapGenerator>) -> u64 {
        let mut digest = SettingsHash::default();
        self.settings.read(&generator.clone().upcast(), &mut digest);
        for name in ["preview", "generate_on_ready", "frame_budget_ms"] {
            generator.get(name).hash_u32().hash(&mut digest.hasher);
        }
        generator.has_meta(BAKED).hash(&mut digest.hasher);
        for layer in MapGenerator::painted_layers(generator) {
            layer.instance_id().hash(&mut digest.hasher);
            layer
                .get_used_rect()
                .to_variant()
                .hash_u32()
                .hash(&mut digest.hasher);
            layer.is_y_sort_enabled().hash(&mut digest.hasher);
            layer.get_name().hash(&mut digest.hasher);
            self.settings.read(&layer.upcast(), &mut digest);
        }

        if let Ok(Some(grid)) = generator.bind().find_grid() {
            grid.instance_id().hash(&mut digest.hasher);
            for name in ["mesh_library", "cell_size", "cell_scale", "cell_center_y"] {
                grid.get(name).hash_u32().hash(&mut digest.hasher);
            }
            self.library_edits
                .watch(grid.get_mesh_library().into_iter().map(Gd::upcast));
            self.library_edits.count().hash(&mut digest.hasher);
        }

        for example in MapGenerator::examples(generator) {
            example.key.hash(&mut digest.hasher);
            for layer in &example.layers {
                digest.tile_sets.push(layer.tiles.tile_set.clone());
            }
        }
        self.tile_set_edits
            .watch(digest.tile_sets.into_iter().map(Gd::upcast));
        self.tile_set_edits.count().hash(&mut digest.hasher);
        digest.hasher.finish()
    }
}
