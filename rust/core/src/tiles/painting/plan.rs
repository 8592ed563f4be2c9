//! What each cell of a painted room is, and which tiles it shows.

use std::collections::BTreeMap;

use super::{BLANK, LayerTile, Painting, StackId};
use crate::grid::{BitGrid, Cell, Grid, Rect};
use crate::recipe::Symbol;

/// Its methods take and give the cells of the room's scene.
#[derive(Clone)]
pub struct RoomPlan<'a> {
    painting: &'a Painting,
    /// On the painting's grid.
    symbols: Grid<Symbol>,
    /// The stacks that close the gaps which were drawn for entrances.
    closing: BTreeMap<Cell, StackId>,
}

impl<'a> RoomPlan<'a> {
    /// The `room` is wall wherever it is not `floor`. Both are on the painting's grid.
    pub(super) fn new(painting: &'a Painting, room: &BitGrid, floor: &BitGrid) -> Self {
        let mut symbols = Grid::new(room.size(), Symbol::Outside);
        room.cells().for_each(|cell| {
            symbols[cell] = if floor.has(cell) {
                Symbol::Floor
            } else {
                Symbol::Wall
            };
        });
        Self {
            painting,
            symbols,
            closing: BTreeMap::new(),
        }
    }

    /// `None` if the room has no cell.
    pub fn bounds(&self) -> Option<Rect> {
        let room = self.grid_where(|symbol| symbol != Symbol::Outside);
        Some(room.extent()?.moved(self.painting.corner))
    }

    pub fn symbol(&self, cell: Cell) -> Symbol {
        let symbol = self.symbols.get(cell - self.painting.corner);
        symbol.unwrap_or(Symbol::Outside)
    }

    /// Empty outside the room.
    pub fn tiles(&self, cell: Cell) -> &'a [LayerTile] {
        &self.painting.stacks[self.stack_id(cell)]
    }

    /// A small number that is equal for cells with equal tiles.
    pub fn stack_id(&self, cell: Cell) -> usize {
        match self.symbol(cell) {
            Symbol::Outside => BLANK,
            Symbol::Entrance if self.closing.contains_key(&cell) => self.closing[&cell],
            _ => self.painted_stack(cell),
        }
    }

    /// Whether the cell is an entrance that was drawn as a gap in the wall.
    pub fn is_drawn_gap(&self, cell: Cell) -> bool {
        let painted = self.painted_stack(cell);
        self.symbol(cell) == Symbol::Entrance
            && (painted == BLANK || painted != self.stack_id(cell))
    }

    pub fn cells_with(&self, wanted: Symbol) -> Vec<Cell> {
        let cells = self.grid_where(|symbol| symbol == wanted);
        let in_scene = |cell: Cell| cell + self.painting.corner;
        cells.cells().map(in_scene).collect()
    }

    /// The cell must be in the room, or touch it.
    pub fn add_entrance(&mut self, cell: Cell) {
        self.symbols[cell - self.painting.corner] = Symbol::Entrance;
    }

    /// Adds an entrance that shows `stack` while no corridor uses it.
    pub(super) fn add_closed_entrance(&mut self, cell: Cell, stack: StackId) {
        self.add_entrance(cell);
        self.closing.insert(cell, stack);
    }

    fn painted_stack(&self, cell: Cell) -> StackId {
        self.painting.stack_id(cell - self.painting.corner)
    }

    fn grid_where(&self, test: impl Fn(Symbol) -> bool) -> BitGrid {
        BitGrid::from_cells(self.symbols.size(), |cell| test(self.symbols[cell]))
    }
}
