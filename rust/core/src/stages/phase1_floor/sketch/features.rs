//! Lays a sketch's features on the joined floor.

use std::collections::VecDeque;

use crate::draft::Draft;
use crate::grid::{BitGrid, Cell};
use crate::recipe::{FeatureId, Recipe, feature_id};

pub(super) fn lay(draft: &mut Draft, drawn: &[(Cell, FeatureId)], recipe: &Recipe) {
    let mut features = with_bridges(drawn, &draft.floor(), recipe);
    let lakes = flood_thin_rock(draft, &mut features, recipe);
    draft.fix_features(features, lakes);
}

/// Where a tunnel has crossed a feature that cannot be walked on, the cell gets that feature's
/// bridge, or else becomes plain floor.
fn with_bridges(
    drawn: &[(Cell, FeatureId)],
    floor: &BitGrid,
    recipe: &Recipe,
) -> Vec<(Cell, FeatureId)> {
    let mut crossed = BitGrid::new(floor.size());
    for &(cell, id) in drawn {
        crossed.set(cell, recipe.blocks_walking(id) && floor.has(cell));
    }
    let mut features = Vec::new();
    for &(cell, id) in drawn {
        if !crossed.has(cell) {
            features.push((cell, id));
            continue;
        }
        // A lone cell in a corner only joins two floors that touched diagonally, and needs no
        // bridge.
        let [up, right, down, left] = cell.neighbors().map(|other| floor.has(other));
        let is_lone = !cell.neighbors().iter().any(|&other| crossed.has(other));
        let spans_a_gap = (up && down) || (left && right) || !is_lone;
        if spans_a_gap
            && let Some(feature) = recipe.feature(id)
            && let Some(bridge) = feature_id(&recipe.map_features, &feature.bridge)
        {
            features.push((cell, bridge));
        }
    }
    features
}

/// Spreads the features that cannot be walked on over the rock beside them that is thinner than
/// `wall_thickness`. Returns all their cells.
fn flood_thin_rock(
    draft: &Draft,
    features: &mut Vec<(Cell, FeatureId)>,
    recipe: &Recipe,
) -> BitGrid {
    let mut queue: VecDeque<_> = features
        .iter()
        .copied()
        .filter(|&(_, id)| recipe.blocks_walking(id))
        .collect();
    let mut lakes = BitGrid::new(draft.size());
    for &(cell, _) in &queue {
        lakes.set(cell, true);
    }
    let mut open = draft.floor();
    open.add(&lakes);
    let mut thin = open
        .gaps_narrower_than(draft.wall_thickness())
        .without(draft.keep_out());
    while let Some((cell, id)) = queue.pop_front() {
        for next in cell.ring() {
            if thin.has(next) {
                thin.set(next, false);
                lakes.set(next, true);
                queue.push_back((next, id));
                features.push((next, id));
            }
        }
    }
    lakes
}
