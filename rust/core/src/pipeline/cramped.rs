//! Keeps the seed from deciding whether a map's gates, or its side view, are accepted.
//!
//! Where little floor is left, a gate may find no way to it, and a foothold no room. Such settings
//! are accepted only if the layout of one fixed seed works, and a seed that fails gets that layout.

use std::sync::Arc;

use super::checks;
use super::layout::layout;
use crate::draft::MapContext;
use crate::foundation::{CancelFlag, Error, Ratio, Result, Warning};
use crate::jumping::Flight;
use crate::map::Map;
use crate::recipe::{Algorithm, Jumper, Recipe};
use crate::stages::Observer;

/// A map is cramped if fewer passages than this, with their walls, fit across its floor.
const PASSAGES_ACROSS: i32 = 6;
/// A smaller map, like a flow, may have only prefabs with no entrance to spare.
const SMALL_AREA: i64 = 64 * 64;

/// Fails for cramped settings that not even the fixed seed can be laid out with.
pub(super) async fn check(recipe: &Recipe, mut cancelled: CancelFlag) -> Result<()> {
    if needs_a_trial(recipe) {
        shared_layout(recipe, &mut cancelled).await?;
    }
    Ok(())
}

/// A valid map for a seed that has failed with `error`, if the settings allow one.
pub(super) async fn stand_in(
    error: Error,
    recipe: &Arc<Recipe>,
    context: &MapContext,
    observer: &mut dyn Observer,
) -> Result<Map> {
    if !may_fail(recipe) {
        return Err(error);
    }
    let mut map = match context.world {
        Some(_) => hall_for_chunk(recipe, context, observer).await?,
        None => shared_layout(recipe, observer).await?,
    };
    map.recipe = recipe.clone();
    map.warnings.push(warning_for(&error));
    Ok(map)
}

/// A chunk cannot be refused. If even a hall has no room for footholds, it goes without.
async fn hall_for_chunk(
    recipe: &Recipe,
    context: &MapContext,
    observer: &mut dyn Observer,
) -> Result<Map> {
    let hall = open_hall(recipe);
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
        Err(Error::Unplayable { .. }) if may_become_a_hall(&recipe) => {
            layout(&Arc::new(open_hall(&recipe)), &context, observer).await
        }
        other => other,
    }
}

fn needs_a_trial(recipe: &Recipe) -> bool {
    let inner = recipe.inside_gates();
    let passage = recipe.passage_width() + recipe.wall_thickness;
    let is_narrow = inner.width().min(inner.height()) < PASSAGES_ACROSS * passage;
    let may_be_all_prefabs =
        !recipe.prefabs.is_empty() && (recipe.uses_flows() || inner.area() < SMALL_AREA);
    // A flow has no hall to fall back on, and a clumsy jumper may fail even in one.
    let is_hard_to_mend = |jumper: &Jumper| recipe.uses_flows() || Flight::of(jumper).is_clumsy();
    let may_lack_footholds = recipe.side_view.as_ref().is_some_and(is_hard_to_mend);
    may_fail(recipe) && (is_narrow || may_be_all_prefabs || may_lack_footholds)
}

/// The recipe of one open hall, in which footholds find room. It stands in for a side view that no
/// layout could be mended for.
fn open_hall(recipe: &Recipe) -> Recipe {
    let mut zones = recipe.zones.clone();
    for zone in &mut zones {
        zone.algorithm = Algorithm::Caves;
        zone.density = Ratio::ONE;
    }
    Recipe {
        algorithm: Algorithm::Caves,
        cave_fill: Ratio::ZERO,
        cave_smoothing: 0,
        zones,
        prefabs: Vec::new(),
        ..recipe.clone()
    }
}

/// A hall would lack a flow's rooms, and required prefabs.
fn may_become_a_hall(recipe: &Recipe) -> bool {
    !recipe.uses_flows() && recipe.prefabs.iter().all(|prefab| prefab.min_count == 0)
}

fn warning_for(error: &Error) -> Warning {
    match error {
        Error::Unplayable { .. } => Warning::SideViewIsCramped,
        _ => Warning::GatesAreCramped,
    }
}

/// What a sketch draws may differ from seed to seed, and may wall a side off for good.
fn may_fail(recipe: &Recipe) -> bool {
    (!recipe.map_gates.is_empty() || recipe.is_side_view()) && recipe.sketch.is_none()
}
