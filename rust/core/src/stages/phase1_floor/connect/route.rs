//! The way of one corridor, as the trail of a square brush. `forms` and `detour` hand it to
//! `corridors`.

use smallvec::{SmallVec, smallvec};

use crate::draft::DraftRoom;
use crate::grid::{Cell, Rect, Side};
use crate::recipe::Gate;

/// A corridor from a gate of one room to a gate of another.
pub(super) struct Route {
    pub gates: [Gate; 2],
    /// The corners of the brush's trail, from the mouth of the first gate to that of the second.
    pub points: SmallVec<[Cell; 6]>,
    pub width: i32,
}

impl Route {
    /// The straight lines of the trail, with the steps through both doorways.
    pub(super) fn lines(&self) -> impl Iterator<Item = (Cell, Cell)> {
        let first = self.points[0];
        let last = self.points[self.points.len() - 1];
        let doorsteps = [
            (first - self.gates[0].side.step(), first),
            (last - self.gates[1].side.step(), last),
        ];
        self.points
            .windows(2)
            .map(|pair| (pair[0], pair[1]))
            .chain(doorsteps)
    }

    /// The rectangles that the brush sweeps.
    pub(super) fn legs(&self, rooms: [&DraftRoom; 2]) -> SmallVec<[Rect; 8]> {
        let first_apron = self.gates[0].apron(rooms[0].bounds);
        let second_apron = self.gates[1].apron(rooms[1].bounds);
        let between = first_apron.union(second_apron);
        let facing = self.gates[0].side == self.gates[1].side.opposite();
        let breadth = if self.gates[0].side.is_sideways() {
            between.height()
        } else {
            between.width()
        };
        if facing && self.points.len() == 2 && breadth == self.width {
            // Two rooms may be closer than the brush is long.
            return smallvec![between];
        }
        let leg = |&[from, to]: &[Cell; 2]| brush(from, self.width).union(brush(to, self.width));
        self.points.array_windows().map(leg).collect()
    }
}

/// The cells under the brush when its top left cell is `at`.
pub(super) fn brush(at: Cell, width: i32) -> Rect {
    Rect::new(at, Cell::splat(width))
}

/// Where the brush stands just outside a gate.
pub(super) fn mouth(room: &DraftRoom, gate: Gate, width: i32) -> Cell {
    let apron = gate.apron(room.bounds);
    let centered = (gate.width() - width).div_euclid(2);
    let offset = match gate.side {
        Side::Up => Cell::new(centered, 1 - width),
        Side::Right => Cell::new(0, centered),
        Side::Down => Cell::new(centered, 0),
        Side::Left => Cell::new(1 - width, centered),
    };
    apron.min + offset
}
