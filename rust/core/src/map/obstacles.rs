//! Whether something solid would be in the way. Spawns, decor and `is_reserved` all ask.
//!
//! Each test looks only at the cells around the obstacle. It may refuse a harmless place, but never allows a bad one.

use super::{CellState, Map, RoomId};
use crate::grid::{Cell, Rect, Side};
use crate::search::{OpenWhere, is_sole_passage, walking};

impl Map {
    /// Whether something solid on this cell would be in the player's way.
    pub fn is_reserved(&self, cell: Cell) -> bool {
        self.is_reserved_among(cell, self.state(cell), |other| self.is_passable(other))
    }

    /// The same question, for a cell in this `state` among other cells than today's.
    pub(crate) fn is_reserved_among(
        &self,
        cell: Cell,
        state: CellState,
        is_passable: impl Fn(Cell) -> bool + Copy,
    ) -> bool {
        let body = self.recipe.body_size;
        let passable = OpenWhere {
            bounds: self.bounds(),
            is_open: is_passable,
        };
        is_passable(cell)
            && (state != CellState::Floor
                || self.has_landmark_in(Rect::of_cell(cell))
                || self.rooms.is_threshold(cell)
                || self
                    .secret_doors
                    .iter()
                    .any(|secret| secret.passage.grown(1).contains(cell))
                || is_sole_passage(&walking(&passable), cell)
                || body > 1 && !self.lets_body_pass(Rect::of_cell(cell), body, is_passable))
    }

    /// Whether a square of `body` cells still gets to every room and landmark once `obstacle` is blocked.
    pub(crate) fn lets_body_pass(
        &self,
        obstacle: Rect,
        body: i32,
        is_free: impl Fn(Cell) -> bool,
    ) -> bool {
        let lost = obstacle.overlapping_squares(body);
        let touches_lock = || {
            self.locks
                .iter()
                .flat_map(|lock| &lock.doors)
                .any(|&door| obstacle.grown(body).contains(door))
                || self
                    .secret_doors
                    .iter()
                    .any(|secret| obstacle.grown(body).intersects(secret.passage))
        };
        if self.has_landmark_in(obstacle.grown(body - 1)) || touches_lock() {
            return false;
        }
        // The positions around the lost ones, clockwise, and whether each shares a side with them.
        let mut ring = Vec::new();
        let mut position = lost.min - Cell::splat(1);
        for side in Side::ALL {
            for step in 0..=lost.beside(side).area() {
                ring.push((
                    position,
                    Rect::square(position, body).cells().all(&is_free),
                    step > 0,
                ));
                position = position + side.clockwise().step();
            }
        }
        let first_blocked = ring.iter().position(|&(_, fits, _)| !fits).unwrap_or(0);
        ring.rotate_left(first_blocked);
        let mut ways_round = ring
            .split(|&(_, fits, _)| !fits)
            .filter(|way| way.iter().any(|&(.., beside)| beside));
        let (Some(way), None) = (ways_round.next(), ways_round.next()) else {
            return false;
        };

        let rooms_under = |area: Rect| area.cells().filter_map(|cell| self.rooms.id_at(cell));
        let mut at_risk: Vec<RoomId> = rooms_under(obstacle.grown(body - 1)).collect();
        at_risk.sort_unstable();
        at_risk.dedup();
        let is_reached = |room| {
            way.iter()
                .any(|&(at, ..)| rooms_under(Rect::square(at, body)).any(|id| id == room))
        };
        at_risk.into_iter().all(is_reached)
    }

    /// Whether the area holds the start, the exit or a key.
    fn has_landmark_in(&self, area: Rect) -> bool {
        self.ends
            .is_some_and(|ends| area.contains(ends.start) || area.contains(ends.exit))
            || self.locks.iter().any(|lock| area.contains(lock.key))
    }
}
