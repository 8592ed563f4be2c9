//! Makes a map from a recipe, by running the stages in order.

mod checks;
mod chunks;
mod cramped;
mod layout;
mod plan;
mod planners;
mod retries;

use std::sync::Arc;

pub(crate) use checks::validate_for_chunks;
pub(crate) use chunks::chunk_context;

use crate::draft::MapContext;
use crate::foundation::{CancelFlag, Error, Result, steps};
use crate::map::Map;
use crate::recipe::Recipe;
use crate::stages::{Observer, Stage, room_kinds, spawns};

use layout::{begin, layout};

/// `generate` refuses whatever this refuses. What this accepts can be generated with any seed, unless
/// a sketch leaves no way to do so.
pub fn validate(recipe: &Recipe) -> Result<()> {
    let recipe = &recipe.clone().completed();
    checks::validate(recipe)?;
    steps::finish(cramped::check(recipe, CancelFlag::default()))
}

/// The quick part of [`validate`]. It tries no layout, so it may accept a map that is too small for
/// its flow, its gates or its footholds.
pub fn validate_settings(recipe: &Recipe) -> Result<()> {
    checks::validate_settings(&recipe.clone().completed())
}

pub fn generate(recipe: &Recipe, observer: &mut dyn Observer) -> Result<Map> {
    steps::finish(generate_in_steps(recipe, observer))
}

/// Like [`generate`], with a pause before each stage and within the long ones.
pub async fn generate_in_steps(recipe: &Recipe, observer: &mut dyn Observer) -> Result<Map> {
    let recipe = Arc::new(recipe.clone().completed());
    let context = checks::map_context(&recipe, observer.cancel_flag())?;
    cramped::check(&recipe, observer.cancel_flag()).await?;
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
        Err(error) => cramped::stand_in(error, recipe, context, observer).await?,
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
