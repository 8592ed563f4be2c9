//! Gives a key to each lock that the rules have left without one, since the level could otherwise
//! not be finished.

use super::candidates::CandidateFinder;
use super::outcome::{PlacedSpawn, RuleOutcome};
use crate::foundation::{Ratio, Warning};
use crate::map::Map;
use crate::recipe::{Placement, SpawnRule};

/// A missing key comes from the last key rule whose filters suit its cell, or else from the last
/// key rule.
pub(super) fn add_missing(map: &Map, finder: &CandidateFinder, outcomes: &mut [RuleOutcome]) {
    let rule_of = |outcome: &RuleOutcome| &map.recipe().spawn_rules[outcome.rule];
    let mut key_rules: Vec<&mut RuleOutcome> = outcomes
        .iter_mut()
        .filter(|outcome| places_keys(rule_of(outcome)))
        .filter(|outcome| !matches!(outcome.warning, Some(Warning::UnmatchedFilter { .. })))
        .collect();
    for lock in map.locks().iter().filter(|lock| !lock.is_shortcut) {
        let Some(room) = map.rooms().id_at(lock.key) else {
            continue;
        };
        let is_key = |spawn: &PlacedSpawn| spawn.cell == lock.key && spawn.room == room;
        if key_rules
            .iter()
            .any(|outcome| outcome.placed.iter().any(is_key))
        {
            continue;
        }
        let suits_key = |outcome: &RuleOutcome| {
            let filter = rule_of(outcome).cell_filter(map.recipe());
            finder.in_room(&filter, room).contains(&lock.key)
        };
        if let Some(outcome) = key_rules
            .iter_mut()
            .max_by_key(|outcome| suits_key(outcome))
        {
            let entries = &rule_of(outcome).entries;
            let weight_of = |&entry: &usize| entries[entry].weight_at(map.recipe().depth);
            outcome.placed.push(PlacedSpawn {
                entry: (0..entries.len()).max_by_key(weight_of),
                ..PlacedSpawn::on_cell(lock.key, room)
            });
            count_one_more(&mut outcome.warning);
        }
    }
}

/// A solid thing never stands on a key's cell.
fn places_keys(rule: &SpawnRule) -> bool {
    let wants_any = rule.count != 0 || rule.density != Ratio::ZERO;
    rule.placement == Placement::Key && wants_any && !rule.blocks_movement
}

/// Corrects a rule's warning that it fell short.
fn count_one_more(warning: &mut Option<Warning>) {
    if let Some(Warning::TooFewSpawns { placed, wanted, .. }) = warning {
        *placed += 1;
        if placed == wanted {
            *warning = None;
        }
    }
}
