//! What earlier spawns have taken, and so where another may still stand.

use super::ground::SpawnGround;
use crate::grid::{BitGrid, Cell, Rect, Side};
use crate::map::CellState;
use crate::recipe::{Placement, SpawnRule};
use crate::search::{OpenWhere, is_sole_passage, walking};

pub(crate) struct Occupancy<'a> {
    ground: &'a SpawnGround<'a>,
    /// The cells of the spawns that share their cell with no other such spawn.
    pub occupied: BitGrid,
    /// The cells within the clearance of a spawn.
    pub kept_clear: BitGrid,
    /// The cells of the spawns that block movement.
    pub blocked: BitGrid,
    /// Those of them whose rule is not arranged. They have no front, so any side may be the last.
    pub frontless: BitGrid,
    /// The fronts of furniture and the aisles between it, where nothing solid may stand.
    pub kept_open: BitGrid,
}

impl<'a> Occupancy<'a> {
    pub(super) fn new(ground: &'a SpawnGround<'a>) -> Self {
        let size = ground.floor.size();
        Self {
            ground,
            occupied: BitGrid::new(size),
            kept_clear: BitGrid::new(size),
            blocked: BitGrid::new(size),
            frontless: BitGrid::new(size),
            kept_open: BitGrid::new(size),
        }
    }

    pub(super) fn allows(&self, rule: &SpawnRule, cell: Cell) -> bool {
        if rule.takes_space() && (self.occupied.has(cell) || self.kept_clear.has(cell)) {
            return false;
        }
        if rule.clearance != 0 && !self.has_clearance(cell, rule) {
            return false;
        }
        let blocks_floor = rule.blocks_movement && self.ground.floor.has(cell);
        match &self.ground.gravity {
            _ if !blocks_floor => true,
            Some(_) => !self.kept_open.has(cell),
            None => self.can_block(cell),
        }
    }

    /// The last test of a side view, since a solid thing that passes it changes the terrain.
    pub(super) fn try_to_set(&self, rule: &SpawnRule, rect: Rect) -> bool {
        let is_on_floor = self.ground.floor.any_in(rect);
        let Some(gravity) = self
            .ground
            .gravity
            .as_ref()
            .filter(|_| is_on_floor && rule.blocks_movement)
        else {
            return true;
        };
        !rect.cells().any(|cell| self.ground.map.is_threshold(cell)) && gravity.try_to_block(rect)
    }

    pub(super) fn take(&mut self, rule: &SpawnRule, cell: Cell) {
        if rule.takes_space() {
            self.occupied.set(cell, true);
        }
        if rule.blocks_movement {
            self.blocked.set(cell, true);
            self.frontless.set(cell, true);
        }
        if rule.clearance > 0 {
            self.kept_clear
                .fill(self.ground.clearance_around(Rect::of_cell(cell), rule));
        }
    }

    /// Takes away a solid thing that is not placed after all.
    pub(super) fn unblock(&mut self, rect: Rect) {
        self.blocked.erase(rect);
        if let Some(gravity) = &self.ground.gravity
            && self.ground.floor.any_in(rect)
        {
            gravity.undo(rect);
        }
    }

    /// Whether the cell is floor with nothing solid on it.
    pub(super) fn is_free(&self, cell: Cell) -> bool {
        self.ground.floor.has(cell) && !self.blocked.has(cell)
    }

    /// Which way a spawn of a rule that is not arranged faces, once all spawns stand.
    pub(super) fn facing_at(&self, rule: &SpawnRule, cell: Cell) -> Side {
        let is_by_wall = rule.placement == Placement::ByWall;
        if (!is_by_wall && !rule.blocks_movement) || self.ground.gravity.is_some() {
            return Side::Down;
        }
        let has_wall_behind = |side: Side| self.ground.map.is_wall_beside(cell, side.opposite());
        let faults = |&side: &Side| {
            (
                !self.is_free(cell + side.step()),
                is_by_wall && !has_wall_behind(side),
            )
        };
        let sides = [Side::Down, Side::Right, Side::Left, Side::Up];
        sides.into_iter().min_by_key(faults).unwrap_or(Side::Down)
    }

    /// Whether there is free floor all round. A clearance also keeps off the landmarks, or a later
    /// rule could not put the player, stairs or a key there.
    fn has_clearance(&self, cell: Cell, rule: &SpawnRule) -> bool {
        let landmarks = &self.ground.landmarks;
        let around = self.ground.clearance_around(Rect::of_cell(cell), rule);
        self.ground.floor.all_in(around)
            && !self.occupied.any_in(around)
            && (landmarks.has(cell) || !landmarks.any_in(around))
    }

    /// Whether all floor, and every blocking spawn, can still be walked up to with `cell` blocked.
    fn can_block(&self, cell: Cell) -> bool {
        let map = self.ground.map;
        let body = map.recipe().body_size;
        let is_locked = |other: Cell| map.state(other) == CellState::LockedDoor;
        let is_free = |other: Cell| self.ground.floor.has(other) && !self.blocked.has(other);
        let stays_free = |other: Cell| other != cell && is_free(other);

        if !map.bounds().grown(-body).contains(cell)
            || self.kept_open.has(cell)
            || map.is_reserved(cell)
            || cell.neighbors().into_iter().any(is_locked)
        {
            return false;
        }
        let unlocked = OpenWhere {
            bounds: map.bounds(),
            is_open: |other| is_free(other) && !is_locked(other),
        };
        if is_sole_passage(&walking(&unlocked), cell) {
            return false;
        }
        if body > 1 && !map.lets_body_pass(Rect::of_cell(cell), body, stays_free) {
            return false;
        }
        let stays_reachable = |spawn: Cell| spawn.neighbors().into_iter().any(stays_free);
        let mut spawns_beside = cell
            .neighbors()
            .into_iter()
            .filter(|&other| self.blocked.has(other));
        stays_reachable(cell) && spawns_beside.all(stays_reachable)
    }
}

/// Fills the cells that are nearer than `radius` to `center`, row by row.
pub(super) fn fill_disc(cells: &mut BitGrid, center: Cell, radius: i32) {
    for dy in 1 - radius..radius {
        let reach = (radius * radius - dy * dy - 1).isqrt();
        cells.fill(Rect::of_cell(center + Cell::new(0, dy)).grown_by(Cell::new(reach, 0)));
    }
}
