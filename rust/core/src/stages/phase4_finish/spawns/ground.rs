//! What the spawn rules need to know of the map, worked out once for all of them.

use super::gravity::Gravity;
use crate::grid::{BitGrid, Cell, Grid, Rect};
use crate::jumping::Footing;
use crate::map::{Map, RoomId};
use crate::recipe::{Placement, SpawnRule};
use crate::search::{OpenWhere, distance_map, walking};

pub(crate) struct SpawnGround<'a> {
    pub map: &'a Map,
    /// The floor of all rooms and corridors, without the secret doors.
    pub floor: BitGrid,
    /// Keys, the start, the exit and the porches of gates.
    pub landmarks: BitGrid,
    /// `None` for a map that is seen from above.
    pub(super) gravity: Option<Gravity>,
    /// `None` in a chunk, and if no rule has a `min_start_distance`.
    near_start: Option<StepsFromStart>,
}

/// The steps from the start to the cells near it.
struct StepsFromStart {
    start: Cell,
    /// -1 where no walk within the grid leads.
    steps: Grid<i32>,
    /// The map cell of the grid's cell (0, 0).
    corner: Cell,
}

impl<'a> SpawnGround<'a> {
    /// `start_distance` is the largest `min_start_distance` of any rule.
    pub(super) fn new(map: &'a Map, footing: Option<Box<Footing>>, start_distance: i32) -> Self {
        let mut landmarks = BitGrid::new(map.bounds().size());
        if let Some(ends) = map.ends() {
            landmarks.set(ends.start, true);
            landmarks.set(ends.exit, true);
        }
        for lock in map.locks() {
            landmarks.set(lock.key, true);
        }
        for gate in map.gates() {
            landmarks.fill(gate.porch);
        }

        let mut floor = BitGrid::new(map.bounds().size());
        for &run in map.rooms().places.all() {
            floor.fill_run(run);
        }
        // The steps are counted while the secret doors are still part of the floor.
        let near_start = match map.ends() {
            Some(ends) if start_distance > 0 => {
                Some(StepsFromStart::measure(ends.start, start_distance, &floor))
            }
            _ => None,
        };
        for secret in map.secret_doors() {
            floor.erase(secret.passage);
        }
        Self {
            map,
            floor,
            landmarks,
            gravity: footing.map(|footing| Gravity::new(*footing)),
            near_start,
        }
    }

    /// The cells within the rule's `clearance` of a spawn. In a side view, they end at the ground or
    /// the ceiling that holds it.
    pub(super) fn clearance_around(&self, rect: Rect, rule: &SpawnRule) -> Rect {
        let mut around = rect.grown(rule.clearance);
        match rule.placement {
            _ if self.gravity.is_none() => {}
            Placement::Air => {}
            Placement::Ceiling => around.min.y = rect.min.y,
            _ => around.end.y = rect.end.y,
        }
        around
    }

    /// The room's centre or, in a side view, the ground nearest to that.
    pub(super) fn middle_of(&self, room: RoomId) -> Cell {
        let on_ground = self
            .gravity
            .as_ref()
            .and_then(|gravity| gravity.middle_of(self.map, room));
        on_ground.unwrap_or(self.map.rooms()[room].center)
    }

    /// Whether the cell is at least `distance` steps from the start.
    pub(super) fn is_far_from_start(&self, cell: Cell, distance: i32) -> bool {
        let Some(near) = &self.near_start else {
            return true;
        };
        if near.start.manhattan(cell) >= distance {
            return true;
        }
        match near.steps[cell - near.corner] {
            // The walk to such floor leaves the grid, so it is long enough. No walk leads onto deep
            // water, so there only the straight distance counts, and that was too short.
            -1 => self.map.rooms().places.label_at(cell).is_some(),
            steps => steps >= distance,
        }
    }
}

impl StepsFromStart {
    fn measure(start: Cell, reach: i32, floor: &BitGrid) -> Self {
        let bounds = Rect::of_cell(start)
            .grown(reach.min(i16::MAX.into()))
            .intersection(floor.bounds());
        let ground = OpenWhere {
            bounds,
            is_open: |cell| bounds.contains(cell) && floor.has(cell),
        };
        Self {
            start,
            steps: distance_map(&walking(&ground), &[start], &[]),
            corner: bounds.min,
        }
    }
}
