//! Gives the navigation node one region for each move cost in each block. As nodes,
//! they show under Visible Navigation.

use std::collections::{BTreeMap, BTreeSet};
use std::mem::discriminant;

use godot::classes::node::InternalMode;

use godot::prelude::*;
use mapgen_core::grid::Cell;
use mapgen_core::navigation::Patch;

use super::space::{Placement, Space};
use crate::engine::NodeRef;

#[derive(Default)]
pub(super) struct RegionNodes {
    /// Each block's regions, by their move cost.
    by_block: BTreeMap<Cell, BTreeMap<u32, NodeRef<Node>>>,
    placement: Placement,
    /// Takes cells to a region's own coordinates. It is applied to the vertices.
    shape: Transform2D,
    layers: u32,
    changes: NodeChanges,
}

/// The regions that have yet to enter the tree or to be freed.
#[derive(Default)]
pub(super) struct NodeChanges {
    added: Vec<NodeRef<Node>>,
    removed: Vec<NodeRef<Node>>,
}

impl NodeChanges {
    pub(super) fn apply(self, parent: NodeRef<Node>) {
        // The engine removes a last child fastest.
        for region in self.removed.into_iter().rev().filter_map(NodeRef::get) {
            region.free();
        }
        for region in self.added.into_iter().filter_map(NodeRef::get) {
            match parent.get() {
                Some(mut parent) => parent
                    .add_child_ex(&region)
                    .internal(InternalMode::BACK)
                    .done(),
                None => region.free(),
            }
        }
    }
}

impl RegionNodes {
    /// Whether the regions still hold for this placement and shape, which they do if the map was only
    /// turned or moved.
    pub(super) fn has_shape_of(&self, (placement, shape): (Placement, Transform2D)) -> bool {
        let axes = [(shape.a, self.shape.a), (shape.b, self.shape.b)];
        discriminant(&placement) == discriminant(&self.placement)
            && axes
                .iter()
                .all(|(new, old)| new.distance_to(*old) < 1e-5 * old.length())
    }

    /// Gives all regions this place and these navigation layers. Returns whether anything changed.
    pub(super) fn configure(
        &mut self,
        (placement, shape): (Placement, Transform2D),
        layers: u32,
        space: &Space,
    ) -> bool {
        if !self.has_shape_of((placement, shape)) {
            self.shape = shape;
            self.clear();
        } else if (placement, layers) == (self.placement, self.layers) {
            return false;
        }
        self.placement = placement;
        self.layers = layers;
        let regions = self.by_block.values().flat_map(BTreeMap::values);
        for mut region in regions.filter_map(|region| region.get()) {
            region.set("navigation_layers", &layers.to_variant());
            placement.apply(&mut region, space);
        }
        true
    }

    /// Gives a block's regions the patch's polygons. A block with none has no region.
    pub(super) fn put(&mut self, block: Cell, patch: &Patch, space: &Space) {
        let mut old = self.by_block.remove(&block).unwrap_or_default();
        for &cost in BTreeSet::from_iter(&patch.costs) {
            let known = old.remove(&cost).and_then(NodeRef::get);
            let mut region = known.unwrap_or_else(|| self.new_region(block, cost, space));
            let vertices = patch
                .vertices
                .iter()
                .map(|&[x, y]| self.shape * Vector2::new(x as real, y as real));
            let of_cost = patch
                .polygons
                .iter()
                .zip(&patch.costs)
                .filter(|&(_, &own)| own == cost);
            self.placement.set_polygons(
                &mut region,
                vertices,
                of_cost.map(|(indices, _)| indices.as_slice()),
                space,
            );
            let regions = self.by_block.entry(block).or_default();
            regions.insert(cost, NodeRef::to(&region));
        }
        self.changes.removed.extend(old.into_values());
    }

    pub(super) fn clear(&mut self) {
        for regions in std::mem::take(&mut self.by_block).into_values() {
            self.changes.removed.extend(regions.into_values());
        }
    }

    pub(super) fn take_node_changes(&mut self) -> NodeChanges {
        std::mem::take(&mut self.changes)
    }

    fn new_region(&mut self, block: Cell, cost: u32, space: &Space) -> Gd<Node> {
        let mut region = self.placement.new_region();
        region.set_name(&format!("Region_{}_{}_cost_{cost}", block.x, block.y));
        region.set("travel_cost", &cost.to_variant());
        region.set("top_level", &true.to_variant());
        region.set("navigation_layers", &self.layers.to_variant());
        self.placement.apply(&mut region, space);
        // Blocks share whole edges. The search for merely close ones is quadratic, and could bridge
        // a wall.
        region.set("use_edge_connections", &false.to_variant());
        // From Godot 4.5 each region is built on a thread of its own, and neighbours would arrive
        // apart.
        let mut server = space.server.clone();
        let method = "region_set_use_async_iterations";
        if server.has_method(method) {
            server.call(method, vslice![region.call("get_rid", &[]), false]);
        }
        self.changes.added.push(NodeRef::to(&region));
        region
    }
}
