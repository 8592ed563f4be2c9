//! Takes the steps of the schedule, and takes them back.

use super::{CHOICES_FOR_CRUCIAL_ROOM, LayoutSearch, NO_LINK, PROPOSALS, Progress};
use crate::foundation::Rng;
use crate::grid::Cell;
use crate::stages::flow::corridor::{Corridor, route};
use crate::stages::flow::layout::RoomProposal;
use crate::stages::flow::plan::{link_of, reversed};
use crate::stages::flow::schedule::ScheduleStep;

/// A link that finds no place counts as a failure of this many of the rooms that lead to it. When
/// those rooms are placed again, they get longer corridors.
const ANCESTORS_COUNTED: usize = 5;

impl<'a> Progress<'a> {
    /// Takes the next step. `None` if it finds no place, which leaves the layout as it was.
    pub(super) fn advance(&mut self, rng: &mut Rng) -> Option<()> {
        let Some(step) = self.next_step() else {
            return self.place_root(rng);
        };
        let plan = self.search.plan;
        let outcome = if !step.places_a_room() {
            self.join(step)
        } else if let Some(pins) = self.search.pins
            && plan.head(step.arc) == plan.exit
        {
            self.place_pinned_exit(step, pins.exit, rng)
        } else {
            self.place_room(step, rng)
        };
        if outcome.is_none() {
            self.count_miss(step);
        }
        outcome
    }

    /// After a failed step, takes back the room that its link leaves, and every step since. The
    /// more `setbacks` there have been, the earlier the ancestor that it may go back to instead.
    pub(super) fn back_up(&mut self, setbacks: i32, rng: &mut Rng) {
        let LayoutSearch { plan, schedule, .. } = *self.search;
        let generations = rng.index(1 + setbacks as usize / 3);
        let Some(failed) = self.next_step() else {
            return;
        };
        let mut room = plan.tail(failed.arc);
        for _ in 0..generations {
            room = self.parents[room].unwrap_or(room);
        }
        let placed_by = schedule
            .steps
            .iter()
            .position(|step| plan.head(step.arc) == room && step.places_a_room());
        // No step places the root. To take that back is to keep nothing.
        let extents_kept = placed_by.map_or(0, |step| step + 1);
        while self.extents.len() > extents_kept {
            self.take_back();
        }
    }

    /// `None` while the root has yet to be placed.
    fn next_step(&self) -> Option<&'a ScheduleStep> {
        let index = self.extents.len().checked_sub(1)?;
        Some(&self.search.schedule.steps[index])
    }

    fn count_miss(&mut self, step: &ScheduleStep) {
        self.misses[link_of(step.arc)] += 1;
        let tail = self.search.plan.tail(step.arc);
        let ancestors = std::iter::successors(Some(tail), |&room| self.parents[room]);
        for room in ancestors.take(ANCESTORS_COUNTED) {
            self.failures_below[room] += 1;
        }
    }

    /// Undoes the latest step, or the placing of the root.
    fn take_back(&mut self) {
        let LayoutSearch { plan, schedule, .. } = *self.search;
        self.extents.pop();
        let Some(step) = self.next_step() else {
            self.layout.rooms[schedule.root] = None;
            return;
        };
        self.layout.corridors[link_of(step.arc)] = None;
        if step.places_a_room() {
            self.layout.rooms[plan.head(step.arc)] = None;
        }
    }

    fn place_root(&mut self, rng: &mut Rng) -> Option<()> {
        let root = self.search.schedule.root;
        let pin = self.search.pins.map_or(Cell::default(), |pins| pins.start);
        let obstacles = self.obstacles(self.search.space);
        let room = (0..PROPOSALS)
            .map(|attempt| self.room_around(root, pin, attempt, rng))
            .find(|room| self.fits(room, &[], NO_LINK, &obstacles))?;
        self.extents.push(self.extent_with(Some(&room), &[]));
        self.layout.rooms[root] = Some(room);
        Some(())
    }

    fn place_room(&mut self, step: &ScheduleStep, rng: &mut Rng) -> Option<()> {
        let RoomProposal { room, corridor } = self.best_proposal(step, rng)?;
        let extent = self.extent_with(Some(&room), &corridor.parts);
        self.extents.push(extent);
        self.layout.rooms[self.search.plan.head(step.arc)] = Some(room);
        self.layout.corridors[link_of(step.arc)] = Some((step.arc, corridor));
        Some(())
    }

    /// Puts the exit room on its pin, and searches for the way there.
    fn place_pinned_exit(&mut self, step: &ScheduleStep, pin: Cell, rng: &mut Rng) -> Option<()> {
        let LayoutSearch { plan, space, .. } = *self.search;
        let from = self.layout.door(plan, step.arc)?;
        let obstacles = self.layout.obstacles(space, |_, door| door.mouth);
        let with_nearest_door = (0..PROPOSALS)
            .map(|attempt| self.room_around(plan.exit, pin, attempt, rng))
            .filter(|room| self.fits(room, &[], link_of(step.arc), &obstacles))
            .take(CHOICES_FOR_CRUCIAL_ROOM)
            .min_by_key(|room| room.door(reversed(step.arc)).anchor.manhattan(from.anchor))?;
        self.layout.rooms[plan.exit] = Some(with_nearest_door);
        let outcome = self.join(step);
        if outcome.is_none() {
            self.layout.rooms[plan.exit] = None;
        }
        outcome
    }

    /// Lays a link between two rooms that are placed.
    fn join(&mut self, step: &ScheduleStep) -> Option<()> {
        let plan = self.search.plan;
        let corridor = self.find_route(step)?;
        // A corridor that closes a loop the wrong way round encloses the rest of the layout, and
        // not the loop's face.
        if let Some(chain) = &step.chain
            && !step.places_a_room()
            && self.layout.turns_around(plan, &chain.face) + corridor.turns != 4
        {
            return None;
        }
        let room = self.layout.rooms[plan.head(step.arc)].as_ref();
        let extent = self.extent_with(room, &corridor.parts);
        if !self.is_within_map(extent) {
            return None;
        }
        self.layout.corridors[link_of(step.arc)] = Some((step.arc, corridor));
        self.extents.push(extent);
        Some(())
    }

    /// A corridor between the step's two doors. The more often the link has found no place, the
    /// longer the corridor may be.
    fn find_route(&self, step: &ScheduleStep) -> Option<Corridor> {
        let LayoutSearch {
            plan,
            width,
            wall,
            spread,
            ..
        } = *self.search;
        let link = link_of(step.arc);
        let from = self.layout.door(plan, step.arc)?;
        let to = self.layout.door(plan, reversed(step.arc))?;
        let distance = from.anchor.manhattan(to.anchor);
        let mut limit = self.pitch * (5 + self.misses[link] + 2 * spread) / 3;
        // Trying again cannot bring the doors nearer if they lead to a pinned exit, or if their
        // chain has no room of its own. Any distance must then do.
        let is_distance_fixed =
            step.places_a_room() || step.chain.as_ref().is_some_and(|chain| chain.length == 1);
        if is_distance_fixed {
            limit += 2 * distance;
        }
        let detour = (limit - distance) / 2;
        if detour < 0 {
            return None;
        }
        let mouths = from.mouth.union(to.mouth);
        let window = mouths.grown(detour).intersection(self.usable_space());
        let obstacles = self.obstacles(window.grown(width + wall));
        let grid = obstacles.route_grid(window, link, width, wall);
        route(&grid, from, to, width, limit)
    }
}
