//! Which part of a map a view with a `paint_radius` shows. It is the chunks of a [`LoadArea`], and the sealed rooms.

use std::cell::{Ref, RefCell};
use std::collections::BTreeSet;
use std::rc::Rc;

use mapgen_core::grid::{Cell, Rect};
use mapgen_core::tiles::TileGrid;
use mapgen_core::tiles::schedule::BLOCK;

use super::LoadArea;

/// Chunks are squares of map cells. Navigation follows them too.
#[derive(Clone, Default)]
pub(crate) struct ShownChunks(Rc<RefCell<BTreeSet<Cell>>>);

impl ShownChunks {
    /// The cells of each one that has a part in `area`.
    pub(crate) fn within(&self, area: Rect) -> Vec<Rect> {
        let chunks = area.blocks(BLOCK);
        let shown = self.0.borrow();
        let near = shown
            .range(chunks.min..)
            .take_while(|chunk| chunk.y < chunks.end.y);
        near.filter(|&&chunk| chunks.contains(chunk))
            .map(|&chunk| cells_of(chunk))
            .collect()
    }

    /// The chunks that `area` has a part in, shown or not.
    pub(super) fn under(area: Rect) -> impl Iterator<Item = Cell> {
        area.blocks(BLOCK).cells()
    }

    pub(super) fn all(&self) -> Ref<'_, BTreeSet<Cell>> {
        self.0.borrow()
    }

    pub(super) fn touches(&self, area: Rect) -> bool {
        Self::under(area).any(|chunk| self.0.borrow().contains(&chunk))
    }
}

pub(super) struct PaintWindow {
    pub chunks: ShownChunks,
    /// The blocks of the layers that hold those chunks' tiles. On isometric tiles, they are not the chunks.
    pub blocks: BTreeSet<Cell>,
    /// The blocks that may still have tiles, though they are not shown any more.
    pub to_erase: BTreeSet<Cell>,
    area: LoadArea,
    kept: Option<Vec<Rect>>,
    grid: TileGrid,
    bounds: Rect,
}

impl PaintWindow {
    pub(super) fn new(radius: i32, start: Cell, bounds: Rect, grid: TileGrid) -> Self {
        let area = LoadArea {
            center: chunk_at(start),
            radius: (radius + BLOCK - 1) / BLOCK,
        };
        Self {
            chunks: ShownChunks::default(),
            blocks: BTreeSet::new(),
            to_erase: BTreeSet::new(),
            area,
            kept: None,
            grid,
            bounds,
        }
    }

    /// Shows what is near the viewer, and the `kept` cells. Returns the blocks that are new, or
    /// `None` if nothing has changed.
    pub(super) fn move_to(&mut self, viewer: Cell, kept: Vec<Rect>) -> Option<Vec<Cell>> {
        let center = chunk_at(viewer);
        if center == self.area.center && self.kept.as_ref() == Some(&kept) {
            return None;
        }
        self.area.center = center;
        let mut chunks = self.chunks.0.borrow_mut();
        chunks.retain(|&chunk| self.area.tolerated().contains(chunk));
        let wanted = kept
            .iter()
            .map(|room| room.blocks(BLOCK))
            .chain([self.area.wanted()]);
        chunks.extend(wanted.flat_map(|area| area.intersection(self.bounds.blocks(BLOCK)).cells()));
        let blocks: BTreeSet<Cell> = chunks
            .iter()
            .flat_map(|&chunk| self.blocks_of(cells_of(chunk)).cells())
            .collect();
        let new: Vec<Cell> = blocks.difference(&self.blocks).copied().collect();
        self.to_erase.extend(self.blocks.difference(&blocks));
        self.to_erase.retain(|block| !blocks.contains(block));
        self.blocks = blocks;
        self.kept = Some(kept);
        Some(new)
    }

    pub(super) fn blocks_of(&self, cells: Rect) -> Rect {
        self.grid.layer_bounds(cells).blocks(BLOCK)
    }
}

fn chunk_at(cell: Cell) -> Cell {
    cell.divided(Cell::splat(BLOCK))
}

fn cells_of(chunk: Cell) -> Rect {
    Rect::square(chunk * BLOCK, BLOCK)
}
