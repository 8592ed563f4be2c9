//! Cells, sides and rectangles, which every module uses.

use std::cmp::Ordering;
use std::fmt;
use std::ops::{Add, Mul, Sub};

use serde::{Deserialize, Serialize};

/// A position, an offset or a size, in cells. `y` grows downwards, and cells sort in reading order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(from = "[i32; 2]", into = "[i32; 2]")]
pub struct Cell {
    pub x: i32,
    pub y: i32,
}

impl Cell {
    /// The offsets of the eight neighbours, clockwise from north. Sides have even indices.
    pub const RING: [Cell; 8] = [
        Cell::new(0, -1),
        Cell::new(1, -1),
        Cell::new(1, 0),
        Cell::new(1, 1),
        Cell::new(0, 1),
        Cell::new(-1, 1),
        Cell::new(-1, 0),
        Cell::new(-1, -1),
    ];

    pub const fn new(x: i32, y: i32) -> Self {
        Self { x, y }
    }

    pub const fn splat(value: i32) -> Self {
        Self::new(value, value)
    }

    /// The four cells that share a side with this one.
    pub fn neighbors(self) -> [Cell; 4] {
        Side::ALL.map(|side| self + side.step())
    }

    /// The eight cells around this one, in the order of [`Cell::RING`].
    pub fn ring(self) -> [Cell; 8] {
        Self::RING.map(|offset| self + offset)
    }

    /// One bit for each cell of the ring that passes the test.
    pub(crate) fn ring_mask(self, test: impl Fn(Cell) -> bool) -> u8 {
        self.ring()
            .iter()
            .rev()
            .fold(0, |mask, &other| mask << 1 | u8::from(test(other)))
    }

    pub fn distance_squared(self, other: Cell) -> i64 {
        let gap = self - other;
        gap.dot(gap)
    }

    /// Which block of `size` holds this cell, where block (0, 0) begins at cell (0, 0).
    pub fn divided(self, size: Cell) -> Cell {
        Cell::new(self.x.div_euclid(size.x), self.y.div_euclid(size.y))
    }

    pub(crate) fn dot(self, other: Cell) -> i64 {
        i64::from(self.x) * i64::from(other.x) + i64::from(self.y) * i64::from(other.y)
    }

    pub(crate) fn manhattan(self, other: Cell) -> i32 {
        (self.x - other.x).abs() + (self.y - other.y).abs()
    }

    pub(crate) fn transposed(self) -> Cell {
        Cell::new(self.y, self.x)
    }
}

impl Add for Cell {
    type Output = Cell;
    fn add(self, other: Cell) -> Cell {
        Cell::new(self.x + other.x, self.y + other.y)
    }
}

impl Sub for Cell {
    type Output = Cell;
    fn sub(self, other: Cell) -> Cell {
        Cell::new(self.x - other.x, self.y - other.y)
    }
}

impl Mul<i32> for Cell {
    type Output = Cell;
    fn mul(self, factor: i32) -> Cell {
        Cell::new(self.x * factor, self.y * factor)
    }
}

impl Ord for Cell {
    fn cmp(&self, other: &Self) -> Ordering {
        (self.y, self.x).cmp(&(other.y, other.x))
    }
}

impl PartialOrd for Cell {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "({}, {})", self.x, self.y)
    }
}

impl From<[i32; 2]> for Cell {
    fn from([x, y]: [i32; 2]) -> Self {
        Self::new(x, y)
    }
}

impl From<Cell> for [i32; 2] {
    fn from(cell: Cell) -> Self {
        [cell.x, cell.y]
    }
}

/// A side of a cell or a room, and the direction that leads out through it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Side {
    Up,
    Right,
    Down,
    Left,
}

impl Side {
    pub const ALL: [Side; 4] = [Side::Up, Side::Right, Side::Down, Side::Left];

    pub const fn step(self) -> Cell {
        Cell::RING[self as usize * 2]
    }

    /// This side's bit in a room's `door_sides`.
    pub const fn flag(self) -> u8 {
        1 << self as u8
    }

    pub fn opposite(self) -> Side {
        self.clockwise().clockwise()
    }

    pub(crate) fn clockwise(self) -> Side {
        Self::ALL[(self as usize + 1) % 4]
    }

    /// Whether a step through this side changes `x`.
    pub fn is_sideways(self) -> bool {
        matches!(self, Side::Left | Side::Right)
    }
}

/// The cells from `min` up to, but not including, `end`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Rect {
    pub min: Cell,
    pub end: Cell,
}

impl Rect {
    pub fn new(min: Cell, size: Cell) -> Self {
        Self {
            min,
            end: min + size,
        }
    }

    pub fn of_size(size: Cell) -> Self {
        Self::new(Cell::default(), size)
    }

    pub fn of_cell(cell: Cell) -> Self {
        Self::new(cell, Cell::splat(1))
    }

    pub fn square(min: Cell, side: i32) -> Self {
        Self::new(min, Cell::splat(side))
    }

    pub fn size(self) -> Cell {
        self.end - self.min
    }

    pub fn width(self) -> i32 {
        self.size().x
    }

    pub fn height(self) -> i32 {
        self.size().y
    }

    pub fn area(self) -> i64 {
        i64::from(self.width().max(0)) * i64::from(self.height().max(0))
    }

    pub fn is_empty(self) -> bool {
        self.end.x <= self.min.x || self.end.y <= self.min.y
    }

    pub fn center(self) -> Cell {
        self.min + Cell::new(self.width() / 2, self.height() / 2)
    }

    pub fn contains(self, cell: Cell) -> bool {
        cell.x >= self.min.x && cell.x < self.end.x && cell.y >= self.min.y && cell.y < self.end.y
    }

    pub fn encloses(self, other: Rect) -> bool {
        self.union(other) == self
    }

    pub fn intersects(self, other: Rect) -> bool {
        !self.intersection(other).is_empty()
    }

    pub fn intersection(self, other: Rect) -> Rect {
        Rect {
            min: Cell::new(self.min.x.max(other.min.x), self.min.y.max(other.min.y)),
            end: Cell::new(self.end.x.min(other.end.x), self.end.y.min(other.end.y)),
        }
    }

    /// The smallest rectangle that holds both.
    pub fn union(self, other: Rect) -> Rect {
        Rect {
            min: Cell::new(self.min.x.min(other.min.x), self.min.y.min(other.min.y)),
            end: Cell::new(self.end.x.max(other.end.x), self.end.y.max(other.end.y)),
        }
    }

    pub fn grown(self, by: i32) -> Rect {
        self.grown_by(Cell::splat(by))
    }

    pub fn moved(self, by: Cell) -> Rect {
        Rect {
            min: self.min + by,
            end: self.end + by,
        }
    }

    /// The square blocks of `side` cells that hold a part of this rectangle.
    pub fn blocks(self, side: i32) -> Rect {
        let side = Cell::splat(side);
        Rect {
            min: self.min.divided(side),
            end: (self.end + side - Cell::splat(1)).divided(side),
        }
    }

    pub(crate) fn grown_by(self, by: Cell) -> Rect {
        Rect {
            min: self.min - by,
            end: self.end + by,
        }
    }

    /// The smallest rectangle that holds the cells, if there are any.
    pub fn around(cells: impl IntoIterator<Item = Cell>) -> Option<Rect> {
        cells.into_iter().map(Rect::of_cell).reduce(Rect::union)
    }

    /// The top left cells of the squares of `side` cells that overlap this rectangle.
    pub(crate) fn overlapping_squares(self, side: i32) -> Rect {
        Rect {
            min: self.min - Cell::splat(side - 1),
            ..self
        }
    }

    /// The line of cells just outside one side.
    pub(crate) fn beside(self, side: Side) -> Rect {
        let row = Cell::new(self.width(), 1);
        let column = Cell::new(1, self.height());
        match side {
            Side::Up => Rect::new(self.min + side.step(), row),
            Side::Right => Rect::new(Cell::new(self.end.x, self.min.y), column),
            Side::Down => Rect::new(Cell::new(self.min.x, self.end.y), row),
            Side::Left => Rect::new(self.min + side.step(), column),
        }
    }

    /// This rectangle with one side moved outwards.
    pub(crate) fn extended(self, side: Side, by: i32) -> Rect {
        self.union(self.moved(side.step() * by))
    }

    /// With `by` more cells to the left and to the right of `way`.
    pub(crate) fn widened(self, way: Side, by: i32) -> Rect {
        let right = way.clockwise();
        self.extended(right, by).extended(right.opposite(), by)
    }

    pub(crate) fn transposed(self) -> Rect {
        Rect {
            min: self.min.transposed(),
            end: self.end.transposed(),
        }
    }

    /// The cell of this rectangle that is nearest to `cell`.
    pub(crate) fn clamp(self, cell: Cell) -> Cell {
        Cell::new(
            cell.x.min(self.end.x - 1).max(self.min.x),
            cell.y.min(self.end.y - 1).max(self.min.y),
        )
    }

    /// This rectangle, moved as little as possible to lie in `bounds`, and cut down if it cannot.
    pub(crate) fn pushed_into(self, bounds: Rect) -> Rect {
        let corners = Rect {
            min: bounds.min,
            end: bounds.end - self.size() + Cell::splat(1),
        };
        Rect::new(corners.clamp(self.min), self.size()).intersection(bounds)
    }
}
