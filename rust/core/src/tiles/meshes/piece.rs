//! One item of a MeshLibrary in its place, and what is known of its form.
//!
//! Lengths are in thousandths of a cell's width. Heights count from the origin of level 0.

use crate::grid::{Cell, Rect};
use crate::recipe::Orientation;
use crate::tiles::Variants;

pub const CELL: i32 = 1000;
pub(super) const HALF: i32 = CELL / 2;
/// A piece that is this wide both ways covers its cell.
const COVERING: i32 = 800;
/// The walls of a corner piece are at least this far from its middle, both ways.
const OFF_CENTER: i32 = 80;
/// Faces that are this near lie in one plane.
pub(super) const FLUSH: i32 = 20;

/// An index into a list of [`Shape`]s. Only the binding knows which item it stands for.
pub type Model = usize;

/// The pieces of one cell or corner.
pub(super) type Stack = Vec<Piece>;
pub(super) type Choices = Variants<Stack>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Piece {
    pub model: Model,
    pub level: i32,
    /// How far it is raised above its level.
    pub lift: i32,
    /// Quarter turns, clockwise as seen from above.
    pub turns: u8,
    /// From the middle of its cell to its origin.
    pub offset: Cell,
}

/// A model that is not turned, measured from its origin.
#[derive(Clone, Debug, Default)]
pub struct Shape {
    pub name: String,
    /// As seen from above.
    pub outline: Rect,
    pub bottom: i32,
    pub top: i32,
    /// The height of one level of its grid.
    pub level_height: i32,
    /// The faces above and below the middle of its outline, from the lowest up.
    pub faces: Vec<Face>,
    /// The middle of its upright faces, by their area.
    pub center_of_walls: Cell,
    /// Where its upright faces look, on average. It is (0, 0) for a closed body.
    pub front: Cell,
    /// Whether one can see through its lower middle, as through a doorway.
    pub has_opening: bool,
    pub collides: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Face {
    pub height: i32,
    pub looks_up: bool,
}

impl Shape {
    pub fn covers_its_cell(&self) -> bool {
        self.outline.width().min(self.outline.height()) >= COVERING
    }

    pub fn length(&self) -> i32 {
        self.outline.width().max(self.outline.height())
    }

    /// Whether it is a panel, which is much longer than it is thick.
    pub fn is_thin(&self) -> bool {
        self.outline.width().min(self.outline.height()) * 2 < self.length()
    }

    pub fn is_post(&self) -> bool {
        self.length() < HALF
    }

    /// Whether it is two walls that meet in a corner of its cell.
    pub fn is_corner(&self) -> bool {
        let lean = self.center_of_walls - middle_of(self.outline);
        self.covers_its_cell() && lean.x.abs().min(lean.y.abs()) >= OFF_CENTER
    }

    pub(super) fn is_flat(&self) -> bool {
        (self.top - self.bottom) * 4 <= self.length()
    }

    /// Where feet would stand on it.
    pub(super) fn surface(&self) -> i32 {
        self.faces
            .iter()
            .find(|face| face.looks_up)
            .map_or(self.top, |face| face.height)
    }
}

impl Piece {
    /// The piece after its whole cell was turned.
    pub(super) fn turned(self, turns: u8) -> Self {
        Self {
            turns: (self.turns + turns) % 4,
            offset: turned(self.offset, turns),
            ..self
        }
    }

    pub(super) fn moved(self, by: Cell) -> Self {
        Self {
            offset: self.offset + by,
            ..self
        }
    }

    pub(super) fn raised(self, by: i32) -> Self {
        Self {
            lift: self.lift + by,
            ..self
        }
    }

    /// The height of its origin.
    pub(super) fn base(self, shapes: &[Shape]) -> i32 {
        self.level * shapes[self.model].level_height + self.lift
    }

    pub(super) fn bottom(self, shapes: &[Shape]) -> i32 {
        self.base(shapes) + shapes[self.model].bottom
    }

    pub(super) fn top(self, shapes: &[Shape]) -> i32 {
        self.base(shapes) + shapes[self.model].top
    }

    /// As seen from above, with the middle of its cell at (0, 0).
    pub(super) fn outline(self, shapes: &[Shape]) -> Rect {
        let Rect { min, end } = shapes[self.model].outline;
        let [first, last] = [min, end].map(|corner| turned(corner, self.turns) + self.offset);
        Rect {
            min: Cell::new(first.x.min(last.x), first.y.min(last.y)),
            end: Cell::new(first.x.max(last.x), first.y.max(last.y)),
        }
    }
}

pub(super) fn turned(offset: Cell, quarter_turns: u8) -> Cell {
    Orientation {
        mirrored: false,
        quarter_turns,
    }
    .apply(offset)
}

pub(super) fn turned_stack(stack: &[Piece], turns: u8) -> Stack {
    stack.iter().map(|piece| piece.turned(turns)).collect()
}

/// The turns that undo these.
pub(super) fn undoing(turns: u8) -> u8 {
    (4 - turns % 4) % 4
}

pub(super) fn middle_of(outline: Rect) -> Cell {
    Cell::new(
        (outline.min.x + outline.end.x) / 2,
        (outline.min.y + outline.end.y) / 2,
    )
}

/// Each piece as a stack of its own, and all equally likely. `None` if there are none.
pub(super) fn any_of(pieces: impl IntoIterator<Item = Piece>) -> Option<Choices> {
    Choices::equally(pieces.into_iter().map(|piece| vec![piece]))
}
