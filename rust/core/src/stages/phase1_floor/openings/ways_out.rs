//! Keeps prefabs to their direction, where no flow does.
//!
//! A layout is joined before its start is known. So the first attempts join these prefabs like any
//! other, and are kept if all happen to lie the right way round. Later ones join only the ways in.
//! This stage then digs each way out, to floor that is further from the start.

use super::goal::{Goal, Heading, is_unused_entrance, squares_before};
use super::search::{Outset, Rock};
use crate::draft::{Draft, DraftRoom, FloorKind};
use crate::grid::{BitGrid, Cell, Grid};
use crate::recipe::{Gate, Placement, Ways};
use crate::search::{connected_parts, distance_map, walking};
use crate::stages::Observer;

/// The rooms that have a direction, each with its index. The start's room is never entered.
fn directed_rooms(draft: &Draft, start: Cell) -> impl Iterator<Item = (usize, &DraftRoom, &Ways)> {
    let rooms = draft.rooms().iter().enumerate();
    rooms.filter_map(move |(index, room)| {
        let prefab = room.prefab.as_ref()?;
        let ways = &prefab.ways;
        let is_entered = prefab.placement != Placement::Start && !room.interior().contains(start);
        (ways.has_direction() && is_entered).then_some((index, room, ways))
    })
}

/// Whether the room is meant to be passed through, and has no way out in use.
fn lacks_way_out(draft: &Draft, room: &DraftRoom, ways: &Ways) -> bool {
    let placement = room.prefab.as_ref().map(|prefab| prefab.placement);
    let is_open = |gate: &Gate| draft.corridors().has(gate.span.min);
    placement == Some(Placement::Anywhere)
        && !ways.outs.is_empty()
        && !ways.outs.iter().any(is_open)
}

/// Whether each room has a way out in use, and nothing leads there but the room itself.
pub(crate) fn are_all_passed_through(draft: &Draft, start: Cell) -> bool {
    directed_rooms(draft, start).all(|(_, room, ways)| {
        if lacks_way_out(draft, room, ways) {
            return false;
        }
        let mut floor = draft.floor();
        for gate in &ways.ins {
            floor.erase(gate.span);
        }
        let parts = connected_parts(&walking(&floor));
        parts.runs.label_at(start) != parts.runs.label_at(room.center)
    })
}

/// Whether the shortest walk from `start` to any cell of these rooms is through a way in. `floor`
/// is what a player can walk on.
pub(crate) fn are_all_entered_forwards(draft: &Draft, floor: &BitGrid, start: Cell) -> bool {
    let steps = distance_map(&walking(floor), &[start], &[]);
    directed_rooms(draft, start).all(|(_, room, ways)| {
        let others = room.gates.iter().flatten().chain(&ways.outs);
        others.filter(|gate| !ways.ins.contains(gate)).all(|gate| {
            let is_reached_from_inside = |cell: Cell| {
                let outside = steps.get(cell + gate.side.step()).unwrap_or(-1);
                steps[cell] < 0 || outside < 0 || outside >= steps[cell]
            };
            gate.span.cells().all(is_reached_from_inside)
        })
    })
}

/// Digs a way out for each room that lacks one. Tells whether all have one now.
pub(crate) fn dig(draft: &mut Draft, start: Cell, observer: &mut dyn Observer) -> bool {
    let rooms: Vec<usize> = directed_rooms(draft, start)
        .filter(|(_, room, ways)| lacks_way_out(draft, room, ways))
        .map(|(index, _, _)| index)
        .collect();
    let mut has_all = true;
    for index in rooms {
        let steps = distance_map(&walking(&draft.floor()), &[start], &[]);
        let outs = draft.rooms()[index]
            .prefab
            .iter()
            .flat_map(|prefab| &prefab.ways.outs);
        let outs: Vec<Gate> = outs.copied().collect();
        has_all &= outs
            .into_iter()
            .any(|gate| dig_from(draft, index, gate, &steps, observer));
    }
    has_all
}

fn dig_from(
    draft: &mut Draft,
    index: usize,
    gate: Gate,
    steps: &Grid<i32>,
    observer: &mut dyn Observer,
) -> bool {
    let room = &draft.rooms()[index];
    let body = draft.body_size();
    let lead = gate.landing(room.bounds, body);
    if !is_unused_entrance(draft, room, gate) || !draft.is_diggable(lead) {
        return false;
    }
    let behind = gate.inside(1).cells().map(|cell| steps[cell]);
    let goal = floor_beyond(draft, steps, behind.max().unwrap_or(0));
    let doorway = gate.passage(room.bounds);

    let mut widths = vec![gate.width(), body];
    widths.dedup();
    let rock = Rock::of(draft);
    let find = |&width: &i32| {
        let outset_at = |brush| Outset {
            lead,
            way: gate.side,
            brush,
            cost: 0,
        };
        let outsets: Vec<Outset> = squares_before(gate, room.bounds, width)
            .map(outset_at)
            .collect();
        rock.find(&outsets, &goal)
    };
    let Some(passage) = widths.iter().find_map(find) else {
        return false;
    };
    let mut parts = passage.dig(draft);
    draft.dig(FloorKind::Corridor, doorway);
    draft.mark_opened(index, gate);
    parts.push(doorway);
    observer.dug(&parts);
    true
}

/// The floor and the generated rooms that are at least `least` steps from the start.
fn floor_beyond(draft: &Draft, steps: &Grid<i32>, least: i32) -> Goal {
    let mut floor = BitGrid::from_cells(draft.size(), |cell| steps[cell] >= least);
    floor.keep(&draft.floor_in_reach());
    let is_beyond = |&index: &usize| {
        let room = &draft.rooms()[index];
        room.prefab.is_none() && floor.has(room.center)
    };
    Goal {
        rooms: (0..draft.rooms().len()).filter(is_beyond).collect(),
        floor: floor.without(draft.keep_out()).without(draft.room_floor()),
        heading: Heading::Either,
    }
}
