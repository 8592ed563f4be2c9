//! Internal layers that are painted in place of the targets: for each chunk of an endless world,
//! and for the preview.
//!
//! A TileMapLayer stores 16-bit coordinates. A chunk's layers count from its own corner, and are
//! moved into place. As children of the generator's layers, they keep those layers' order,
//! transform and material.

use std::rc::Rc;

use godot::classes::TileMapLayer;
use godot::classes::node::InternalMode;
use godot::prelude::*;
use mapgen_core::tiles::schedule::Blocks;

use super::layer_look::{LayerLook, Properties, copy_tile_script};
use super::layer_spec::{EXTRA, discard};
use super::own_cells::OwnCells;
use super::tile_writer::TileWriter;
use crate::engine::{NodeLabels, NodeRef, all_children, vacate_name};
use crate::view::LayerSpec;
use crate::view::precise::PrecisePoint;

/// Makes copies of one map's layers.
pub(crate) struct LayerTemplates {
    specs: Vec<LayerSpec>,
    /// One for each host.
    looks: Vec<LayerLook>,
    copies_scripts: bool,
    /// What the hosts had before the chunks came over them.
    pub own_cells: Rc<[OwnCells]>,
}

/// For each host that has changed: the index of its first spec, and the changed properties.
pub(crate) type LayerChanges = Vec<(usize, Properties)>;

impl LayerTemplates {
    /// For chunks. Takes any map off the layers, and gives them their TileSets.
    pub(crate) fn claim(specs: &[LayerSpec]) -> Self {
        let hosts = specs.iter().filter(|spec| !spec.is_extra()).cloned();
        let writer = TileWriter::new(hosts.collect(), Blocks::SQUARE, None, None);
        writer.claim(false);
        Self {
            copies_scripts: true,
            own_cells: writer.own_cells(),
            ..Self::new(specs, LayerLook::with_script_of)
        }
    }

    /// For the preview. Leaves the layers as they are.
    pub(crate) fn of(specs: &[LayerSpec]) -> Self {
        Self::new(specs, LayerLook::of)
    }

    /// Puts back the hosts' cells that chunks have covered.
    pub(crate) fn give_back(&self) {
        for own in self.own_cells.iter() {
            own.give_back();
        }
    }

    fn new(specs: &[LayerSpec], look_of: fn(&Gd<TileMapLayer>) -> LayerLook) -> Self {
        let mut looks: Vec<LayerLook> = Vec::new();
        for spec in specs {
            let is_known = looks.iter().any(|look| look.host == spec.host);
            if !is_known && let Some(host) = spec.host.get() {
                looks.push(look_of(&host));
            }
        }
        Self {
            specs: specs.to_vec(),
            looks,
            copies_scripts: false,
            own_cells: Rc::default(),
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
        offset: impl Fn(&Gd<TileMapLayer>) -> PrecisePoint,
    ) -> LayerCopies {
        let mut copies = Vec::new();
        let mut holders = Vec::new();
        for look in &self.looks {
            let Some(host) = look.host.get() else {
                continue;
            };
            let position = offset(&host);
            let mut copy = self.new_copy(look, &host, name);
            copies.push((look.host, NodeRef::to(&copy)));
            // Far out, one node cannot hold the position. The copy then lies in an empty layer, and
            // makes up for the rounding of that one's position.
            let rest = (position - position.rounded().into()).rounded();
            if rest != Vector2::ZERO {
                let mut holder = look.new_layer();
                holder.set_name(name);
                holder.set_meta(EXTRA, &true.to_variant());
                copy.set_position(rest);
                holder.add_child(&copy);
                holders.push(NodeRef::to(&holder));
                copy = holder;
            }
            copy.set_position(position.rounded());
            add_in_drawing_order(look.host, copy);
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
            holders,
        }
    }

    fn new_copy(&self, look: &LayerLook, host: &Gd<TileMapLayer>, name: &str) -> Gd<TileMapLayer> {
        let mut layer = look.new_layer();
        layer.set_name(name);
        layer.set_tile_set(host.get_tile_set().as_ref());
        layer.set_meta(EXTRA, &true.to_variant());
        if self.copies_scripts {
            NodeLabels::of_layer(host).put_on(&mut layer);
            copy_tile_script(host, &mut layer);
        }
        layer
    }
}

/// Tall tiles overlap the chunk behind them, so chunks are drawn from back to front.
fn add_in_drawing_order(host: NodeRef<TileMapLayer>, layer: Gd<TileMapLayer>) {
    let Some(mut parent) = host.get().map(Gd::upcast::<Node>) else {
        layer.free();
        return;
    };
    let position = layer.get_position();
    let others = all_children(&parent).filter(|child| child.has_meta(EXTRA));
    let places = others.filter_map(|child| Some(child.try_cast::<Node2D>().ok()?.get_position()));
    let behind = places
        .filter(|other| (other.y, other.x) < (position.y, position.x))
        .count();
    let added = NodeRef::to(&layer);
    vacate_name(&parent, &layer);
    parent
        .add_child_ex(&layer)
        .force_readable_name(true)
        .internal(InternalMode::FRONT)
        .done();
    if let Some(mut host) = host.get()
        && let Some(added) = added.get()
    {
        host.move_child(&added, behind as i32);
    }
}

/// The layers go when this is dropped.
pub(crate) struct LayerCopies {
    pub specs: Vec<LayerSpec>,
    /// The empty layers that far copies lie in.
    holders: Vec<NodeRef<TileMapLayer>>,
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
        let copies = self.specs.iter().map(|spec| spec.host);
        for layer in copies.chain(self.holders.iter().copied()) {
            if let Some(layer) = layer.get() {
                discard(layer.upcast());
            }
        }
    }
}
