//! The floor of one room of an accretion, before and after it has found its place.

use super::super::shapes::{center_of, fill_gaps, parts_of};
use crate::foundation::Rng;
use crate::grid::{BitGrid, Cell, Rect, Side};
use crate::recipe::{Gate, MinWidths, Shape};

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
        parts.iter().for_each(|&part| floor.fill(part));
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

    /// The doorway at the room's outermost floor on one side, `offset` cells along that side.
    ///
    /// A body must fit behind it, and it has wall on both sides.
    pub(super) fn gate(&self, side: Side, offset: i32, width: i32, body: i32) -> Option<Gate> {
        let bounds = self.floor.bounds();
        let along = if side.is_sideways() {
            Side::Down
        } else {
            Side::Right
        };
        let outside = Rect::of_cell(bounds.beside(side).min + along.step() * offset)
            .extended(along, width - 1);
        let spans = (0..bounds.beside(along).area() as i32)
            .map(|depth| outside.moved(side.step() * -depth));
        let gate = spans
            .map(|span| Gate { span, side })
            .find(|gate| self.floor.any_in(gate.inside(1)))?;
        let jambs = gate.span.extended(along, 1).extended(along.opposite(), 1);
        (self.floor.all_in(gate.inside(body)) && !self.floor.any_in(jambs)).then_some(gate)
    }

    /// The doorways on one side. Those in a corner are left out, unless there are no others.
    pub(super) fn gates(&self, side: Side, width: i32, body: i32) -> Vec<Gate> {
        let offsets = 0..=self.floor.bounds().beside(side).area() as i32 - width;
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
}
