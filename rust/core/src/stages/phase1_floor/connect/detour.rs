//! The cheapest way between two rooms. `corridors` falls back on it where no simple shape gets past
//! the obstacles.

use super::brush_search::{BrushSearch, BrushState, CROWDING, bend_cost};
use super::lanes::Lanes;
use super::route::{Route, brush, mouth};
use crate::draft::{Draft, DraftRoom};
use crate::grid::{Cell, Rect, Side};
use crate::recipe::Gate;

/// The cost of a gate that is not open yet.
const NEW_GATE: u32 = 2;
/// The extra cost of a new gate in the very corner of a room, where it looks like an accident.
const CORNER_GATE: u32 = 4;
/// How far a corridor may stray from the two rooms.
const MARGIN: i32 = 10;
/// The most cells that one search covers. Rooms that are further apart are left to the tunnels.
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
    let starts = ends_of(from, draft, lanes, window, width);
    let goals = ends_of(to, draft, lanes, window, width);
    let target = Rect::around(goals.iter().map(|goal| goal.at))?;

    let free = draft
        .keep_out()
        .cropped(window)
        .map(|cells| !cells.own)
        .square_corners(width);
    let mut search = BrushSearch::new(window, &free, lanes, target);
    for start in &starts {
        search.start_at((start.at, start.gate.side), start.cost);
    }
    // The brush may arrive at a goal with any heading, and then turns into the gate.
    let mut arrivals = Vec::with_capacity(goals.len() * Side::ALL.len());
    for goal in &goals {
        for heading in Side::ALL {
            let cost = goal.cost + bend_cost(heading, goal.gate.side.opposite());
            arrivals.push(((goal.at, heading), cost));
        }
    }
    let (arrival, trail) = search.run(&arrivals)?;
    let goal = &goals[arrival / Side::ALL.len()];

    let start = starts
        .iter()
        .find(|start| Some(&(start.at, start.gate.side)) == trail.first())?;
    Some(Route {
        gates: [start.gate, goal.gate],
        points: corners(&trail).into(),
        width,
    })
}

/// The room's gates that the brush can stand in front of within `window`, in reading order.
fn ends_of(room: &DraftRoom, draft: &Draft, lanes: &Lanes, window: Rect, width: i32) -> Vec<End> {
    let mut ends = Vec::new();
    for side in Side::ALL {
        for gate in draft.gates(room, side, width) {
            let at = mouth(room, gate, width);
            let cells = brush(at, width);
            if !window.encloses(cells) || draft.keep_out().any_in(cells) {
                continue;
            }
            let mut cost = gate_cost(room, gate);
            if lanes.is_crowded(at - gate.side.step(), at) {
                cost += CROWDING;
            }
            ends.push(End { at, gate, cost });
        }
    }
    ends.sort_by_key(|end| end.at);
    ends
}

fn gate_cost(room: &DraftRoom, gate: Gate) -> u32 {
    let wall = room.interior().beside(gate.side);
    let in_corner = gate.span.min == wall.min || gate.span.end == wall.end;
    if room.opened.contains(&gate) {
        0
    } else if in_corner {
        NEW_GATE + CORNER_GATE
    } else {
        NEW_GATE
    }
}

/// Both ends of the trail, and each bend between them.
fn corners(trail: &[BrushState]) -> Vec<Cell> {
    let mut corners = Vec::new();
    if let Some(&(first, _)) = trail.first() {
        corners.push(first);
    }
    for &[(at, heading), (_, next_heading)] in trail.array_windows() {
        if heading != next_heading {
            corners.push(at);
        }
    }
    if let Some(&(last, _)) = trail.last() {
        corners.push(last);
    }
    corners
}
