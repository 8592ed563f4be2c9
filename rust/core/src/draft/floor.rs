//! The floor of a draft: digging it, filling it in again, and where a body can get to.

use super::Draft;
use crate::grid::{BitGrid, Cell, Rect};
use crate::search::{connected_parts, walking};

/// The kind of a floor cell decides which room it will belong to, if any.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum FloorKind {
    /// The floor of a built room.
    Room,
    /// Free-form floor, which the survey cuts into chambers.
    Organic,
    /// Corridors and doorways. A cell that is organic as well counts as organic.
    Corridor,
}

impl FloorKind {
    pub(crate) const ALL: [Self; 3] = [Self::Room, Self::Organic, Self::Corridor];

    pub(crate) fn organic_or_corridor(is_organic: bool) -> Self {
        if is_organic {
            Self::Organic
        } else {
            Self::Corridor
        }
    }
}

pub(super) struct DraftFloor {
    pub rooms: BitGrid,
    pub organic: BitGrid,
    pub corridors: BitGrid,
    pub keep_out: BitGrid,
    /// What the player of a side view gets to, once its footholds stand.
    pub in_reach_by_jumps: Option<BitGrid>,
}

impl DraftFloor {
    pub(super) fn new(size: Cell) -> Self {
        Self {
            rooms: BitGrid::new(size),
            organic: BitGrid::new(size),
            corridors: BitGrid::new(size),
            keep_out: BitGrid::new(size),
            in_reach_by_jumps: None,
        }
    }

    #[inline]
    fn of_kind(&mut self, kind: FloorKind) -> &mut BitGrid {
        match kind {
            FloorKind::Room => &mut self.rooms,
            FloorKind::Organic => &mut self.organic,
            FloorKind::Corridor => &mut self.corridors,
        }
    }
}

impl Draft {
    pub(crate) fn room_floor(&self) -> &BitGrid {
        &self.floor.rooms
    }

    pub(crate) fn organic(&self) -> &BitGrid {
        &self.floor.organic
    }

    /// With the doorways. It may overlap the organic floor, which has the tunnels of caves.
    pub(crate) fn corridors(&self) -> &BitGrid {
        &self.floor.corridors
    }

    /// The floor of every kind. It has the secret passages, and lacks features that cannot be walked.
    pub(crate) fn floor(&self) -> BitGrid {
        let mut floor = self.floor.rooms.clone();
        floor.add(&self.floor.organic);
        floor.add(&self.floor.corridors);
        floor
    }

    /// The cells that must not be dug: built rooms with their walls, and what the mask forbids.
    /// Only [`Draft::open`] leads through a room's wall.
    pub(crate) fn keep_out(&self) -> &BitGrid {
        &self.floor.keep_out
    }

    /// Whether the border and the mask allow floor there. It says nothing of the wall that would be
    /// left beside other floor.
    pub(crate) fn is_diggable(&self, rect: Rect) -> bool {
        self.context.inner.encloses(rect) && !self.floor.keep_out.any_in(rect)
    }

    /// Makes floor. Like the other ways to dig, it checks nothing: ask [`Draft::is_diggable`]
    /// first.
    #[inline]
    pub(crate) fn dig(&mut self, kind: FloorKind, rect: Rect) {
        self.floor.of_kind(kind).fill(rect);
    }

    /// `cells` has the size of the map.
    pub(crate) fn dig_cells(&mut self, kind: FloorKind, cells: &BitGrid) {
        self.floor.of_kind(kind).add(cells);
    }

    /// `patch` is a smaller grid, whose cell (0, 0) lies at `corner`.
    pub(crate) fn dig_patch(&mut self, kind: FloorKind, patch: &BitGrid, corner: Cell) {
        self.floor.of_kind(kind).paste(patch, corner, true);
    }

    /// Takes away the floor of one kind. A cell that has no other becomes rock again.
    pub(crate) fn fill_in(&mut self, kind: FloorKind, rect: Rect) {
        self.floor.of_kind(kind).erase(rect);
    }

    pub(crate) fn fill_in_cells(&mut self, kind: FloorKind, cells: &BitGrid) {
        self.floor.of_kind(kind).remove(cells);
    }

    pub(crate) fn fill_in_patch(&mut self, kind: FloorKind, patch: &BitGrid, corner: Cell) {
        self.floor.of_kind(kind).paste(patch, corner, false);
    }

    pub(crate) fn fill_in_all_but(&mut self, kind: FloorKind, kept: &BitGrid) {
        self.floor.of_kind(kind).keep(kept);
    }

    /// Organic layouts dig without looking, so what they dug in [`Draft::keep_out`] is taken back.
    pub(crate) fn fill_in_forbidden_organic(&mut self) {
        self.floor.organic.remove(&self.floor.keep_out);
    }

    /// The top left cell of each place on `floor` where a body can stand.
    pub(crate) fn body_positions(&self, floor: BitGrid) -> BitGrid {
        let mut positions = floor.square_corners(self.body_size());
        for &cell in self.closed_off() {
            positions.set(cell, false);
        }
        positions
    }

    /// Settles what is in reach in a side view, with the `ground` that footholds lead to. Spikes that
    /// are laid later would stop a walking body, but not one that jumps.
    pub(crate) fn settle_reach(&mut self, ground: &BitGrid) {
        let mut in_reach = self.floor_in_reach();
        in_reach.add(ground);
        self.floor.in_reach_by_jumps = Some(in_reach);
    }

    /// The floor that a body can get to. The rest is nooks and cracks.
    pub(crate) fn floor_in_reach(&self) -> BitGrid {
        if let Some(in_reach) = &self.floor.in_reach_by_jumps {
            return in_reach.shared_with(&self.floor());
        }
        let body = self.body_size();
        let parts = connected_parts(&walking(&self.body_positions(self.floor())));
        let area_of_part_at = |&position: &Cell| {
            let part = parts.runs.label_at(position)?;
            Some(parts.areas[part as usize])
        };
        // A wide body has several positions on the start, and they may lie in different parts.
        let on_start = self.ends.settled_start.and_then(|start| {
            let positions = Rect::of_cell(start).overlapping_squares(body);
            positions.cells().max_by_key(area_of_part_at)
        });
        let reached = match on_start {
            Some(position) => parts.around(position, self.size()),
            None => parts.largest(self.size()),
        };
        reached.squares(body)
    }
}
