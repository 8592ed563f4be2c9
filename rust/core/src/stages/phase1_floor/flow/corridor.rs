//! The corridor of one link, and the search for one between two doors that are in place.
//!
//! A corridor is the track of a *square* whose side is the corridor's width.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::templates::counterclockwise;
use crate::grid::{BitGrid, Cell, Grid, Rect, Side};
use crate::recipe::Gate;

const BEND_COST: u16 = 3;
/// The extra cost of each step through the space that another door would like for its room.
const INTRUSION_COST: u16 = 1;

/// A gate in use, and the corridor's first cells in front of it.
#[derive(Clone, Copy)]
pub(super) struct FlowDoor {
    pub gate: Gate,
    /// The cells in front of the gate, as wide as the gate or the corridor, whichever is wider.
    pub mouth: Rect,
    /// The top left cell of the corridor's first square.
    pub anchor: Cell,
    /// How far `anchor` is from the room's middle, along the way out.
    pub reach: i32,
}

impl FlowDoor {
    pub(super) fn new(gate: Gate, bounds: Rect, width: i32) -> Self {
        let square = gate.narrowed(width).landing(bounds, width);
        let reach = (square.min - bounds.center()).dot(gate.side.step()) as i32;
        Self {
            gate,
            reach,
            mouth: square.union(gate.landing(bounds, width)),
            anchor: square.min,
        }
    }

    /// The quarter turns to the right of a walk that comes in by this door and leaves by `next`,
    /// keeping the room's wall to its right.
    pub(super) fn turns_to(self, next: FlowDoor) -> i32 {
        let sides_apart = (self.gate.side as i32 - next.gate.side as i32).rem_euclid(4);
        let goes_all_round =
            sides_apart == 0 && counterclockwise(next.gate) <= counterclockwise(self.gate);
        let corners = if goes_all_round { 4 } else { sides_apart };
        // The walk turns right at each of the two doors, and left at each corner of the room.
        2 - corners
    }
}

#[derive(Clone)]
pub(super) struct Corridor {
    pub parts: Vec<Rect>,
    pub length: i32,
    /// Its quarter turns to the right, less those to the left.
    pub turns: i32,
    pub bends: i32,
    end: Cell,
    heading: Side,
    width: i32,
}

impl Corridor {
    /// A corridor that begins at the door, and so far is only the door's mouth.
    pub(super) fn leaving(door: FlowDoor, width: i32) -> Self {
        Self {
            parts: vec![door.mouth],
            length: 0,
            turns: 0,
            bends: 0,
            end: door.anchor,
            heading: door.gate.side,
            width,
        }
    }

    /// The top left cell of its last square.
    pub(super) fn end(&self) -> Cell {
        self.end
    }

    /// Goes on for `steps`, straight ahead or after one quarter turn.
    pub(super) fn go(&mut self, heading: Side, steps: i32) {
        let turn = turns_between(self.heading, heading);
        self.heading = heading;
        self.turns += turn;
        self.bends += turn.abs();
        if steps > 0 {
            self.parts
                .push(Rect::square(self.end, self.width).extended(heading, steps));
            self.end = self.end + heading.step() * steps;
            self.length += steps;
        }
    }

    /// Ends the corridor with the mouth of this door.
    pub(super) fn enter(mut self, door: FlowDoor) -> Self {
        self.go(door.gate.side.opposite(), 0);
        self.parts.push(door.mouth);
        self
    }
}

/// The quarter turns to the right from one heading to another, from -1 to 2.
pub(super) fn turns_between(from: Side, to: Side) -> i32 {
    (to as i32 - from as i32 + 1).rem_euclid(4) - 1
}

/// The places for a corridor's squares, by their top left cells, in a window of the layout.
pub(super) struct RouteGrid {
    pub window: Rect,
    pub blocked: BitGrid,
    pub wanted_by_others: BitGrid,
}

/// An A* search for the cheapest corridor, if there is one that costs at most `limit`.
pub(super) fn route(
    grid: &RouteGrid,
    from: FlowDoor,
    to: FlowDoor,
    width: i32,
    limit: i32,
) -> Option<Corridor> {
    let RouteGrid {
        window,
        blocked,
        wanted_by_others,
    } = grid;
    let start = from.anchor - window.min;
    let goal = to.anchor - window.min;
    // For each cell: the cost of getting there, and the heading that it was entered with. Costs
    // begin at 1, so that 0 can mean that the cell was not reached.
    let mut reached = Grid::new(window.size(), (0_u16, Side::Up));
    // The entries are: estimate of the whole cost, distance left, cost so far, cell and heading.
    let mut queue = BinaryHeap::from([Reverse((0, 0, 1, start, from.gate.side))]);
    while let Some(Reverse((_, _, cost, cell, heading))) = queue.pop() {
        if blocked.has(cell) || reached.get(cell).is_none_or(|(known, _)| known > 0) {
            continue;
        }
        reached[cell] = (cost, heading);
        if cell == goal {
            break;
        }
        for way in [heading, heading.clockwise(), heading.clockwise().opposite()] {
            let next = cell + way.step();
            let cost = cost
                + 1
                + BEND_COST * u16::from(way != heading)
                + INTRUSION_COST * u16::from(wanted_by_others.has(next));
            let distance_left = next.manhattan(goal);
            let must_bend = (goal - next).dot(way.clockwise().step()) != 0;
            let estimate = i32::from(cost + BEND_COST * u16::from(must_bend)) + distance_left;
            if estimate <= limit.min(i16::MAX.into()) && !blocked.has(next) {
                queue.push(Reverse((estimate, distance_left, cost, next, way)));
            }
        }
    }
    let (goal_cost, _) = reached.get(goal)?;
    if goal_cost == 0 {
        return None;
    }
    let mut corridor = Corridor::leaving(from, width);
    for leg in headings_to(goal, start, &reached).chunk_by(Side::eq) {
        corridor.go(leg[0], leg.len() as i32);
    }
    Some(corridor.enter(to))
}

/// The heading of each step from `start` to `goal`, as the search has recorded them.
fn headings_to(goal: Cell, start: Cell, reached: &Grid<(u16, Side)>) -> Vec<Side> {
    let mut headings = Vec::new();
    let mut cell = goal;
    while cell != start {
        let (_, heading) = reached[cell];
        headings.push(heading);
        cell = cell - heading.step();
    }
    headings.reverse();
    headings
}
