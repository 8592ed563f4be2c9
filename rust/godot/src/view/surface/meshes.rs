//! Shows the cells of one map as items of GridMaps.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;
use std::time::Duration;

use mapgen_core::Map;
use mapgen_core::grid::{Cell, Rect};
use mapgen_core::map::CellState;
use mapgen_core::tiles::MapCells;
use mapgen_core::tiles::meshes::{BuiltRooms, MeshTiler, Piece};
use mapgen_core::tiles::schedule::Blocks;

use super::painter::Painter;
use crate::view::grids::GridWriter;
use crate::view::{GridHost, MeshThemes, Subject};

pub(super) struct MeshPainter {
    subject: Subject,
    themes: Rc<MeshThemes>,
    rooms: BuiltRooms,
    area: Rect,
    writer: GridWriter,
}

impl MeshPainter {
    pub(super) fn new(subject: Subject, themes: Rc<MeshThemes>, host: GridHost) -> Self {
        Self {
            rooms: subject.with_map(|map| BuiltRooms::of(map, &themes.rooms)),
            area: subject.with_map(Map::bounds),
            writer: GridWriter::new(host, themes.clone()),
            subject,
            themes,
        }
    }

    fn for_each(&self, cells: &MapCells, area: Rect, mut visit: impl FnMut(Cell, &[Piece])) {
        self.themes
            .tiler
            .pieces_in(cells, &self.rooms, area.intersection(self.area), &mut visit);
    }

    /// Returns the number of pieces.
    fn write(&self, cells: &MapCells, blocks: &[Cell]) -> usize {
        let write = |&block: &Cell| {
            self.writer.write(block, |pen| {
                // An edit may have painted some of its cells already.
                pen.erase(|_| true);
                self.for_each(cells, Blocks::SQUARE.area(block), |cell, pieces| {
                    pen.put(cell, pieces)
                });
            })
        };
        blocks.iter().map(write).sum()
    }
}

impl Painter for MeshPainter {
    fn area(&self) -> Rect {
        self.area
    }

    fn blocks(&self) -> Blocks {
        Blocks::SQUARE
    }

    fn layer_count(&self) -> usize {
        1
    }

    fn margin(&self) -> i32 {
        MeshTiler::REACH
    }

    fn affected_by(&self, _: &Map, cell: Cell) -> Rect {
        Rect::of_cell(cell).grown(MeshTiler::REACH)
    }

    fn claim(&self, _: usize) {
        self.subject.with_map(|map| {
            self.writer
                .claim(|cell| map.state(cell) != CellState::Empty)
        });
    }

    fn fill(&self, cells: &MapCells, blocks: &[Cell]) {
        self.write(cells, blocks);
    }

    fn count(&self, cells: &MapCells, block: Cell) -> Vec<usize> {
        let mut count = 0;
        self.for_each(cells, Blocks::SQUARE.area(block), |_, pieces| {
            count += pieces.len()
        });
        vec![count]
    }

    fn draw(&self, cells: &MapCells, blocks: &[Cell], _: Option<usize>) {
        self.themes.late_cost.measure(|| self.write(cells, blocks));
    }

    fn repaint(&self, stale: &BTreeSet<Cell>, may_show: &dyn Fn(Cell) -> bool) {
        let mut by_block = BTreeMap::<Cell, BTreeSet<Cell>>::new();
        for &cell in stale.iter().filter(|&&cell| may_show(cell)) {
            by_block
                .entry(Blocks::SQUARE.at(cell))
                .or_default()
                .insert(cell);
        }
        self.subject.read(self.margin(), |cells| {
            for (block, own) in by_block {
                self.writer.write(block, |pen| {
                    pen.erase(|cell| own.contains(&cell));
                    let area = Rect::around(own.iter().copied()).unwrap_or_default();
                    self.for_each(cells, area, |cell, pieces| {
                        if own.contains(&cell) {
                            pen.put(cell, pieces);
                        }
                    });
                });
            }
        });
        self.writer.update_later();
    }

    fn update(&self) {
        self.writer.update();
    }

    fn erase_some(&self, allowance: usize) -> usize {
        self.themes.late_cost.measure(|| {
            let mut erased = 0;
            while erased < allowance
                && let Some(block) = self.writer.last_block()
            {
                erased += self.writer.erase_block(block);
            }
            erased
        })
    }

    fn erase_block(&self, block: Cell) -> usize {
        self.writer.erase_block(block)
    }

    fn wipe(&self) {
        self.writer.wipe();
    }

    fn blocks_painted(&self) -> usize {
        self.writer.blocks_written()
    }

    fn tiles_painted(&self) -> usize {
        self.writer.pieces_written()
    }

    fn take_time_owed(&self) -> Duration {
        self.themes.late_cost.take_owed()
    }
}
