//! A set of cells at one bit each, so that the stages' whole-map passes handle 64 cells at a time.

mod bytes;
mod neighborhoods;
mod spans;

use std::ops::Range;

use super::{Cell, Rect, Run};

/// Cells outside the grid are never in the set, and writes to them are dropped.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BitGrid {
    size: Cell,
    /// The number of words in a row. Bit 0 of a word is its leftmost cell. Each row ends in at
    /// least one spare bit, which is always 0.
    stride: usize,
    words: Vec<u64>,
}

impl BitGrid {
    pub(crate) fn new(size: Cell) -> Self {
        let stride = size.x as usize / 64 + 1;
        Self {
            size,
            stride,
            words: vec![0; stride * size.y as usize],
        }
    }

    pub(crate) fn filled(size: Cell, rect: Rect) -> Self {
        let mut grid = Self::new(size);
        grid.fill(rect);
        grid
    }

    pub(crate) fn from_cells(size: Cell, mut has: impl FnMut(Cell) -> bool) -> Self {
        Self::from_words(size, |first| {
            let end = size.x.min(first.x + 64);
            let mut word = 0;
            for x in (first.x..end).rev() {
                word = word << 1 | u64::from(has(Cell::new(x, first.y)));
            }
            word
        })
    }

    /// Builds a grid from a function that gives the 64 cells from a cell rightwards.
    pub(crate) fn from_words(size: Cell, mut word_at: impl FnMut(Cell) -> u64) -> Self {
        let mut grid = Self::new(size);
        for (y, row) in grid.words.chunks_mut(grid.stride).enumerate() {
            for (i, word) in row.iter_mut().enumerate() {
                *word = word_at(Cell::new(i as i32 * 64, y as i32));
            }
        }
        grid.trimmed()
    }

    pub(crate) fn size(&self) -> Cell {
        self.size
    }

    pub(crate) fn bounds(&self) -> Rect {
        Rect::of_size(self.size)
    }

    pub(crate) fn has(&self, cell: Cell) -> bool {
        self.covers(cell) && self.words[self.word_index(cell)] >> (cell.x & 63) & 1 == 1
    }

    pub(crate) fn set(&mut self, cell: Cell, value: bool) {
        if self.covers(cell) {
            let index = self.word_index(cell);
            let bit = cell.x & 63;
            self.words[index] = self.words[index] & !(1 << bit) | u64::from(value) << bit;
        }
    }

    pub(crate) fn fill(&mut self, rect: Rect) {
        if let Some((rows, mask)) = self.single_column(rect) {
            for word in self.words[rows].iter_mut().step_by(self.stride) {
                *word |= mask;
            }
            return;
        }
        for (rows, mask) in self.columns(rect) {
            for index in rows {
                self.words[index] |= mask;
            }
        }
    }

    /// Fills a run, which must lie in the grid. Maps have so many runs that it pays to have a short
    /// cut for those within one word.
    pub(crate) fn fill_run(&mut self, run: Run) {
        let first = run.rect().min;
        let length = run.len();
        if first.x as u32 % 64 + length <= 64 {
            let index = self.word_index(first);
            self.words[index] |= u64::MAX >> (64 - length) << (first.x % 64);
        } else {
            self.fill(run.rect());
        }
    }

    pub(crate) fn erase(&mut self, rect: Rect) {
        for (rows, mask) in self.columns(rect) {
            for index in rows {
                self.words[index] &= !mask;
            }
        }
    }

    pub(crate) fn any_in(&self, rect: Rect) -> bool {
        if let Some((rows, mask)) = self.single_column(rect) {
            return self.words[rows]
                .iter()
                .step_by(self.stride)
                .any(|word| word & mask != 0);
        }
        self.columns(rect)
            .any(|(mut rows, mask)| rows.any(|index| self.words[index] & mask != 0))
    }

    pub(crate) fn all_in(&self, rect: Rect) -> bool {
        if let Some((rows, mask)) = self.single_column(rect) {
            return self.words[rows]
                .iter()
                .step_by(self.stride)
                .all(|word| !word & mask == 0);
        }
        self.bounds().encloses(rect)
            && self
                .columns(rect)
                .all(|(mut rows, mask)| rows.all(|index| !self.words[index] & mask == 0))
    }

    pub(crate) fn count_in(&self, rect: Rect) -> i64 {
        let masked = self
            .columns(rect)
            .flat_map(|(rows, mask)| rows.map(move |index| self.words[index] & mask));
        masked.map(|word| i64::from(word.count_ones())).sum()
    }

    pub(crate) fn count(&self) -> i64 {
        self.words
            .iter()
            .map(|word| i64::from(word.count_ones()))
            .sum()
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.words.iter().all(|&word| word == 0)
    }

    /// The smallest rectangle that holds the set, if it has any cell.
    pub(crate) fn extent(&self) -> Option<Rect> {
        let mut rows = (0..self.size.y).filter(|&y| self.row(y).iter().any(|&word| word != 0));
        let top = rows.next()?;
        let bottom = rows.next_back().unwrap_or(top);
        let merged_column = |first: Cell| {
            let column = self
                .words
                .iter()
                .skip(first.x as usize / 64)
                .step_by(self.stride);
            column.fold(0, |merged, word| merged | word)
        };
        // One row, which has a cell wherever any row of the set has one.
        let merged_rows = Self::from_words(Cell::new(self.size.x, 1), merged_column);
        let xs = merged_rows
            .spans(0)
            .reduce(|first, last| first.start..last.end)?;
        Some(Rect {
            min: Cell::new(xs.start, top),
            end: Cell::new(xs.end, bottom + 1),
        })
    }

    pub(crate) fn add(&mut self, other: &BitGrid) {
        self.combine(other, |own, other| own | other);
    }

    pub(crate) fn remove(&mut self, other: &BitGrid) {
        self.combine(other, |own, other| own & !other);
    }

    pub(crate) fn keep(&mut self, other: &BitGrid) {
        self.combine(other, |own, other| own & other);
    }

    /// Keeps the cells that pass the test.
    pub(crate) fn retain(&mut self, test: impl Fn(Cell) -> bool) {
        for (y, row) in (0..).zip(self.words.chunks_mut(self.stride.max(1))) {
            for (left, word) in (0..).step_by(64).zip(row) {
                let mut unseen = *word;
                while unseen != 0 {
                    let bit = unseen.trailing_zeros();
                    unseen &= unseen - 1;
                    *word ^= u64::from(!test(Cell::new(left + bit as i32, y))) << bit;
                }
            }
        }
    }

    pub(crate) fn without(&self, other: &BitGrid) -> BitGrid {
        let mut rest = self.clone();
        rest.remove(other);
        rest
    }

    pub(crate) fn shared_with(&self, other: &BitGrid) -> BitGrid {
        let mut shared = self.clone();
        shared.keep(other);
        shared
    }

    pub(crate) fn overlaps(&self, other: &BitGrid) -> bool {
        self.words
            .iter()
            .zip(&other.words)
            .any(|(own, other)| own & other != 0)
    }

    /// The part of the plane under `window`, as a grid of its own.
    pub(crate) fn cropped(&self, window: Rect) -> BitGrid {
        Self::from_words(window.size(), |cell| self.word_from(cell + window.min))
    }

    /// The 64 cells from any cell rightwards.
    pub(crate) fn word_from(&self, Cell { x, y }: Cell) -> u64 {
        let word = |i: i32| {
            let inside = (0..self.stride as i32).contains(&i) && (0..self.size.y).contains(&y);
            if inside {
                self.words[y as usize * self.stride + i as usize]
            } else {
                0
            }
        };
        let left = u128::from(word(x >> 6));
        let right = u128::from(word((x >> 6) + 1));
        ((right << 64 | left) >> (x & 63)) as u64
    }

    /// Lays `part` down with its cell (0, 0) at `corner`, and sets the cells that it has to
    /// `value`.
    pub(crate) fn paste(&mut self, part: &BitGrid, corner: Cell, value: bool) {
        for rect in part.rows().map(|rect| rect.moved(corner)) {
            if value {
                self.fill(rect)
            } else {
                self.erase(rect)
            }
        }
    }

    fn covers(&self, cell: Cell) -> bool {
        (cell.x as u32) < self.size.x as u32 && (cell.y as u32) < self.size.y as u32
    }

    /// Clears the spare bits.
    fn trimmed(mut self) -> Self {
        let in_grid = (1 << (self.size.x % 64)) - 1;
        let last_of_each_row = self
            .words
            .iter_mut()
            .skip(self.stride - 1)
            .step_by(self.stride);
        for word in last_of_each_row {
            *word &= in_grid;
        }
        self
    }

    fn row(&self, y: i32) -> &[u64] {
        &self.words[y as usize * self.stride..][..self.stride]
    }

    fn word_index(&self, cell: Cell) -> usize {
        cell.y as usize * self.stride + cell.x as usize / 64
    }

    fn combine(&mut self, other: &BitGrid, rule: impl Fn(u64, u64) -> u64) {
        debug_assert_eq!(self.size, other.size);
        for (own, &other) in self.words.iter_mut().zip(&other.words) {
            *own = rule(*own, other);
        }
    }

    /// A short cut for a `rect` that lies in the grid and in one column of words, as most rooms and
    /// corridors do. Gives the range from its first word to its last, and the bits that it covers.
    #[inline]
    fn single_column(&self, rect: Rect) -> Option<(Range<usize>, u64)> {
        let first = rect.min;
        let last = rect.end - Cell::splat(1);
        let is_single = first.x >> 6 == last.x >> 6 && first.x <= last.x && first.y <= last.y;
        if !(is_single && self.covers(first) && self.covers(last)) {
            return None;
        }
        let mask = u64::MAX >> (63 - (last.x - first.x)) << (first.x & 63);
        Some((self.word_index(first)..self.word_index(last) + 1, mask))
    }

    /// For each column of words under `rect`: the indices of its words, and the bits that `rect`
    /// covers.
    fn columns(
        &self,
        rect: Rect,
    ) -> impl Iterator<Item = (impl Iterator<Item = usize> + use<>, u64)> + use<> {
        let rect = rect.intersection(self.bounds());
        let stride = self.stride;
        let words = if rect.is_empty() {
            0..0
        } else {
            rect.min.x >> 6..(rect.end.x + 63) >> 6
        };
        words.map(move |i| {
            let from = (rect.min.x - i * 64).max(0);
            let to = (rect.end.x - i * 64).min(64);
            let rows =
                (rect.min.y as usize..rect.end.y as usize).map(move |y| y * stride + i as usize);
            (rows, u64::MAX >> (64 - (to - from)) << from)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::foundation::Seed;

    #[test]
    fn word_passes_agree_with_single_cells() {
        let mut rng = Seed::new(1).rng();
        for width in [1, 7, 63, 64, 65, 128, 150] {
            let mut grid = BitGrid::new(Cell::new(width, 9));
            let all = grid.bounds();
            for cell in all.cells() {
                grid.set(cell, rng.below(3) > 0);
            }
            let naive: Vec<Cell> = all.cells().filter(|&cell| grid.has(cell)).collect();
            assert_eq!(grid.cells().collect::<Vec<_>>(), naive);

            let mut bytes = vec![1; all.area() as usize];
            grid.add_to_bytes(&mut bytes, 2);
            assert!(
                all.cells()
                    .zip(bytes)
                    .all(|(cell, byte)| byte == if grid.has(cell) { 3 } else { 1 })
            );

            let lower_left = grid.halved(|square| square[2]);
            let left_halves = lower_left.left_halves(grid.size());
            assert!(all.cells().all(|cell| left_halves.has(cell)
                == (cell.x % 2 == 0 && lower_left.has(Cell::new(cell.x / 2, cell.y / 2)))));
            let dilated = grid.dilated();
            assert!(
                all.cells()
                    .all(|cell| lower_left.has(cell) == grid.has(cell * 2 + Cell::new(0, 1)))
            );
            assert!(
                all.cells()
                    .all(|cell| dilated.has(cell) == grid.any_in(Rect::of_cell(cell).grown(1)))
            );

            let fits = |corner: Cell| grid.all_in(Rect::square(corner, 2));
            let covered = grid.clone().square_corners(2).squares(2);
            for cell in all.cells() {
                let corners = Rect::of_cell(cell).overlapping_squares(2);
                assert_eq!(covered.has(cell), corners.cells().any(fits));
            }

            for _ in 0..50 {
                let rect = Rect::new(
                    rng.cell_in(all.grown(70)),
                    Cell::new(rng.between(1, 140), rng.between(1, 90)),
                );
                let inside = rect.cells().filter(|&cell| grid.has(cell)).count() as i64;
                assert_eq!(grid.count_in(rect), inside);
                assert_eq!(grid.any_in(rect), inside > 0);
                assert_eq!(grid.all_in(rect), inside == rect.area());
                let crop = grid.cropped(rect);
                assert!(
                    rect.cells()
                        .all(|cell| crop.has(cell - rect.min) == grid.has(cell))
                );
            }
        }
    }
}
