//! The part of the map that one layout fills, and what it should build there.

use crate::draft::Draft;
use crate::foundation::{CancelFlag, Ratio, Seed};
use crate::grid::{BitGrid, Cell, Rect};
use crate::stages::prefab_site::PrefabCopy;

/// The cells that one layout may fill.
pub(crate) struct ZoneArea<'a> {
    pub(super) zone: usize,
    pub(super) cells: BitGrid,
    pub(super) bounds: Rect,
    /// How many rooms a layout of built rooms aims for.
    pub(super) rooms: usize,
    /// The prefabs that this zone should get. A layout may place some, and the prefab stage places
    /// the rest.
    pub(super) prefabs: Vec<PrefabCopy<'a>>,
    /// The fixed start and exit, where they lie in this zone and have no room yet.
    pub(super) ends: Vec<Cell>,
    /// Whether the required prefabs will be packed over this layout, which must then leave them a
    /// way out.
    pub(super) will_pack_prefabs: bool,
    pub(super) seed: Seed,
    pub(super) cancelled: CancelFlag,
}

impl ZoneArea<'_> {
    /// The part of the bounds where a built room may have floor.
    pub(super) fn room_bounds(&self, draft: &Draft) -> Rect {
        self.bounds.intersection(draft.context().room_area)
    }

    /// Whether a room can have its floor in `rect`, with `gap` cells of rock to any other room.
    pub(super) fn has_space(&self, draft: &Draft, rect: Rect, gap: i32) -> bool {
        // The other rooms' walls are part of the gap, and `keep_out` includes them.
        let surroundings = rect.grown(gap - draft.wall_thickness());
        if draft.keep_out().any_in(surroundings) || !draft.context().room_area.encloses(rect) {
            return false;
        }
        if draft.zone_areas().len() == 1 {
            self.bounds.encloses(rect)
        } else {
            self.cells.all_in(rect)
        }
    }

    /// The area's cell that is nearest to the middle of its bounds.
    pub(super) fn center(&self) -> Cell {
        let middle = self.bounds.center();
        if self.cells.has(middle) {
            return middle;
        }
        self.cells
            .cells()
            .min_by_key(|cell| cell.distance_squared(middle))
            .unwrap_or(middle)
    }

    /// How many cells an organic layout digs. Even a coverage of 0 leaves space for a start and an
    /// exit.
    pub(super) fn floor_cells(&self, coverage: Ratio) -> i64 {
        let all_cells = self.cells.count();
        coverage.of(all_cells).max(9).min(all_cells)
    }
}
