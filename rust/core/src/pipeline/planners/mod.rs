//! The ways to plan a map: zone by zone, or from a flow's graph.

mod by_flow;
mod by_zones;
mod directing;

use super::plan::Planner;
use crate::draft::MapContext;
use crate::foundation::Result;
use crate::recipe::Recipe;
use crate::stages::layout::ZoneLayout;
use crate::stages::prefabs::Prefabs;
use by_flow::FlowPlanner;
use by_zones::ZonePlanner;

pub(super) async fn planner_for<'a>(
    recipe: &'a Recipe,
    zones: &'a [ZoneLayout],
    prefabs: &'a Prefabs<'a>,
    context: &MapContext,
) -> Result<Box<dyn Planner + 'a>> {
    if recipe.uses_flows() {
        Ok(Box::new(FlowPlanner::new(recipe, prefabs, context).await?))
    } else {
        Ok(Box::new(ZonePlanner::new(recipe, zones, prefabs, context)))
    }
}
