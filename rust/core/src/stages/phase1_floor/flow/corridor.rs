//! The corridor of one link, and the search for one between two doors that are in place.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::templates::counterclockwise;
use crate::grid::{BitGrid, Cell, Grid, Rect, Side};
use crate::recipe::Gate;

const BEND_COST: u16 = 3;
/// For each step through the space that another door would like for its room.
const INTRUSION_COST: u16 = 1;

/// A gate in use, and the corridor's first cells in front of it.
#[derive(Clone, Copy)]
pub(super) struct FlowDoor {
    pub gate: Gate,
    /// As wide as the gate or the corridor, whichever is wider.
    pub mouth: Rect,
    /// The top left cell of the corridor's first square.
    pub anchor: Cell,
    /// How far that is from the room's middle, along the way out.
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

    /// The quarter turns to the right of a walk that comes in by this door, and leaves by `next`, with the wall
    /// between the two to its right.
    pub(super) fn turns_to(self, next: FlowDoor) -> i32 {
        let corners = (self.gate.side as i32 - next.gate.side as i32).rem_euclid(4);
        let goes_round = corners == 0 && counterclockwise(next.gate) <= counterclockwise(self.gate);
        2 - if goes_round { 4 } else { corners }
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
    pub(super) fn from(door: FlowDoor, width: i32) -> Self {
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

    pub(super) fn enter(mut self, door: FlowDoor) -> Self {
        self.go(door.gate.side.opposite(), 0);
        self.parts.push(door.mouth);
        self
    }
}

/// From -1 to 2.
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
    ground: &RouteGrid,
    from: FlowDoor,
    to: FlowDoor,
    width: i32,
    limit: i32,
) -> Option<Corridor> {
    let RouteGrid {
        window,
        blocked,
        wanted_by_others,
    } = ground;
    let start = from.anchor - window.min;
    let goal = to.anchor - window.min;
    // For each cell that was reached: 1 more than its cost, and the way that it was entered.
    let mut reached = Grid::new(window.size(), (0_u16, Side::Up));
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
            let left = next.manhattan(goal);
            let is_in_line = (goal - next).dot(way.clockwise().step()) == 0;
            let estimate = i32::from(cost + BEND_COST * u16::from(!is_in_line)) + left;
            if estimate <= limit.min(i16::MAX.into()) && !blocked.has(next) {
                queue.push(Reverse((estimate, left, cost, next, way)));
            }
        }
    }
    reached.get(goal).filter(|&(cost, _)| cost > 0)?;
    let back = std::iter::successors(Some(goal), |&cell| Some(cell - reached[cell].1.step()));
    let ways: Vec<Side> = back
        .take_while(|&cell| cell != start)
        .map(|cell| reached[cell].1)
        .collect();
    let mut corridor = Corridor::from(from, width);
    ways.chunk_by(PartialEq::eq)
        .rev()
        .for_each(|leg| corridor.go(leg[0], leg.len() as i32));
    Some(corridor.enter(to))
}
