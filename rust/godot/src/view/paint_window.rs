//! Which part of a map a view with a `paint_radius` shows. It is the chunks of a [`LoadArea`], and
//! the sealed rooms.

use std::cell::{Ref, RefCell};
use std::collections::BTreeSet;
use std::rc::Rc;

use mapgen_core::grid::{Cell, Rect};
use mapgen_core::tiles::schedule::BLOCK;

use super::LoadArea;

/// The chunks that a view shows, which are squares of map cells. Navigation shares the set, to
/// cover the same part.
#[derive(Clone, Default)]
pub(crate) struct ShownChunks(Rc<RefCell<BTreeSet<Cell>>>);

impl ShownChunks {
    /// The cells of each shown chunk that has a part in `area`.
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

    /// The cells of each shown chunk.
    pub(super) fn areas(&self) -> Vec<Rect> {
        self.all().iter().map(|&chunk| cells_of(chunk)).collect()
    }

    pub(super) fn touches(&self, area: Rect) -> bool {
        Self::under(area).any(|chunk| self.0.borrow().contains(&chunk))
    }
}

pub(super) struct PaintWindow {
    pub chunks: ShownChunks,
    /// The cells that the viewers were last seen on. There is at least one.
    pub viewers: Vec<Cell>,
    area: LoadArea,
    /// The areas that are shown wherever the viewer is. `None` until it is first moved.
    kept: Option<Vec<Rect>>,
    bounds: Rect,
}

impl PaintWindow {
    /// It shows nothing until it is first moved.
    pub(super) fn new(radius: i32, start: Cell, bounds: Rect) -> Self {
        Self {
            chunks: ShownChunks::default(),
            viewers: vec![start],
            area: LoadArea::around(chunk_at(start), (radius + BLOCK - 1) / BLOCK),
            kept: None,
            bounds,
        }
    }

    /// Shows what is near the viewers, and the `kept` areas. Returns false if nothing has changed.
    pub(super) fn move_to(&mut self, viewers: Vec<Cell>, kept: Vec<Rect>) -> bool {
        let has_moved = self
            .area
            .move_to(viewers.iter().copied().map(chunk_at).collect());
        if !viewers.is_empty() {
            self.viewers = viewers;
        }
        if !has_moved && self.kept.as_ref() == Some(&kept) {
            return false;
        }
        let mut chunks = self.chunks.0.borrow_mut();
        chunks.retain(|&chunk| self.area.tolerates(chunk));
        let on_map = self.bounds.blocks(BLOCK);
        for area in &kept {
            chunks.extend(area.blocks(BLOCK).intersection(on_map).cells());
        }
        chunks.extend(
            self.area
                .wanted()
                .into_iter()
                .filter(|&chunk| on_map.contains(chunk)),
        );
        self.kept = Some(kept);
        true
    }
}

fn chunk_at(cell: Cell) -> Cell {
    cell.divided(Cell::splat(BLOCK))
}

fn cells_of(chunk: Cell) -> Rect {
    Rect::square(chunk * BLOCK, BLOCK)
}
