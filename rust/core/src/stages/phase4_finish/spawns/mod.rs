//! The last stage: applies the spawn rules in order. Each has its own stream, so a new rule moves no earlier spawn.

mod occupancy;
mod rule_run;

use std::collections::BTreeSet;

use crate::draft::MapContext;
use crate::foundation::steps::pause;
use crate::foundation::{EXACT_IN_JSON, Warning};
use crate::map::{Map, Spawn};
use crate::recipe::{MAX_SPAWNS, Placement, Recipe, SpawnRule, feature_id};
use occupancy::Occupancy;
use rule_run::RuleRun;

pub(crate) async fn place(map: &mut Map, rules: &[SpawnRule], context: &MapContext) {
    let rules: Vec<_> = rules
        .iter()
        .enumerate()
        .filter(|(_, rule)| rule.appears_at(map.recipe.depth))
        .collect();
    if rules.is_empty() {
        return;
    }
    let mut occupancy = Occupancy::new(
        map,
        rules
            .iter()
            .map(|(_, rule)| rule.min_start_distance)
            .fold(0, i32::max),
    );
    let mut spawns = Vec::new();
    let mut warnings = Vec::new();
    for (index, rule) in rules
        .into_iter()
        .take_while(|_| !context.cancelled.is_set())
    {
        pause().await;
        if let Some(warning) = unmatched_filter(map.recipe(), rule) {
            warnings.push(warning);
            continue;
        }
        warnings.extend(skipped_markers(map, rule));
        let mut run = RuleRun::new(&mut occupancy, rule, MAX_SPAWNS - spawns.len());
        let shortfall = run.fill(&mut context.seed.named("spawns").named(&rule.name).rng());
        let ids = context.spawn_ids.named(&rule.name);
        spawns.extend(
            (0..)
                .zip(&run.placed)
                .map(|(ordinal, &(cell, room))| Spawn {
                    id: (ids.numbered(ordinal).bits() % EXACT_IN_JSON) as i64,
                    rule: index,
                    cell,
                    room,
                    lock: map.locks().iter().position(|lock| match rule.placement {
                        Placement::Key => lock.key == cell && !lock.is_shortcut,
                        Placement::Door | Placement::Doorway => lock.doors.contains(&cell),
                        _ => false,
                    }),
                    doorway: (rule.placement == Placement::Doorway).then(|| map.doorway_at(cell)),
                }),
        );
        if run.capped {
            warnings.push(Warning::SpawnLimit {
                rule: rule.name.clone(),
                limit: MAX_SPAWNS,
            });
        } else if let Some((placed, wanted)) = shortfall {
            warnings.push(Warning::TooFewSpawns {
                rule: rule.name.clone(),
                placed,
                wanted,
            });
        }
    }
    warnings.extend(missing_keys(map, &spawns));
    map.warnings.extend(warnings);
    map.spawns = spawns;
}

/// A level whose keys are spawned cannot be finished without one of them.
fn missing_keys(map: &Map, spawns: &[Spawn]) -> Option<Warning> {
    let keys = spawns
        .iter()
        .filter(|spawn| map.recipe().spawn_rules[spawn.rule].placement == Placement::Key);
    let spawned = keys.map(|key| key.lock).collect::<BTreeSet<_>>().len();
    let locks = map.locks().iter().filter(|lock| !lock.is_shortcut).count();
    (1..locks)
        .contains(&spawned)
        .then_some(Warning::TooFewKeys { spawned, locks })
}

/// The editor numbers a copied Marker2D, and the rule then misses it. One that another rule names is meant so.
fn skipped_markers(map: &Map, rule: &SpawnRule) -> Option<Warning> {
    let is_skipped = |name: &&String| {
        rule.marker_filter().is_numbered_copy(name)
            && map
                .recipe()
                .spawn_rules
                .iter()
                .all(|other| other.marker.is_empty() || !other.marker_filter().matches(name))
    };
    let placed = map
        .rooms()
        .list
        .iter()
        .flat_map(|room| &room.prefab)
        .filter(|_| rule.placement == Placement::Marker);
    let mut names = placed
        .flat_map(|placed| &placed.markers)
        .map(|marker| &marker.name)
        .filter(is_skipped);
    let example = names.next()?.clone();
    let marker = rule.marker.clone();
    Some(Warning::SkippedMarkers {
        rule: rule.name.clone(),
        marker,
        example,
        count: 1 + names.count(),
    })
}

/// A filter that no seed could satisfy, which is most likely a typing slip.
pub(crate) fn unmatched_filter(recipe: &Recipe, rule: &SpawnRule) -> Option<Warning> {
    let has_zone = recipe
        .zones_in_use()
        .iter()
        .any(|zone| zone.name == rule.zone_name);
    let has_role = recipe
        .prefabs
        .iter()
        .any(|prefab| prefab.role == rule.room_role)
        || recipe.has_planned_role(&rule.room_role);
    let has_marker = rule.placement != Placement::Marker
        || recipe
            .prefabs
            .iter()
            .any(|prefab| prefab.has_marker_for(rule));
    let filters = [
        (has_zone, "zone_name", &rule.zone_name, "zone"),
        (has_role, "room_role", &rule.room_role, "prefab"),
        (has_marker, "marker", &rule.marker, "prefab"),
        (
            feature_id(&recipe.map_features, &rule.on_feature).is_some(),
            "on_feature",
            &rule.on_feature,
            "feature",
        ),
    ];
    let (_, property, value, owner) = filters
        .into_iter()
        .find(|(has, _, value, _)| !has && !value.is_empty())?;
    Some(Warning::UnmatchedFilter {
        rule: rule.name.clone(),
        owner,
        property,
        value: value.clone(),
    })
}
