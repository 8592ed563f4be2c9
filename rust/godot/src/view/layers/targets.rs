//! Finds the layers that a generator paints, and lends them TileSets.

use std::collections::HashSet;

use godot::classes::node::InternalMode;
use godot::classes::{GridMap, TileMapLayer, TileSet};
use godot::prelude::*;

use crate::engine::all_children;
use crate::resources::ExampleScene;

/// Marks the layer that a generator paints when it is given none.
const INTERNAL: &str = "_map_generator_internal";
/// Holds the instance id of a TileSet that the layer did not come with, and that a later theme may
/// replace.
const LENT: &str = "_map_generator_lent";
/// Marks a sketch's layer, which must not become the floor's when `sketch_layer` is emptied or set
/// to another.
pub(crate) const SKETCH_LAYER: &str = "_map_generator_sketch";

pub(crate) struct TargetLayers {
    pub floor: Gd<TileMapLayer>,
    pub wall: Option<Gd<TileMapLayer>>,
    pub decor: Option<Gd<TileMapLayer>>,
    /// The layers below the generator, which an example may name.
    children: Vec<Gd<TileMapLayer>>,
}

impl TargetLayers {
    /// The layer of a painted `sketch` is never one of them.
    pub(crate) fn of(
        generator: &Gd<Node>,
        [floor, wall, decor]: [Option<Gd<TileMapLayer>>; 3],
        sketch: Option<Gd<TileMapLayer>>,
    ) -> Self {
        let mut nodes: Array<_> = generator
            .get_children()
            .iter_shared()
            .filter(|child| !child.has_meta(SKETCH_LAYER))
            .collect();
        if let Some(sketch) = sketch {
            nodes.erase(&sketch.upcast::<Node>());
        }
        let children = nodes.iter_shared().flat_map(layers_of_child).collect();
        Self {
            floor: floor.unwrap_or_else(|| Self::default_floor(generator, &nodes)),
            wall,
            decor,
            children,
        }
    }

    /// Each layer that gets painted, once. The floor layer comes first.
    pub(crate) fn all(&self, example: Option<&ExampleScene>) -> Vec<Gd<TileMapLayer>> {
        let for_example = example
            .and_then(|example| self.layers_like(example))
            .unwrap_or_default();
        distinct(self.named().chain(for_example))
    }

    /// The layers that the generator was given, and those below it, each once.
    pub(crate) fn with_children(&self) -> Vec<Gd<TileMapLayer>> {
        distinct(self.named().chain(self.children.clone()))
    }

    /// The generator's own layer for each of the example's, if it has them all: one with that name
    /// and TileSet.
    pub(crate) fn layers_like(&self, example: &ExampleScene) -> Option<Vec<Gd<TileMapLayer>>> {
        let mut found = Vec::new();
        for wanted in &example.layers {
            if !wanted.is_in_place {
                return None;
            }
            // An example's only layer may go on the floor layer whatever its name, if both are
            // drawn in the same order.
            let stands_in = |layer: &Gd<TileMapLayer>| {
                let order = (layer.get_z_index(), layer.is_y_sort_enabled());
                example.layers.len() == 1
                    && *layer == self.floor
                    && order == (wanted.z_index, wanted.is_y_sorted)
            };
            let layer = self.with_children().into_iter().find(|layer| {
                own_tile_set(layer).as_ref() == Some(&wanted.tiles.tile_set)
                    && (layer.get_name() == wanted.name.as_str() || stands_in(layer))
                    && !found.contains(layer)
            });
            found.push(layer?);
        }
        Some(found)
    }

    fn named(&self) -> impl Iterator<Item = Gd<TileMapLayer>> {
        [
            Some(self.floor.clone()),
            self.wall.clone(),
            self.decor.clone(),
        ]
        .into_iter()
        .flatten()
    }

    /// The layer to paint when `floor_layer` is not set.
    fn default_floor(generator: &Gd<Node>, children: &Array<Gd<Node>>) -> Gd<TileMapLayer> {
        let found = children
            .iter_shared()
            .filter(|child| !child.is_queued_for_deletion())
            .flat_map(layers_of_child)
            .next();
        found.unwrap_or_else(|| internal_layer(generator))
    }
}

/// The generator's first child GridMap, unless a tile layer comes before it.
pub(crate) fn first_grid_under(
    generator: &Gd<Node>,
    sketch: Option<Gd<TileMapLayer>>,
) -> Option<Gd<GridMap>> {
    let sketch = sketch.map(Gd::upcast::<Node>);
    let is_target = |child: &Gd<Node>| {
        let shows_cells = ["GridMap", "TileMapLayer", "TileMap"]
            .into_iter()
            .any(|class| child.is_class(class));
        shows_cells
            && !child.is_queued_for_deletion()
            && !child.has_meta(SKETCH_LAYER)
            && Some(child) != sketch.as_ref()
    };
    let first = generator.get_children().iter_shared().find(is_target)?;
    first.is_class("GridMap").then(|| first.cast())
}

/// Finds or adds the generator's internal layer, which is drawn below its children.
pub(crate) fn internal_layer(generator: &Gd<Node>) -> Gd<TileMapLayer> {
    let marked = all_children(generator).find(|child| child.has_meta(INTERNAL));
    if let Some(layer) = marked.and_then(|child| child.try_cast().ok()) {
        return layer;
    }
    let mut layer = TileMapLayer::new_alloc();
    layer.set_name("Tiles");
    layer.set_meta(INTERNAL, &true.to_variant());
    layer.set_use_parent_material(true);
    generator
        .clone()
        .add_child_ex(&layer)
        .force_readable_name(true)
        .internal(InternalMode::FRONT)
        .done();
    layer
}

/// The layer's TileSet, unless that was only lent to it.
pub(crate) fn own_tile_set(layer: &Gd<TileMapLayer>) -> Option<Gd<TileSet>> {
    let tile_set = layer.get_tile_set()?;
    let is_lent =
        layer.has_meta(LENT) && layer.get_meta(LENT) == tile_set.instance_id().to_variant();
    if is_lent { None } else { Some(tile_set) }
}

pub(crate) fn lend_tile_set(layer: &mut Gd<TileMapLayer>, tile_set: &Gd<TileSet>) {
    if layer.get_tile_set().as_ref() != Some(tile_set) {
        layer.set_meta(LENT, &tile_set.instance_id().to_variant());
        // A legacy TileMap hands its own TileSet to its internal layers, so it must get the new
        // one.
        let mut holder = match layer.get_parent() {
            Some(parent) if is_legacy(&parent) && is_internal_child(&parent, layer) => parent,
            _ => layer.clone().upcast(),
        };
        holder.set("tile_set", &tile_set.to_variant());
    }
}

/// The child itself if it is a layer, or the layers inside it if it is a legacy TileMap.
fn layers_of_child(child: Gd<Node>) -> Vec<Gd<TileMapLayer>> {
    let nodes = if is_legacy(&child) {
        all_children(&child).collect()
    } else {
        vec![child]
    };
    nodes
        .into_iter()
        .filter_map(|node| node.try_cast().ok())
        .collect()
}

fn distinct(layers: impl Iterator<Item = Gd<TileMapLayer>>) -> Vec<Gd<TileMapLayer>> {
    let mut seen = HashSet::new();
    layers
        .filter(|layer| seen.insert(layer.instance_id()))
        .collect()
}

fn is_legacy(node: &Gd<Node>) -> bool {
    node.is_class("TileMap")
}

/// `get_children` leaves internal children out.
fn is_internal_child(parent: &Gd<Node>, layer: &Gd<TileMapLayer>) -> bool {
    !parent.get_children().contains(layer)
}
