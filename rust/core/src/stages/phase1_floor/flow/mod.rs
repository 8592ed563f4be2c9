//! The stage of `ALGORITHM_FLOW`: lays out a graph of rooms, so that the map's room graph is exactly that one.
//!
//! A search can fail. So checking a recipe finds one layout from a fixed seed, which any other seed can fall back on.

mod barriers;
mod check;
mod corridor;
mod dig;
mod faces;
mod layout;
mod mission;
mod plan;
mod schedule;
mod search;
mod templates;

use std::borrow::Cow;
use std::sync::{Mutex, PoisonError};

use super::prefab_site::ParsedPrefab;
use crate::foundation::{Error, FlowPart, Result, Rng, Seed, Warning};
use crate::grid::{Cell, Rect};
use crate::map::Ends;
use crate::recipe::{Flow, Recipe};
pub(crate) use barriers::PlannedLocks;
use layout::FlowLayout;
use mission::{MissionTargets, ROLES};
use plan::Plan;
use schedule::Schedule;
use search::LayoutSearch;
use templates::{RoomPool, Template};

/// For each attempt in turn: the percentage of the ranges of room sizes and counts that it uses, and its spread.
const ATTEMPTS: [(i32, i32); 16] = [
    (100, 0),
    (100, 0),
    (100, 1),
    (60, 0),
    (100, 2),
    (30, 0),
    (100, 3),
    (0, 0),
    (50, 5),
    (0, 1),
    (0, 0),
    (0, 2),
    (0, 8),
    (0, 3),
    (0, 0),
    (0, 5),
];
/// The search from a fixed seed goes through them so many times.
const FIXED_ROUNDS: usize = 3;
/// A mission that finds no layout is invented anew after so many attempts, with fewer rooms from the third on.
const ATTEMPTS_PER_MISSION: usize = 8;
/// So many missions are tried with aligned stairs.
const ALIGNED_MISSIONS: usize = 6;

/// The last recipe, without its seed, whose fallbacks were found. A game asks for one recipe again and again, and
/// would otherwise wait for two searches each time.
static LAST_ACCEPTED: Mutex<Option<Recipe>> = Mutex::new(None);

/// A recipe's flows, checked.
pub(crate) struct Flows<'a> {
    recipe: &'a Recipe,
    pool: RoomPool<'a>,
    /// Those of this depth, each with its graph.
    candidates: Vec<(&'a Flow, Plan)>,
}

/// A flow that is laid out.
pub(crate) struct LaidOutFlow<'a> {
    /// An invented one is owned.
    flow: Cow<'a, Flow>,
    plan: Plan,
    templates: Vec<Template<'a>>,
    layout: FlowLayout,
    /// From the layout's cells to the map's.
    offset: Cell,
    pins: Option<[Cell; 2]>,
}

impl<'a> Flows<'a> {
    pub(crate) fn of(recipe: &'a Recipe, prefabs: &'a [ParsedPrefab<'a>]) -> Result<Self> {
        let mut flows = Self {
            recipe,
            pool: RoomPool::new(prefabs, recipe),
            candidates: Vec::new(),
        };
        for flow in &recipe.flows {
            let plan = check::check_graph(flow)?;
            if flow.appears_at(recipe.depth) && flow.weight.millionths() > 0 {
                check::check_prefabs(flow, &plan, &flows.pool)?;
                flows.candidates.push((flow, plan));
            }
        }
        flows.require_fallbacks().map(|()| flows)
    }

    fn require_fallbacks(&self) -> Result<()> {
        let unseeded = Some(Recipe {
            seed: 0,
            ..self.recipe.clone()
        });
        let last = || LAST_ACCEPTED.lock().unwrap_or_else(PoisonError::into_inner);
        if !self.candidates.is_empty() && *last() != unseeded {
            for (flow, plan) in &self.candidates {
                self.fallback(flow, plan)
                    .ok_or_else(|| too_small(flow, self.recipe))?;
            }
            *last() = unseeded;
        }
        Ok(())
    }

    /// A layout that does not depend on the seed, with the fewest and smallest rooms.
    fn fallback(&self, flow: &'a Flow, plan: &Plan) -> Option<LaidOutFlow<'a>> {
        let rng = &mut Seed::new(0).rng();
        ATTEMPTS
            .repeat(FIXED_ROUNDS)
            .iter()
            .find_map(|&(_, spread)| {
                self.attempt(Cow::Borrowed(flow), plan, (0, spread), None, rng)
            })
    }

    pub(crate) fn lay_out(
        &self,
        ends: Option<Ends>,
        seed: Seed,
        warnings: &mut Vec<Warning>,
    ) -> LaidOutFlow<'a> {
        let rng = &mut seed.rng();
        let pins = ends.map(|ends| [ends.start, ends.exit]);
        warnings.extend(self.unused_prefabs());
        let Recipe {
            zones,
            sketch,
            min_main_path,
            ..
        } = self.recipe;
        let ignored = [
            ("zones", !zones.is_empty()),
            ("the sketch", sketch.is_some()),
            ("min_main_path", *min_main_path > 0),
        ];
        warnings.extend(
            ignored
                .into_iter()
                .filter(|(_, is_set)| *is_set)
                .map(|(name, _)| Warning::FlowIgnores(name)),
        );
        let weights: Vec<i64> = self
            .candidates
            .iter()
            .map(|(flow, _)| flow.weight.millionths())
            .collect();
        let Some((flow, plan)) = rng.weighted(&weights).map(|index| &self.candidates[index]) else {
            let level = self.lay_out_mission(pins, rng);
            warnings.extend(MissionTargets::of(self.recipe).warnings(&level.flow));
            return level;
        };
        self.search(flow, plan, pins, rng).unwrap_or_else(|| {
            warnings.push(Warning::FlowIsCramped(flow.slot));
            self.fallback(flow, plan)
                .expect("the same search has succeeded before")
        })
    }

    /// It always ends, since one generated room of the least size fits on any map that is accepted.
    fn lay_out_mission(&self, pins: Option<[Cell; 2]>, rng: &mut Rng) -> LaidOutFlow<'a> {
        let mut targets = MissionTargets::of(self.recipe);
        targets.rooms = targets
            .rooms
            .min(self.pool.most_rooms_in(self.recipe.size()));
        // A mission gives up some rooms before it gives up aligned stairs.
        for round in 1..=if pins.is_some() {
            ALIGNED_MISSIONS
        } else {
            usize::MAX
        } {
            let flow = Cow::<Flow>::Owned(mission::invent(targets, rng));
            let plan = Plan::of(&flow).expect("a mission names its own rooms");
            let pins = pins.filter(|_| plan.start != plan.exit);
            let attempt = |attempt| self.attempt(flow.clone(), &plan, attempt, pins, rng);
            match ATTEMPTS
                .into_iter()
                .take(ATTEMPTS_PER_MISSION)
                .find_map(attempt)
            {
                Some(level) => return level,
                None if flow.rooms.len() == 1 => break,
                None => {
                    targets.rooms = if round < 2 {
                        targets.rooms
                    } else {
                        flow.rooms.len() * 3 / 4
                    }
                }
            }
        }
        if pins.is_some() {
            return self.lay_out_mission(None, rng);
        }
        Self {
            recipe: self.recipe,
            pool: RoomPool::new(&[], self.recipe),
            candidates: Vec::new(),
        }
        .lay_out_mission(None, rng)
    }

    /// Stairs that cannot be aligned are given up before the flow is.
    fn search(
        &self,
        flow: &'a Flow,
        plan: &Plan,
        pins: Option<[Cell; 2]>,
        rng: &mut Rng,
    ) -> Option<LaidOutFlow<'a>> {
        let attempts = &ATTEMPTS.repeat(2);
        let pinned = pins
            .filter(|_| plan.start != plan.exit)
            .into_iter()
            .flat_map(|pins| {
                attempts
                    .iter()
                    .chain(attempts)
                    .map(move |&it| (it, Some(pins)))
            });
        let mut all = pinned.chain(attempts.iter().map(|&attempt| (attempt, None)));
        all.find_map(|(attempt, pins)| self.attempt(Cow::Borrowed(flow), plan, attempt, pins, rng))
    }

    fn attempt(
        &self,
        flow: Cow<'a, Flow>,
        plan: &Plan,
        (percent, spread): (i32, i32),
        pins: Option<[Cell; 2]>,
        rng: &mut Rng,
    ) -> Option<LaidOutFlow<'a>> {
        let counts = flow.rooms.iter().map(|room| {
            room.min_count + rng.between(0, (room.max_count - room.min_count) * percent / 100)
        });
        let plan = plan.with_copies(&Vec::from_iter(counts.map(|count| count as usize)));

        let blocks = faces::blocks(&plan).ok()?;
        let templates = self.pool.draw(&flow, &plan, percent, rng);
        let schedule = Schedule::new(&plan, &blocks, pins.map(|_| plan.start), rng);
        let space = Rect::of_size(self.recipe.size());
        let width = self.recipe.passage_width();
        let wall = self.recipe.wall_thickness;
        let search = LayoutSearch {
            plan: &plan,
            schedule: &schedule,
            templates: &templates,
            space,
            pins,
            width,
            wall,
            spread,
        };
        let (layout, extent) = search.run(rng)?;
        let margin = space.size() - extent.size();
        let offset = if pins.is_some() {
            Cell::default()
        } else {
            Cell::new(margin.x / 2, margin.y / 2) - extent.min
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

    fn unused_prefabs(&self) -> impl Iterator<Item = Warning> {
        let unused = self
            .recipe
            .prefabs
            .iter()
            .filter(|prefab| !self.recipe.has_planned_role(&prefab.role));
        unused.map(|prefab| Warning::PrefabNotInFlow {
            name: prefab.name.clone(),
            role: prefab.role.clone(),
        })
    }
}

impl LaidOutFlow<'_> {
    /// The flow, if it was invented for this map.
    pub(crate) fn mission(&self) -> Option<Flow> {
        if let Cow::Owned(mission) = &self.flow {
            Some(mission.clone())
        } else {
            None
        }
    }
}

impl Flow {
    /// The checks that need no other settings, for a flow that is edited on its own.
    pub fn validate(&self) -> Result<()> {
        self.check()
            .and_then(|()| check::check_graph(self))
            .map(drop)
    }
}

impl Recipe {
    /// Whether a flow, a mission at some depth or the sketch can have a room with this role.
    pub(crate) fn has_planned_role(&self, role: &str) -> bool {
        if !self.uses_flows() {
            return self
                .sketch
                .iter()
                .flat_map(|sketch| &sketch.rooms)
                .any(|room| room.role == role);
        }
        let may_invent = !self.flows.iter().any(Flow::serves_every_depth);
        may_invent && ROLES.contains(&role)
            || self
                .flows
                .iter()
                .flat_map(|flow| &flow.rooms)
                .any(|room| room.role == role)
    }
}

fn too_small(flow: &Flow, recipe: &Recipe) -> Error {
    let rooms = flow.rooms.iter().map(|room| room.min_count).sum::<i32>();
    let Cell { x, y } = recipe.size();
    let problem = format!(
        "the map is too small, as no layout of its {rooms} rooms was found within {x} by {y} cells. Raise map_width and map_height, or give its prefabs more entrances or allow_rotation"
    );
    flow.error(FlowPart::Whole, problem)
}
