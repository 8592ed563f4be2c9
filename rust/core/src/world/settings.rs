//! What a new world makes of a map's settings, since it has no edge, no start and no exit.

use crate::foundation::{Ratio, Result, Warning};
use crate::pipeline::validate_for_chunks;
use crate::recipe::{
    Algorithm, CHUNK_SIZES, Feature, KindPlacement, Placement, Prefab, PrefabDirection,
    PrefabShape, PropertyReader, Recipe, RoomKind, SpawnRule,
};
use crate::stages::features::unused_feature;
use crate::stages::spawns::unmatched_filter;

/// Checks the recipe, and takes out what a chunk cannot honour.
pub(super) fn for_chunks(recipe: &Recipe, chunk_size: i32) -> Result<Recipe> {
    PropertyReader::default().range("chunk_size", chunk_size, CHUNK_SIZES)?;
    let mut recipe = Recipe {
        map_width: chunk_size,
        map_height: chunk_size,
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
        map_gates: Vec::new(),
        align_stairs: false,
        ..recipe.clone()
    }
    .completed();
    for prefab in &mut recipe.prefabs {
        prefab.min_count = 0;
        prefab.direction = PrefabDirection::default();
        if needs_ends(prefab.placement) {
            prefab.max_count = 0;
        }
    }
    validate_for_chunks(&recipe)?;
    Ok(recipe)
}

/// A warning for each setting that has no effect in the world. `for_chunks` is what became of
/// `recipe`.
///
/// The chunks' own warnings are not passed on, as most are about counts that one chunk cannot meet.
pub(super) fn warnings(recipe: &Recipe, for_chunks: &Recipe) -> Vec<Warning> {
    let mut warnings = Vec::new();
    if recipe.lock_count != 0 {
        warnings.push(Warning::WorldIgnoresLocks);
    }
    if !recipe.zones.is_empty() {
        warnings.push(Warning::WorldIgnoresZones);
    }
    if recipe.uses_flows() {
        warnings.push(Warning::WorldIgnoresFlow);
    }
    if recipe.sketch.is_some() {
        warnings.push(Warning::WorldIgnores("the sketch"));
    }
    if recipe.min_main_path > 0 {
        warnings.push(Warning::WorldIgnores("min_main_path"));
    }
    if !recipe.map_gates.is_empty() {
        warnings.push(Warning::WorldIgnores("map_gates"));
    }
    if recipe.align_stairs {
        warnings.push(Warning::WorldIgnoresStairs);
    }
    for feature in &recipe.map_features {
        if let Some(warning) = feature_warning(feature, for_chunks) {
            warnings.push(warning);
        }
    }
    for prefab in &recipe.prefabs {
        if let Some(warning) = prefab_warning(prefab, for_chunks) {
            warnings.push(warning);
        }
    }
    for kind in &recipe.room_kinds {
        if let Some(warning) = kind_warning(kind) {
            warnings.push(warning);
        }
    }
    for rule in &recipe.spawn_rules {
        if let Some(warning) = rule_warning(rule, for_chunks) {
            warnings.push(warning);
        }
    }
    warnings
}

fn feature_warning(feature: &Feature, for_chunks: &Recipe) -> Option<Warning> {
    if feature.zone_name.is_empty() {
        return unused_feature(feature, for_chunks);
    }
    Some(Warning::FeatureUnused {
        name: feature.name.clone(),
        reason: "an endless world has no zones",
    })
}

fn prefab_warning(prefab: &Prefab, for_chunks: &Recipe) -> Option<Warning> {
    let name = prefab.name.clone();
    let shape = PrefabShape::of(prefab, for_chunks.min_widths(), &for_chunks.map_features).ok()?;
    // The chunk must also hold a lane for corridors around the prefab.
    let side = shape.bounds.width().max(shape.bounds.height()) + 2 * for_chunks.body_size;
    if needs_ends(prefab.placement) {
        Some(Warning::PrefabNeedsEnds(name))
    } else if side > for_chunks.map_width {
        Some(Warning::PrefabExceedsChunk(name, side))
    } else if prefab.min_count != 0 {
        Some(Warning::WorldIgnoresMinCount(name))
    } else if shape.ways.has_direction() {
        Some(Warning::WorldIgnoresDirection(name))
    } else {
        None
    }
}

fn kind_warning(kind: &RoomKind) -> Option<Warning> {
    let reason = match kind.placement {
        KindPlacement::Start | KindPlacement::Exit | KindPlacement::MainPath => {
            "an endless world has no start, exit or main path. Change its placement"
        }
        _ if !kind.zone_name.is_empty() => "an endless world has no zones. Empty its zone_name",
        _ => return None,
    };
    Some(Warning::KindUnused {
        role: kind.role.clone(),
        reason,
    })
}

/// The longest side that a room of a chunk can have.
fn longest_room_side(for_chunks: &Recipe) -> i32 {
    match for_chunks.algorithm {
        _ if !for_chunks.prefabs.is_empty() => for_chunks.map_width,
        Algorithm::Rooms | Algorithm::Bsp | Algorithm::Accretion => for_chunks.room_max_size,
        Algorithm::RoomGrid => for_chunks.grid_room_size.x.max(for_chunks.grid_room_size.y),
        _ => for_chunks.map_width,
    }
}

fn rule_warning(rule: &SpawnRule, for_chunks: &Recipe) -> Option<Warning> {
    let name = rule.title();
    if needs_ends(rule.placement) {
        Some(Warning::RuleNeedsEnds(name))
    } else if !rule.zone_name.is_empty() {
        Some(Warning::RuleNeedsZone(name))
    } else if rule.appears_at(for_chunks.depth)
        && let Some(warning) = unmatched_filter(for_chunks, rule)
    {
        Some(warning)
    } else if rule.min_start_distance != 0 {
        Some(Warning::WorldIgnoresStartDistance(name))
    } else if rule.size().x.max(rule.size().y) > longest_room_side(for_chunks) {
        Some(Warning::FootprintTooLarge {
            rule: name,
            footprint: rule.footprint,
        })
    } else if rule.growth_with_distance != Ratio::ZERO {
        Some(Warning::WorldIgnores("growth_with_distance"))
    } else {
        None
    }
}

fn needs_ends(placement: Placement) -> bool {
    matches!(
        placement,
        Placement::Start | Placement::Exit | Placement::Key | Placement::Lock
    )
}
