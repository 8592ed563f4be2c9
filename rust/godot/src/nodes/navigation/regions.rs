//! Gives the navigation node one NavigationRegion2D for each move cost in each block. As nodes,
//! they show under Visible Navigation.

use std::collections::{BTreeMap, BTreeSet};

use godot::classes::node::InternalMode;
use godot::classes::{NavigationPolygon, NavigationRegion2D, NavigationServer2D};
use godot::prelude::*;
use mapgen_core::grid::Cell;
use mapgen_core::navigation::Patch;

use crate::engine::NodeRef;

#[derive(Default)]
pub(super) struct RegionNodes {
    /// Each block's regions, by their move cost.
    by_block: BTreeMap<Cell, BTreeMap<u32, NodeRef<NavigationRegion2D>>>,
    /// The regions' transform only turns and moves them, since Godot 4.4 drops a skew or a
    /// mirroring there.
    placement: Transform2D,
    /// Takes cells to a region's own coordinates. It is applied to the vertices.
    shape: Transform2D,
    layers: u32,
    changes: NodeChanges,
}

/// The regions that have yet to enter the tree or to be freed.
#[derive(Default)]
pub(super) struct NodeChanges {
    added: Vec<NodeRef<NavigationRegion2D>>,
    removed: Vec<NodeRef<NavigationRegion2D>>,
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
    /// Whether the vertices still hold for `plane`, which they do if it was only turned or moved.
    pub(super) fn has_shape_of(&self, plane: Transform2D) -> bool {
        let (_, shape) = split(plane);
        [(shape.a, self.shape.a), (shape.b, self.shape.b)]
            .iter()
            .all(|(new, old)| new.distance_to(*old) < 1e-5 * old.length())
    }

    /// Gives all regions this plane and these navigation layers. Returns whether anything changed.
    pub(super) fn configure(&mut self, plane: Transform2D, layers: u32) -> bool {
        let (placement, shape) = split(plane);
        if !self.has_shape_of(plane) {
            self.shape = shape;
        } else if (placement, layers) == (self.placement, self.layers) {
            return false;
        }
        self.placement = placement;
        self.layers = layers;
        let regions = self.by_block.values().flat_map(BTreeMap::values);
        for mut region in regions.filter_map(|region| region.get()) {
            region.set_navigation_layers(layers);
            region.set_transform(placement);
            // The node would tell the server only in its next physics step.
            NavigationServer2D::singleton().region_set_transform(region.get_rid(), placement);
        }
        true
    }

    /// Gives a block's regions the patch's polygons. A block with none has no region.
    pub(super) fn put(&mut self, block: Cell, patch: &Patch, raster_size: f32) {
        let mut old = self.by_block.remove(&block).unwrap_or_default();
        for &cost in BTreeSet::from_iter(&patch.costs) {
            let known = old.remove(&cost).and_then(NodeRef::get);
            let mut region = known.unwrap_or_else(|| self.new_region(block, cost));
            region.set_navigation_polygon(&self.polygon_of(patch, cost, raster_size));
            let regions = self.by_block.entry(block).or_default();
            regions.insert(cost, NodeRef::to(&region));
        }
        self.changes.removed.extend(old.into_values());
    }

    /// The part of a patch that has one cost.
    fn polygon_of(&self, patch: &Patch, cost: u32, raster_size: f32) -> Gd<NavigationPolygon> {
        let mut polygon = NavigationPolygon::new_gd();
        let vertices = patch
            .vertices
            .iter()
            .map(|&[x, y]| self.shape * Vector2::new(x as real, y as real));
        polygon.set_vertices(&vertices.collect());
        polygon.set_cell_size(raster_size);
        for (indices, &own_cost) in patch.polygons.iter().zip(&patch.costs) {
            if own_cost == cost {
                polygon.add_polygon(&indices.as_slice().into());
            }
        }
        polygon
    }

    pub(super) fn clear(&mut self) {
        for regions in std::mem::take(&mut self.by_block).into_values() {
            self.changes.removed.extend(regions.into_values());
        }
    }

    pub(super) fn take_node_changes(&mut self) -> NodeChanges {
        std::mem::take(&mut self.changes)
    }

    fn new_region(&mut self, block: Cell, cost: u32) -> Gd<NavigationRegion2D> {
        let mut region = NavigationRegion2D::new_alloc();
        region.set_name(&format!("Region_{}_{}_cost_{cost}", block.x, block.y));
        region.set_travel_cost(cost as f32);
        region.set_as_top_level(true);
        region.set_transform(self.placement);
        region.set_navigation_layers(self.layers);
        // Blocks share whole edges. The search for merely close ones is quadratic, and could bridge
        // a wall.
        region.set_use_edge_connections(false);
        // From Godot 4.5 each region is built on a thread of its own, and neighbours would arrive
        // apart.
        let mut server = NavigationServer2D::singleton();
        let method = "region_set_use_async_iterations";
        if server.has_method(method) {
            server.call(method, vslice![region.get_rid(), false]);
        }
        self.changes.added.push(NodeRef::to(&region));
        region
    }
}

/// Splits `plane` into a placement, which only turns and moves, and the shape that is left.
fn split(plane: Transform2D) -> (Transform2D, Transform2D) {
    let placement = Transform2D::from_angle_origin(plane.a.angle(), plane.origin);
    let upright = |axis: Vector2| axis.rotated(-plane.a.angle());
    let shape = Transform2D::from_cols(upright(plane.a), upright(plane.b), Vector2::ZERO);
    (placement, shape)
}

pub(super) fn navigation_map(node: &Node2D) -> Rid {
    node.get_world_2d()
        .map_or(Rid::Invalid, |world| world.get_navigation_map())
}

/// The distance in pixels below which the engine may take two vertices for one.
pub(super) fn raster_size(node: &Node2D) -> f32 {
    NavigationServer2D::singleton().map_get_cell_size(navigation_map(node))
}
