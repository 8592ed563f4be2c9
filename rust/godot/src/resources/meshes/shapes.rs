//! Measures an item of a MeshLibrary from its triangles.

use godot::classes::MeshLibrary;
use godot::prelude::*;
use mapgen_core::grid::{Cell, Rect};
use mapgen_core::tiles::meshes::{CELL, Face, Shape};

/// A ray misses the exact middle by this many cells, since two triangles often meet there.
const OFF_THE_SEAM: Vector3 = Vector3::new(0.013, 0.0, 0.007);
/// No length is measured beyond this many cells, so that sums of them cannot overflow.
const FARTHEST: real = 1000.0;

type Triangle = [Vector3; 3];

/// `to_cells` takes the item's own space to one in which a cell is 1 wide.
pub(super) fn shape_of(
    library: &Gd<MeshLibrary>,
    item: i32,
    to_cells: Basis,
    level_height: real,
) -> Shape {
    let transform =
        Transform3D::new(to_cells, Vector3::ZERO) * library.get_item_mesh_transform(item);
    let corners = library
        .get_item_mesh(item)
        .map(|mesh| mesh.get_faces())
        .unwrap_or_default();
    let corners: Vec<Vector3> = corners
        .as_slice()
        .iter()
        .map(|&corner| transform * corner)
        .collect();
    let (triangles, _) = corners.as_chunks::<3>();
    let whole_cell = Vector3::new(0.5, 0.0, 0.5);
    let least = corners
        .iter()
        .copied()
        .reduce(Vector3::coord_min)
        .unwrap_or(-whole_cell);
    let most = corners
        .iter()
        .copied()
        .reduce(Vector3::coord_max)
        .unwrap_or(whole_cell);
    let middle = (least + most) / 2.0 + OFF_THE_SEAM;

    let hits = triangles.iter().filter_map(|triangle| {
        let height = height_on(triangle, middle, Vector3::UP)?;
        Some(Face {
            height: length(height),
            looks_up: normal_of(triangle).y > 0.0,
        })
    });
    let mut faces: Vec<Face> = hits.collect();
    faces.sort_unstable();

    let size = most - least;
    let across = if size.x < size.z {
        Vector3::RIGHT
    } else {
        Vector3::BACK
    };
    let knee = Vector3 {
        y: least.y + size.y / 5.0,
        ..middle
    };
    let (center_of_walls, front) = upright_faces(triangles).unwrap_or((middle, Vector3::ZERO));
    Shape {
        name: library.get_item_name(item).to_string(),
        outline: Rect {
            min: from_above(least),
            end: from_above(most),
        },
        bottom: length(least.y),
        top: length(most.y),
        level_height: length(level_height),
        faces,
        center_of_walls: from_above(center_of_walls),
        front: from_above(front),
        has_opening: triangles
            .iter()
            .all(|triangle| height_on(triangle, knee, across).is_none()),
        collides: !library.get_item_shapes(item).is_empty(),
    }
}

/// In the core's units.
pub(super) fn length(cells: real) -> i32 {
    (cells.clamp(-FARTHEST, FARTHEST) * CELL as real).round() as i32
}

pub(super) fn from_above(point: Vector3) -> Cell {
    Cell::new(length(point.x), length(point.z))
}

/// Its length is twice the area. Godot's front faces run clockwise.
fn normal_of(&[a, b, c]: &Triangle) -> Vector3 {
    (c - a).cross(b - a)
}

/// Where the line through `point` along `axis` meets the triangle, as a coordinate on that axis.
fn height_on(triangle: &Triangle, point: Vector3, axis: Vector3) -> Option<real> {
    let [a, b, c] = *triangle;
    let sides =
        [(a, b), (b, c), (c, a)].map(|(from, to)| (to - from).cross(point - from).dot(axis));
    let is_inside = sides.iter().all(|&side| side >= 0.0) || sides.iter().all(|&side| side <= 0.0);
    let normal = normal_of(triangle);
    let slope = normal.dot(axis);
    (is_inside && slope.abs() > 1e-9).then(|| point.dot(axis) + normal.dot(a - point) / slope)
}

/// Their middle and their mean direction, both by area. `None` if there are none.
fn upright_faces(triangles: &[Triangle]) -> Option<(Vector3, Vector3)> {
    let mut area = 0.0;
    let mut middle = Vector3::ZERO;
    let mut direction = Vector3::ZERO;
    for triangle in triangles {
        let sideways = Vector3 {
            y: 0.0,
            ..normal_of(triangle)
        };
        area += sideways.length();
        middle += triangle.iter().sum::<Vector3>() / 3.0 * sideways.length();
        direction += sideways;
    }
    (area > 0.0).then(|| (middle / area, direction / area))
}
