//! A room's possible doorways, and the ways to turn a room. Prefabs declare gates, and `connect`
//! opens them.

use crate::grid::{Cell, Rect, Side};

/// A place in a room's wall where a corridor may enter.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Gate {
    /// The wall cells beside the floor, which become the door.
    pub span: Rect,
    /// The way out of the room.
    pub side: Side,
}

impl Gate {
    pub(crate) fn width(self) -> i32 {
        self.span.area() as i32
    }

    /// The line of cells in front of the gate, just outside `bounds`.
    pub(crate) fn apron(self, bounds: Rect) -> Rect {
        let line = bounds.beside(self.side);
        Rect::new(line.clamp(self.span.min), self.span.size())
    }

    /// The cells in front of the gate, `depth` lines out from `bounds`.
    pub(crate) fn landing(self, bounds: Rect, depth: i32) -> Rect {
        self.apron(bounds).extended(self.side, depth - 1)
    }

    /// The cells behind the gate, `depth` lines into the room.
    pub(crate) fn inside(self, depth: i32) -> Rect {
        self.span
            .beside(self.side.opposite())
            .extended(self.side.opposite(), depth - 1)
    }

    /// The `width` cells in the middle of the gate.
    pub(crate) fn narrowed(self, width: i32) -> Gate {
        let offset = Cell::new((self.width() - width + 1) / 2, 0);
        let size = Cell::new(width, 1);
        // The two are written for a gate that lies along the x axis.
        let along_gate = |cell: Cell| {
            if self.side.is_sideways() {
                cell.transposed()
            } else {
                cell
            }
        };
        Gate {
            span: Rect::new(self.span.min + along_gate(offset), along_gate(size)),
            ..self
        }
    }

    /// The doorway and, in a thick wall or a recess, the way from it to the edge of `bounds`.
    pub(crate) fn passage(self, bounds: Rect) -> Rect {
        self.span
            .union(self.apron(bounds).beside(self.side.opposite()))
    }

    pub(crate) fn moved(self, by: Cell) -> Gate {
        Gate {
            span: self.span.moved(by),
            ..self
        }
    }
}

/// One of the eight ways to lay a prefab down: mirrored left to right or not, then turned
/// clockwise.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Orientation {
    pub mirrored: bool,
    pub quarter_turns: u8,
}

impl Orientation {
    /// Mirrors and turns an offset.
    pub fn apply(self, offset: Cell) -> Cell {
        let mirrored = if self.mirrored {
            Cell::new(-offset.x, offset.y)
        } else {
            offset
        };
        (0..self.quarter_turns).fold(mirrored, |cell, _| Cell::new(-cell.y, cell.x))
    }

    pub(crate) fn apply_to_rect(self, rect: Rect) -> Rect {
        let first = self.apply(rect.min);
        let last = self.apply(rect.end - Cell::splat(1));
        Rect::of_cell(first).union(Rect::of_cell(last))
    }

    pub(crate) fn apply_to_gate(self, gate: Gate) -> Gate {
        let side = Side::ALL
            .into_iter()
            .find(|side| side.step() == self.apply(gate.side.step()));
        Gate {
            span: self.apply_to_rect(gate.span),
            side: side.unwrap_or(gate.side),
        }
    }
}
