//! Finds a place for each room of a plan, step by step. Where a step finds none, the last few steps
//! are taken back.
//!
//! A room takes the best of some random proposals. The last link of a loop is routed by search.

mod cost;
mod fit;
mod proposals;
mod steps;

use super::directions::DoorWish;
use super::layout::FlowLayout;
use super::lock_sides::LockedDoors;
use super::plan::FlowGraph;
use super::schedule::{Schedule, ScheduleStep};
use super::templates::Template;
use crate::foundation::Rng;
use crate::foundation::steps::{Pacer, pause};
use crate::grid::Rect;
use crate::map::Ends;

/// The most places that are proposed for a room in one step.
const PROPOSALS: usize = 32;
// A room takes the best of this many proposals that fit. It is crucial if much depends on it.
const CHOICES_FOR_DEAD_END: usize = 2;
const CHOICES_FOR_OTHER_ROOM: usize = 4;
const CHOICES_FOR_CRUCIAL_ROOM: usize = 10;
/// A search gives up after this many steps for each link.
const STEPS_PER_LINK: usize = 16;
/// A search also gives up after this many failed steps with no progress between them. A `spread`
/// raises the number.
const SETBACKS: i32 = 12;
/// Stands for the link of something that belongs to no link.
const NO_LINK: usize = usize::MAX;

/// What one attempt works with.
#[derive(Clone, Copy)]
pub(super) struct LayoutSearch<'a> {
    pub plan: &'a FlowGraph,
    pub schedule: &'a Schedule,
    /// One for each room of the plan.
    pub templates: &'a [Template<'a>],
    pub locked_doors: &'a LockedDoors,
    /// One for each arc of the plan.
    pub wishes: &'a [DoorWish],
    /// The map, with the walls around its floor.
    pub space: Rect,
    /// The cells of the start and the exit. With none, the layout may lie anywhere, and is moved
    /// into `space` later.
    pub pins: Option<Ends>,
    /// The width of a corridor.
    pub width: i32,
    /// The thickness of a wall.
    pub wall: i32,
    /// From 0 up: how much longer corridors are made, to leave space for the rooms beyond them.
    pub spread: i32,
}

/// A search under way.
struct Progress<'a> {
    search: &'a LayoutSearch<'a>,
    layout: FlowLayout,
    /// The bounds of the layout, with its walls: one entry once the root is placed, and one more
    /// for each step that is done. So its length tells which step is next.
    extents: Vec<Rect>,
    /// For each link, how often it has found no place.
    misses: Vec<i32>,
    /// For each room, how often a link has found no place in the part that hangs from the room.
    failures_below: Vec<i32>,
    /// For each room, the one that it is placed from.
    parents: Vec<Option<usize>>,
    /// The usual distance from one room's middle to the next.
    pitch: i32,
    /// The distance from one room's middle to the next in a lattice.
    lattice_pitch: i32,
    /// For each room on the way to a pinned exit, the number of links from there to the exit.
    links_to_exit: Vec<Option<i32>>,
}

impl LayoutSearch<'_> {
    /// Returns the layout and its bounds.
    pub(super) async fn run(&self, rng: &mut Rng) -> Option<(FlowLayout, Rect)> {
        let step_count = self.schedule.steps.len();
        let most_setbacks = SETBACKS * (2 + self.spread) / 2;
        let mut progress = self.begin();
        let mut furthest = 0;
        let mut setbacks = 0;
        let mut pacer = Pacer::new(16);
        for _ in 0..STEPS_PER_LINK * (step_count + 2) {
            if pacer.is_due() {
                pause().await;
            }

            let done = progress.extents.len();
            if done > step_count {
                return Some((progress.layout, progress.extents[done - 1]));
            }
            if done > furthest {
                furthest = done;
                setbacks = 0;
            }
            if progress.advance(rng).is_none() {
                setbacks += 1;
                if setbacks > most_setbacks {
                    return None;
                }
                progress.back_up(setbacks, rng);
            }
        }
        None
    }

    fn begin(&self) -> Progress<'_> {
        Progress {
            search: self,
            layout: FlowLayout::new(self.plan),
            extents: Vec::new(),
            misses: vec![0; self.plan.links.len()],
            failures_below: vec![0; self.plan.rooms.len()],
            parents: self.parents(),
            pitch: self.pitch(),
            lattice_pitch: self.lattice_pitch(),
            links_to_exit: self.links_to_exit(),
        }
    }

    fn steps_with_rooms(&self) -> impl DoubleEndedIterator<Item = &ScheduleStep> {
        let steps = &self.schedule.steps;
        steps.iter().filter(|step| step.places_a_room())
    }

    fn parents(&self) -> Vec<Option<usize>> {
        let mut parents = vec![None; self.plan.rooms.len()];
        for step in self.steps_with_rooms() {
            parents[self.plan.head(step.arc)] = Some(self.plan.tail(step.arc));
        }
        parents
    }

    fn pitch(&self) -> i32 {
        let sum_of_sides: i32 = self
            .templates
            .iter()
            .map(|template| template.size().x + template.size().y)
            .sum();
        let mean_side = sum_of_sides / (2 * self.templates.len() as i32);
        mean_side + self.width + 1
    }

    fn lattice_pitch(&self) -> i32 {
        let longest_side = self
            .schedule
            .steps
            .iter()
            .filter(|step| step.is_on_lattice())
            .map(|step| self.templates[self.plan.head(step.arc)].longer_side())
            .max()
            .unwrap_or(0);
        longest_side + self.width + self.spread * (self.width + self.wall)
    }

    fn links_to_exit(&self) -> Vec<Option<i32>> {
        let mut links = vec![None; self.plan.rooms.len()];
        if self.pins.is_none() {
            return links;
        }
        links[self.plan.exit] = Some(0);
        for step in self.steps_with_rooms().rev() {
            if let Some(from_head) = links[self.plan.head(step.arc)] {
                links[self.plan.tail(step.arc)].get_or_insert(from_head + 1);
            }
        }
        links
    }
}
