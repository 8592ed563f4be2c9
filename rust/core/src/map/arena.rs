//! Where a fight takes place: a room, and the few cells outside it that join its parts.
//!
//! The only way past a solid spawn, or the only one for a wide body, may lead through the next
//! chamber. A seal on the room's own edge would cut that way, and so divide the room.

use std::collections::{BTreeSet, VecDeque};

use super::{CellState, Map, RoomId};
use crate::grid::{Cell, Grid, Rect};
use crate::search::{Exits, OpenWhere, distance_map, walking};

/// A way that leads further than this from the room's bounds is not taken in.
const FARTHEST_DETOUR: i32 = 48;

/// It follows from the map as generated, so it is the same on every machine and after loading.
#[derive(Clone, Debug)]
pub struct Arena {
    pub room: RoomId,
    /// Its cells outside the room.
    pub(super) detours: BTreeSet<Cell>,
    pub bounds: Rect,
}

impl Arena {
    pub fn of(map: &Map, room: RoomId) -> Self {
        let rect = map.rooms[room].rect;
        let body = map.recipe.body_size;
        let mut detours = BTreeSet::new();
        if map.recipe.revision.seals_keep_rooms_whole() {
            if map.has_spawn_in(rect, true) {
                DetourSearch::new(map, room, 1).add_to(&mut detours);
            }
            if body > 1 {
                DetourSearch::new(map, room, body).add_to(&mut detours);
            }
        }
        let bounds = detours
            .iter()
            .copied()
            .map(Rect::of_cell)
            .fold(rect, Rect::union);
        Self {
            room,
            detours,
            bounds,
        }
    }

    pub fn contains(&self, map: &Map, cell: Cell) -> bool {
        map.rooms.id_at(cell) == Some(self.room) || self.detours.contains(&cell)
    }

    /// The cells just outside it, which a seal closes where they are open. Some come twice.
    pub fn rim(&self, map: &Map) -> Vec<Cell> {
        let inside = map
            .rooms
            .cells(self.room)
            .chain(self.detours.iter().copied());
        inside
            .flat_map(Cell::neighbors)
            .filter(|&cell| !self.contains(map, cell))
            .collect()
    }

    /// The cells that the player's body can now get onto from `from`, without leaving the arena.
    pub fn reach(&self, map: &Map, from: Cell) -> BTreeSet<Cell> {
        if let Some(flight) = map.flight() {
            return map.jumping_reach(&flight, from, |cell| self.bounds.contains(cell));
        }
        let cells = self.reach_of_body(map, from, map.recipe.body_size);
        if cells.is_empty() {
            // The player stands where a full body would not fit, so is smaller.
            return self.reach_of_body(map, from, 1);
        }
        cells
    }

    fn reach_of_body(&self, map: &Map, from: Cell, body: i32) -> BTreeSet<Cell> {
        let is_free = |cell| self.contains(map, cell) && (cell == from || map.move_cost(cell) > 0);
        let corners = OpenWhere {
            bounds: self.bounds,
            is_open: |corner| Rect::square(corner, body).cells().all(is_free),
        };
        let sources: Vec<Cell> = Rect::of_cell(from)
            .overlapping_squares(body)
            .cells()
            .collect();
        let steps = distance_map(&walking(&corners), &sources, &[]);
        self.bounds
            .cells()
            .filter(|&corner| steps[corner - self.bounds.min] >= 0)
            .flat_map(|corner| Rect::square(corner, body).cells())
            .collect()
    }
}

/// Walks a square body to every part of a room, with as few steps outside the room as it can. A
/// *position* is the body's top left cell.
struct DetourSearch<'a> {
    map: &'a Map,
    room: RoomId,
    body: i32,
    window: Rect,
    /// For each position of the window that was reached, the one before it. A start has itself.
    came_from: Grid<Option<Cell>>,
    /// The room's cells that the body can get onto, and has not yet.
    uncovered: BTreeSet<Cell>,
    /// The positions wholly in the room that it has not reached yet.
    unreached: BTreeSet<Cell>,
}

impl<'a> DetourSearch<'a> {
    fn new(map: &'a Map, room: RoomId, body: i32) -> Self {
        let window = map.rooms[room]
            .rect
            .grown(FARTHEST_DETOUR)
            .intersection(map.bounds());
        let mut search = Self {
            map,
            room,
            body,
            window,
            came_from: Grid::new(window.size(), None),
            uncovered: BTreeSet::new(),
            unreached: BTreeSet::new(),
        };
        for position in map.rooms[room].rect.overlapping_squares(body).cells() {
            if !search.fits(position) {
                continue;
            }
            if search.is_inside(position) {
                search.unreached.insert(position);
            }
            let under = Rect::square(position, body).cells();
            search
                .uncovered
                .extend(under.filter(|&cell| map.rooms.id_at(cell) == Some(room)));
        }
        search
    }

    fn add_to(mut self, detours: &mut BTreeSet<Cell>) {
        // A second start is in a part that no short way joins to the first.
        while let Some(&start) = self.unreached.first() {
            self.spread_from(start, detours);
        }
    }

    fn spread_from(&mut self, start: Cell, detours: &mut BTreeSet<Cell>) {
        let mut queue = VecDeque::from([(start, start)]);
        while let Some((position, before)) = queue.pop_front() {
            let came_from = &mut self.came_from[position - self.window.min];
            if came_from.is_some() {
                continue;
            }
            *came_from = Some(before);
            let mut is_needed = self.unreached.remove(&position);
            for cell in Rect::square(position, self.body).cells() {
                is_needed |= self.uncovered.remove(&cell);
            }
            if is_needed {
                self.take_in_way_to(position, detours);
            }
            if self.unreached.is_empty() && self.uncovered.is_empty() {
                return;
            }
            let positions = OpenWhere {
                bounds: self.window,
                is_open: |other| self.fits(other),
            };
            walking(&positions).for_each_exit(position, |next, _| {
                // A step within the room costs nothing, so it goes to the front.
                if self.is_inside(next) {
                    queue.push_front((next, position));
                } else {
                    queue.push_back((next, position));
                }
            });
        }
    }

    /// Adds the cells under the way back from `position`, as far as the last position in the room.
    fn take_in_way_to(&self, mut position: Cell, detours: &mut BTreeSet<Cell>) {
        loop {
            let under = Rect::square(position, self.body).cells();
            detours.extend(under.filter(|&cell| !self.is_in_room(cell)));
            match self.came_from[position - self.window.min] {
                Some(before) if !self.is_inside(before) => position = before,
                _ => return,
            }
        }
    }

    fn fits(&self, position: Cell) -> bool {
        let body = Rect::square(position, self.body);
        let is_open = |cell| {
            self.map.was_passable(cell) && self.map.generated_state(cell) != CellState::LockedDoor
        };
        self.window.encloses(body)
            && body.cells().all(is_open)
            && !self.map.has_spawn_in(body, true)
    }

    fn is_inside(&self, position: Cell) -> bool {
        let mut under = Rect::square(position, self.body).cells();
        under.all(|cell| self.is_in_room(cell))
    }

    fn is_in_room(&self, cell: Cell) -> bool {
        self.map.rooms.id_at(cell) == Some(self.room)
    }
}
