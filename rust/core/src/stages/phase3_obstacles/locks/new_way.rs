//! Finds a new way through the rock from one side of a barrier to the other, whose door faces an
//! allowed side.
//!
//! A way is straight, or else a corridor between two *mouths*. A mouth leads straight through the
//! wall of some floor, and the door is in one of them.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};

use crate::draft::Draft;
use crate::grid::{BitGrid, Cell, Rect, Side};
use crate::recipe::{Gate, LockLimits};

/// By how many cells a straight way may be longer than the wall is thick.
const EXTRA_LENGTH: i32 = 8;
/// How far an alcove may lead into the rock.
const ALCOVE_DEPTH: i32 = 3;
const BEND_COST: i32 = 4;

pub(super) struct NewWay {
    pub parts: Vec<Rect>,
    pub alcoves: [Option<Rect>; 2],
    pub door: Rect,
    /// See [`Draft::doorless_ends`].
    pub doorless_end: Option<Gate>,
}

impl NewWay {
    fn area(&self) -> i64 {
        let alcoves = self.alcoves.iter().flatten();
        self.parts
            .iter()
            .chain(alcoves)
            .map(|part| part.area())
            .sum()
    }
}

/// Where a mouth leaves the floor.
#[derive(Clone, Copy)]
struct Opening {
    gate: Gate,
    /// What must be dug to give ragged floor a straight wall there.
    alcove: Option<Rect>,
}

/// Where a way of one width may be dug.
pub(super) struct WayFinder<'a> {
    pub draft: &'a Draft,
    pub limits: LockLimits,
    /// All floor, and whatever else needs a wall between itself and the way.
    pub open: &'a BitGrid,
    pub diggable: &'a BitGrid,
    /// The floor that the way may begin at.
    pub front: &'a BitGrid,
    /// The floor that it may end at.
    pub behind: &'a BitGrid,
    pub width: i32,
}

/// A square of corridor by its top left cell, and the heading that it was entered with.
type Step = (Cell, Side);

impl WayFinder<'_> {
    /// The straight ways, shortest first.
    pub(super) fn straight_ways(&self) -> Vec<NewWay> {
        let openings = self.openings_of(self.front).into_iter();
        let mut ways: Vec<NewWay> = openings
            .filter(|opening| self.limits.allows(opening.gate.side))
            .filter_map(|opening| self.straight_way(opening))
            .collect();
        ways.sort_by_cached_key(|way| (way.area(), Reverse(self.floor_around(way.door))));
        ways
    }

    /// The shortest corridor with its door at the start, and the shortest with its door at the end.
    pub(super) fn winding_ways(&self) -> Vec<NewWay> {
        let starts = self.openings_of(self.front);
        let ends = self.openings_of(self.behind);
        let mut locked_starts = starts.clone();
        locked_starts.retain(|opening| self.limits.allows(opening.gate.side));
        let mut locked_ends = ends.clone();
        locked_ends.retain(|opening| self.limits.allows(opening.gate.side.opposite()));

        let mut ways = Vec::new();
        ways.extend(self.corridor(&locked_starts, &ends));
        ways.extend(self.corridor(&locked_ends, &starts));
        ways.sort_by_key(NewWay::area);
        ways
    }

    /// Each place where a mouth could leave `floor`.
    fn openings_of(&self, floor: &BitGrid) -> Vec<Opening> {
        let mut near = floor
            .shared_with(self.draft.organic())
            .grown(ALCOVE_DEPTH + 1);
        near.add(&floor.with_neighbors());
        let mut openings = Vec::new();
        for cell in near.shared_with(self.diggable).cells() {
            for side in Side::ALL {
                let span = Rect::of_cell(cell).extended(side.clockwise(), self.width - 1);
                let gate = Gate { span, side };
                if self.is_clear(self.mouth(gate), side) {
                    openings.extend(self.opening_at(gate, floor));
                }
            }
        }
        openings
    }

    /// The opening, if a body could walk into the gate from `floor`.
    fn opening_at(&self, gate: Gate, floor: &BitGrid) -> Option<Opening> {
        let landing = gate.inside(self.draft.body_size());
        if floor.all_in(landing) {
            // A doorway belongs to a room with its whole width, or not at all.
            let rooms = self.draft.room_floor();
            let is_whole = rooms.any_in(landing) == rooms.all_in(landing);
            return is_whole.then_some(Opening { gate, alcove: None });
        }
        let meets_floor = |&depth: &i32| floor.all_in(landing.moved(gate.side.step() * -depth));
        let alcove = gate.inside((1..=ALCOVE_DEPTH).find(meets_floor)?);
        let with_walls = alcove.grown(self.draft.wall_thickness());
        let is_sound = self.draft.is_diggable(alcove)
            && self.diggable.count_in(alcove) + floor.count_in(alcove) == alcove.area()
            && self.open.count_in(with_walls) == floor.count_in(with_walls)
            && !self.draft.room_floor().any_in(with_walls);
        is_sound.then_some(Opening {
            gate,
            alcove: Some(alcove),
        })
    }

    fn straight_way(&self, start: Opening) -> Option<NewWay> {
        let near = start.gate;
        let way = near.side;
        let wall = self.draft.wall_thickness();
        let passage_of = |length: i32| near.span.extended(way, length - 1);
        let end_after = |length: i32| {
            let far = Gate {
                span: near.span.moved(way.step() * (length - 1)),
                side: way.opposite(),
            };
            Some((length, self.opening_at(far, self.behind)?))
        };
        let (length, end) = (wall..=wall + EXTRA_LENGTH)
            .take_while(|&length| self.is_clear(passage_of(length), way))
            .filter_map(end_after)
            .last()?;
        let far = end.gate;
        let leaves_room = self.draft.room_floor().all_in(near.inside(1));
        let enters_room = self.draft.room_floor().all_in(far.inside(1));
        let joins_rooms = leaves_room && enters_room;
        // The doors of two rooms would stand back to back.
        if joins_rooms && length == 2 && wall == 1 {
            return None;
        }
        // A thick wall that two rooms share has its door at the lower or right end.
        let is_shared = joins_rooms && length == wall && wall > 1;
        let is_door_far = if is_shared {
            matches!(way, Side::Down | Side::Right)
        } else {
            enters_room && !leaves_room
        };
        let (door, other) = if is_door_far {
            (far, near)
        } else {
            (near, far)
        };
        Some(NewWay {
            parts: vec![passage_of(length)],
            alcoves: [start.alcove, end.alcove],
            door: door.span,
            doorless_end: is_shared.then_some(other),
        })
    }

    /// It is most in the middle of a room's wall, where a door looks best.
    fn floor_around(&self, door: Rect) -> i64 {
        self.open.count_in(door.grown(3))
    }

    /// Whether the passage may be dug, and has a full wall to its left and its right.
    fn is_clear(&self, passage: Rect, way: Side) -> bool {
        let with_walls = passage.widened(way, self.draft.wall_thickness());
        self.diggable.all_in(passage) && !self.open.any_in(with_walls)
    }

    fn mouth(&self, gate: Gate) -> Rect {
        gate.span
            .extended(gate.side, self.draft.wall_thickness() - 1)
    }

    /// The top left cell of the corridor's square in front of the gate.
    fn square_before(&self, gate: Gate) -> Cell {
        let line = self.mouth(gate).beside(gate.side);
        line.extended(gate.side, self.width - 1).min
    }

    fn is_free(&self, corner: Cell) -> bool {
        let square = Rect::square(corner, self.width);
        self.diggable.all_in(square) && !self.open.any_in(square.grown(self.draft.wall_thickness()))
    }

    /// The cheapest corridor from one of the `locked` openings, which gets the door, to one of the
    /// `others`.
    fn corridor(&self, locked: &[Opening], others: &[Opening]) -> Option<NewWay> {
        let by_square = |opening: &Opening| (self.square_before(opening.gate), *opening);
        let goals: BTreeMap<Cell, Opening> = others.iter().map(by_square).collect();
        // The entries are: the cost, the step, the step before it and the index of its opening.
        let mut queue = BinaryHeap::new();
        for (index, &Opening { gate, alcove }) in locked.iter().enumerate() {
            let first = (self.square_before(gate), gate.side);
            if self.is_free(first.0) {
                let cost = alcove.map_or(0, Rect::area) as i32;
                queue.push(Reverse((cost, first, None, index)));
            }
        }
        let mut came_from: BTreeMap<Cell, Option<Step>> = BTreeMap::new();
        while let Some(Reverse((cost, step, before, index))) = queue.pop() {
            let (corner, heading) = step;
            if came_from.contains_key(&corner) {
                continue;
            }
            came_from.insert(corner, before);
            if let Some(&goal) = goals.get(&corner) {
                let start = locked[index];
                let back = |corner: &Cell| Some(came_from[corner]?.0);
                let corners = std::iter::successors(Some(corner), back);
                let mut parts = vec![self.mouth(start.gate), self.mouth(goal.gate)];
                parts.extend(corners.map(|corner| Rect::square(corner, self.width)));
                return Some(NewWay {
                    parts,
                    alcoves: [start.alcove, goal.alcove],
                    door: start.gate.span,
                    doorless_end: None,
                });
            }
            for way in Side::ALL {
                let next = corner + way.step();
                if !came_from.contains_key(&next) && self.is_free(next) {
                    let cost = cost + 1 + BEND_COST * i32::from(way != heading);
                    queue.push(Reverse((cost, (next, way), Some(step), index)));
                }
            }
        }
        None
    }
}
