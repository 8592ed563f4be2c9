//! The last stage: applies the spawn rules in order. Each has its own random stream, so a new rule
//! moves no earlier spawn.

mod candidates;
mod ground;
mod occupancy;
mod rule_run;
mod warnings;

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
use rule_run::RuleRun;
use warnings::{missing_keys, skipped_markers};

pub(crate) async fn place(map: &mut Map, rules: &[SpawnRule], context: &MapContext) {
    let rules: Vec<_> = rules
        .iter()
        .enumerate()
        .filter(|(_, rule)| rule.appears_at(map.recipe.depth))
        .collect();
    if rules.is_empty() {
        return;
    }
    let start_distances = rules.iter().map(|(_, rule)| rule.min_start_distance);
    let ground = SpawnGround::new(map, start_distances.fold(0, i32::max));
    let mut finder = CandidateFinder::new(&ground);
    let mut occupancy = Occupancy::new(&ground);
    let mut spawns = Vec::new();
    let mut warnings = Vec::new();
    for (index, rule) in rules {
        if context.cancelled.is_set() {
            break;
        }
        pause().await;
        if let Some(warning) = unmatched_filter(map.recipe(), rule) {
            warnings.push(warning);
            continue;
        }
        if let Some(warning) = skipped_markers(map, rule) {
            warnings.push(warning);
        }

        let allowance = MAX_SPAWNS - spawns.len();
        let mut run = RuleRun::new(map, &mut finder, &mut occupancy, rule, allowance);
        let rng = &mut context.seed.named("spawns").named(&rule.name).rng();
        if let Some(warning) = run.fill(rng) {
            warnings.push(warning);
        }

        let ids = context.spawn_ids.named(&rule.name);
        spawns.reserve(run.placed.len());
        for (ordinal, (cell, room)) in (0..).zip(run.placed) {
            spawns.push(Spawn {
                id: (ids.numbered(ordinal).bits() % EXACT_IN_JSON) as i64,
                rule: index,
                cell,
                room,
                lock: lock_of_spawn(map, rule.placement, cell),
                doorway: (rule.placement == Placement::Doorway).then(|| map.doorway_at(cell)),
            });
        }
    }
    if let Some(warning) = missing_keys(map, &spawns) {
        warnings.push(warning);
    }
    map.warnings.extend(warnings);
    map.spawns = spawns;
}

/// The lock whose key or door the spawn stands for.
fn lock_of_spawn(map: &Map, placement: Placement, cell: Cell) -> Option<usize> {
    match placement {
        Placement::Key => map
            .locks()
            .iter()
            .position(|lock| lock.key == cell && !lock.is_shortcut),
        Placement::Door | Placement::Doorway => map.lock_at(cell),
        _ => None,
    }
}
