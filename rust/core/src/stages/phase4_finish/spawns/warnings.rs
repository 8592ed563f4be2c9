//! Finds the spawn rules that most likely do not do what the game maker meant.

use crate::foundation::Warning;

use crate::recipe::{MarkerFilter, Placement, Recipe, SpawnRule, feature_id};

/// Warns of a filter that no seed could satisfy, which is most likely a typing slip.
pub(crate) fn unmatched_filter(recipe: &Recipe, rule: &SpawnRule) -> Option<Warning> {
    if rule.placement.needs_side_view() && !recipe.is_side_view() {
        return Some(Warning::RuleNeedsSideView(rule.title()));
    }
    let has_zone = recipe
        .zones_in_use()
        .iter()
        .any(|zone| zone.name == rule.zone_name);
    let has_role = recipe.has_planned_role(&rule.room_role)
        || recipe.kind_named(&rule.room_role).is_some()
        || recipe
            .prefabs
            .iter()
            .any(|prefab| prefab.role == rule.room_role);
    let filter = MarkerFilter::of(rule, recipe);
    let has_marker = rule.placement != Placement::Marker
        || recipe
            .prefabs
            .iter()
            .any(|prefab| prefab.has_marker(|name| filter.matches(name)));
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
                rule: rule.title(),
                owner,
                property,
                value: value.clone(),
            });
        }
    }
    None
}
