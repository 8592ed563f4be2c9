//! The stage that lays lakes, rivers, patches and pillars on the floor, in the order of
//! `map_features`.
//!
//! A *piece* is one lake, river or patch. Each is proposed, checked and then committed. Cells that
//! cannot be walked on are taken out of the draft's floor.

mod board;
mod bridges;
mod digging;
mod fitting;
mod pillars;
mod proposal;
mod scatter;
mod shapes;
mod world;

use crate::draft::Draft;
use crate::foundation::steps::pause;
use crate::foundation::{Ratio, Rng, Warning};
use crate::grid::{BitGrid, Cell, Grid};
use crate::map::Rooms;
use crate::recipe::{Algorithm, Feature, FeatureId, FeatureShape, Recipe, Zone};
use crate::stages::landmarks::Landmarks;
use board::{Board, FeatureRule};

/// What the stage has laid.
pub(crate) struct LaidFeatures {
    /// Each cell's feature. `None` if the recipe has no features.
    pub ids: Option<Grid<FeatureId>>,
    /// The cells that have a feature.
    pub covered: BitGrid,
}

pub(crate) async fn place(
    draft: &mut Draft,
    rooms: &Rooms,
    landmarks: &Landmarks,
    recipe: &Recipe,
) -> LaidFeatures {
    // A lake may dig more floor behind a narrow way than there is around the start.
    if let Some(ends) = landmarks.ends {
        draft.settle_start(ends.start);
    }
    if recipe.map_features.is_empty() {
        return LaidFeatures {
            ids: None,
            covered: BitGrid::new(draft.size()),
        };
    }
    let seed = draft.context().seed.named("features");
    let chunk = draft.context().world;
    let floor = draft.floor();
    let mut lakes_of_world = match chunk {
        Some(_) => BitGrid::new(floor.bounds().grown(world::OVERLAP).size()),
        None => BitGrid::new(Cell::default()),
    };
    let mut board = Board::new(draft, landmarks, recipe);
    for (index, feature) in recipe.map_features.iter().enumerate() {
        if !is_generated(feature, recipe) {
            continue;
        }
        if let Some(warning) = unused_feature(feature, recipe) {
            board.draft.warn(warning);
            continue;
        }
        // In a side view they come after the footholds.
        if recipe.is_part_of_outdoors(feature) || recipe.is_side_view() {
            continue;
        }
        pause().await;
        let rule = board.rule(recipe, index, rooms);
        let rng = &mut seed.named(&feature.name).rng();
        let crosses_chunks = !rule.stays_in_rooms && feature.shape != FeatureShape::Pillars;
        if crosses_chunks && let Some(chunk) = chunk {
            world::place(&mut board, &rule, chunk, &mut lakes_of_world, rng);
        } else if rng.chance(feature.chance) {
            place_within_map(&mut board, &rule, rooms, &floor, rng);
        }
    }
    LaidFeatures {
        ids: Some(board.features),
        covered: board.covered,
    }
}

/// The cells that the filters of the recipe's feature at `index` allow.
pub(crate) fn allowed_cells(
    draft: &mut Draft,
    rooms: &Rooms,
    landmarks: &Landmarks,
    recipe: &Recipe,
    index: usize,
) -> BitGrid {
    Board::new(draft, landmarks, recipe)
        .rule(recipe, index, rooms)
        .allowed
}

/// Places a feature that does not reach into other chunks. Its coverage is a share of `floor`, the
/// floor from before any feature was laid.
fn place_within_map(
    board: &mut Board,
    rule: &FeatureRule,
    rooms: &Rooms,
    floor: &BitGrid,
    rng: &mut Rng,
) {
    let feature = rule.feature;
    let wanted = feature
        .coverage
        .of(rule.allowed.shared_with(floor).count())
        .max(1);
    if feature.shape == FeatureShape::Pillars {
        pillars::place(board, rule, rooms, wanted, rng);
        return;
    }
    let placed = scatter::place(board, rule, wanted, rng);
    if placed * 3 < wanted && !rule.allowed.is_empty() {
        board.draft.warn(Warning::TooFewFeatureCells {
            name: feature.name.clone(),
            placed,
            wanted,
        });
    }
}

/// Whether the feature asks for cells of its own at this depth. A shore or a bridge does not.
pub(crate) fn is_generated(feature: &Feature, recipe: &Recipe) -> bool {
    feature.shape != FeatureShape::None
        && feature.coverage != Ratio::ZERO
        && feature.appears_at(recipe.depth)
}

/// The warning for a feature that asks for cells, though no seed could give it any.
pub(crate) fn unused_feature(feature: &Feature, recipe: &Recipe) -> Option<Warning> {
    if !is_generated(feature, recipe) {
        return None;
    }
    let reason = reason_unused(feature, recipe)?;
    Some(Warning::FeatureUnused {
        name: feature.name.clone(),
        reason,
    })
}

/// Why no seed could give the map this feature.
fn reason_unused(feature: &Feature, recipe: &Recipe) -> Option<&'static str> {
    let has_zone = !feature.zone_name.is_empty();
    let is_its_zone = |zone: &Zone| zone.name == feature.zone_name;
    if has_zone && !recipe.zones_in_use().iter().any(is_its_zone) {
        return Some("no zone matches its zone_name");
    }

    if feature.shape.is_for_outdoors() {
        let reason = "biomes, scatters and roads need ALGORITHM_OUTDOORS";
        return Some(reason).filter(|_| !recipe.has_outdoors());
    }

    if feature.shape == FeatureShape::Pillars && recipe.is_side_view() {
        return Some("pillars are seen from above, and this is a side view");
    }

    let role = &feature.room_role;
    if !role.is_empty() {
        let is_known = recipe.has_planned_role(role)
            || recipe.prefabs.iter().any(|prefab| prefab.role == *role);
        if !is_known {
            return Some("no prefab matches its room_role");
        }
    } else if feature.shape == FeatureShape::Pillars && !builds_rooms(recipe) {
        return Some("pillars stand in built rooms, and this algorithm builds none");
    }
    None
}

/// Whether an algorithm or the sketch gives the map built rooms.
fn builds_rooms(recipe: &Recipe) -> bool {
    let has_drawn_rooms = recipe
        .sketch
        .as_ref()
        .is_some_and(|sketch| !sketch.rooms.is_empty());
    has_drawn_rooms || !recipe.algorithms().all(Algorithm::is_organic)
}
