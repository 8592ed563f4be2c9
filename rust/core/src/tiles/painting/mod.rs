//! Tiles that someone painted by hand, and which of their cells are floor. Examples and painted
//! rooms start here.

mod drawn_doors;
mod floor;
mod plan;
mod room;

use std::collections::{BTreeMap, BTreeSet};

pub use drawn_doors::widen_entrances;
pub(super) use floor::line_at;
pub use plan::RoomPlan;

use super::Tile;
use crate::grid::{BitGrid, Cell, Grid, Rect};

/// A tile, and the index of the layer that it is on.
pub type LayerTile = (usize, Tile);

/// An index into a painting's stacks.
pub(super) type StackId = usize;

/// The stack of a cell with no tile.
pub(super) const BLANK: StackId = 0;
/// The blank cells around a painting, so that nothing near its floor is off the grid.
const MARGIN: i32 = 12;

/// The tiles of a scene, as a grid of stacks.
///
/// A *stack* is the tiles of one cell, on all layers from the bottom up.
#[derive(Clone)]
pub struct Painting {
    pub(super) cells: Grid<StackId>,
    pub(super) stacks: Vec<Vec<LayerTile>>,
    /// The scene's cell that is (0, 0) here.
    pub(super) corner: Cell,
    /// The tiles with collision.
    solid: BTreeSet<LayerTile>,
}

impl Painting {
    /// The most cells along each side.
    pub const MAX_SIDE: i32 = 1024;

    /// `tiles` are listed from the bottom layer up. None of them is solid yet. Returns `None` if they
    /// span more than [`Painting::MAX_SIDE`].
    pub fn new(tiles: &[(Cell, LayerTile)]) -> Option<Self> {
        let bounds = Rect::around(tiles.iter().map(|&(cell, _)| cell)).unwrap_or_default();
        if bounds.width().max(bounds.height()) > Self::MAX_SIDE {
            return None;
        }
        let bounds = bounds.grown(MARGIN);
        let mut cells = Grid::new(bounds.size(), BLANK);
        let mut stacks = vec![Vec::new()];
        // The stack that results from putting a tile on a stack.
        let mut taller = BTreeMap::new();
        for &(cell, tile) in tiles {
            let stack = &mut cells[cell - bounds.min];
            *stack = *taller.entry((*stack, tile)).or_insert_with(|| {
                stacks.push([&stacks[*stack][..], &[tile]].concat());
                stacks.len() - 1
            });
        }
        let painting = Self {
            cells,
            stacks,
            corner: bounds.min,
            solid: BTreeSet::new(),
        };
        Some(painting.renumbered())
    }

    pub fn with_solid(self, collides: impl Fn(LayerTile) -> bool) -> Self {
        let mut solid = self.tiles();
        solid.retain(|&tile| collides(tile));
        Self { solid, ..self }
    }

    /// Gives the air of a room that is seen from the side an empty stack, so that it counts as
    /// painted. Air is a blank cell between two tiles of its row or its column.
    pub fn with_air(mut self) -> Self {
        let painted = self.cells_where(|stack| stack != BLANK);
        let mut rows = BTreeMap::new();
        let mut columns = BTreeMap::new();
        for cell in painted.cells() {
            for span in [rows.entry(cell.y), columns.entry(cell.x)] {
                let span = span.or_insert(Rect::of_cell(cell));
                *span = span.union(Rect::of_cell(cell));
            }
        }
        let air = self.stacks.len();
        self.stacks.push(Vec::new());
        for cell in self.painted_area().cells() {
            if let (Some(row), Some(column)) = (rows.get(&cell.y), columns.get(&cell.x))
                && (row.contains(cell) || column.contains(cell))
                && !painted.has(cell)
            {
                self.cells[cell] = air;
            }
        }
        self.renumbered()
    }

    /// Numbers the stacks that are in use in reading order. Ties between stacks go by that number.
    fn renumbered(mut self) -> Self {
        let mut new_ids = vec![None; self.stacks.len()];
        new_ids[BLANK] = Some(BLANK);
        let mut stacks = vec![Vec::new()];
        for stack in self.cells.values_mut() {
            *stack = *new_ids[*stack].get_or_insert_with(|| {
                stacks.push(std::mem::take(&mut self.stacks[*stack]));
                stacks.len() - 1
            });
        }
        Self { stacks, ..self }
    }

    /// Each tile that is painted somewhere.
    pub fn tiles(&self) -> BTreeSet<LayerTile> {
        self.stacks.iter().flatten().copied().collect()
    }

    /// The smallest rectangle that holds every tile.
    pub(super) fn painted_area(&self) -> Rect {
        self.cells.bounds().grown(-MARGIN)
    }

    /// How many cells have each stack.
    pub(super) fn stack_counts(&self) -> Vec<usize> {
        let mut counts = vec![0; self.stacks.len()];
        for &stack in self.cells.values() {
            counts[stack] += 1;
        }
        counts
    }

    /// How many of these cells have each stack.
    pub(super) fn stack_counts_in(&self, cells: impl Iterator<Item = Cell>) -> Vec<usize> {
        let mut counts = vec![0; self.stacks.len()];
        for cell in cells {
            counts[self.stack_id(cell)] += 1;
        }
        counts
    }

    pub(super) fn stack_id(&self, cell: Cell) -> StackId {
        self.cells.get(cell).unwrap_or(BLANK)
    }

    pub(super) fn stack(&self, cell: Cell) -> &[LayerTile] {
        &self.stacks[self.stack_id(cell)]
    }

    pub(super) fn is_solid(&self, stack: StackId) -> bool {
        self.stacks[stack]
            .iter()
            .any(|tile| self.solid.contains(tile))
    }

    /// The cells whose stack passes the test.
    pub(super) fn cells_where(&self, test: impl Fn(StackId) -> bool) -> BitGrid {
        let passes: Vec<bool> = (0..self.stacks.len()).map(test).collect();
        BitGrid::from_cells(self.cells.size(), |cell| passes[self.cells[cell]])
    }
}

/// How often each item comes up.
pub(super) fn tally<T: Ord>(items: impl IntoIterator<Item = T>) -> BTreeMap<T, usize> {
    let mut counts = BTreeMap::new();
    for item in items {
        *counts.entry(item).or_default() += 1;
    }
    counts
}

/// The item that comes up most, and how often. A tie goes to the greatest item.
pub(super) fn commonest<T: Ord>(items: impl IntoIterator<Item = T>) -> Option<(T, usize)> {
    tally(items).into_iter().max_by_key(|&(_, count)| count)
}

/// The percentage of the answers that are true. It is 0 if there are none.
pub(super) fn percent_true(answers: impl IntoIterator<Item = bool>) -> usize {
    let mut true_answers = 0;
    let mut all_answers = 0;
    for answer in answers {
        true_answers += usize::from(answer);
        all_answers += 1;
    }
    100 * true_answers / all_answers.max(1)
}
