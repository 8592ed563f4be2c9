//! Where a viewer stands on the map.

use godot::prelude::*;
use mapgen_core::Map;
use mapgen_core::grid::{Cell, Rect};
use mapgen_core::map::RoomId;

use crate::engine::NodeRef;
use crate::nodes::following::plane_of;
use crate::view::MapView;

#[derive(Clone, Copy)]
pub(super) struct Footing {
    pub cell: Cell,
    /// The cells that its body touches.
    pub body: Rect,
}

impl Footing {
    pub(super) fn of(viewer: NodeRef<Node>, view: &MapView, map: &Map) -> Option<Self> {
        let geometry = view.surface.geometry()?;
        let viewer = viewer.get()?;
        let cell = geometry.cell_of(&viewer)?;
        let position = geometry.position_of(&viewer)?;
        let to_cells = plane_of(&geometry)?.affine_inverse();
        // From the middle of the cell to the viewer, in cells.
        let offset = to_cells.basis_xform(position - geometry.cell_to_global(cell));
        let half = map.recipe().body_size as real / 2.0 - 0.01;
        let corner_at = |reach: real| {
            let cells_along = |offset: real| (offset.clamp(-1.0, 1.0) + reach).round() as i32;
            Rect::of_cell(cell + Cell::new(cells_along(offset.x), cells_along(offset.y)))
        };
        let body = corner_at(-half).union(corner_at(half));
        Some(Self { cell, body })
    }

    /// The room that it stands in, if its body touches no way out of that.
    pub(super) fn room(self, map: &Map) -> Option<RoomId> {
        let id = map.rooms().id_at(self.cell)?;
        self.is_within(map, |cell| map.rooms().id_at(cell) == Some(id))
            .then_some(id)
    }

    /// Whether it stands in an area, and its body touches no open cell outside.
    pub(super) fn is_within(self, map: &Map, is_inside: impl Fn(Cell) -> bool) -> bool {
        let is_way_out = |cell| map.is_walkable(cell) && !is_inside(cell);
        is_inside(self.cell) && !self.body.cells().any(is_way_out)
    }
}
