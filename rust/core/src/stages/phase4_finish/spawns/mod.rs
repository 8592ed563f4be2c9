//! The last stage: applies the spawn rules in order. Each has its own random stream, so a new rule
//! moves no earlier spawn.

mod candidates;
mod gates;
mod ground;
mod keys;
mod locked_doorways;
mod occupancy;
mod rule_run;
mod warnings;

pub(crate) use gates::place_at_gates;
pub(crate) use warnings::unmatched_filter;

use crate::draft::MapContext;
use crate::foundation::EXACT_IN_JSON;
use crate::foundation::steps::pause;
use crate::grid::Cell;
use crate::map::{Map, Spawn};
use crate::recipe::{MAX_SPAWNS, Placement, SpawnRule};
use candidates::CandidateFinder;
use ground::SpawnGround;
use occupancy::Occupancy;
use rule_run::{RuleOutcome, RuleRun};

pub(crate) async fn place(map: &mut Map, rules: &[SpawnRule], context: &MapContext) {
    let rules: Vec<_> = rules
        .iter()
        .enumerate()
        .filter(|(_, rule)| rule.appears_at(map.recipe.depth) && !rule.is_of_gate)
        .collect();
    if rules.is_empty() {
        return;
    }
    let start_distances = rules.iter().map(|(_, rule)| rule.min_start_distance);
    let ground = SpawnGround::new(map, start_distances.fold(0, i32::max));
    let mut finder = CandidateFinder::new(&ground);
    let mut occupancy = Occupancy::new(&ground);
    let mut outcomes = Vec::new();
    let mut allowance = MAX_SPAWNS;
    for (index, rule) in rules {
        if context.cancelled.is_set() {
            break;
        }
        pause().await;
        let mut outcome = RuleOutcome {
            rule: index,
            placed: Vec::new(),
            warning: unmatched_filter(map.recipe(), rule),
        };
        if outcome.warning.is_none() {
            let mut run = RuleRun::new(map, &mut finder, &mut occupancy, rule, allowance);
            let rng = &mut context.seed.named("spawns").named(&rule.name).rng();
            outcome.warning = run.fill(rng);
            outcome.placed = run.placed;
            allowance -= outcome.placed.len();
        }
        outcomes.push(outcome);
    }
    if map.recipe.revision.gives_every_lock_a_key() {
        keys::add_missing(map, &finder, &mut outcomes);
    }
    for outcome in outcomes {
        record(map, outcome, context);
    }
}

/// Gives the map a rule's spawns, and its warning.
fn record(map: &mut Map, outcome: RuleOutcome, context: &MapContext) {
    let rule = &map.recipe.spawn_rules[outcome.rule];
    let placement = rule.placement;
    let ids = context.spawn_ids.named(&rule.name);
    map.spawns.reserve(outcome.placed.len());
    for (ordinal, (cell, room)) in (0..).zip(outcome.placed) {
        let spawn = Spawn {
            id: (ids.numbered(ordinal).bits() % EXACT_IN_JSON) as i64,
            rule: outcome.rule,
            cell,
            room,
            lock: lock_of_spawn(map, placement, cell),
            doorway: placement.fills_a_doorway().then(|| map.doorway_at(cell)),
        };
        map.spawns.push(spawn);
    }
    if let Some(warning) = outcome.warning {
        map.warnings.push(warning);
    }
}

/// The lock whose key or door the spawn stands for.
fn lock_of_spawn(map: &Map, placement: Placement, cell: Cell) -> Option<usize> {
    match placement {
        Placement::Key => map
            .locks()
            .iter()
            .position(|lock| lock.key == cell && !lock.is_shortcut),
        Placement::Door | Placement::Doorway | Placement::Lock => map.lock_at(cell),
        _ => None,
    }
}
