//! Internal layers that are painted in place of the targets: for each chunk of an endless world, and for the preview.
//!
//! A TileMapLayer stores 16-bit coordinates. A chunk's layers count from its own corner, and are moved into
//! place. As children of the generator's layers, they keep those layers' order, transform and material.

use godot::classes::TileMapLayer;
use godot::classes::node::InternalMode;
use godot::prelude::*;

use super::layer_look::{LayerLook, Properties, copy_tile_script};
use super::layer_spec::{EXTRA, discard};
use super::tile_writer::TileWriter;
use crate::engine::{NodeRef, all_children, vacate_name};
use crate::view::LayerSpec;
use mapgen_core::tiles::schedule::Blocks;

/// Makes copies of one map's layers.
pub(crate) struct LayerTemplates {
    specs: Vec<LayerSpec>,
    /// One for each host.
    looks: Vec<LayerLook>,
    copies_scripts: bool,
}

/// For each spec, the properties that have changed on its host.
pub(crate) type LayerChanges = Vec<(usize, Properties)>;

impl LayerTemplates {
    /// For chunks. Empties the layers, and gives them their TileSets.
    pub(crate) fn claim(specs: &[LayerSpec]) -> Self {
        TileWriter::new(
            specs
                .iter()
                .filter(|spec| !spec.is_extra())
                .cloned()
                .collect(),
            Blocks::SQUARE,
            None,
        )
        .claim(false);
        Self {
            copies_scripts: true,
            ..Self::of(specs)
        }
    }

    /// For the preview. Leaves the layers as they are.
    pub(crate) fn of(specs: &[LayerSpec]) -> Self {
        let is_first = |&(index, spec): &(usize, &LayerSpec)| {
            specs[..index].iter().all(|it| it.host != spec.host)
        };
        let hosts = specs
            .iter()
            .enumerate()
            .filter(is_first)
            .filter_map(|(_, spec)| spec.host.get());
        Self {
            specs: specs.to_vec(),
            looks: hosts.map(|host| LayerLook::of(&host)).collect(),
            copies_scripts: false,
        }
    }

    pub(crate) fn changes(&self) -> LayerChanges {
        let spec_of = |look: &LayerLook| self.specs.iter().position(|spec| spec.host == look.host);
        let all = self
            .looks
            .iter()
            .filter_map(|look| Some((spec_of(look)?, look.changes())));
        all.filter(|(_, changes)| !changes.is_empty()).collect()
    }

    /// `offset` is in the layers' own space.
    pub(crate) fn copies(
        &self,
        name: &str,
        offset: impl Fn(&Gd<TileMapLayer>) -> Vector2,
    ) -> LayerCopies {
        let copy = |look: &LayerLook| {
            Some((
                look.host,
                self.add_copy(look, name, offset(&look.host.get()?))?,
            ))
        };
        let copies: Vec<_> = self.looks.iter().filter_map(copy).collect();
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
        for (mut layer, properties) in changes
            .iter()
            .filter_map(|(spec, all)| Some((self.specs[*spec].host.get()?, all)))
        {
            properties
                .iter()
                .for_each(|(name, value)| layer.set(name, value));
        }
    }
}

impl Drop for LayerCopies {
    fn drop(&mut self) {
        self.specs
            .iter()
            .filter_map(|spec| spec.host.get())
            .for_each(|layer| discard(layer.upcast()));
    }
}
