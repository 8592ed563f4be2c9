//! Where a new passage may end: at a new doorway of a room, or on open floor.

use std::collections::BTreeMap;

use crate::draft::{Draft, DraftRoom, gate_at};
use crate::grid::{BitGrid, Cell, Rect, Side};
use crate::recipe::Gate;

pub(super) struct Goal {
    /// The corridors and caves that it may break into.
    pub floor: BitGrid,
    /// The rooms that it may enter, by their indices in the draft.
    pub rooms: Vec<usize>,
    pub heading: Heading,
}

/// Which way a player first walks the passage. That decides which entrances of a prefab suit it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Heading {
    IntoGoal,
    OutOfGoal,
    /// It suits no prefab that has a direction.
    Either,
}

/// A doorway that could open, and its room.
pub(super) type Entry = (usize, Gate);

impl Goal {
    /// The doorways, by the top left cell of each square of `width` that lies in front of one.
    pub(super) fn entries(&self, draft: &Draft, width: i32) -> BTreeMap<Cell, Entry> {
        let mut entries = BTreeMap::new();
        for &index in &self.rooms {
            let room = &draft.rooms()[index];
            for gate in self.closed_gates(draft, room, width) {
                for square in squares_before(gate, room.bounds, width) {
                    entries.insert(square.min, (index, gate));
                }
            }
        }
        entries
    }

    fn closed_gates(&self, draft: &Draft, room: &DraftRoom, width: i32) -> Vec<Gate> {
        let Some(prefab) = &room.prefab else {
            let of_side = |side| new_doorways(draft, room, side, width);
            return Side::ALL.into_iter().flat_map(of_side).collect();
        };
        let mut gates = match self.heading {
            _ if !prefab.ways.has_direction() => room.gates.clone().unwrap_or_default(),
            Heading::IntoGoal => prefab.ways.ins.clone(),
            Heading::OutOfGoal => prefab.ways.outs.clone(),
            Heading::Either => Vec::new(),
        };
        gates.retain(|&gate| is_unused_entrance(draft, room, gate));
        gates
    }
}

/// Whether the entrance of a prefab is closed, and far enough from those that are open.
pub(super) fn is_unused_entrance(draft: &Draft, room: &DraftRoom, gate: Gate) -> bool {
    let with_walls = gate.passage(room.bounds).widened(gate.side, 1);
    !draft.corridors().any_in(with_walls)
        && !room
            .opened
            .iter()
            .any(|&open| room.are_too_close(open, gate))
}

/// The doorways that one side of a generated room could get. They keep off its corners if they can.
fn new_doorways(draft: &Draft, room: &DraftRoom, side: Side, width: i32) -> Vec<Gate> {
    let is_own_floor = |rect: Rect| {
        let is_in_space = |cell| room.space().any(|part| part.contains(cell));
        draft.room_floor().all_in(rect) && rect.cells().all(is_in_space)
    };
    let is_sound = |gate: &Gate| {
        let with_walls = gate
            .passage(room.bounds)
            .widened(side, draft.wall_thickness());
        let floors = [draft.room_floor(), draft.corridors(), draft.organic()];
        is_own_floor(gate.inside(draft.body_size()))
            && !draft.has_solid_in(gate.passage(room.bounds))
            && !floors.iter().any(|floor| floor.any_in(with_walls))
    };
    let interior = room.interior();
    let offsets = 0..=interior.beside(side).area() as i32 - width;
    let mut gates: Vec<Gate> = offsets
        .map(|offset| gate_at(interior, side, offset, width))
        .filter(is_sound)
        .collect();
    let is_off_corners = |gate: &Gate| is_own_floor(gate.inside(1).widened(side, 1));
    let is_at_floor_level = |gate: &Gate| !draft.is_above_the_floor(*gate);
    if gates.iter().any(is_at_floor_level) {
        gates.retain(is_at_floor_level);
    }
    if gates.iter().any(is_off_corners) {
        gates.retain(is_off_corners);
    }
    gates
}

/// The squares just outside `bounds` that cover the gate, or that the gate covers.
pub(super) fn squares_before(gate: Gate, bounds: Rect, width: i32) -> impl Iterator<Item = Rect> {
    let landing = gate.landing(bounds, width);
    let along = if gate.side.is_sideways() {
        Cell::new(0, 1)
    } else {
        Cell::new(1, 0)
    };
    let spare = gate.width() - width;
    (spare.min(0)..=spare.max(0))
        .map(move |offset| Rect::square(landing.min + along * offset, width))
}
