//! Makes a map from a recipe, by running the stages in order.

mod checks;
mod chunks;
mod cramped_gates;
mod plan;
mod planners;
mod retries;

use std::sync::Arc;

pub(crate) use checks::validate_for_chunks;
pub(crate) use chunks::chunk_context;

use crate::draft::{Draft, MapContext};
use crate::foundation::{Error, Result, Warning, steps};
use crate::map::Map;
use crate::recipe::Recipe;
use crate::stages::connect::outdoors;
use crate::stages::landmarks::Landmarks;
use crate::stages::layout::ZoneLayout;
use crate::stages::{
    Observer, Stage, features, room_kinds, scatters, spawns, survey, walls, zones,
};
use plan::Planner;
use retries::{Attempt, Stop};

/// `generate` refuses whatever this refuses. What this accepts can be generated with any seed, unless
/// a sketch leaves no way to do so.
pub fn validate(recipe: &Recipe) -> Result<()> {
    let recipe = &recipe.clone().completed();
    checks::validate(recipe)?;
    if cramped_gates::need_a_trial(recipe) {
        steps::finish(shared_layout(recipe, &mut ()))?;
    }
    Ok(())
}

pub fn generate(recipe: &Recipe, observer: &mut dyn Observer) -> Result<Map> {
    steps::finish(generate_in_steps(recipe, observer))
}

/// Like [`generate`], with a pause before each stage, each feature and each spawn rule.
pub async fn generate_in_steps(recipe: &Recipe, observer: &mut dyn Observer) -> Result<Map> {
    let recipe = Arc::new(recipe.clone().completed());
    let context = checks::map_context(&recipe, observer.cancel_flag())?;
    if cramped_gates::need_a_trial(&recipe) {
        shared_layout(&recipe, &mut ()).await?;
    }
    make_map(&recipe, &context, observer).await
}

/// Makes a whole map, or one chunk of an endless world. The context tells which.
pub(crate) async fn make_map(
    recipe: &Arc<Recipe>,
    context: &MapContext,
    observer: &mut dyn Observer,
) -> Result<Map> {
    let mut map = match layout(recipe, context, observer).await {
        Err(error) if cramped_gates::may_have_caused(&error, recipe) => {
            let mut map = shared_layout(recipe, observer).await?;
            map.recipe = recipe.clone();
            map.warnings.push(Warning::GatesAreCramped);
            map
        }
        other => other?,
    };

    // Only the attempt that is kept gets spawns.
    begin(Stage::Spawns, observer).await?;
    room_kinds::assign(&mut map, context);
    spawns::place(&mut map, &recipe.spawn_rules, context).await;
    spawns::place_at_gates(&mut map, context);
    if context.cancelled.is_set() {
        Err(Error::Cancelled)
    } else {
        Ok(map)
    }
}

/// A map without its spawns.
async fn layout(
    recipe: &Arc<Recipe>,
    context: &MapContext,
    observer: &mut dyn Observer,
) -> Result<Map> {
    let (zones, prefabs) = checks::read_parts(recipe, context)?;
    let planner = planners::planner_for(recipe, &zones, &prefabs, context)?;
    let run = async |attempt: &mut Attempt| {
        run_stages(recipe, &zones, &*planner, attempt, observer).await
    };
    retries::best_map(recipe, context, planner.most_attempts(), run).await
}

/// The layout of seed 0, which stands in for any whose gates find no way.
async fn shared_layout(recipe: &Recipe, observer: &mut dyn Observer) -> Result<Map> {
    let recipe = Arc::new(Recipe {
        seed: 0,
        ..recipe.clone()
    });
    let context = checks::map_context(&recipe, observer.cancel_flag())?;
    layout(&recipe, &context, observer).await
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
    let mut plan = planner.lay_out(&mut draft, attempt.layout);

    begin(Stage::Prefabs, observer).await?;
    plan.place_prefabs(&mut draft);

    begin(Stage::Connect, observer).await?;
    plan.connect(&mut draft, observer)?;
    plan.dig_openings(&mut draft, observer)?;
    outdoors::settle(&mut draft, recipe);

    begin(Stage::Survey, observer).await?;
    let mut survey = survey::survey(&draft);
    plan.check_ends(&mut draft, &survey)?;
    attempt.require_promising(&survey)?;

    begin(Stage::Locks, observer).await?;
    attempt.note_steps(&survey, recipe);
    let locks = plan.place_locks(&mut draft, &mut survey);
    let landmarks = Landmarks::new(&draft, survey.ends, locks);

    begin(Stage::Features, observer).await?;
    let features = features::place(&mut draft, &survey.rooms, &landmarks, recipe).await;
    let features = scatters::cover_land(&mut draft, features, &landmarks, recipe).await;

    begin(Stage::Secrets, observer).await?;
    let secrets = plan.hide_secrets(&mut draft, &landmarks, &features);
    if features.ids.is_some() || !secrets.is_empty() {
        survey.rooms = survey::revise(&mut draft, &survey, &landmarks.locks, &secrets);
    }

    plan.check_directions(&mut draft, &landmarks, &secrets)?;

    begin(Stage::Walls, observer).await?;
    let map = walls::build(draft, survey.rooms, landmarks, features, secrets, recipe);
    Ok(Map {
        mission: plan.mission(),
        ..map
    })
}

/// Pauses, and fails if the map is no longer wanted.
async fn begin(stage: Stage, observer: &mut dyn Observer) -> Result<()> {
    steps::pause().await;
    if observer.begin(stage) && !observer.cancel_flag().is_set() {
        Ok(())
    } else {
        Err(Error::Cancelled)
    }
}
