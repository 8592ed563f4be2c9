//! Checks a recipe's flows, and chooses the one that a map follows.

use std::sync::{Mutex, MutexGuard, PoisonError};

use super::attempts::FlowArranger;
use super::check::{check_graph, check_prefabs};
use super::laid_out::LaidOutFlow;
use super::mission::MissionTargets;
use super::plan::FlowGraph;
use crate::foundation::{CancelFlag, Error, FlowPart, Result, Seed, Warning};
use crate::grid::Cell;
use crate::map::Ends;
use crate::recipe::{Flow, Recipe};
use crate::stages::prefab_site::ParsedPrefab;

/// The last recipe whose fallbacks were found, with its seed set to 0. A game asks for one recipe
/// again and again, and would otherwise wait for two searches each time.
static LAST_ACCEPTED: Mutex<Option<Recipe>> = Mutex::new(None);

/// A recipe's flows, checked.
pub(crate) struct Flows<'a> {
    recipe: &'a Recipe,
    arranger: FlowArranger<'a>,
    /// The flows that can be chosen at this depth, each with its graph.
    candidates: Vec<(&'a Flow, FlowGraph)>,
}

impl<'a> Flows<'a> {
    /// Checks all that needs no search.
    pub(crate) fn of(
        recipe: &'a Recipe,
        prefabs: &'a [ParsedPrefab<'a>],
        cancelled: CancelFlag,
    ) -> Result<Self> {
        let arranger = FlowArranger::new(recipe, prefabs, cancelled);
        let mut candidates = Vec::new();
        for flow in &recipe.flows {
            let plan = check_graph(flow)?;
            if flow.appears_at(recipe.depth) && flow.weight.millionths() > 0 {
                check_prefabs(flow, &plan, arranger.pool())?;
                candidates.push((flow, plan));
            }
        }
        Ok(Self {
            recipe,
            arranger,
            candidates,
        })
    }

    /// Fails unless each candidate has a layout to fall back on.
    pub(crate) async fn require_fallbacks(&self) -> Result<()> {
        if self.candidates.is_empty() {
            return Ok(());
        }
        let unseeded = Recipe {
            seed: 0,
            ..self.recipe.clone()
        };
        if last_accepted().as_ref() == Some(&unseeded) {
            return Ok(());
        }
        for (flow, plan) in &self.candidates {
            self.fallback(flow, plan).await?;
        }
        *last_accepted() = Some(unseeded);
        Ok(())
    }

    async fn fallback(&self, flow: &'a Flow, plan: &FlowGraph) -> Result<LaidOutFlow<'a>> {
        match self.arranger.fallback(flow, plan).await {
            Some(laid_out) => Ok(laid_out),
            None if self.arranger.is_cancelled() => Err(Error::Cancelled),
            None => Err(too_small(flow, self.recipe)),
        }
    }

    /// Lays out one candidate, chosen by weight, or an invented mission if there is no candidate.
    /// `pins` are the cells that aligned stairs ask for as the start and the exit.
    pub(crate) async fn lay_out(
        &self,
        pins: Option<Ends>,
        seed: Seed,
        warnings: &mut Vec<Warning>,
    ) -> Result<LaidOutFlow<'a>> {
        warn_of_unused_settings(self.recipe, warnings);
        let rng = &mut seed.rng();
        let weights: Vec<i64> = self
            .candidates
            .iter()
            .map(|(flow, _)| flow.weight.millionths())
            .collect();
        let Some(chosen) = rng.weighted(&weights) else {
            let mission = self
                .arranger
                .lay_out_mission(pins, rng)
                .await
                .ok_or(Error::Cancelled)?;
            warnings.extend(MissionTargets::of(self.recipe).warnings(&mission.flow));
            return Ok(mission);
        };
        let (flow, plan) = &self.candidates[chosen];
        if let Some(laid_out) = self.arranger.lay_out_flow(flow, plan, pins, rng).await {
            return Ok(laid_out);
        }
        warnings.push(Warning::FlowIsCramped(flow.slot));
        self.fallback(flow, plan).await
    }
}

fn last_accepted() -> MutexGuard<'static, Option<Recipe>> {
    LAST_ACCEPTED.lock().unwrap_or_else(PoisonError::into_inner)
}

fn warn_of_unused_settings(recipe: &Recipe, warnings: &mut Vec<Warning>) {
    for prefab in &recipe.prefabs {
        if !recipe.has_planned_role(&prefab.role) {
            warnings.push(Warning::PrefabNotInFlow {
                name: prefab.name.clone(),
                role: prefab.role.clone(),
            });
        }
    }
    if !recipe.zones.is_empty() {
        warnings.push(Warning::FlowIgnores("zones"));
    }
    if recipe.sketch.is_some() {
        warnings.push(Warning::FlowIgnores("the sketch"));
    }
    if recipe.min_main_path > 0 {
        warnings.push(Warning::FlowIgnores("min_main_path"));
    }
}

fn too_small(flow: &Flow, recipe: &Recipe) -> Error {
    let rooms: i32 = flow.rooms.iter().map(|room| room.min_count).sum();
    let Cell { x, y } = recipe.size();
    let problem = format!(
        "the map is too small, as no layout of its {rooms} rooms was found within {x} by {y} \
         cells. Raise map_width and map_height, or give its prefabs more entrances or \
         allow_rotation"
    );
    flow.error(FlowPart::Whole, problem)
}
