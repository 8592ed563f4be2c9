//! The list of the stages that make a map, up to its spawns.

use std::sync::Arc;

use super::plan::Planner;
use super::retries::{self, Attempt, Stop};
use super::{checks, planners};
use crate::draft::{Draft, MapContext};
use crate::foundation::{Error, Result, steps};
use crate::map::Map;
use crate::recipe::Recipe;
use crate::stages::connect::outdoors;
use crate::stages::landmarks::Landmarks;
use crate::stages::layout::ZoneLayout;
use crate::stages::{Observer, Stage, features, footholds, scatters, survey, walls, zones};

/// A map without its spawns.
pub(super) async fn layout(
    recipe: &Arc<Recipe>,
    context: &MapContext,
    observer: &mut dyn Observer,
) -> Result<Map> {
    let (zones, prefabs) = checks::read_parts(recipe, context)?;
    let planner = planners::planner_for(recipe, &zones, &prefabs, context).await?;
    let run = async |attempt: &mut Attempt| {
        run_stages(recipe, &zones, &*planner, attempt, observer).await
    };
    retries::best_map(recipe, context, planner.most_attempts(), run).await
}

/// The stages of one attempt. Those that differ under a flow are methods of the plan.
async fn run_stages(
    recipe: &Arc<Recipe>,
    zones: &[ZoneLayout],
    planner: &dyn Planner,
    attempt: &mut Attempt,
    observer: &mut dyn Observer,
) -> std::result::Result<Map, Stop> {
    begin(Stage::Zones, observer).await?;
    let zone_areas = zones::divide(&attempt.context, zones);
    let mut draft = Draft::new(&attempt.context, zone_areas, recipe.min_widths());

    begin(Stage::Layout, observer).await?;
    let mut plan = planner.lay_out(&mut draft, attempt.layout).await?;

    begin(Stage::Prefabs, observer).await?;
    plan.place_prefabs(&mut draft);

    begin(Stage::Connect, observer).await?;
    plan.connect(&mut draft, observer)?;
    plan.dig_openings(&mut draft, observer)?;
    outdoors::settle(&mut draft, recipe);

    begin(Stage::Survey, observer).await?;
    let mut survey = survey::survey(&draft);
    // The ends of a side view may still move to the ground.
    if !recipe.is_side_view() {
        plan.check_ends(&mut draft, &survey)?;
    }
    attempt.require_promising(&survey)?;

    begin(Stage::Locks, observer).await?;
    attempt.note_steps(&survey, recipe);
    let locks = plan.place_locks(&mut draft, &mut survey);
    let mut landmarks = Landmarks::new(&draft, survey.ends, locks);

    begin(Stage::Features, observer).await?;
    let features = features::place(&mut draft, &survey.rooms, &landmarks, recipe).await;
    let mut features = scatters::cover_land(&mut draft, features, &landmarks, recipe).await;

    begin(Stage::Secrets, observer).await?;
    let secrets = plan.hide_secrets(&mut draft, &landmarks, &features);

    begin(Stage::Footholds, observer).await?;
    let layout = footholds::Layout {
        rooms: &survey.rooms,
        landmarks: &mut landmarks,
        features: &mut features,
        secrets: &secrets,
    };
    let footing = footholds::build(&mut draft, layout, recipe)
        .await
        .map_err(|error| attempt.layout.give_up(error))?;
    if recipe.is_side_view() {
        survey.ends = landmarks.ends;
        plan.check_ends(&mut draft, &survey)?;
    }
    if features.ids.is_some() || !secrets.is_empty() {
        survey.rooms = survey::revise(&mut draft, &survey, &landmarks.locks, &secrets);
    }

    plan.check_directions(&mut draft, &landmarks, &secrets)?;

    begin(Stage::Walls, observer).await?;
    let map = walls::build(draft, survey.rooms, landmarks, features, secrets, recipe);
    Ok(Map {
        mission: plan.mission(),
        footing,
        ..map
    })
}

/// Pauses, and fails if the map is no longer wanted.
pub(super) async fn begin(stage: Stage, observer: &mut dyn Observer) -> Result<()> {
    steps::pause().await;
    if observer.begin(stage) && !observer.cancel_flag().is_set() {
        Ok(())
    } else {
        Err(Error::Cancelled)
    }
}
