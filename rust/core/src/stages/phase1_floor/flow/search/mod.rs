//! Finds each room of a plan a place, step by step. Where a step finds none, the last few are taken back.
//!
//! A room is the best of some random proposals. The last link of a loop is routed by search.

mod cost;
mod proposals;

use super::corridor::route;
use super::layout::{FlowLayout, Obstacles, PositionedRoom};
use super::plan::{DirectedLink, Plan};
use super::schedule::{Schedule, ScheduleStep};
use super::templates::Template;
use crate::foundation::Rng;
use crate::grid::{Cell, Rect};
use proposals::RoomProposal;

/// The proposals that fit, of which a room takes the best: with no further link, with some, and where much depends on it.
const CHOICES: [usize; 3] = [2, 4, 10];
const PROPOSALS: usize = 32;
/// A miss strains so many of the rooms that lead to it. Placed again, they get longer corridors.
const ANCESTORS_COUNTED: usize = 5;
/// A room with more failures below it than this may use any of its gates.
const FAILURES_BEFORE_ANY_GATE: i32 = 12;
/// An attempt ends after so many steps for each link.
const STEPS_PER_LINK: usize = 16;
/// It also ends after about so many setbacks with no progress between them.
const SETBACKS: i32 = 12;

/// What one attempt works with.
#[derive(Clone, Copy)]
pub(super) struct LayoutSearch<'a> {
    pub plan: &'a Plan,
    pub schedule: &'a Schedule,
    pub templates: &'a [Template<'a>],
    /// The map, with the walls around its floor.
    pub space: Rect,
    /// The cells of the start and the exit. With none, the layout may lie anywhere, and is moved into `space` later.
    pub pins: Option<[Cell; 2]>,
    pub width: i32,
    pub wall: i32,
    /// From 0 up: how much longer corridors are made, to leave space for what hangs from them.
    pub spread: i32,
}

/// A search under way.
struct Progress<'a> {
    search: &'a LayoutSearch<'a>,
    layout: FlowLayout,
    /// The bounds of the layout, with its walls, before each step and after the last.
    extents: Vec<Rect>,
    /// For each link, how often it has found no place.
    misses: Vec<i32>,
    /// For each room, how often a link has found no place in the part that hangs from it.
    failures_below: Vec<i32>,
    /// For each room, the one that it was placed from.
    parents: Vec<Option<usize>>,
    /// The usual distance from one room's middle to the next.
    pitch: i32,
    /// That distance in a lattice.
    lattice_pitch: i32,
    /// For each room on the way to a pinned exit, the links between the two.
    links_to_exit: Vec<Option<i32>>,
}

impl LayoutSearch<'_> {
    /// The layout, and its bounds.
    pub(super) fn run(&self, rng: &mut Rng) -> Option<(FlowLayout, Rect)> {
        let Self {
            plan,
            schedule,
            templates,
            ..
        } = *self;
        let sides = templates
            .iter()
            .map(|template| template.poses[0].bounds.size())
            .map(|size| size.x + size.y);
        let pitch = sides.sum::<i32>() / (2 * templates.len() as i32) + self.width + 1;
        let layout = FlowLayout::new(plan);
        let misses = vec![0; plan.links.len()];
        let links_to_exit = self.links_to_exit();
        let in_lattice = schedule
            .steps
            .iter()
            .filter(|step| step.chain.as_ref().is_some_and(|chain| chain.is_regular));
        let sizes = in_lattice.map(|step| templates[plan.head(step.arc)].poses[0].bounds.size());
        let lattice_pitch = sizes.map(|size| size.x.max(size.y)).max().unwrap_or(0)
            + self.width
            + self.spread * (self.width + self.wall);
        let failures_below = vec![0; plan.rooms.len()];
        let mut parents = vec![None; plan.rooms.len()];
        for step in schedule.steps.iter().filter(|step| step.places_a_room()) {
            parents[plan.head(step.arc)] = Some(plan.tail(step.arc));
        }
        let mut progress = Progress {
            search: self,
            failures_below,
            parents,
            lattice_pitch,
            layout,
            extents: Vec::new(),
            misses,
            pitch,
            links_to_exit,
        };
        let mut furthest = 0;
        let mut setbacks = 0;
        for _ in 0..STEPS_PER_LINK * (schedule.steps.len() + 2) {
            let done = progress.extents.len();
            if done > schedule.steps.len() {
                return Some((progress.layout, progress.extents[done - 1]));
            } else if done > furthest {
                furthest = done;
                setbacks = 0;
            }
            if progress.advance(rng).is_none() {
                setbacks += 1;
                if setbacks > SETBACKS * (2 + self.spread) / 2 {
                    return None;
                }
                // It goes back to the room that the link leaves or, the longer it is stuck, to one before that.
                let tail = done
                    .checked_sub(1)
                    .map(|step| plan.tail(schedule.steps[step].arc));
                let cause = std::iter::successors(tail, |&room| progress.parents[room])
                    .take(1 + rng.index(1 + setbacks as usize / 3))
                    .last();
                let placed_by = schedule
                    .steps
                    .iter()
                    .position(|step| Some(plan.head(step.arc)) == cause && step.places_a_room());
                let back = done - placed_by.map_or(0, |step| step + 1);
                (0..back).for_each(|_| progress.take_back());
            }
        }
        None
    }

    fn links_to_exit(&self) -> Vec<Option<i32>> {
        let mut links = vec![None; self.plan.rooms.len()];
        links[self.plan.exit] = self.pins.map(|_| 0);
        for step in self
            .schedule
            .steps
            .iter()
            .rev()
            .filter(|step| step.places_a_room())
        {
            let onward = links[self.plan.head(step.arc)].map(|links| links + 1);
            links[self.plan.tail(step.arc)] = links[self.plan.tail(step.arc)].or(onward);
        }
        links
    }
}

impl ScheduleStep {
    fn places_a_room(&self) -> bool {
        self.chain
            .as_ref()
            .is_none_or(|chain| chain.rooms_left().is_some())
    }
}

impl Progress<'_> {
    fn advance(&mut self, rng: &mut Rng) -> Option<()> {
        let LayoutSearch { plan, schedule, .. } = *self.search;
        let Some(step) = self
            .extents
            .len()
            .checked_sub(1)
            .map(|index| &schedule.steps[index])
        else {
            return self.place_root(rng);
        };
        let arc = step.arc;
        let room = plan.head(step.arc);
        let is_pinned = self.search.pins.is_some() && room == plan.exit;
        let laid = match step.places_a_room() {
            true if is_pinned => self.place_pinned(step, rng),
            true => self
                .best_proposal(step, rng)
                .map(|proposal| self.add(arc, proposal)),
            false => self.join(step),
        };
        if laid.is_none() {
            self.misses[arc / 2] += 1;
            let above = std::iter::successors(Some(plan.tail(arc)), |&room| self.parents[room]);
            above
                .take(ANCESTORS_COUNTED)
                .for_each(|room| self.failures_below[room] += 1);
        }
        laid
    }

    fn take_back(&mut self) {
        let LayoutSearch { plan, schedule, .. } = *self.search;
        self.extents.pop();
        match self
            .extents
            .len()
            .checked_sub(1)
            .map(|index| &schedule.steps[index])
        {
            None => self.layout.rooms[schedule.root] = None,
            Some(step) => {
                self.layout.corridors[step.arc / 2] = None;
                self.layout.rooms[plan.head(step.arc)].take_if(|_| step.places_a_room());
            }
        }
    }

    fn add(&mut self, arc: DirectedLink, RoomProposal { room, corridor }: RoomProposal) {
        self.extents
            .push(self.extent_with(Some(&room), &corridor.parts));
        self.layout.rooms[self.search.plan.head(arc)] = Some(room);
        self.layout.corridors[arc / 2] = Some((arc, corridor));
    }

    fn place_root(&mut self, rng: &mut Rng) -> Option<()> {
        let root = self.search.schedule.root;
        let pin = self.search.pins.map(|pins| pins[0]);
        let obstacles = self.obstacles(self.search.space);
        let mut proposals = (0..PROPOSALS).map(|attempt| self.room_around(root, pin, attempt, rng));
        let room = proposals.find(|room| self.fits(room, &[], usize::MAX, &obstacles))?;
        self.extents.push(self.extent_with(Some(&room), &[]));
        self.layout.rooms[root] = Some(room);
        Some(())
    }

    /// Puts the exit room on its cell, and searches for the way there.
    fn place_pinned(&mut self, step: &ScheduleStep, rng: &mut Rng) -> Option<()> {
        let LayoutSearch {
            plan, pins, space, ..
        } = *self.search;
        let from = self.layout.door(plan, step.arc)?;
        let obstacles = self.layout.obstacles(space, |_, door| door.mouth);
        let proposals = (0..PROPOSALS)
            .map(|attempt| self.room_around(plan.exit, pins.map(|pins| pins[1]), attempt, rng));
        let fitting = proposals
            .filter(|room| self.fits(room, &[], step.arc / 2, &obstacles))
            .take(CHOICES[2]);
        self.layout.rooms[plan.exit] =
            Some(fitting.min_by_key(|room| room.door(step.arc ^ 1).anchor.manhattan(from.anchor))?);
        let joined = self.join(step);
        self.layout.rooms[plan.exit].take_if(|_| joined.is_none());
        joined
    }

    /// Routes a link between two rooms that are placed.
    fn join(&mut self, step: &ScheduleStep) -> Option<()> {
        let LayoutSearch {
            plan,
            width,
            wall,
            spread,
            ..
        } = *self.search;
        let link = step.arc / 2;
        let from = self.layout.door(plan, step.arc)?;
        let to = self.layout.door(plan, step.arc ^ 1)?;
        // Where no room of a chain can move its ends nearer, any distance must do.
        let is_fixed =
            step.places_a_room() || step.chain.as_ref().is_some_and(|chain| chain.length == 1);
        let distance = from.anchor.manhattan(to.anchor);
        let limit = self.pitch * (5 + self.misses[link] + 2 * spread) / 3
            + if is_fixed { 2 * distance } else { 0 };
        let detour = Some((limit - distance) / 2).filter(|&detour| detour >= 0)?;
        let window = from
            .mouth
            .union(to.mouth)
            .grown(detour)
            .intersection(self.reach());
        let obstacles = self.obstacles(window.grown(width + wall));
        let corridor = route(
            &obstacles.ground(window, link, width, wall),
            from,
            to,
            width,
            limit,
        )?;
        let extent = self.extent_with(
            self.layout.rooms[plan.head(step.arc)].as_ref(),
            &corridor.parts,
        );
        // A corridor that goes the wrong way round encloses the rest of the layout in place of its face.
        let closed = step.chain.as_ref().filter(|_| !step.places_a_room());
        let is_right = closed
            .is_none_or(|chain| self.layout.turns_around(plan, &chain.face) + corridor.turns == 4);
        (is_right && self.is_within_map(extent)).then(|| {
            self.layout.corridors[link] = Some((step.arc, corridor));
            self.extents.push(extent);
        })
    }

    /// Whether the room, the corridor of `link`, and the mouths of the room's doors touch nothing and stay on the map.
    fn fits(
        &self,
        room: &PositionedRoom,
        parts: &[Rect],
        link: usize,
        obstacles: &Obstacles,
    ) -> bool {
        let wall = self.search.wall;
        let ways = || {
            parts
                .iter()
                .map(|&part| (part, link))
                .chain(room.doors.iter().map(|(arc, door)| (door.mouth, arc / 2)))
        };
        let is_clear = |(way, own): (Rect, usize)| {
            !way.intersects(room.bounds)
                && obstacles.admit_way(way, own, wall)
                && room
                    .doors
                    .iter()
                    .all(|(arc, door)| arc / 2 == own || !door.mouth.intersects(way.grown(wall)))
        };
        obstacles.admit_room(room.bounds)
            && ways().all(is_clear)
            && self.is_within_map(self.extent_with(Some(room), parts))
    }

    fn obstacles(&self, window: Rect) -> Obstacles {
        let LayoutSearch {
            plan,
            templates,
            pins,
            ..
        } = *self.search;
        let mut obstacles = self
            .layout
            .obstacles(window, |arc, door| self.space_before(arc, door));
        if let Some([_, exit]) = pins.filter(|_| self.layout.rooms[plan.exit].is_none()) {
            let size = templates[plan.exit].poses[0].bounds.size();
            let kept = Rect::of_cell(exit).grown(size.x.max(size.y) / 2);
            obstacles.rooms.push(kept);
            obstacles
                .wanted
                .push((kept.grown(self.search.width + self.search.wall), usize::MAX));
        }
        obstacles
    }

    fn extent_with(&self, room: Option<&PositionedRoom>, parts: &[Rect]) -> Rect {
        let mouths = room
            .iter()
            .flat_map(|room| &room.doors)
            .map(|(_, door)| &door.mouth);
        let ways = parts
            .iter()
            .chain(mouths)
            .map(|way| way.grown(self.search.wall));
        ways.chain(room.map(|room| room.bounds))
            .chain(self.extents.last().copied())
            .reduce(Rect::union)
            .unwrap_or_default()
    }

    fn is_within_map(&self, extent: Rect) -> bool {
        let LayoutSearch { space, pins, .. } = *self.search;
        space.encloses(if pins.is_some() {
            extent
        } else {
            Rect::new(space.min, extent.size())
        })
    }

    /// The cells that the layout could still take in.
    fn reach(&self) -> Rect {
        let LayoutSearch { space, pins, .. } = *self.search;
        let extent = self.extent_with(None, &[]);
        if pins.is_some() {
            space
        } else {
            extent.grown_by(space.size() - extent.size())
        }
    }
}
