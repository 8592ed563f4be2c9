//! Repeats the search for a layout, with smaller rooms or longer corridors, until one succeeds.

use std::borrow::Cow;

use super::directions::door_wishes;
use super::faces;
use super::laid_out::LaidOutFlow;
use super::lock_sides::LockedDoors;
use super::mission::{self, MissionTargets};
use super::plan::FlowGraph;
use super::schedule::Schedule;
use super::search::LayoutSearch;
use super::templates::RoomPool;
use crate::foundation::{CancelFlag, Rng, Seed, steps};
use crate::grid::{Cell, Rect};
use crate::map::Ends;
use crate::recipe::{Flow, LockLimits, Recipe};
use crate::stages::prefab_site::ParsedPrefab;

/// What differs from one attempt to the next.
#[derive(Clone, Copy)]
struct AttemptSettings {
    /// How much of the ranges of room sizes and counts is used. At 0, each takes its least value.
    percent: i32,
    /// See [`LayoutSearch::spread`].
    spread: i32,
    sides: SideDemand,
}

/// Which locks an attempt puts on the sides of `lock_sides`.
#[derive(Clone, Copy, PartialEq)]
enum SideDemand {
    All,
    /// Those whose rooms have a gate there.
    Possible,
    None,
}

impl AttemptSettings {
    const fn new(percent: i32, spread: i32) -> Self {
        Self {
            percent,
            spread,
            sides: SideDemand::All,
        }
    }

    fn demanding(self, sides: SideDemand) -> Self {
        Self { sides, ..self }
    }
}

/// One round of attempts, in the order that they are made.
const ATTEMPTS: [AttemptSettings; 16] = [
    AttemptSettings::new(100, 0),
    AttemptSettings::new(100, 0),
    AttemptSettings::new(100, 1),
    AttemptSettings::new(60, 0),
    AttemptSettings::new(100, 2),
    AttemptSettings::new(30, 0),
    AttemptSettings::new(100, 3),
    AttemptSettings::new(0, 0),
    AttemptSettings::new(50, 5),
    AttemptSettings::new(0, 1),
    AttemptSettings::new(0, 0),
    AttemptSettings::new(0, 2),
    AttemptSettings::new(0, 8),
    AttemptSettings::new(0, 3),
    AttemptSettings::new(0, 0),
    AttemptSettings::new(0, 5),
];
/// The rounds of attempts that a flow gets with aligned stairs.
const PINNED_ROUNDS: usize = 4;
/// The rounds of attempts that a flow gets without aligned stairs.
const FREE_ROUNDS: usize = 2;
/// The same where `lock_sides` rules out a side.
const LIMITED_ROUNDS: usize = 4;
/// The rounds of attempts that a flow gets from the fixed seed.
const FALLBACK_ROUNDS: usize = 3;
/// After this many failed attempts, a mission is replaced by a new one.
const ATTEMPTS_PER_MISSION: usize = 8;
/// How many missions are tried with aligned stairs, before the stairs are given up.
const PINNED_MISSIONS: usize = 6;

/// Lays out flows and missions with one recipe's settings and prefabs.
pub(super) struct FlowArranger<'a> {
    recipe: &'a Recipe,
    pool: RoomPool<'a>,
    /// Once it is set, every search gives up.
    cancelled: CancelFlag,
}

impl<'a> FlowArranger<'a> {
    pub(super) fn new(
        recipe: &'a Recipe,
        prefabs: &'a [ParsedPrefab<'a>],
        cancelled: CancelFlag,
    ) -> Self {
        Self {
            recipe,
            cancelled,
            pool: RoomPool::new(prefabs, recipe),
        }
    }

    pub(super) fn pool(&self) -> &RoomPool<'a> {
        &self.pool
    }

    /// Where the rooms and corridors may lie, with their walls.
    fn space(&self) -> Rect {
        self.recipe.inside_gates().grown(self.recipe.wall_thickness)
    }

    /// Lays out one of the recipe's flows. If it finds no layout with the start and the exit on
    /// the `pins`, it tries again without them. Only then does it give up `lock_sides`.
    pub(super) async fn lay_out_flow(
        &self,
        flow: &'a Flow,
        plan: &FlowGraph,
        pins: Option<Ends>,
        rng: &mut Rng,
    ) -> Option<LaidOutFlow<'a>> {
        let mut search = async |rounds: usize, pins: Option<Ends>, sides: SideDemand| {
            let attempts = attempts_of(rounds).map(|settings| settings.demanding(sides));
            self.first_success(Cow::Borrowed(flow), plan, attempts, pins, rng)
                .await
        };
        let (demands, free_rounds): (&[SideDemand], _) =
            if LockLimits::of(self.recipe).limits_sides() {
                (
                    &[SideDemand::All, SideDemand::Possible, SideDemand::None],
                    LIMITED_ROUNDS,
                )
            } else {
                (&[SideDemand::None], FREE_ROUNDS)
            };
        for &sides in demands {
            if let Some(pins) = usable_pins(pins, plan)
                && let Some(laid_out) = search(PINNED_ROUNDS, Some(pins), sides).await
            {
                return Some(laid_out);
            }
            if let Some(laid_out) = search(free_rounds, None, sides).await {
                return Some(laid_out);
            }
        }
        None
    }

    /// A layout that does not depend on the seed, with the fewest and smallest rooms.
    pub(super) async fn fallback(
        &self,
        flow: &'a Flow,
        plan: &FlowGraph,
    ) -> Option<LaidOutFlow<'a>> {
        let rng = &mut Seed::new(0).rng();
        let smallest = attempts_of(FALLBACK_ROUNDS)
            .map(|settings| AttemptSettings::new(0, settings.spread).demanding(SideDemand::None));
        self.first_success(Cow::Borrowed(flow), plan, smallest, None, rng)
            .await
    }

    /// Invents missions until one can be laid out. It gives up rooms first, then aligned stairs,
    /// and then the prefabs.
    ///
    /// One generated room of the least size fits on any accepted map, so only cancelling gives `None`.
    pub(super) async fn lay_out_mission(
        &self,
        pins: Option<Ends>,
        rng: &mut Rng,
    ) -> Option<LaidOutFlow<'a>> {
        if let Some(laid_out) = self.try_missions(pins, rng).await {
            return Some(laid_out);
        }
        if pins.is_some()
            && let Some(laid_out) = self.try_missions(None, rng).await
        {
            return Some(laid_out);
        }
        let without_prefabs = Self::new(self.recipe, &[], self.cancelled.clone());
        without_prefabs.try_missions(None, rng).await
    }

    pub(super) fn is_cancelled(&self) -> bool {
        self.cancelled.is_set()
    }

    /// Tries one mission after another. From the third on, each has fewer rooms than the last.
    async fn try_missions(&self, pins: Option<Ends>, rng: &mut Rng) -> Option<LaidOutFlow<'a>> {
        let mut targets = MissionTargets::of(self.recipe);
        let most_rooms = self.pool.most_rooms_in(self.space().size());
        targets.rooms = targets.rooms.min(most_rooms);
        let most_missions = if pins.is_some() {
            PINNED_MISSIONS
        } else {
            usize::MAX
        };
        for number in 1..=most_missions {
            let flow = mission::invent(targets, rng);
            let plan = FlowGraph::of(&flow).expect("a mission names its own rooms");
            let pins = usable_pins(pins, &plan);
            let attempts = attempts_of(1).take(ATTEMPTS_PER_MISSION);
            let laid_out = self
                .first_success(Cow::Owned(flow.clone()), &plan, attempts, pins, rng)
                .await;
            if laid_out.is_some() {
                return laid_out;
            }
            if flow.rooms.len() == 1 || self.is_cancelled() {
                break;
            }
            if number >= 2 {
                targets.rooms = flow.rooms.len() * 3 / 4;
            }
        }
        None
    }

    async fn first_success(
        &self,
        flow: Cow<'a, Flow>,
        plan: &FlowGraph,
        attempts: impl Iterator<Item = AttemptSettings>,
        pins: Option<Ends>,
        rng: &mut Rng,
    ) -> Option<LaidOutFlow<'a>> {
        for settings in attempts {
            steps::pause().await;
            if let Some(laid_out) = self.attempt(flow.clone(), plan, settings, pins, rng).await {
                return Some(laid_out);
            }
        }
        None
    }

    /// Chooses how many copies each room has and what each looks like, and searches once.
    async fn attempt(
        &self,
        flow: Cow<'a, Flow>,
        plan: &FlowGraph,
        settings: AttemptSettings,
        pins: Option<Ends>,
        rng: &mut Rng,
    ) -> Option<LaidOutFlow<'a>> {
        if self.is_cancelled() {
            return None;
        }
        let plan = plan.with_copies(&random_counts(&flow, settings.percent, rng));
        let blocks = faces::blocks(&plan).ok()?;
        let templates = self.pool.draw(&flow, &plan, settings.percent, rng);
        let limits = LockLimits::of(self.recipe);
        let locked_doors = if limits.limits_sides() && settings.sides != SideDemand::None {
            LockedDoors::choose(&plan, &templates, limits, settings.spread > 0, rng)
        } else {
            LockedDoors::anywhere(limits)
        };
        if settings.sides == SideDemand::All && !locked_doors.is_complete {
            return None;
        }
        let root = if pins.is_some() {
            Some(plan.start)
        } else {
            None
        };
        let schedule = Schedule::new(&plan, &blocks, root, rng);
        let space = self.space();
        let search = LayoutSearch {
            plan: &plan,
            schedule: &schedule,
            templates: &templates,
            locked_doors: &locked_doors,
            wishes: &door_wishes(&plan, &templates, settings.percent > 0),
            space,
            pins,
            width: self.recipe.passage_width(),
            wall: self.recipe.wall_thickness,
            spread: settings.spread,
        };
        let (layout, extent) = search.run(rng).await?;

        // A pinned layout is in its place already. Any other is moved to the middle of the map.
        let offset = if pins.is_some() {
            Cell::default()
        } else {
            let margin = space.size() - extent.size();
            space.min + Cell::new(margin.x / 2, margin.y / 2) - extent.min
        };
        Some(LaidOutFlow {
            flow,
            plan,
            templates,
            layout,
            offset,
            pins,
        })
    }
}

fn attempts_of(rounds: usize) -> impl Iterator<Item = AttemptSettings> {
    std::iter::repeat_n(ATTEMPTS, rounds).flatten()
}

/// A plan that starts and ends in one room cannot be pinned to two cells.
fn usable_pins(pins: Option<Ends>, plan: &FlowGraph) -> Option<Ends> {
    if plan.start == plan.exit { None } else { pins }
}

/// A number of copies for each room, from the lowest `percent` of its range.
fn random_counts(flow: &Flow, percent: i32, rng: &mut Rng) -> Vec<usize> {
    let mut counts = Vec::with_capacity(flow.rooms.len());
    for room in &flow.rooms {
        let most_extra = (room.max_count - room.min_count) * percent / 100;
        counts.push((room.min_count + rng.between(0, most_extra)) as usize);
    }
    counts
}
