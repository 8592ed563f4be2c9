//! The climate of one map or chunk. It is read at a few cells, the *posts*, and blended in between.

use super::climate::{Climate, HEIGHT, Readings};
use crate::grid::{BitGrid, Cell, Grid, Rect};

/// The cells between two posts.
pub(super) const FINE_STEP: i32 = 2;
/// For a large map with wide hills.
pub(super) const COARSE_STEP: i32 = 4;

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
    /// Covers `area` of the map. `step` is [`FINE_STEP`] or [`COARSE_STEP`].
    pub(super) fn new(climate: &'a Climate, origin: Cell, area: Rect, step: i32) -> Self {
        let blocks = area.moved(origin).blocks(step);
        let mut posts = Grid::new(blocks.size() + Cell::splat(1), Readings::default());
        let cell_of = |post: Cell| (post + blocks.min) * step;
        if step == COARSE_STEP {
            // Only every other post is read in full.
            let mut broad = Grid::new(
                posts.bounds().blocks(2).size() + Cell::splat(1),
                Readings::default(),
            );
            for post in broad.bounds().cells() {
                broad[post] = climate.broadly_at(cell_of(post * 2));
            }
            for post in posts.bounds().cells() {
                posts[post] = climate.with_detail(halfway(&broad, post), cell_of(post));
            }
        } else {
            for post in posts.bounds().cells() {
                posts[post] = climate.at(cell_of(post));
            }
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
        let Cell { x, y } = cell - self.square_of(post).min;
        self.row_of(post, y)(x as usize)
    }

    /// The readings along one row of a post's square.
    #[inline]
    pub(super) fn row_of(&self, post: Cell, y: i32) -> impl Fn(usize) -> Readings {
        let step = self.step();
        let blend = move |from: Readings, to: Readings, at: i32| -> Readings {
            std::array::from_fn(|axis| from[axis] * (step - at) + to[axis] * at)
        };
        let edge = |top: Cell| blend(self.posts[top], self.posts[top + Cell::new(0, 1)], y);
        let left = edge(post);
        let right = edge(post + Cell::new(1, 0));
        move |x| blend(left, right, x as i32).map(|sum| sum >> (2 * self.shift))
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

/// The readings at `post` of a grid that is twice as fine as `broad`.
fn halfway(broad: &Grid<Readings>, post: Cell) -> Readings {
    let at = |right: i32, down: i32| broad[Cell::new((post.x + right) >> 1, (post.y + down) >> 1)];
    let [a, b, c, d] = [at(0, 0), at(1, 0), at(0, 1), at(1, 1)];
    std::array::from_fn(|axis| (a[axis] + b[axis] + c[axis] + d[axis]) >> 2)
}
