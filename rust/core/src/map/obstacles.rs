//! Whether something solid would be in the way. Spawns, decor and `is_reserved` all ask.
//!
//! Each test looks only at the cells around the obstacle. It may refuse a harmless place, but never
//! allows a bad one.

use super::{CellState, Map, RoomId};
use crate::grid::{Cell, Rect, Side};
use crate::search::{OpenWhere, is_sole_passage, walking};

/// One of the body positions that surround those which an obstacle takes away.
struct RingPosition {
    position: Cell,
    /// Whether a body can stand there.
    is_free: bool,
    /// A corner of the ring touches the lost positions only diagonally.
    is_corner: bool,
}

impl Map {
    /// Whether something solid on this cell would be in the player's way. In a side view, a jump
    /// may need any cell.
    pub fn is_reserved(&self, cell: Cell) -> bool {
        self.recipe.is_side_view()
            || self.is_reserved_among(cell, self.state(cell), |other| self.is_passable(other))
    }

    /// Like [`Map::is_reserved`], but the caller tells the cell's state and which cells are
    /// passable, so that it can ask about the map as it was generated.
    pub(crate) fn is_reserved_among(
        &self,
        cell: Cell,
        state: CellState,
        is_passable: impl Fn(Cell) -> bool + Copy,
    ) -> bool {
        if !is_passable(cell) {
            return false;
        }
        let body = self.recipe.body_size;
        let obstacle = Rect::of_cell(cell);
        let passable = OpenWhere {
            bounds: self.bounds(),
            is_open: is_passable,
        };
        state != CellState::Floor
            || self.has_landmark_in(obstacle)
            || self.is_threshold(cell)
            || self.has_secret_door_in(obstacle.grown(1))
            || is_sole_passage(&walking(&passable), cell)
            || (body > 1 && !self.lets_body_pass(obstacle, body, is_passable))
    }

    /// Whether a square of `body` cells still gets to every room and landmark once `obstacle` is
    /// blocked.
    pub(crate) fn lets_body_pass(
        &self,
        obstacle: Rect,
        body: i32,
        is_free: impl Fn(Cell) -> bool,
    ) -> bool {
        // Every cell that a body covers while it overlaps the obstacle.
        let affected = obstacle.grown(body - 1);
        if self.has_landmark_in(affected)
            || self.has_door_of_lock_in(affected.grown(1))
            || self.has_secret_door_in(affected.grown(1))
        {
            return false;
        }

        // All free positions beside the lost ones must lie on one unbroken way round.
        let ring = ring_around(obstacle.overlapping_squares(body), body, is_free);
        let mut ways_round = ring
            .split(|step| !step.is_free)
            .filter(|way| way.iter().any(|step| !step.is_corner));
        let Some(way) = ways_round.next() else {
            return false;
        };
        if ways_round.next().is_some() {
            return false;
        }

        // That way must still enter each room that a lost position did.
        let rooms_under = |area: Rect| area.cells().filter_map(|cell| self.rooms.id_at(cell));
        let mut at_risk: Vec<RoomId> = rooms_under(affected).collect();
        at_risk.sort_unstable();
        at_risk.dedup();
        let is_reached = |room| {
            way.iter()
                .any(|step| rooms_under(Rect::square(step.position, body)).any(|id| id == room))
        };
        at_risk.into_iter().all(is_reached)
    }

    /// Whether the area holds the start, the exit, a key or a part of a gate's porch.
    fn has_landmark_in(&self, area: Rect) -> bool {
        self.ends
            .is_some_and(|ends| area.contains(ends.start) || area.contains(ends.exit))
            || self.locks.iter().any(|lock| area.contains(lock.key))
            || self.gates.iter().any(|gate| area.intersects(gate.porch))
    }

    fn has_door_of_lock_in(&self, area: Rect) -> bool {
        let mut doors = self.locks.iter().flat_map(|lock| &lock.doors);
        doors.any(|&door| area.contains(door))
    }

    fn has_secret_door_in(&self, area: Rect) -> bool {
        self.secret_doors
            .iter()
            .any(|secret| area.intersects(secret.passage))
    }
}

/// The body positions around the `lost` ones, clockwise. The list begins at a blocked one, if there
/// is any, so that no stretch of free positions wraps round its end.
fn ring_around(lost: Rect, body: i32, is_free: impl Fn(Cell) -> bool) -> Vec<RingPosition> {
    let mut ring = Vec::new();
    let mut position = lost.min - Cell::splat(1);
    for side in Side::ALL {
        for step in 0..=lost.beside(side).area() {
            ring.push(RingPosition {
                position,
                is_free: Rect::square(position, body).cells().all(&is_free),
                is_corner: step == 0,
            });
            position = position + side.clockwise().step();
        }
    }
    if let Some(first_blocked) = ring.iter().position(|step| !step.is_free) {
        ring.rotate_left(first_blocked);
    }
    ring
}
