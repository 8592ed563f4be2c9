//! The cheapest way between two rooms, which `corridors` falls back on where no simple shape gets past what lies between.

use super::brush_search::{BEND, BrushSearch, BrushState, CROWDING};
use super::lanes::Lanes;
use super::route::{Route, brush, mouth};
use crate::draft::{Draft, DraftRoom};
use crate::grid::{Cell, Rect, Side};
use crate::recipe::Gate;

const NEW_GATE: u32 = 2;
/// A gate in the very corner of a room looks like an accident.
const CORNER_GATE: u32 = 4;
/// How far a corridor may stray from the two rooms.
const MARGIN: i32 = 10;
/// Rooms further apart than this allows are left to the tunnels.
const MAX_WINDOW: i64 = 1 << 20;

/// A gate, the brush's position outside it, and the cost of passing it.
struct End {
    at: Cell,
    gate: Gate,
    cost: u32,
}

pub(super) fn search(
    draft: &Draft,
    lanes: &Lanes,
    [from, to]: [&DraftRoom; 2],
    width: i32,
) -> Option<Route> {
    let window = from
        .bounds
        .union(to.bounds)
        .grown(MARGIN + width)
        .intersection(draft.context().inner);
    if window.area() > MAX_WINDOW {
        return None;
    }
    let fits =
        |at: Cell| window.encloses(brush(at, width)) && !draft.keep_out().any_in(brush(at, width));
    let ends = |room: &DraftRoom| {
        let gates = Side::ALL
            .into_iter()
            .flat_map(|side| draft.gates(room, side, width));
        let end = |gate: Gate| {
            let at = mouth(room, gate, width);
            let crowding = if lanes.is_crowded(at - gate.side.step(), at) {
                CROWDING
            } else {
                0
            };
            End {
                at,
                gate,
                cost: gate_cost(room, gate) + crowding,
            }
        };
        let mut ends: Vec<End> = gates.map(end).filter(|end| fits(end.at)).collect();
        ends.sort_by_key(|end| end.at);
        ends
    };
    let starts = ends(from);
    let goals = ends(to);
    let target = Rect::around(goals.iter().map(|goal| goal.at))?;

    let free = draft
        .keep_out()
        .cropped(window)
        .map(|cells| !cells.own)
        .square_corners(width);
    let mut search = BrushSearch::new(window, &free, lanes, target);
    starts
        .iter()
        .for_each(|start| search.start_at((start.at, start.gate.side), start.cost));
    let exit_cost = |goal: &End, heading| {
        goal.cost
            + if heading == goal.gate.side.opposite() {
                0
            } else {
                BEND
            }
    };
    let ways_out = goals
        .iter()
        .flat_map(|goal| Side::ALL.map(|side| ((goal.at, side), exit_cost(goal, side))));
    let (index, trail) = search.run(&ways_out.collect::<Vec<_>>())?;

    let start = starts
        .iter()
        .find(|start| Some(&(start.at, start.gate.side)) == trail.first())?;
    Some(Route {
        gates: [start.gate, goals[index / Side::ALL.len()].gate],
        points: corners(&trail).into(),
        width,
    })
}

fn gate_cost(room: &DraftRoom, gate: Gate) -> u32 {
    let wall = room.interior().beside(gate.side);
    let in_corner = gate.span.min == wall.min || gate.span.end == wall.end;
    if room.opened.contains(&gate) {
        0
    } else {
        NEW_GATE + if in_corner { CORNER_GATE } else { 0 }
    }
}

/// Both ends of the trail, and each bend between them.
fn corners(trail: &[BrushState]) -> Vec<Cell> {
    let bends = trail
        .array_windows()
        .filter(|[before, after]| before.1 != after.1)
        .map(|[before, _]| before);
    trail
        .first()
        .into_iter()
        .chain(bends)
        .chain(trail.last())
        .map(|state| state.0)
        .collect()
}
