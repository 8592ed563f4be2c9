//! What is checked and read from a recipe before any stage runs. Nothing here looks at the seed.

use super::chunks::chunk_context;
use crate::draft::MapContext;
use crate::foundation::{CancelFlag, Error, Result, Seed, steps};
use crate::grid::{Cell, Rect};
use crate::jumping::Flight;
use crate::recipe::Recipe;
use crate::stages::flow::Flows;
use crate::stages::layout::{RoomLimit, ZoneLayout};
use crate::stages::prefabs::Prefabs;

/// All that can be told without running a stage. Each flow is laid out once too.
pub(super) fn validate(recipe: &Recipe) -> Result<()> {
    check_settings(recipe, |flows| steps::finish(flows.require_fallbacks()))
}

/// The quick part of [`validate`], which lays out no flow.
pub(super) fn validate_settings(recipe: &Recipe) -> Result<()> {
    check_settings(recipe, |_| Ok(()))
}

fn check_settings(recipe: &Recipe, check_flows: impl Fn(Flows) -> Result<()>) -> Result<()> {
    let context = map_context(recipe, CancelFlag::default())?;
    let (_, prefabs) = read_parts(recipe, &context)?;
    if recipe.uses_flows() {
        check_flows(Flows::of(recipe, &prefabs.list, context.cancelled)?)?;
    }
    Ok(())
}

/// Checks the recipe of an endless world, whose map size is that of a chunk.
pub(crate) fn validate_for_chunks(recipe: &Recipe) -> Result<()> {
    recipe.check()?;
    if let Some(jumper) = &recipe.side_view {
        check_side_view_of_chunks(recipe, &Flight::of(jumper))?;
    }
    read_parts(recipe, &chunk_context(recipe, Cell::default()))?;
    Ok(())
}

/// A chunk cannot be refused later, so settings that often leave no room for footholds are now.
fn check_side_view_of_chunks(recipe: &Recipe, flight: &Flight) -> Result<()> {
    let least = 2 * (recipe.wall_thickness + recipe.passage_width()) + 6;
    if recipe.map_width < least {
        let demand = format!("a side view with these walls and this body needs at least {least}");
        return Err(Error::setting("chunk_size", recipe.map_width, demand));
    }
    if flight.is_clumsy() {
        let demand = "in an endless world, a body this wide must clear two cells. Raise jump_speed, \
                      or turn on climbs_ladders or drops_through";
        return Err(Error::setting(
            "The jump of side_view",
            "one cell high",
            demand,
        ));
    }
    Ok(())
}

/// Checks each setting, and gives the context of a whole map.
pub(super) fn map_context(recipe: &Recipe, cancelled: CancelFlag) -> Result<MapContext> {
    recipe.check()?;
    let room_area = recipe.inside_gates();
    // A sketch may draw floor right up to the outer wall, and gates then open straight onto that.
    let inner = if recipe.sketch.is_some() && !recipe.uses_flows() {
        Rect::of_size(recipe.size()).grown(-recipe.wall_thickness)
    } else {
        room_area
    };
    Ok(MapContext {
        size: recipe.size(),
        inner,
        room_area,
        crossings: Vec::new(),
        is_side_view: recipe.is_side_view(),
        seed: recipe.root_seed(),
        spawn_ids: Seed::new(0),
        world: None,
        cancelled,
    })
}

/// Reads the zones and the prefabs, and refuses those that cannot fit.
pub(super) fn read_parts<'a>(
    recipe: &'a Recipe,
    context: &MapContext,
) -> Result<(Vec<ZoneLayout>, Prefabs<'a>)> {
    let limit = RoomLimit {
        size: context.room_area.size(),
        property: if context.world.is_some() {
            "chunk_size"
        } else {
            "map_width and map_height"
        },
    };
    let zones = ZoneLayout::all_of(recipe);
    for zone in &zones {
        zone.layout.check(&limit)?;
    }
    Ok((zones, Prefabs::of(recipe, context.inner)?))
}
