//! What a new world makes of a map's settings, since it has no edge, no start and no exit.

use crate::foundation::{Result, Warning};
use crate::grid::Cell;
use crate::pipeline::{chunk_context, prepare};
use crate::recipe::{Algorithm, CHUNK_SIZES, Placement, PrefabShape, PropertyReader, Recipe};

/// Checks the recipe, and takes out what a chunk cannot honour.
pub(super) fn for_chunks(recipe: &Recipe, chunk_size: i32) -> Result<Recipe> {
    PropertyReader::default().range("chunk_size", chunk_size, CHUNK_SIZES)?;
    let map_width = chunk_size;
    let map_height = chunk_size;
    let mut recipe = Recipe {
        map_width,
        map_height,
        algorithm: if recipe.uses_flows() {
            Algorithm::Rooms
        } else {
            recipe.algorithm
        },
        flows: Vec::new(),
        sketch: None,
        min_main_path: 0,
        zones: Vec::new(),
        lock_count: 0,
        align_stairs: false,
        ..recipe.clone()
    };
    for prefab in &mut recipe.prefabs {
        prefab.min_count = 0;
        if needs_ends(prefab.placement) {
            prefab.max_count = 0;
        }
    }
    recipe.check()?;
    prepare(&recipe, &chunk_context(&recipe, Cell::default()))?;
    Ok(recipe)
}

/// A warning for each setting that has no effect in an endless world.
pub fn ignored_settings(recipe: &Recipe, chunk_size: i32) -> Vec<Warning> {
    let mut warnings = Vec::new();
    warnings.extend((recipe.lock_count != 0).then_some(Warning::WorldIgnoresLocks));
    warnings.extend((!recipe.zones.is_empty()).then_some(Warning::WorldIgnoresZones));
    warnings.extend(recipe.uses_flows().then_some(Warning::WorldIgnoresFlow));
    warnings.extend(
        recipe
            .sketch
            .as_ref()
            .map(|_| Warning::WorldIgnores("the sketch")),
    );
    warnings.extend((recipe.min_main_path > 0).then_some(Warning::WorldIgnores("min_main_path")));
    warnings.extend(recipe.align_stairs.then_some(Warning::WorldIgnoresStairs));
    for feature in recipe
        .map_features
        .iter()
        .filter(|feature| !feature.zone_name.is_empty())
    {
        warnings.push(Warning::FeatureUnused {
            name: feature.name.clone(),
            reason: "an endless world has no zones",
        });
    }
    for prefab in &recipe.prefabs {
        // A lane for corridors goes around it.
        let side = |shape: PrefabShape| {
            shape.bounds.width().max(shape.bounds.height()) + 2 * recipe.body_size
        };
        let name = prefab.name.clone();
        let side =
            PrefabShape::of(prefab, recipe.min_widths(), &recipe.map_features).map_or(0, side);
        if needs_ends(prefab.placement) {
            warnings.push(Warning::PrefabNeedsEnds(name));
        } else if side > chunk_size {
            warnings.push(Warning::PrefabExceedsChunk(name, side));
        } else if prefab.min_count != 0 {
            warnings.push(Warning::WorldIgnoresMinCount(name));
        }
    }
    for rule in &recipe.spawn_rules {
        if needs_ends(rule.placement) {
            warnings.push(Warning::RuleNeedsEnds(rule.name.clone()));
        } else if !rule.zone_name.is_empty() {
            warnings.push(Warning::RuleNeedsZone(rule.name.clone()));
        } else if rule.min_start_distance != 0 {
            warnings.push(Warning::WorldIgnoresStartDistance(rule.name.clone()));
        }
    }
    warnings
}

fn needs_ends(placement: Placement) -> bool {
    matches!(
        placement,
        Placement::Start | Placement::Exit | Placement::Key
    )
}
