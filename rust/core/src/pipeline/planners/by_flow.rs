//! The entries of the pipeline under `ALGORITHM_FLOW`, where a graph decides every room and link.

use crate::draft::Draft;
use crate::foundation::{Result, Seed};
use crate::map::{Lock, SecretDoor};
use crate::pipeline::plan::{Plan, Planner};
use crate::pipeline::retries::{LayoutAttempt, Stop};
use crate::recipe::{Flow, LockLimits, Recipe};
use crate::stages::features::LaidFeatures;
use crate::stages::flow::{Flows, LaidOutFlow};
use crate::stages::landmarks::Landmarks;
use crate::stages::prefabs::Prefabs;
use crate::stages::survey::Survey;
use crate::stages::{Observer, locks, stairs};

pub(super) struct FlowPlanner<'a> {
    recipe: &'a Recipe,
    flows: Flows<'a>,
}

impl<'a> FlowPlanner<'a> {
    pub(super) fn new(recipe: &'a Recipe, prefabs: &'a Prefabs<'a>) -> Result<Self> {
        Ok(Self {
            recipe,
            flows: Flows::of(recipe, &prefabs.list)?,
        })
    }
}

impl Planner for FlowPlanner<'_> {
    /// The search has retries and a fallback of its own, so one attempt is always enough.
    fn lay_out(&self, draft: &mut Draft, _: LayoutAttempt) -> Box<dyn Plan + '_> {
        let seed = draft.context().seed.named("flow");
        let mut warnings = Vec::new();
        let flow = self
            .flows
            .lay_out(stairs::aligned_ends(self.recipe), seed, &mut warnings);
        for warning in warnings {
            draft.warn(warning);
        }
        Box::new(FlowPlan {
            recipe: self.recipe,
            flow,
            seed,
        })
    }
}

struct FlowPlan<'a> {
    recipe: &'a Recipe,
    flow: LaidOutFlow<'a>,
    seed: Seed,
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
