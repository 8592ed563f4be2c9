//! Furnishes a kind's rooms as its example is furnished.
//!
//! `groups` finds what stands together and in rows, `stretch` tells where that belongs in a room of
//! another size, and `setter` finds the nearest place that is free.

mod groups;
mod setter;
mod stretch;

use super::fitter::PieceFitter;
use crate::foundation::{Rng, Seed, Warning};
use crate::grid::{Cell, Rect};
use crate::map::RoomId;
use crate::recipe::{MAX_SPAWNS, example_pieces};
use crate::stages::spawns::outcome::{PlacedSpawn, RuleOutcome};
use groups::{ThingGroup, along};
use setter::GroupSetter;
use stretch::AxisStretch;

/// A small room may be this many times as full as the example, or else this many percent full.
const MOST_CROWDING: i64 = 2;
const USUAL_FULLNESS_PERCENT: i64 = 35;
/// A room draws among this many of the example's rooms, which are the nearest to it in size.
const ROOMS_TO_DRAW_FROM: usize = 3;

/// One room of the example.
struct ModelRoom {
    size: Cell,
    groups: Vec<ThingGroup>,
}

/// Returns an outcome for each piece of the kind's example. They have at most `allowance` spawns.
pub(crate) fn furnish_by_example(
    fitter: &mut PieceFitter,
    kind: usize,
    seed: Seed,
    mut allowance: usize,
) -> Vec<RuleOutcome> {
    let recipe = fitter.map.recipe();
    let rules = &recipe.spawn_rules;
    let rooms = fitter.plans.rooms_by_kind[kind].clone();
    let kind = &recipe.room_kinds[kind];
    let pieces = example_pieces(&kind.role, rules);
    let mut models = Vec::new();
    for room in &kind.example {
        models.push(ModelRoom {
            size: room.size,
            groups: groups::of_room(room, &pieces, rules),
        });
    }
    let empty_outcome = |&rule: &usize| RuleOutcome {
        rule,
        placed: Vec::new(),
        warning: None,
    };
    let mut outcomes: Vec<RuleOutcome> = pieces.iter().map(empty_outcome).collect();
    let rng = &mut seed.named(&kind.role).rng();
    for room in rooms {
        let body = fitter.plans.of(room).frame.bounds;
        let model = draw_model(&models, body.size(), rng);
        let (placed, is_capped) = furnish(fitter, room, model, allowance);
        allowance -= placed.len();
        for (rule, spawn) in placed {
            let piece = pieces.partition_point(|&other| other < rule);
            outcomes[piece].placed.push(spawn);
        }
        if is_capped {
            outcomes[0].warning = Some(Warning::SpawnLimit {
                rule: rules[pieces[0]].title(),
                limit: MAX_SPAWNS,
            });
            break;
        }
    }
    outcomes
}

fn draw_model<'a>(models: &'a [ModelRoom], size: Cell, rng: &mut Rng) -> &'a ModelRoom {
    let mut nearest: Vec<usize> = (0..models.len()).collect();
    nearest.sort_by_key(|&index| (models[index].size.manhattan(size), index));
    nearest.truncate(ROOMS_TO_DRAW_FROM);
    &models[nearest[rng.below(nearest.len() as u32) as usize]]
}

/// Returns each spawn with its rule, and whether the allowance ran out.
fn furnish(
    fitter: &mut PieceFitter,
    room: RoomId,
    model: &ModelRoom,
    allowance: usize,
) -> (Vec<(usize, PlacedSpawn)>, bool) {
    let body = fitter.plans.of(room).frame.bounds;
    let area = i64::from(fitter.map.rooms()[room].area);
    let covered: i64 = model.groups.iter().map(ThingGroup::area).sum();
    let as_in_example = area * covered / Rect::of_size(model.size).area();
    let mut space = (MOST_CROWDING * as_in_example).max(area * USUAL_FULLNESS_PERCENT / 100);

    let mut setter = GroupSetter::new(fitter, room);
    let mut wishes = Vec::new();
    for group in &model.groups {
        for shift in shifts_of(group, model.size, body) {
            setter.wish(group, shift);
            wishes.push((group, shift));
        }
    }
    for (group, shift) in wishes {
        if setter.placed.len() + group.members.len() > allowance {
            return (setter.placed, true);
        }
        if space > 0 && setter.set_near(group, shift) {
            space -= group.area();
        }
    }
    (setter.placed, false)
}

/// The steps from a group's place in the example to each of its places in `body`.
fn shifts_of(group: &ThingGroup, old_size: Cell, body: Rect) -> Vec<Cell> {
    let [columns, rows] = [0, 1].map(|axis| {
        let stretch = AxisStretch {
            old: along(old_size, axis),
            new: along(body.size(), axis),
        };
        let from = along(group.bounds.min, axis);
        stretch.places(from, along(group.bounds.size(), axis), group.rows[axis])
    });
    let mut shifts = Vec::new();
    for &y in &rows {
        for &x in &columns {
            shifts.push(body.min + Cell::new(x, y) - group.bounds.min);
        }
    }
    shifts
}
