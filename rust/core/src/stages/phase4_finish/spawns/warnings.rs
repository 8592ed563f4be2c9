//! Finds the spawn rules that most likely do not do what the game maker meant.

use std::collections::BTreeSet;

use crate::foundation::Warning;
use crate::map::{Map, Spawn};
use crate::recipe::{Placement, Recipe, SpawnRule, feature_id};

/// Warns if some keys have a spawn but not all, as the level could then not be finished.
pub(super) fn missing_keys(map: &Map, spawns: &[Spawn]) -> Option<Warning> {
    let locks_with_spawned_key: BTreeSet<_> = spawns
        .iter()
        .filter(|spawn| map.recipe().spawn_rules[spawn.rule].placement == Placement::Key)
        .map(|key| key.lock)
        .collect();
    let spawned = locks_with_spawned_key.len();
    let locks = map.locks().iter().filter(|lock| !lock.is_shortcut).count();
    (0 < spawned && spawned < locks).then_some(Warning::TooFewKeys { spawned, locks })
}

/// Warns of markers that the rule misses only for a number after their name, which the editor gives
/// to a copied Marker2D. A marker that some rule asks for by name is taken to be numbered on
/// purpose.
pub(super) fn skipped_markers(map: &Map, rule: &SpawnRule) -> Option<Warning> {
    if rule.placement != Placement::Marker {
        return None;
    }
    let is_asked_for = |name: &str| {
        let mut rules = map.recipe().spawn_rules.iter();
        rules.any(|other| !other.marker.is_empty() && other.marker_filter().matches(name))
    };
    let mut skipped = map
        .rooms()
        .list
        .iter()
        .flat_map(|room| room.markers())
        .map(|marker| &marker.name)
        .filter(|name| rule.marker_filter().is_numbered_copy(name) && !is_asked_for(name));
    let example = skipped.next()?.clone();
    Some(Warning::SkippedMarkers {
        rule: rule.name.clone(),
        marker: rule.marker.clone(),
        example,
        count: 1 + skipped.count(),
    })
}

/// Warns of a filter that no seed could satisfy, which is most likely a typing slip.
pub(crate) fn unmatched_filter(recipe: &Recipe, rule: &SpawnRule) -> Option<Warning> {
    let has_zone = recipe
        .zones_in_use()
        .iter()
        .any(|zone| zone.name == rule.zone_name);
    let has_role = recipe.has_planned_role(&rule.room_role)
        || recipe
            .prefabs
            .iter()
            .any(|prefab| prefab.role == rule.room_role);
    let has_marker = rule.placement != Placement::Marker
        || recipe
            .prefabs
            .iter()
            .any(|prefab| prefab.has_marker_for(rule));
    let has_feature = feature_id(&recipe.map_features, &rule.on_feature).is_some();
    let filters = [
        (has_zone, "zone_name", &rule.zone_name, "zone"),
        (has_role, "room_role", &rule.room_role, "prefab"),
        (has_marker, "marker", &rule.marker, "prefab"),
        (has_feature, "on_feature", &rule.on_feature, "feature"),
    ];
    for (is_matched, property, value, owner) in filters {
        if !is_matched && !value.is_empty() {
            return Some(Warning::UnmatchedFilter {
                rule: rule.name.clone(),
                owner,
                property,
                value: value.clone(),
            });
        }
    }
    None
}
