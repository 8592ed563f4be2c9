//! The gates of a map. A gate only looks open: the map's outermost cells stay wall.

use super::{CellState, Ends, Map, RoomId};
use crate::grid::{Cell, Rect, Side};
use crate::recipe::MOUTH_DEPTH;

/// Where one of the recipe's gates lies.
#[derive(Clone, Debug)]
pub struct PlacedGate {
    /// An index into the recipe's gates.
    pub index: usize,
    pub side: Side,
    pub is_start: bool,
    pub is_exit: bool,
    /// The straight floor at the edge, with the arrival cell.
    pub(crate) porch: Rect,
    pub arrival: Cell,
    /// All its floor, from the porch to the floor that it joins.
    pub parts: Vec<Rect>,
}

impl PlacedGate {
    /// The wall on the map's edge that looks open, and the line of floor beside it.
    pub fn mouth(&self) -> Rect {
        self.sill().extended(self.side.opposite(), MOUTH_DEPTH - 1)
    }

    /// The line of the mouth that is floor.
    pub(crate) fn threshold(&self) -> Rect {
        self.sill().beside(self.side.opposite())
    }

    /// The line of the mouth that is wall.
    fn sill(&self) -> Rect {
        self.porch.beside(self.side)
    }
}

impl Ends {
    /// The ends, with each that is a gate on that gate's arrival cell.
    pub(crate) fn at_gates(mut self, gates: &[PlacedGate]) -> Self {
        for gate in gates {
            if gate.is_start {
                self.start = gate.arrival;
            } else if gate.is_exit {
                self.exit = gate.arrival;
            }
        }
        self
    }
}

impl Map {
    /// In the order of the recipe's gates.
    pub fn gates(&self) -> &[PlacedGate] {
        &self.gates
    }

    pub fn gate_named(&self, name: &str) -> Option<&PlacedGate> {
        let has_name = |gate: &&PlacedGate| self.recipe.map_gates[gate.index].name == name;
        self.gates.iter().find(has_name)
    }

    /// The room of the start. At a gate, it is the room that the gate leads to.
    pub fn start_room(&self) -> Option<RoomId> {
        self.rooms.main_path.first().copied()
    }

    /// The room of the exit. At a gate, it is the room that the gate leads to.
    pub fn exit_room(&self) -> Option<RoomId> {
        self.rooms.main_path.last().copied()
    }

    /// A room that the gate's passage leads to.
    pub(crate) fn room_of_gate(&self, gate: &PlacedGate) -> Option<RoomId> {
        if gate.is_start {
            return self.start_room();
        }
        if gate.is_exit {
            return self.exit_room();
        }
        let rooms = &self.rooms;
        let place = rooms.places.label_at(gate.arrival)? as usize;
        let beside = rooms
            .graph
            .neighbors(place)
            .filter_map(|other| rooms.room_of(other));
        rooms.room_of(place).or(beside.min())
    }

    /// What a cell on or beyond the edge is painted as, if a gate decides that. The porch seems to
    /// go on for ever, so that no theme draws a wall across its end.
    pub(crate) fn state_shown_at_gate(&self, cell: Cell) -> Option<CellState> {
        let mut shown = None;
        for gate in &self.gates {
            let outwards = gate.side.step();
            let steps_out = (cell - gate.sill().min).dot(outwards) as i32;
            if steps_out < 0 {
                continue;
            }
            let inside = cell - outwards * (steps_out + 1);
            let threshold = gate.threshold();
            // A game closes a gate by building wall on its threshold.
            if threshold.contains(inside) && self.state(inside).is_tiled_as_floor() {
                return Some(CellState::Floor);
            }
            if threshold.widened(gate.side, 1).contains(inside) {
                shown = Some(CellState::Wall);
            }
        }
        shown
    }
}
