//! One value for each cell, stored row by row. A map's cells and the searches use it.

use std::ops::{Index, IndexMut};

use super::{Cell, Rect};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Grid<T> {
    size: Cell,
    values: Vec<T>,
}

impl<T: Copy> Grid<T> {
    pub fn new(size: Cell, value: T) -> Self {
        Self {
            size,
            values: vec![value; Rect::of_size(size).area() as usize],
        }
    }

    pub fn size(&self) -> Cell {
        self.size
    }

    pub fn bounds(&self) -> Rect {
        Rect::of_size(self.size)
    }

    /// The value at `cell`, or `None` outside the grid.
    pub fn get(&self, cell: Cell) -> Option<T> {
        self.bounds().contains(cell).then(|| self[cell])
    }

    pub fn values(&self) -> &[T] {
        &self.values
    }

    pub fn values_mut(&mut self) -> &mut [T] {
        &mut self.values
    }

    pub(crate) fn map<U>(&self, convert: impl Fn(T) -> U) -> Grid<U> {
        Grid {
            size: self.size,
            values: self.values.iter().copied().map(convert).collect(),
        }
    }

    pub(crate) fn converted<U>(self, convert: impl Fn(T) -> U) -> Grid<U> {
        Grid {
            size: self.size,
            values: self.values.into_iter().map(convert).collect(),
        }
    }

    pub(crate) fn rows(&self) -> impl Iterator<Item = &[T]> {
        self.values.chunks(self.size.x as usize)
    }

    pub(crate) fn index_of(&self, cell: Cell) -> usize {
        debug_assert!(self.bounds().contains(cell));
        (cell.y * self.size.x + cell.x) as usize
    }

    pub(crate) fn cell_at(&self, index: usize) -> Cell {
        Cell::new(index as i32 % self.size.x, index as i32 / self.size.x)
    }

    /// How far the index moves for each offset of [`Cell::RING`], to be added with wrapping.
    pub(crate) fn ring_strides(&self) -> [usize; 8] {
        Cell::RING.map(|offset| (offset.y * self.size.x + offset.x) as usize)
    }

    /// How far the index moves through each of the four sides, to be added with wrapping.
    pub(crate) fn side_strides(&self) -> [usize; 4] {
        let [up, _, right, _, down, _, left, _] = self.ring_strides();
        [up, right, down, left]
    }
}

impl<T: Copy> Index<Cell> for Grid<T> {
    type Output = T;
    fn index(&self, cell: Cell) -> &T {
        &self.values[self.index_of(cell)]
    }
}

impl<T: Copy> IndexMut<Cell> for Grid<T> {
    fn index_mut(&mut self, cell: Cell) -> &mut T {
        let index = self.index_of(cell);
        &mut self.values[index]
    }
}
