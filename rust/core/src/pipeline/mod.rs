//! Makes a map from a recipe, by running the stages in order.

mod checks;
mod chunks;
mod cramped;
mod plan;
mod planners;
mod retries;

use std::sync::Arc;

pub(crate) use checks::validate_for_chunks;
pub(crate) use chunks::chunk_context;

use crate::draft::{Draft, MapContext};
use crate::foundation::Warning;
use crate::foundation::{Error, Result, steps};
use crate::map::Map;
use crate::recipe::Recipe;
use crate::stages::connect::outdoors;
use crate::stages::landmarks::Landmarks;
use crate::stages::layout::ZoneLayout;
use crate::stages::{
    Observer, Stage, features, footholds, room_kinds, scatters, spawns, survey, walls, zones,
};
use plan::Planner;
use retries::{Attempt, Stop};

/// `generate` refuses whatever this refuses. What this accepts can be generated with any seed, unless
/// a sketch leaves no way to do so.
pub fn validate(recipe: &Recipe) -> Result<()> {
    let recipe = &recipe.clone().completed();
    checks::validate(recipe)?;
    if cramped::need_a_trial(recipe) {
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
    if cramped::need_a_trial(&recipe) {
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
        Err(Error::Cancelled) => return Err(Error::Cancelled),
        Err(error) => stand_in(error, recipe, context, observer).await?,
        Ok(map) => map,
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

/// A valid map for a seed that has failed with `error`, if the settings allow one.
async fn stand_in(
    error: Error,
    recipe: &Arc<Recipe>,
    context: &MapContext,
    observer: &mut dyn Observer,
) -> Result<Map> {
    if !cramped::may_fail(recipe) {
        return Err(error);
    }
    let mut map = match context.world {
        Some(_) => hall_for_chunk(recipe, context, observer).await?,
        None => shared_layout(recipe, observer).await?,
    };
    map.recipe = recipe.clone();
    map.warnings.push(cramped::warning_for(&error));
    Ok(map)
}

/// A chunk cannot be refused. If even a hall has no room for footholds, it goes without.
async fn hall_for_chunk(
    recipe: &Recipe,
    context: &MapContext,
    observer: &mut dyn Observer,
) -> Result<Map> {
    let hall = cramped::open_hall(recipe);
    match layout(&Arc::new(hall.clone()), context, observer).await {
        Err(Error::Unplayable { .. }) => {
            let bare = Arc::new(Recipe {
                side_view: None,
                ..hall
            });
            let mut map = layout(&bare, context, observer).await?;
            map.warnings.push(Warning::ChunkLacksFootholds);
            Ok(map)
        }
        other => other,
    }
}

/// The layout of seed 0, which stands in for any whose gates or footholds find no room.
async fn shared_layout(recipe: &Recipe, observer: &mut dyn Observer) -> Result<Map> {
    let recipe = Arc::new(Recipe {
        seed: 0,
        ..recipe.clone()
    });
    let context = checks::map_context(&recipe, observer.cancel_flag())?;
    match layout(&recipe, &context, observer).await {
        Err(Error::Unplayable { .. }) if cramped::may_become_a_hall(&recipe) => {
            layout(&Arc::new(cramped::open_hall(&recipe)), &context, observer).await
        }
        other => other,
    }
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
async fn begin(stage: Stage, observer: &mut dyn Observer) -> Result<()> {
    steps::pause().await;
    if observer.begin(stage) && !observer.cancel_flag().is_set() {
        Ok(())
    } else {
        Err(Error::Cancelled)
    }
}
