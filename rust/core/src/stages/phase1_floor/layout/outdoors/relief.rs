//! The climate of one map or chunk. It is read at a few cells, the *posts*, and blended in between.

use super::climate::{Climate, HEIGHT, Readings};
use crate::grid::{BitGrid, Cell, Grid, Rect};

pub(super) struct Relief<'a> {
    climate: &'a Climate,
    /// The world cell of the map's corner.
    pub origin: Cell,
    /// Posts are `1 << shift` cells apart.
    shift: u32,
    /// The map cell of the first post.
    corner: Cell,
    posts: Grid<Readings>,
}

impl<'a> Relief<'a> {
    /// Covers `area` of the map. `step` is a power of 2.
    pub(super) fn new(climate: &'a Climate, origin: Cell, area: Rect, step: i32) -> Self {
        let blocks = area.moved(origin).blocks(step);
        let mut posts = Grid::new(blocks.size() + Cell::splat(1), Readings::default());
        for post in posts.bounds().cells() {
            posts[post] = climate.at((post + blocks.min) * step);
        }
        Self {
            climate,
            origin,
            shift: step.ilog2(),
            corner: blocks.min * step - origin,
            posts,
        }
    }

    pub(super) fn step(&self) -> i32 {
        1 << self.shift
    }

    pub(super) fn posts(&self) -> &Grid<Readings> {
        &self.posts
    }

    /// The cells between a post and the three after it.
    pub(super) fn square_of(&self, post: Cell) -> Rect {
        Rect::square(self.corner + post * self.step(), self.step())
    }

    fn post_before(&self, cell: Cell) -> Cell {
        let Cell { x, y } = cell - self.corner;
        Cell::new(x >> self.shift, y >> self.shift)
    }

    /// For a map cell on which a post stands, or would stand if the relief were larger.
    pub(super) fn at_post(&self, cell: Cell) -> Readings {
        let known = self.posts.get(self.post_before(cell));
        known.unwrap_or_else(|| self.climate.at(cell + self.origin))
    }

    /// For any cell of the area.
    pub(super) fn at(&self, cell: Cell) -> Readings {
        let post = self.post_before(cell);
        self.blend(&self.around(post), cell - self.square_of(post).min)
    }

    /// The four posts of a square, in reading order.
    #[inline]
    pub(super) fn around(&self, post: Cell) -> [Readings; 4] {
        [(0, 0), (1, 0), (0, 1), (1, 1)].map(|(x, y)| self.posts[post + Cell::new(x, y)])
    }

    #[inline]
    pub(super) fn blend(&self, [a, b, c, d]: &[Readings; 4], Cell { x, y }: Cell) -> Readings {
        let left = self.step() - x;
        let up = self.step() - y;
        std::array::from_fn(|axis| {
            let upper = a[axis] * left + b[axis] * x;
            let lower = c[axis] * left + d[axis] * x;
            (upper * up + lower * y) >> (2 * self.shift)
        })
    }

    /// Makes the land on `cells` at least as high as `height`, and slopes it down from there. With
    /// a negative `slope`, which is the drop for each cell, it digs a hollow instead.
    pub(super) fn heap_up(&mut self, cells: &BitGrid, height: i32, slope: i32) {
        let sign = slope.signum();
        let drop = slope.abs() * self.step();
        let mut heap = Grid::new(self.posts.size(), i32::MIN / 2);
        for post in self.posts.bounds().cells() {
            if cells.any_in(self.square_of(post).moved(Cell::splat(-self.step() / 2))) {
                heap[post] = height * sign;
            }
        }
        // One sweep each way spreads the heap in every direction.
        let count = heap.values().len();
        for index in (0..count).chain((0..count).rev()) {
            let post = heap.cell_at(index);
            for (direction, other) in post.ring().into_iter().enumerate() {
                let drop = if direction % 2 == 0 {
                    drop
                } else {
                    drop * 7 / 5
                };
                heap[post] = heap[post].max(heap.get(other).map_or(i32::MIN, |it| it - drop));
            }
        }
        for (readings, &least) in self.posts.values_mut().iter_mut().zip(heap.values()) {
            readings[HEIGHT] = (readings[HEIGHT] * sign).max(least) * sign;
        }
    }
}
