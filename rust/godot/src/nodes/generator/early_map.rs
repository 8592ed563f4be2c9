//! Makes the map of `generate_on_ready` before a layer's script gets its `_ready`, where it may
//! measure the tiles.
//!
//! Other scripts may still change the settings until the generator itself is ready. The map is then
//! made again, so it is always the one that the final settings ask for.

use std::collections::BTreeSet;

use godot::classes::node::InternalMode;
use godot::classes::object::ConnectFlags;
use godot::classes::{Engine, TileMapLayer, TileSet};
use godot::prelude::*;
use mapgen_core::grid::Cell;
use mapgen_core::tiles::Tile;

use super::MapGenerator;
use super::settings_hasher::SettingsHasher;
use crate::engine::{NodeRef, any_thread_callable, connect_quietly};
use crate::resources::tiles_on;
use crate::view::put_tile;

/// What an early map was made from.
pub(super) struct EarlyMap {
    /// The scheduler's count of requests, which tells whether a script has made another.
    request: u64,
    settings: SettingsMark,
    seed_before: i64,
    seed: i64,
    layers: Vec<LayerState>,
}

/// A hash of the settings, and those that it leaves out.
type SettingsMark = (u64, bool, bool, GString);

#[derive(PartialEq)]
struct LayerState {
    layer: NodeRef<TileMapLayer>,
    tile_set: Option<Gd<TileSet>>,
    tiles: Vec<(Cell, Tile)>,
}

impl MapGenerator {
    /// Nothing announces that a node is about to be ready, but its children are ready just before.
    /// So each layer with a script gets a child for the rest of this frame.
    pub(super) fn watch_scripted_layers(this: &Gd<Self>) {
        if Engine::singleton().is_editor_hint() || this.is_node_ready() {
            return;
        }
        let generator = NodeRef::to(this);
        for mut layer in Self::own_layers(this) {
            // A layer above the generator is ready after it.
            if !has_script(&layer) || layer.is_node_ready() || layer.is_ancestor_of(this) {
                continue;
            }
            let mut herald = Node::new_alloc();
            let generate = any_thread_callable("generate_early", move |_| {
                if let Some(this) = generator.get() {
                    Self::generate_early(&this);
                }
            });
            connect_quietly(
                herald.clone().upcast(),
                "ready",
                &generate,
                ConnectFlags::ONE_SHOT,
            );
            layer
                .add_child_ex(&herald)
                .internal(InternalMode::BACK)
                .done();
            herald.queue_free();
        }
    }

    fn generate_early(this: &Gd<Self>) {
        let scheduler = Self::scheduler(this);
        if !this.is_inside_tree() || this.is_node_ready() || scheduler.requests_begun() > 0 {
            return;
        }
        let node = NodeRef::to(this);
        let seed_before = this.bind().seed;
        scheduler.state.make_due();
        scheduler.generate_if_due();
        if let Some(this) = node.get()
            && scheduler.requests_begun() > 0
        {
            let early = EarlyMap {
                request: scheduler.requests_begun(),
                settings: settings_mark(&this),
                seed_before,
                seed: this.bind().seed,
                layers: layer_states(&this),
            };
            scheduler.early_map.replace(Some(early));
        }
    }
}

impl EarlyMap {
    /// Takes the map away if it has failed, or if a script has changed what it was made from.
    pub(super) fn drop_if_stale(self, this: &Gd<MapGenerator>) {
        let scheduler = MapGenerator::scheduler(this);
        if scheduler.requests_begun() != self.request {
            return;
        }
        let layers = layer_states(this);
        let has_map = scheduler.maps.current().is_some();
        if has_map && self.settings == settings_mark(this) && self.layers == layers {
            return;
        }
        if this.bind().seed == self.seed {
            this.clone().bind_mut().seed = self.seed_before;
        }
        scheduler.forget_map_if_new();
        scheduler.clear();
        for now in layers {
            if let Some(before) = self.layers.iter().find(|before| before.layer == now.layer) {
                now.keep_tiles_added_since(before);
            }
        }
    }
}

impl LayerState {
    /// What a script paints before the generator is ready counts as painted by hand.
    fn keep_tiles_added_since(&self, before: &Self) {
        let Some(mut layer) = self.layer.get() else {
            return;
        };
        let known = BTreeSet::from_iter(&before.tiles);
        for placed in self.tiles.iter().filter(|placed| !known.contains(placed)) {
            put_tile(&mut layer, placed.0, placed.1);
        }
    }
}

fn settings_mark(this: &Gd<MapGenerator>) -> SettingsMark {
    let hash = SettingsHasher::default().hash_of(&this.clone().upcast());
    let own = this.bind();
    (
        hash,
        own.generate_on_ready,
        own.randomize_seed,
        own.remember_as.clone(),
    )
}

fn layer_states(this: &Gd<MapGenerator>) -> Vec<LayerState> {
    let state_of = |layer: Gd<TileMapLayer>| LayerState {
        layer: NodeRef::to(&layer),
        tile_set: layer.get_tile_set(),
        tiles: tiles_on(&layer),
    };
    let layers = MapGenerator::own_layers(this);
    layers.into_iter().map(state_of).collect()
}

/// A legacy TileMap's script counts as that of its layers.
fn has_script(layer: &Gd<TileMapLayer>) -> bool {
    let legacy = layer
        .get_parent()
        .filter(|parent| parent.is_class("TileMap"));
    layer.get_script().is_some() || legacy.is_some_and(|map| map.get_script().is_some())
}
