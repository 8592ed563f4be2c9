//! The floor of one room of an accretion, before and after it has found its place.

use crate::foundation::Rng;
use crate::grid::{BitGrid, Cell, Rect, Side};
use crate::recipe::{Gate, MinWidths, Shape};
use crate::stages::layout::shapes::{center_of, fill_gaps, parts_of};

pub(super) struct Outline {
    pub floor: BitGrid,
    pub parts: Vec<Rect>,
    pub center: Cell,
}

impl Outline {
    pub(super) fn new(shape: Shape, size: Cell, min: MinWidths, rng: &mut Rng) -> Self {
        let rect = Rect::of_size(size);
        let mut parts = parts_of(shape, rect, min.body, rng);
        let center = center_of(&parts, rect);
        let mut floor = BitGrid::new(size);
        for &part in &parts {
            floor.fill(part);
        }
        if min.wall > 1 && shape != Shape::Rectangle {
            fill_gaps(&mut floor, min.wall);
            parts = floor.rows().collect();
        }
        Self {
            floor,
            parts,
            center,
        }
    }

    /// An outline in one of the `shapes`. Plain rectangles are the dullest, so a first draw of one
    /// is repeated.
    pub(super) fn random(shapes: &[Shape], size: Cell, min: MinWidths, rng: &mut Rng) -> Self {
        let mut shape = rng.pick(shapes).unwrap_or(Shape::Rectangle);
        if shape == Shape::Rectangle {
            shape = rng.pick(shapes).unwrap_or(Shape::Rectangle);
        }
        Self::new(shape, size, min, rng)
    }

    /// The number of cells along one side of the room's bounds.
    pub(super) fn side_length(&self, side: Side) -> i32 {
        self.floor.bounds().beside(side).area() as i32
    }

    /// The doorway at the room's outermost floor on one side, `offset` cells along that side.
    ///
    /// `None` unless a body fits behind the doorway, and there is wall on both sides of it.
    pub(super) fn gate(&self, side: Side, offset: i32, width: i32, body: i32) -> Option<Gate> {
        let bounds = self.floor.bounds();
        let along = if side.is_sideways() {
            Side::Down
        } else {
            Side::Right
        };
        let outside = Rect::of_cell(bounds.beside(side).min + along.step() * offset)
            .extended(along, width - 1);
        // The doorway slides inwards until it meets floor.
        let gate = (0..self.side_length(along))
            .map(|depth| Gate {
                span: outside.moved(side.step() * -depth),
                side,
            })
            .find(|gate| self.floor.any_in(gate.inside(1)))?;
        let jambs = gate.span.extended(along, 1).extended(along.opposite(), 1);
        (self.floor.all_in(gate.inside(body)) && !self.floor.any_in(jambs)).then_some(gate)
    }

    /// The doorways on one side from which the player of a side view steps straight onto the floor.
    pub(super) fn gates_at_floor_level(&self, side: Side, width: i32, body: i32) -> Vec<Gate> {
        let offsets = 0..=self.side_length(side) - width;
        let gates = offsets.filter_map(|offset| self.gate(side, offset, width, body));
        gates
            .filter(|gate| !self.floor.any_in(gate.inside(1).beside(Side::Down)))
            .collect()
    }

    /// The doorways on one side. Those in a corner are left out, unless there are no others.
    pub(super) fn gates(&self, side: Side, width: i32, body: i32) -> Vec<Gate> {
        let offsets = 0..=self.side_length(side) - width;
        let all: Vec<Gate> = offsets
            .filter_map(|offset| self.gate(side, offset, width, body))
            .collect();
        let has_floor_beside = |gate: &&Gate| {
            [side.clockwise(), side.clockwise().opposite()]
                .iter()
                .all(|&flank| self.floor.all_in(gate.inside(1).beside(flank)))
        };
        let inner: Vec<Gate> = all.iter().filter(has_floor_beside).copied().collect();
        if inner.is_empty() { all } else { inner }
    }

    /// Of the doorways as wide as a body that lie where the floor touches its bounds, the one
    /// nearest to the middle of the side, or else the lowest.
    pub(super) fn outer_gate(&self, side: Side, body: i32, is_lowest: bool) -> Option<Gate> {
        let length = self.side_length(side);
        let mut offsets: Vec<i32> = (0..=length - body).collect();
        if is_lowest {
            offsets.reverse();
        } else {
            offsets.sort_by_key(|offset| (2 * offset + body - length).abs());
        }
        offsets
            .into_iter()
            .filter_map(|offset| self.gate(side, offset, body, body))
            .find(|gate| !self.floor.bounds().intersects(gate.span))
    }
}
