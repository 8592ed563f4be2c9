//! What differs between navigation on a canvas and in 3D. The two servers have the same methods.

use godot::classes::{
    NavigationMesh, NavigationPolygon, NavigationRegion2D, NavigationRegion3D, NavigationServer2D,
    NavigationServer3D,
};
use godot::prelude::*;

use crate::view::Geometry;

/// Where the regions lie. Their transform only turns and moves them, since Godot 4.4 drops a skew or
/// a mirroring there.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Placement {
    Flat(Transform2D),
    Spatial(Transform3D),
}

/// A navigation map, and its server.
#[derive(Clone)]
pub(super) struct Space {
    pub server: Gd<Object>,
    pub map: Rid,
}

impl Default for Placement {
    fn default() -> Self {
        Self::Flat(Transform2D::IDENTITY)
    }
}

impl Placement {
    /// Splits `plane` into a placement, and the shape that is left to apply to the vertices.
    pub(super) fn split(plane: Transform2D, geometry: &Geometry) -> (Self, Transform2D) {
        if let Some(grid) = geometry.grid() {
            return (Self::Spatial(grid.floor_to_global()), plane);
        }
        let placement = Transform2D::from_angle_origin(plane.a.angle(), plane.origin);
        let upright = |axis: Vector2| axis.rotated(-plane.a.angle());
        (
            Self::Flat(placement),
            Transform2D::from_cols(upright(plane.a), upright(plane.b), Vector2::ZERO),
        )
    }

    pub(super) fn new_region(self) -> Gd<Node> {
        match self {
            Self::Flat(_) => NavigationRegion2D::new_alloc().upcast(),
            Self::Spatial(_) => NavigationRegion3D::new_alloc().upcast(),
        }
    }

    pub(super) fn apply(self, region: &mut Gd<Node>, space: &Space) {
        let transform = match self {
            Self::Flat(transform) => transform.to_variant(),
            Self::Spatial(transform) => transform.to_variant(),
        };
        region.set("transform", &transform);
        // The node would tell the server only in its next physics step.
        space.server.clone().call(
            "region_set_transform",
            &[region.call("get_rid", &[]), transform],
        );
    }

    pub(super) fn set_polygons<'a>(
        self,
        region: &mut Gd<Node>,
        vertices: impl Iterator<Item = Vector2>,
        polygons: impl Iterator<Item = &'a [i32]>,
        space: &Space,
    ) {
        if let Self::Flat(_) = self {
            let mut mesh = NavigationPolygon::new_gd();
            mesh.set_vertices(&vertices.collect());
            mesh.set_cell_size(space.setting("cell_size"));
            polygons.for_each(|indices| mesh.add_polygon(&indices.into()));
            region.set("navigation_polygon", &mesh.to_variant());
        } else {
            let mut mesh = NavigationMesh::new_gd();
            mesh.set_vertices(
                &vertices
                    .map(|flat| Vector3::new(flat.x, 0.0, flat.y))
                    .collect(),
            );
            mesh.set_cell_size(space.setting("cell_size"));
            mesh.set_cell_height(space.setting("cell_height"));
            polygons.for_each(|indices| mesh.add_polygon(&indices.into()));
            region.set("navigation_mesh", &mesh.to_variant());
        }
    }
}

impl Space {
    /// The one that regions below `node` join.
    pub(super) fn of(node: &Node2D, geometry: &Geometry) -> Self {
        let (server, map) = if geometry.grid().is_some() {
            let world = node
                .get_viewport()
                .and_then(|viewport| viewport.find_world_3d());
            (
                NavigationServer3D::singleton().upcast(),
                world.map(|world| world.get_navigation_map()),
            )
        } else {
            (
                NavigationServer2D::singleton().upcast(),
                node.get_world_2d().map(|world| world.get_navigation_map()),
            )
        };
        Self {
            server,
            map: map.unwrap_or(Rid::Invalid),
        }
    }

    /// The distance below which the engine may take two vertices for one.
    pub(super) fn raster_size(&self) -> f32 {
        let scale = if self.server.is_class("NavigationServer3D") {
            self.setting("merge_rasterizer_cell_scale")
        } else {
            1.0
        };
        self.setting("cell_size") * scale
    }

    pub(super) fn iteration(&self) -> i64 {
        self.server
            .clone()
            .call("map_get_iteration_id", vslice![self.map])
            .to()
    }

    fn setting(&self, name: &str) -> f32 {
        self.server
            .clone()
            .call(&format!("map_get_{name}"), vslice![self.map])
            .to()
    }
}
