//! The entries of the pipeline under `ALGORITHM_FLOW`, where a graph decides every room and link.

use async_trait::async_trait;

use crate::draft::{Draft, MapContext};
use crate::foundation::{Result, Seed};
use crate::grid::Cell;
use crate::map::{Ends, Lock, SecretDoor};
use crate::pipeline::plan::{Plan, Planner};
use crate::pipeline::retries::{ATTEMPTS_FOR_GATES, LayoutAttempt, Stop};
use crate::recipe::{Flow, LockLimits, Recipe};
use crate::stages::features::LaidFeatures;
use crate::stages::flow::{Flows, LaidOutFlow};
use crate::stages::landmarks::Landmarks;
use crate::stages::openings::gates::{self, PlannedDoors};
use crate::stages::openings::sites::GateSites;
use crate::stages::prefabs::Prefabs;
use crate::stages::survey::Survey;
use crate::stages::{Observer, locks, stairs};

pub(super) struct FlowPlanner<'a> {
    recipe: &'a Recipe,
    flows: Flows<'a>,
}

impl<'a> FlowPlanner<'a> {
    pub(super) async fn new(
        recipe: &'a Recipe,
        prefabs: &'a Prefabs<'a>,
        context: &MapContext,
    ) -> Result<Self> {
        let flows = Flows::of(recipe, &prefabs.list, context.cancelled.clone())?;
        flows.require_fallbacks().await?;
        Ok(Self { recipe, flows })
    }

    /// Where gates and aligned stairs want the start and the exit. A layout takes both or neither,
    /// so an end that is free goes opposite the other.
    fn pins(&self, sites: &GateSites) -> Option<Ends> {
        let aligned = stairs::aligned_ends(self.recipe);
        let inner = self.recipe.inside_gates();
        let opposite = |cell: Cell| inner.min + inner.end - Cell::splat(1) - cell;
        let [start, exit] = sites.ends([
            aligned.map(|ends| ends.start),
            aligned.map(|ends| ends.exit),
        ]);
        let start = start.or(exit.map(opposite))?;
        let exit = exit.unwrap_or(opposite(start));
        (start != exit).then_some(Ends { start, exit })
    }
}

#[async_trait(?Send)]
impl Planner for FlowPlanner<'_> {
    /// The search has retries and a fallback of its own, so only gates need a second attempt.
    async fn lay_out<'s>(
        &'s self,
        draft: &mut Draft,
        attempt: LayoutAttempt,
    ) -> Result<Box<dyn Plan + 's>> {
        let mut seed = draft.context().seed.named("flow");
        if attempt.number > 1 {
            seed = seed.numbered(attempt.number);
        }
        let sites = GateSites::choose(self.recipe, seed);
        let mut warnings = Vec::new();
        let mut flow = self
            .flows
            .lay_out(self.pins(&sites), seed, &mut warnings)
            .await?;
        if !self.recipe.align_stairs {
            flow.forget_pins();
        }
        for warning in warnings {
            draft.warn(warning);
        }
        Ok(Box::new(FlowPlan {
            recipe: self.recipe,
            flow,
            seed,
            sites,
            attempt,
        }))
    }

    fn most_attempts(&self) -> i64 {
        1 + ATTEMPTS_FOR_GATES
    }
}

struct FlowPlan<'a> {
    recipe: &'a Recipe,
    flow: LaidOutFlow<'a>,
    seed: Seed,
    sites: GateSites<'a>,
    attempt: LayoutAttempt,
}

impl Plan for FlowPlan<'_> {
    fn place_prefabs(&mut self, draft: &mut Draft) {
        let rng = &mut self.seed.named("shapes").rng();
        self.flow.build_rooms(draft, &self.recipe.shapes(), rng);
    }

    fn connect(
        &self,
        draft: &mut Draft,
        observer: &mut dyn Observer,
    ) -> std::result::Result<(), Stop> {
        self.flow.dig_corridors(draft, observer);
        Ok(())
    }

    fn dig_openings(
        &self,
        draft: &mut Draft,
        observer: &mut dyn Observer,
    ) -> std::result::Result<(), Stop> {
        if self.recipe.map_gates.is_empty() {
            return Ok(());
        }
        let locks = self.flow.locks(LockLimits::of(self.recipe));
        let keyed = locks.keyed.into_iter().flat_map(|(doors, _)| doors);
        let shortcuts = locks.shortcuts.into_iter().flat_map(|lock| lock.doors);
        let secrets = self.flow.secret_doors();
        let planned = PlannedDoors {
            locked: keyed.chain(shortcuts).collect(),
            hidden: secrets.iter().map(|secret| secret.passage).collect(),
        };
        let insists = self.attempt.insists_on_own_rooms();
        gates::dig(draft, &self.sites, Some(&planned), insists, observer)
            .map_err(|error| self.attempt.give_up(error))
    }

    fn check_ends(&self, draft: &mut Draft, survey: &Survey) -> Result<()> {
        stairs::check_ends(draft, stairs::aligned_ends(self.recipe), survey.ends);
        Ok(())
    }

    fn place_locks(&self, draft: &mut Draft, survey: &mut Survey) -> Vec<Lock> {
        let planned = self.flow.locks(LockLimits::of(self.recipe));
        locks::place_planned(draft, survey, planned)
    }

    fn hide_secrets(&self, _: &mut Draft, _: &Landmarks, _: &LaidFeatures) -> Vec<SecretDoor> {
        self.flow.secret_doors()
    }

    fn mission(&self) -> Option<Flow> {
        self.flow.mission()
    }
}
