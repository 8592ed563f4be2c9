//! A rectangle as seen by someone who looks one way, so that each pattern is written only once.

use crate::grid::{Cell, Rect, Side};
use crate::stages::spawns::outcome::Pose;

/// Places in it are measured *across* the line of sight, and *back* from the far side.
#[derive(Clone, Copy)]
pub(crate) struct ViewFrame {
    pub bounds: Rect,
    /// Towards the far side.
    pub forward: Side,
}

impl ViewFrame {
    /// The floor just outside one side of `rect`, with that side as the far one.
    pub(super) fn outside(rect: Rect, side: Side) -> Self {
        Self {
            bounds: rect.beside(side),
            forward: side.opposite(),
        }
    }

    pub(super) fn width(self) -> i32 {
        turned(self.bounds.size(), self.forward).x
    }

    pub(super) fn depth(self) -> i32 {
        turned(self.bounds.size(), self.forward).y
    }

    /// `size` is a width and a depth. The result may reach out of the bounds.
    pub(super) fn rect(self, across: i32, back: i32, size: Cell) -> Rect {
        let along = match self.forward {
            Side::Up | Side::Left => back,
            Side::Down | Side::Right => self.depth() - back - size.y,
        };
        let offset = turned(Cell::new(across, along), self.forward);
        Rect::new(self.bounds.min + offset, turned(size, self.forward))
    }

    /// A thing with its back to the far side.
    pub(super) fn facing_back(self, across: i32, back: i32, size: Cell) -> Pose {
        Pose {
            rect: self.rect(across, back, size),
            facing: self.forward.opposite(),
        }
    }

    /// How far back the rectangle begins.
    pub(super) fn back_of(self, rect: Rect) -> i32 {
        match self.forward {
            Side::Up => rect.min.y - self.bounds.min.y,
            Side::Down => self.bounds.end.y - rect.end.y,
            Side::Left => rect.min.x - self.bounds.min.x,
            Side::Right => self.bounds.end.x - rect.end.x,
        }
    }

    /// The image of a pose across the middle line.
    pub(super) fn mirrored(self, Pose { rect, facing }: Pose) -> Pose {
        let to_image = (self.bounds.min + self.bounds.end) - (rect.min + rect.end);
        let across = Cell::new(turned(to_image, self.forward).x, 0);
        let looks_along = facing.is_sideways() == self.forward.is_sideways();
        Pose {
            rect: rect.moved(turned(across, self.forward)),
            facing: if looks_along {
                facing
            } else {
                facing.opposite()
            },
        }
    }
}

/// The size on the map of a thing whose size is given for facing down, and the reverse.
pub(super) fn turned(size: Cell, facing: Side) -> Cell {
    if facing.is_sideways() {
        size.transposed()
    } else {
        size
    }
}

/// All sides, by how little they differ from `side`.
pub(super) fn sides_from(side: Side) -> [Side; 4] {
    let right = side.clockwise();
    [side, right, right.opposite(), side.opposite()]
}

/// The numbers from `low` to `high`, from the middle outwards.
pub(super) fn from_the_middle(low: i32, high: i32) -> impl Iterator<Item = i32> {
    let middle = (low + high).div_euclid(2);
    (0..=high - low).map(move |turn| {
        if turn % 2 == 0 {
            middle - turn / 2
        } else {
            middle + turn / 2 + 1
        }
    })
}
