//! Puts a spawn's new instance in the middle of its cells, before it is added to its parent.

use godot::prelude::*;
use mapgen_core::Map;
use mapgen_core::grid::{Cell, Rect, Side};
use mapgen_core::map::Spawn;

use crate::engine::{global_transform, global_transform_3d, to_vector};
use crate::resources::{PieceFit, quarter_turns};
use crate::view::origin_shift::place_exactly;
use crate::view::{GridGeometry, TileGeometry};

/// `origin` is the world cell of the map's corner.
pub(super) fn on_tiles(
    node: &mut Gd<Node>,
    parent: &Gd<Node>,
    floor: &TileGeometry,
    Rect { min, end }: Rect,
    origin: Cell,
    fit: Option<PieceFit>,
) {
    let middle = (floor.cell_to_global(min) + floor.cell_to_global(end - Cell::splat(1))) / 2.0;
    let to_parent = global_transform(parent).affine_inverse();
    if node.is_class("Node2D") || node.is_class("Control") {
        node.set("position", &(to_parent * middle).to_variant());
        // Only a chunk can lie far from the parent, and only a stream follows a shift.
        if origin != Cell::default()
            && let Ok(mut node) = node.clone().try_cast::<Node2D>()
        {
            place_exactly(&mut node, global_transform(parent), middle);
        }
    } else if let Ok(mut spatial) = node.clone().try_cast::<Node3D>() {
        let middle = to_vector(min + end + origin * 2).to_vector2() / 2.0;
        let height = spatial.get_position().y;
        spatial.set_position(Vector3::new(middle.x, height, middle.y));
    }
    if let Some(fit) = fit {
        fit.apply(
            node,
            to_parent * floor.transform(),
            floor.tile_set.get_tile_size().to_vector2(),
        );
    }
}

/// The scene's front is +Z, as a model's is. It keeps its own height, turn and scale.
pub(super) fn on_grid(
    node: &Gd<Node>,
    parent: &Gd<Node>,
    floor: &GridGeometry,
    area: Rect,
    facing: Side,
) {
    let Ok(mut node) = node.clone().try_cast::<Node3D>() else {
        return;
    };
    let turn = Transform3D::new(quarter_turns(facing.opposite() as u8), Vector3::ZERO);
    let mut own = node.get_transform();
    own.origin *= Vector3::UP;
    node.set_transform(
        global_transform_3d(parent).affine_inverse() * floor.stand_in(area) * turn * own,
    );
}

/// A door faces through its wall.
pub(super) fn facing_of(spawn: &Spawn, map: &Map) -> Side {
    let is_upright = match spawn.doorway {
        Some(doorway) => doorway.is_upright,
        None => map.is_upright_door(spawn.cell),
    };
    if is_upright && !spawn.facing.is_sideways() {
        Side::Right
    } else {
        spawn.facing
    }
}
