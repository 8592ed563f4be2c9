//! Turns and moves an item to its place by its shape, wherever its maker has put its origin.
//!
//! Items move by half cells, which keeps any finer offset that their maker meant them to have.

use super::piece::{CELL, FLUSH, HALF, Model, Piece, Shape, middle_of, turned};
use crate::grid::Cell;

/// A ceiling may hang this far below the top of the walls.
const CEILING_OVERLAP: i32 = 100;

#[derive(Clone, Copy)]
pub struct Fitter<'a> {
    pub shapes: &'a [Shape],
    /// The height of the floor.
    pub surface: i32,
}

impl<'a> Fitter<'a> {
    /// For a kit with this floor, which lies on level 0.
    pub fn on(floor: Model, shapes: &'a [Shape]) -> Self {
        Self {
            shapes,
            surface: shapes[floor].surface(),
        }
    }

    /// Level with the rest of the floor.
    pub(super) fn floor(self, model: Model) -> Piece {
        let step = self.surface - self.shapes[model].surface();
        let lift = if step.abs() <= FLUSH { 0 } else { step };
        self.at(model, 0, Cell::default()).raised(lift)
    }

    /// Standing on the floor, in the middle of its cell.
    pub fn standing(self, model: Model) -> Piece {
        self.resting(self.at(model, 0, Cell::default()), self.surface, 0)
    }

    /// Like [`Fitter::standing`], but it may reach into the floor, as walls often do.
    pub(super) fn block(self, model: Model) -> Piece {
        self.as_wall(self.at(model, 0, Cell::default()))
    }

    /// On the upper edge of its cell, facing the middle.
    pub(super) fn panel(self, model: Model) -> Piece {
        self.as_wall(self.at(model, self.turns_to_face_down(model), Cell::new(0, -HALF)))
    }

    /// Across the middle of its cell, from left to right.
    pub(super) fn door(self, model: Model) -> Piece {
        let turns = if self.shapes[model].is_thin() {
            self.turns_to_face_down(model)
        } else {
            0
        };
        let mut piece = self.at(model, turns, Cell::default());
        // A lintel hangs where it was made to.
        let is_lintel =
            piece.bottom(self.shapes) > self.surface + HALF && self.shapes[model].is_thin();
        if !is_lintel {
            piece = self.as_wall(piece);
        }
        piece.moved(middle_of(piece.outline(self.shapes)) * -1)
    }

    /// On a corner between cells, and leaning to the upper right if it is not centred.
    pub(super) fn post(self, model: Model) -> Piece {
        let piece = self.as_wall(self.at(model, 0, Cell::default()));
        piece.turned(turns_to_upper_right(middle_of(piece.outline(self.shapes))))
    }

    /// Two walls in one piece, on the upper and the right edge of its cell. `None` if the model is
    /// no such thing.
    pub(super) fn corner(self, model: Model) -> Option<Piece> {
        let shape = &self.shapes[model];
        let lean = shape.center_of_walls - middle_of(shape.outline);
        shape
            .is_corner()
            .then(|| self.block(model).turned(turns_to_upper_right(lean)))
    }

    pub(super) fn ceiling(self, model: Model, top_of_walls: i32) -> Piece {
        self.resting(
            self.at(model, 0, Cell::default()),
            top_of_walls,
            CEILING_OVERLAP,
        )
    }

    /// The turns that make a panel run from left to right, and face down the map.
    fn turns_to_face_down(self, model: Model) -> u8 {
        let shape = &self.shapes[model];
        let is_sideways = shape.outline.width() < shape.outline.height();
        let across = |point: Cell| if is_sideways { point.x } else { point.y };
        let front = across(shape.front);
        let place = across(middle_of(shape.outline));
        // One that was made for an edge faces its origin. Any other faces +Z or +X.
        let faces_back = if front.abs() > HALF {
            front < 0
        } else {
            place > CELL / 4
        };
        u8::from(is_sideways) + 2 * u8::from(faces_back)
    }

    fn at(self, model: Model, turns: u8, middle: Cell) -> Piece {
        let way = middle - turned(middle_of(self.shapes[model].outline), turns);
        let halves = (way + Cell::splat(HALF / 2)).divided(Cell::splat(HALF));
        Piece {
            model,
            level: 0,
            lift: 0,
            turns,
            offset: halves * HALF,
        }
    }

    fn as_wall(self, piece: Piece) -> Piece {
        let shape = &self.shapes[piece.model];
        self.resting(piece, self.surface, (shape.top - shape.bottom) * 6 / 10)
    }

    /// Puts it on the highest level at which it does not float above `height`. If it then sinks in
    /// too far, it is lifted.
    fn resting(self, piece: Piece, height: i32, most_sunk: i32) -> Piece {
        let shape = &self.shapes[piece.model];
        let level = (height + 1 - shape.bottom).div_euclid(shape.level_height.max(1));
        let piece = Piece { level, ..piece };
        let sunk = height - piece.bottom(self.shapes);
        piece.raised(if sunk > most_sunk.max(FLUSH) { sunk } else { 0 })
    }
}

fn turns_to_upper_right(way: Cell) -> u8 {
    let points_there = |&turns: &u8| {
        let way = turned(way, turns);
        way.x >= 0 && way.y <= 0
    };
    (0..4).find(points_there).unwrap_or(0)
}
