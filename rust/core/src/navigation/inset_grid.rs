//! The lines on which the mesh's outline can lie, once it is moved in from the walls.
//!
//! Moving every wall by one distance leaves at most two lines for each cell and axis. They cut the
//! plane into pieces that are either wholly free or wholly blocked, so the mesh can be found
//! without any geometry.

use std::ops::RangeInclusive;

use crate::grid::{Cell, Grid, Rect};

/// The pieces along each side of a block: a row of them is one word.
pub(super) const BLOCK: i32 = 64;

/// How far the mesh keeps from walls along one axis, in cells.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Inset(pub(super) f64);

impl Inset {
    pub const MAX_CELLS: f64 = 16.0;

    /// Rounds `cells` up where the mesh would otherwise have corners less than `resolution` apart.
    pub fn new(cells: f64, resolution: f64) -> Self {
        let halves = if cells > 0.0 {
            cells.min(Self::MAX_CELLS) * 2.0
        } else {
            0.0
        };
        let resolution = resolution.min(0.5);
        let rest = halves.fract();
        let rounded_halves = if rest == 0.0 {
            halves
        } else if rest > 1.0 - resolution {
            halves.ceil()
        } else {
            halves.floor() + rest.max(resolution)
        };
        Self(rounded_halves / 2.0)
    }

    /// Whether the mesh gets through a passage that is `width` cells wide.
    pub fn fits(self, width: i32) -> bool {
        self.0 * 2.0 < f64::from(width)
    }

    /// Where piece number `piece` begins.
    fn line(self, piece: i64) -> f64 {
        let offset = self.0.fract().min(1.0 - self.0.fract());
        if self.pieces_per_cell() == 1 {
            piece as f64 + offset
        } else if piece % 2 == 0 {
            (piece / 2) as f64 + offset
        } else {
            ((piece + 1) / 2) as f64 - offset
        }
    }

    fn pieces_per_cell(self) -> i32 {
        if (self.0 * 2.0).fract() == 0.0 { 1 } else { 2 }
    }

    /// The cells that must be walkable for the piece to be free.
    fn reach(self, piece: i32) -> RangeInclusive<i32> {
        let middle = f64::midpoint(self.line(piece.into()), self.line(i64::from(piece) + 1));
        (middle - self.0).floor() as i32..=(middle + self.0).floor() as i32
    }
}

pub(super) struct InsetGrid {
    insets: [Inset; 2],
    /// The cells along each side of a block.
    pitch: Cell,
    /// For each axis, the reach of a block's pieces, counted from the block's first cell.
    reaches: [Vec<RangeInclusive<i32>>; 2],
}

impl InsetGrid {
    pub(super) fn new(insets: [Inset; 2]) -> Self {
        Self {
            insets,
            pitch: insets.map(|inset| BLOCK / inset.pieces_per_cell()).into(),
            reaches: insets.map(|inset| (0..BLOCK).map(|piece| inset.reach(piece)).collect()),
        }
    }

    /// The blocks that depend on any cell of `area`.
    pub(super) fn blocks_reading(&self, area: Rect) -> Rect {
        let window = self.window(Cell::default());
        let block_after = |cell: Cell| cell.divided(self.pitch) + Cell::splat(1);
        Rect {
            min: block_after(area.min - window.end),
            end: block_after(area.end - window.min - Cell::splat(1)),
        }
    }

    /// A bit for each free piece of a block, given the cells of its window.
    pub(super) fn free_rows(&self, walkable: &Grid<bool>) -> [u64; BLOCK as usize] {
        let window = self.window(Cell::default());
        // Along x first: the free pieces in each row of cells.
        let rows: Vec<u64> = walkable
            .rows()
            .map(|row| self.free_pieces_in_row(row, window.min.x))
            .collect();
        // Then along y: a piece is free if it is free in every row that it reaches.
        std::array::from_fn(|piece| {
            let mut free = u64::MAX;
            for y in self.reaches[1][piece].clone() {
                free &= rows[(y - window.min.y) as usize];
            }
            free
        })
    }

    /// A bit for each piece that reaches only walkable cells of one row, which begins at `first_x`.
    fn free_pieces_in_row(&self, row: &[bool], first_x: i32) -> u64 {
        let mut blocked: u128 = 0;
        for &is_walkable in row.iter().rev() {
            blocked = blocked << 1 | u128::from(!is_walkable);
        }
        let mut free = 0;
        for reach in self.reaches[0].iter().rev() {
            let blocked_from_start = (blocked >> (reach.start() - first_x)) as u64;
            let walkable_cells = blocked_from_start.trailing_zeros() as i32;
            let is_free = walkable_cells > reach.end() - reach.start();
            free = free << 1 | u64::from(is_free);
        }
        free
    }

    /// Where a corner of one of the block's pieces lies. Blocks that share it get the very same
    /// numbers.
    pub(super) fn position(&self, block: Cell, corner: Cell) -> [f64; 2] {
        let piece =
            |block: i32, offset: i32| i64::from(block) * i64::from(BLOCK) + i64::from(offset);
        [
            self.insets[0].line(piece(block.x, corner.x)),
            self.insets[1].line(piece(block.y, corner.y)),
        ]
    }

    /// The cells that the block depends on.
    pub(super) fn window(&self, block: Cell) -> Rect {
        let [along_x, along_y] = &self.reaches;
        let last = BLOCK as usize - 1;
        let min = Cell::new(*along_x[0].start(), *along_y[0].start());
        let end = Cell::new(along_x[last].end() + 1, along_y[last].end() + 1);
        Rect { min, end }.moved(Cell::new(block.x * self.pitch.x, block.y * self.pitch.y))
    }
}
