//! Reads a set by each cell's neighbours.

use super::BitGrid;
use crate::grid::Cell;

/// 64 cells of a row, and the same cells' neighbours in the order of [`Cell::RING`].
pub(crate) struct Neighborhood {
    pub own: u64,
    pub ring: [u64; 8],
}

impl BitGrid {
    /// The cell's neighbours that are in the set, as bits in the order of [`Cell::RING`].
    pub(crate) fn ring_of(&self, cell: Cell) -> u8 {
        // Bit 0 of each row is the column left of the cell.
        let above = self.word_from(cell + Cell::new(-1, -1)) as u8;
        let level = self.word_from(cell + Cell::new(-1, 0)) as u8;
        let below = self.word_from(cell + Cell::new(-1, 1)) as u8;
        let clockwise = [
            above >> 1,
            above >> 2,
            level >> 2,
            below >> 2,
            below >> 1,
            below,
            level,
            above,
        ];
        clockwise
            .into_iter()
            .rev()
            .fold(0, |ring, bit| ring << 1 | bit & 1)
    }

    /// Applies a rule of the 3x3 neighbourhood to every cell at once.
    pub(crate) fn map(&self, rule: impl Fn(Neighborhood) -> u64) -> BitGrid {
        // The spare bits keep rows apart, so one flat loop serves the whole grid. That lets the
        // compiler vectorise it.
        let stride = self.stride;
        let count = self.words.len();
        let mut padded = vec![0; count + 2 * (stride + 1)];
        padded[stride + 1..][..count].copy_from_slice(&self.words);
        let rows = [0, 1, 2].map(|row| &padded[row * stride..][..count + 2]);
        let mut words = vec![0; count];
        for (i, word) in words.iter_mut().enumerate() {
            let with_left_and_right = |row: &[u64]| {
                let middle = row[i + 1];
                let left = middle << 1 | row[i] >> 63;
                let right = middle >> 1 | row[i + 2] << 63;
                (left, middle, right)
            };
            let (nw, n, ne) = with_left_and_right(rows[0]);
            let (w, own, e) = with_left_and_right(rows[1]);
            let (sw, s, se) = with_left_and_right(rows[2]);
            *word = rule(Neighborhood {
                own,
                ring: [n, ne, e, se, s, sw, w, nw],
            });
        }
        Self { words, ..*self }.trimmed()
    }

    pub(crate) fn moved_right(&self) -> BitGrid {
        self.map(|cells| cells.ring[6])
    }

    pub(crate) fn moved_left(&self) -> BitGrid {
        self.map(|cells| cells.ring[2])
    }

    /// A grid of half the size, with one cell for each square of 2x2. `rule` gets the squares'
    /// upper left, upper right, lower left and lower right cells.
    pub(crate) fn halved(&self, rule: impl Fn([u64; 4]) -> u64) -> BitGrid {
        let word = |x: i32, y: i32| {
            if x < self.size.x && y < self.size.y {
                self.words[self.word_index(Cell::new(x, y))]
            } else {
                0
            }
        };
        let half_word = |x: i32, y: i32| {
            let upper = word(x, y);
            let lower = word(x, y + 1);
            even_bits(rule([upper, upper >> 1, lower, lower >> 1]))
        };
        let size = Cell::new((self.size.x + 1) / 2, (self.size.y + 1) / 2);
        Self::from_words(size, |Cell { x, y }| {
            half_word(2 * x, 2 * y) | half_word(2 * x + 64, 2 * y) << 32
        })
    }

    /// The two left cells of each square of 2x2 that this halved grid has, in a grid of `size`.
    pub(crate) fn left_halves(&self, size: Cell) -> BitGrid {
        Self::from_words(size, |Cell { x, y }| {
            to_even_bits(self.word_from(Cell::new(x / 2, y / 2)))
        })
    }
}

/// The bits of the lower half, as bits 0, 2, 4 and so on.
fn to_even_bits(word: u64) -> u64 {
    let mut bits = word & 0xffff_ffff;
    bits = (bits | bits << 16) & 0x0000_ffff_0000_ffff;
    bits = (bits | bits << 8) & 0x00ff_00ff_00ff_00ff;
    bits = (bits | bits << 4) & 0x0f0f_0f0f_0f0f_0f0f;
    bits = (bits | bits << 2) & 0x3333_3333_3333_3333;
    (bits | bits << 1) & 0x5555_5555_5555_5555
}

/// Bits 0, 2, 4 and so on, side by side in the lower half.
fn even_bits(word: u64) -> u64 {
    // Each step halves the number of gaps between the bits.
    let mut bits = word & 0x5555_5555_5555_5555;
    bits = (bits | bits >> 1) & 0x3333_3333_3333_3333;
    bits = (bits | bits >> 2) & 0x0f0f_0f0f_0f0f_0f0f;
    bits = (bits | bits >> 4) & 0x00ff_00ff_00ff_00ff;
    bits = (bits | bits >> 8) & 0x0000_ffff_0000_ffff;
    (bits | bits >> 16) & 0xffff_ffff
}
