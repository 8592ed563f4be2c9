//! The stage that lays lakes, rivers, patches and pillars on the floor, in the order of `map_features`.
//!
//! Each piece is proposed, checked and then committed. What cannot be walked on leaves the draft's floor.

mod board;
mod bridges;
mod pillars;
mod proposal;
mod scatter;
mod shapes;
mod world;

use super::draft::Draft;
use super::lock_levels::Landmarks;
use crate::foundation::steps::pause;
use crate::foundation::{Ratio, Warning};
use crate::grid::{BitGrid, Grid};
use crate::map::Rooms;
use crate::recipe::{Algorithm, Feature, FeatureId, FeatureShape, Recipe};
use board::Board;

/// Returns each cell's feature, if the recipe has any, and the cells that have one.
pub(crate) async fn place(
    draft: &mut Draft,
    rooms: &Rooms,
    landmarks: &Landmarks<'_>,
    recipe: &Recipe,
) -> (Option<Grid<FeatureId>>, BitGrid) {
    if recipe.map_features.is_empty() {
        return (None, BitGrid::new(draft.size()));
    }
    let seed = draft.context.seed.named("features");
    let chunk = draft.context.world;
    let floor = draft.floor();
    let mut lakes = BitGrid::new(if chunk.is_some() {
        floor.bounds().grown(world::OVERLAP).size()
    } else {
        Default::default()
    });
    let mut board = Board::new(draft, landmarks, recipe);
    for (index, feature) in recipe.map_features.iter().enumerate() {
        if feature.shape == FeatureShape::None
            || feature.coverage == Ratio::ZERO
            || !feature.appears_at(recipe.depth)
        {
            continue;
        } else if let Some(reason) = reason_unused(feature, recipe) {
            board.draft.warnings.push(Warning::FeatureUnused {
                name: feature.name.clone(),
                reason,
            });
            continue;
        }
        pause().await;
        let rule = board.rule(recipe, index, rooms);
        let rng = &mut seed.named(&feature.name).rng();
        let wanted = feature
            .coverage
            .of(rule.allowed.shared_with(&floor).count())
            .max(1);
        match chunk.filter(|_| !rule.stays_in_rooms) {
            Some(chunk) if feature.shape != FeatureShape::Pillars => {
                world::place(&mut board, &rule, chunk, &mut lakes, rng)
            }
            _ if !rng.chance(feature.chance) => {}
            _ if feature.shape == FeatureShape::Pillars => {
                _ = pillars::place(&mut board, &rule, rooms, wanted, rng)
            }
            _ => {
                let placed = scatter::place(&mut board, &rule, wanted, rng);
                let shortfall = Warning::TooFewFeatureCells {
                    name: feature.name.clone(),
                    placed,
                    wanted,
                };
                board
                    .draft
                    .warnings
                    .extend((placed * 3 < wanted && !rule.allowed.is_empty()).then_some(shortfall));
            }
        }
    }
    (Some(board.features), board.covered)
}

/// Why no seed could give the map this feature.
fn reason_unused(feature: &Feature, recipe: &Recipe) -> Option<&'static str> {
    let has_role = !feature.room_role.is_empty();
    if !feature.zone_name.is_empty()
        && recipe
            .zones_in_use()
            .iter()
            .all(|zone| zone.name != feature.zone_name)
    {
        Some("no zone matches its zone_name")
    } else if has_role
        && !recipe.has_planned_role(&feature.room_role)
        && recipe
            .prefabs
            .iter()
            .all(|prefab| prefab.role != feature.room_role)
    {
        Some("no prefab matches its room_role")
    } else if feature.shape == FeatureShape::Pillars
        && !has_role
        && recipe.algorithms().all(Algorithm::is_organic)
        && recipe
            .sketch
            .as_ref()
            .is_none_or(|sketch| sketch.rooms.is_empty())
    {
        Some("pillars stand in built rooms, and this algorithm builds none")
    } else {
        None
    }
}
