//! Internal layers that are painted in place of the targets: for each chunk of an endless world,
//! and for the preview.
//!
//! A TileMapLayer stores 16-bit coordinates. A chunk's layers count from its own corner, and are
//! moved into place. As children of the generator's layers, they keep those layers' order,
//! transform and material.

use godot::classes::TileMapLayer;
use godot::classes::node::InternalMode;
use godot::prelude::*;
use mapgen_core::tiles::schedule::Blocks;

use super::layer_look::{LayerLook, Properties, copy_tile_script};
use super::layer_spec::{EXTRA, discard};
use super::tile_writer::TileWriter;
use crate::engine::{NodeRef, all_children, vacate_name};
use crate::view::LayerSpec;

/// Makes copies of one map's layers.
pub(crate) struct LayerTemplates {
    specs: Vec<LayerSpec>,
    /// One for each host.
    looks: Vec<LayerLook>,
    copies_scripts: bool,
}

/// For each host that has changed: the index of its first spec, and the changed properties.
pub(crate) type LayerChanges = Vec<(usize, Properties)>;

impl LayerTemplates {
    /// For chunks. Empties the layers, and gives them their TileSets.
    pub(crate) fn claim(specs: &[LayerSpec]) -> Self {
        let hosts = specs.iter().filter(|spec| !spec.is_extra()).cloned();
        TileWriter::new(hosts.collect(), Blocks::SQUARE, None).claim(false);
        Self {
            copies_scripts: true,
            ..Self::of(specs)
        }
    }

    /// For the preview. Leaves the layers as they are.
    pub(crate) fn of(specs: &[LayerSpec]) -> Self {
        let mut looks: Vec<LayerLook> = Vec::new();
        for spec in specs {
            let is_known = looks.iter().any(|look| look.host == spec.host);
            if !is_known && let Some(host) = spec.host.get() {
                looks.push(LayerLook::of(&host));
            }
        }
        Self {
            specs: specs.to_vec(),
            looks,
            copies_scripts: false,
        }
    }

    /// What the game has changed on the hosts since the last call.
    pub(crate) fn changes(&self) -> LayerChanges {
        let mut changes = LayerChanges::new();
        for look in &self.looks {
            let Some(spec) = self.specs.iter().position(|spec| spec.host == look.host) else {
                continue;
            };
            let properties = look.changes();
            if !properties.is_empty() {
                changes.push((spec, properties));
            }
        }
        changes
    }

    /// Adds a copy called `name` to each host. `offset` gives its position, in the host's own
    /// space.
    pub(crate) fn copies(
        &self,
        name: &str,
        offset: impl Fn(&Gd<TileMapLayer>) -> Vector2,
    ) -> LayerCopies {
        let mut copies = Vec::new();
        for look in &self.looks {
            let Some(host) = look.host.get() else {
                continue;
            };
            if let Some(copy) = self.add_copy(look, name, offset(&host)) {
                copies.push((look.host, copy));
            }
        }
        let on_copy = |spec: &LayerSpec| {
            let host = copies
                .iter()
                .find(|(host, _)| *host == spec.host)
                .map(|&(_, copy)| copy);
            LayerSpec {
                host: host.unwrap_or_default(),
                ..spec.clone()
            }
        };
        LayerCopies {
            specs: self.specs.iter().map(on_copy).collect(),
        }
    }

    fn add_copy(
        &self,
        look: &LayerLook,
        name: &str,
        position: Vector2,
    ) -> Option<NodeRef<TileMapLayer>> {
        let host = look.host.get()?;
        let mut layer = look.new_layer();
        layer.set_name(name);
        layer.set_tile_set(host.get_tile_set().as_ref());
        layer.set_position(position);
        layer.set_meta(EXTRA, &true.to_variant());
        if self.copies_scripts {
            copy_tile_script(&host, &mut layer);
        }

        // Tall tiles overlap the chunk behind them, so chunks are drawn from back to front.
        let mut host = host.upcast::<Node>();
        let others = all_children(&host).filter(|child| child.has_meta(EXTRA));
        let places =
            others.filter_map(|child| Some(child.try_cast::<Node2D>().ok()?.get_position()));
        let behind = places
            .filter(|other| (other.y, other.x) < (position.y, position.x))
            .count();
        let added = NodeRef::to(&layer);
        vacate_name(&host, &layer);
        host.add_child_ex(&layer)
            .force_readable_name(true)
            .internal(InternalMode::FRONT)
            .done();
        look.host.get()?.move_child(&added.get()?, behind as i32);
        Some(added)
    }
}

/// The layers go when this is dropped.
pub(crate) struct LayerCopies {
    pub specs: Vec<LayerSpec>,
}

impl LayerCopies {
    pub(crate) fn apply(&self, changes: &LayerChanges) {
        for (spec, properties) in changes {
            let Some(mut layer) = self.specs[*spec].host.get() else {
                continue;
            };
            for (name, value) in properties {
                layer.set(name, value);
            }
        }
    }
}

impl Drop for LayerCopies {
    fn drop(&mut self) {
        for spec in &self.specs {
            if let Some(layer) = spec.host.get() {
                discard(layer.upcast());
            }
        }
    }
}
