//! The rooms whose waiting spawns have appeared, and where those spawns stand.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use super::{CellState, Change, Map, RoomId, RoomVisit, Spawn};

use crate::grid::{Cell, Rect};

/// The most players whose cells are kept for one room.
pub const MAX_ENTRANTS: usize = 64;

/// The free cells between a player and a spawn that appears.
const GAP: i32 = 2;

impl Map {
    pub fn entered_rooms(&self) -> impl Iterator<Item = RoomId> {
        self.changes.entered_rooms.keys().copied()
    }

    pub fn is_cleared(&self, room: RoomId) -> bool {
        self.visit(room).is_some_and(|visit| visit.is_cleared)
    }

    pub(crate) fn visit(&self, room: RoomId) -> Option<&RoomVisit> {
        self.changes.entered_rooms.get(&room)
    }

    /// Whether a save or a delta may say that players on these cells have entered this room.
    pub(crate) fn may_be_entered(&self, room: u32, entrants: &[Cell]) -> bool {
        self.has_border
            && self.room_id(room.into()).is_some()
            && entrants.len() <= MAX_ENTRANTS
            && entrants.iter().all(|&cell| self.bounds().contains(cell))
    }

    pub(crate) fn put_visit(&mut self, room: RoomId, visit: &RoomVisit) {
        let old = self.changes.entered_rooms.insert(room, visit.clone());
        if old.as_ref() != Some(visit) {
            self.changes.uncollected.push(Change::Entered(room));
        }
    }

    /// The cell on which each of a room's waiting spawns appears. It is its own, unless a player
    /// stood near that. Then it is the nearest free one of the room that is far enough.
    pub fn arrival_cells(&self, room: RoomId, waiting: &[&Spawn]) -> Vec<Cell> {
        let far_enough = GAP + self.recipe.body_size / 2 + 1;
        let players = self.visit(room).map_or(&[][..], |visit| &visit.players);
        // Any distance that is far enough is as good as another.
        let distance = |cell: Cell| {
            let offsets = players.iter().map(|&player| player - cell);
            let distances = offsets.map(|offset| offset.x.abs().max(offset.y.abs()));
            distances.fold(far_enough, i32::min)
        };
        let mut free = None;
        let mut cells = Vec::new();
        for spawn in waiting {
            let mut cell = spawn.cell;
            if distance(cell) < far_enough && self.may_appear_elsewhere(spawn) {
                let free: &mut BTreeSet<Cell> = free.get_or_insert_with(|| self.free_cells(room));
                let best = free
                    .iter()
                    .copied()
                    .filter(|&other| distance(other) > distance(spawn.cell))
                    .filter(|&other| self.suits_feature_of(spawn, other))
                    .min_by_key(|&other| (Reverse(distance(other)), other.distance_squared(cell)));
                if let Some(best) = best {
                    free.remove(&best);
                    cell = best;
                }
            }
            cells.push(cell);
        }
        cells
    }

    /// A solid or large spawn has been checked only for its own place, and a door or a key belongs
    /// to its cell.
    fn may_appear_elsewhere(&self, spawn: &Spawn) -> bool {
        !self.recipe.spawn_rules[spawn.rule].blocks_movement
            && spawn.rect.area() == 1
            && spawn.lock.is_none()
            && self.rooms.places.label_at(spawn.cell).is_some()
            && self.generated_state(spawn.cell) == CellState::Floor
    }

    fn suits_feature_of(&self, spawn: &Spawn, cell: Cell) -> bool {
        self.recipe.spawn_rules[spawn.rule].on_feature.is_empty()
            || self.feature_id(cell) == self.feature_id(spawn.cell)
    }

    fn free_cells(&self, room: RoomId) -> BTreeSet<Cell> {
        self.rooms
            .cells(room)
            .filter(|&cell| {
                self.move_cost(cell) > 0 && !self.has_spawn_in(Rect::of_cell(cell), false)
            })
            .collect()
    }
}
