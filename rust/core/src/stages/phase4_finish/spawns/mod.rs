//! The last stage: applies the spawn rules in order. Each has its own random stream, so a new rule
//! moves no earlier spawn.

mod arranged;
mod candidates;
mod draw_order;
mod gates;
mod gravity;
mod ground;
mod keys;
mod locked_doorways;
mod occupancy;
mod outcome;
mod rule_run;
mod warnings;

pub(crate) use gates::place_at_gates;
pub(crate) use warnings::unmatched_filter;

use crate::draft::MapContext;
use crate::foundation::steps::pause;
use crate::foundation::{EXACT_IN_JSON, Seed};
use crate::grid::Cell;
use crate::map::{Map, Spawn};
use crate::recipe::{MAX_SPAWNS, Placement, Recipe, SpawnRule};
use arranged::{ArrangedRun, FloorPlans, PieceFitter, furnish_by_example};
use candidates::CandidateFinder;
use ground::SpawnGround;
use occupancy::Occupancy;
use outcome::{PlacedSpawn, RuleOutcome};
use rule_run::RuleRun;

pub(crate) async fn place(map: &mut Map, rules: &[SpawnRule], context: &MapContext) {
    let footing = map.footing.take();
    let order = running_order(map.recipe());
    if order.is_empty() {
        return;
    }
    let start_distances = order.iter().map(|&index| rules[index].min_start_distance);
    let ground = SpawnGround::new(map, footing, start_distances.fold(0, i32::max));
    let mut finder = CandidateFinder::new(&ground);
    let mut occupancy = Occupancy::new(&ground);
    let mut plans = None;
    let mut outcomes = Vec::new();
    let mut allowance = MAX_SPAWNS;
    let mut furnished_kinds = Vec::new();
    for index in order {
        if context.cancelled.is_set() {
            break;
        }
        pause().await;
        let rule = &rules[index];
        if rule.is_of_example {
            // An example's pieces stand in groups, so its first one places them all.
            if let Some(kind) = map.recipe().kind_named(&rule.kind)
                && !map.recipe().room_kinds[kind].example.is_empty()
                && !furnished_kinds.contains(&kind)
            {
                furnished_kinds.push(kind);
                let plans = plans.get_or_insert_with(|| FloorPlans::new(&ground));
                let fitter =
                    &mut PieceFitter::new(&mut finder, &mut occupancy, plans, rule, allowance);
                let seed = context.seed.named("examples");
                for outcome in furnish_by_example(fitter, kind, seed, allowance) {
                    allowance -= outcome.placed.len();
                    outcomes.push(outcome);
                }
            }
            continue;
        }
        let mut outcome = RuleOutcome {
            rule: index,
            placed: Vec::new(),
            warning: unmatched_filter(map.recipe(), rule),
        };
        let rng = &mut seed_of(rule, context.seed.named("spawns")).rng();
        if outcome.warning.is_none() && rule.is_arranged() {
            let plans = plans.get_or_insert_with(|| FloorPlans::new(&ground));
            let fitter = PieceFitter::new(&mut finder, &mut occupancy, plans, rule, allowance);
            let mut run = ArrangedRun::new(fitter, &outcomes);
            outcome.warning = run.fill(rng);
            outcome.placed = run.into_spawns();
        } else if outcome.warning.is_none() {
            let mut run = RuleRun::new(map, &mut finder, &mut occupancy, rule, allowance);
            outcome.warning = run.fill(rng);
            let on_cell = |(cell, room)| PlacedSpawn::on_cell(cell, room);
            outcome.placed = run.placed.into_iter().map(on_cell).collect();
        }
        allowance -= outcome.placed.len();
        outcomes.push(outcome);
    }
    outcomes.sort_by_key(|outcome| outcome.rule);
    if map.recipe.revision.gives_every_lock_a_key() {
        keys::add_missing(map, &finder, &mut outcomes);
    }
    for outcome in &mut outcomes {
        let rule = &rules[outcome.rule];
        if !rule.is_arranged() {
            for spawn in &mut outcome.placed {
                spawn.pose.facing = occupancy.facing_at(rule, spawn.cell);
            }
        }
    }
    map.spawns.reserve(MAX_SPAWNS - allowance);
    for outcome in outcomes {
        record(map, outcome, context);
    }
}

/// The rules of this depth, in their own order. Only one that stands beside a later rule's spawns
/// waits for that rule.
fn running_order(recipe: &Recipe) -> Vec<usize> {
    let rules = &recipe.spawn_rules;
    let anchors: Vec<Option<usize>> = rules.iter().map(|rule| recipe.anchor_of(rule)).collect();
    let mut order: Vec<usize> = (0..rules.len()).collect();
    order.retain(|&index| rules[index].appears_at(recipe.depth) && !rules[index].is_of_gate);
    order.sort_by_cached_key(|&index| {
        let chain = std::iter::successors(Some(index), |&other| anchors[other]);
        (chain.clone().max(), chain.count())
    });
    order
}

/// Rules of different kinds may share a name.
fn seed_of(rule: &SpawnRule, family: Seed) -> Seed {
    if rule.kind.is_empty() {
        family.named(&rule.name)
    } else {
        family.named("kinds").named(&rule.kind).named(&rule.name)
    }
}

/// Gives the map a rule's spawns, and its warning.
fn record(map: &mut Map, outcome: RuleOutcome, context: &MapContext) {
    let rule = &map.recipe.spawn_rules[outcome.rule];
    let placement = rule.placement;
    let ids = seed_of(rule, context.spawn_ids);
    for (ordinal, placed) in (0..).zip(outcome.placed) {
        let cell = placed.cell;
        let spawn = Spawn {
            id: (ids.numbered(ordinal).bits() % EXACT_IN_JSON) as i64,
            rule: outcome.rule,
            entry: placed.entry,
            cell,
            rect: placed.pose.rect,
            facing: placed.pose.facing,
            room: placed.room,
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
