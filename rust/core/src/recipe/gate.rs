//! A room's doorways, and the ways to turn a room.

use crate::grid::{Cell, Rect, Side};

/// A place in a room's wall where a corridor may enter.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Gate {
    /// The wall cells that become the doorway.
    pub span: Rect,
    /// The way out of the room.
    pub side: Side,
}

impl Gate {
    pub(crate) fn width(self) -> i32 {
        self.span.area() as i32
    }

    /// The line of cells in front of the gate, just outside `plot`.
    pub(crate) fn apron(self, plot: Rect) -> Rect {
        let line = plot.beside(self.side);
        Rect::new(line.clamp(self.span.min), self.span.size())
    }

    /// The doorway and, if that lies in a recess, the way from it to the edge of `plot`.
    pub(crate) fn passage(self, plot: Rect) -> Rect {
        self.span.union(self.apron(plot).beside(self.side.opposite()))
    }

    pub(crate) fn moved(self, by: Cell) -> Gate {
        Gate { span: self.span.moved(by), ..self }
    }
}

/// One of the eight ways to lay a prefab down: mirrored left to right or not, then turned clockwise.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Orientation {
    pub mirrored: bool,
    pub quarter_turns: u8,
}

impl Orientation {
    /// Where an offset points afterwards.
    pub fn apply(self, offset: Cell) -> Cell {
        let mirrored = if self.mirrored { Cell::new(-offset.x, offset.y) } else { offset };
        (0..self.quarter_turns).fold(mirrored, |cell, _| Cell::new(-cell.y, cell.x))
    }

    pub(crate) fn apply_to_rect(self, rect: Rect) -> Rect {
        Rect::of_cell(self.apply(rect.min)).union(Rect::of_cell(self.apply(rect.end - Cell::splat(1))))
    }

    pub(crate) fn apply_to_gate(self, gate: Gate) -> Gate {
        let side = Side::ALL.into_iter().find(|side| side.step() == self.apply(gate.side.step()));
        Gate { span: self.apply_to_rect(gate.span), side: side.unwrap_or(gate.side) }
    }
}
