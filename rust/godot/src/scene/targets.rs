//! The layers that a generator paints, and the TileSets that it lends them.

use godot::classes::node::InternalMode;
use godot::classes::{TileMapLayer, TileSet};
use godot::prelude::*;

/// Marks the layer that a generator paints when it is given none.
const INTERNAL: &str = "_map_generator_internal";
/// Holds the instance id of a TileSet that the layer did not come with, and that a later theme may replace.
const LENT: &str = "_map_generator_lent";

pub(crate) struct Targets {
    pub floor: Gd<TileMapLayer>,
    pub wall: Option<Gd<TileMapLayer>>,
    pub decor: Option<Gd<TileMapLayer>>,
}

impl Targets {
    /// Each layer once, the floor's first.
    pub(crate) fn all(self) -> Vec<Gd<TileMapLayer>> {
        let mut layers = vec![self.floor];
        for layer in [self.wall, self.decor].into_iter().flatten() {
            if !layers.contains(&layer) {
                layers.push(layer);
            }
        }
        layers
    }

    /// The layer to paint when `floor_layer` is not set.
    pub(crate) fn default_floor(generator: &Gd<Node>) -> Gd<TileMapLayer> {
        let layer_of = |child: Gd<Node>| match is_legacy(&child) {
            true => all_children(&child).find_map(|inner| inner.try_cast().ok()),
            false => child.try_cast().ok(),
        };
        let children = generator.get_children();
        let found = children.iter_shared().filter(|child| !child.is_queued_for_deletion()).find_map(layer_of);
        found.unwrap_or_else(|| internal_layer(generator))
    }
}

/// Finds or adds the generator's internal layer, which is drawn below its children.
pub(crate) fn internal_layer(generator: &Gd<Node>) -> Gd<TileMapLayer> {
    let marked = all_children(generator).find(|child| child.has_meta(INTERNAL));
    marked.and_then(|child| child.try_cast().ok()).unwrap_or_else(|| {
        let mut layer = TileMapLayer::new_alloc();
        layer.set_name("Tiles");
        layer.set_meta(INTERNAL, &true.to_variant());
        layer.set_use_parent_material(true);
        generator.clone().add_child_ex(&layer).internal(InternalMode::FRONT).done();
        layer
    })
}

/// The layer's TileSet, unless that was only lent to it.
pub(super) fn own_tile_set(layer: &Gd<TileMapLayer>) -> Option<Gd<TileSet>> {
    let lent = layer.has_meta(LENT).then(|| layer.get_meta(LENT));
    layer.get_tile_set().filter(|tile_set| lent != Some(tile_set.instance_id().to_variant()))
}

pub(super) fn lend_tile_set(layer: &mut Gd<TileMapLayer>, tile_set: &Gd<TileSet>) {
    if layer.get_tile_set().as_ref() != Some(tile_set) {
        layer.set_meta(LENT, &tile_set.instance_id().to_variant());
        // A legacy TileMap hands its own TileSet to its layers.
        let legacy = layer.get_parent().filter(|parent| is_legacy(parent) && !is_listed(parent, layer));
        legacy.unwrap_or_else(|| layer.clone().upcast()).set("tile_set", &tile_set.to_variant());
    }
}

pub(crate) fn all_children(node: &Gd<Node>) -> impl Iterator<Item = Gd<Node>> {
    node.get_children_ex().include_internal(true).done().iter_shared().collect::<Vec<_>>().into_iter()
}

fn is_legacy(node: &Gd<Node>) -> bool {
    node.is_class("TileMap")
}

fn is_listed(parent: &Gd<Node>, layer: &Gd<TileMapLayer>) -> bool {
    parent.get_children().contains(layer)
}
