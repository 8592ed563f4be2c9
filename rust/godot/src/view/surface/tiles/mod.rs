//! Shows the cells of one map as tiles.

mod covering;
mod painted;
mod player;

use std::cell::{Cell as StdCell, RefCell};
use std::collections::BTreeSet;
use std::rc::Rc;

use mapgen_core::Map;
use mapgen_core::grid::{Cell, Rect};
use mapgen_core::tiles::schedule::Blocks;
use mapgen_core::tiles::{MapCells, TileGrid, Tiler};

use super::painter::Painter;
use crate::view::engine_limits::TileCosts;
use crate::view::layers::own_cells::OwnCells;
use crate::view::layers::quadrants::MOST_SMALL_QUADRANTS;
use crate::view::layers::tile_writer::{PlacedTile, TileWriter};
use crate::view::placed_rooms::PlacedRooms;
use crate::view::{LayerSpec, ResolvedThemes, Subject, TileGeometry};

/// The tiles of a map of up to this many cells are not counted against the engine's limits.
const MOST_CELLS_UNCOUNTED: i64 = 128 * 128;

pub(crate) struct TilePainter {
    subject: Subject,
    themes: Rc<ResolvedThemes>,
    /// Where these rooms show their own tiles, the theme paints none.
    painted_rooms: Rc<PlacedRooms>,
    /// The cells that may get a tile.
    area: Rect,
    writer: TileWriter,
    /// The cells that the game's layers had before this map came.
    own_cells: RefCell<Rc<[OwnCells]>>,
    /// The cell that the player was last seen on.
    player: StdCell<Cell>,
}

impl Painter for TilePainter {
    fn area(&self) -> Rect {
        self.area
    }

    fn blocks(&self) -> Blocks {
        self.writer.blocks
    }

    fn layer_count(&self) -> usize {
        self.writer.specs.len()
    }

    fn margin(&self) -> i32 {
        self.tiler().margin()
    }

    fn affected_by(&self, map: &Map, cell: Cell) -> Rect {
        self.tiler().affected_in(map, cell)
    }

    fn claim(&self, blocks: usize) {
        let is_large = self.writer.blocks == Blocks::SQUARE && blocks > MOST_SMALL_QUADRANTS;
        self.writer.claim(is_large);
        // A chunk paints layers of its own, and its stream tells it what lies beneath them.
        if self.subject.map().is_some() {
            self.lie_over(self.writer.own_cells());
        }
    }

    fn fill(&self, cells: &MapCells, blocks: &[Cell]) {
        self.writer
            .fill(blocks.iter().map(|&block| self.block_tiles(cells, block)));
    }

    fn count(&self, cells: &MapCells, block: Cell) -> Vec<usize> {
        self.writer.per_layer(&self.block_tiles(cells, block))
    }

    fn draw(&self, cells: &MapCells, blocks: &[Cell], layer: Option<usize>) {
        for &block in blocks {
            let mut tiles = self.block_tiles(cells, block);
            tiles.retain(|placed| layer.is_none_or(|layer| placed.layer == layer));
            self.writer.draw(tiles);
        }
    }

    fn repaint(&self, stale: &BTreeSet<Cell>, may_show: &dyn Fn(Cell) -> bool) {
        self.cover(stale.iter().copied());
        self.read(|cells| {
            for &cell in stale {
                let coords = self.tiler().tile_grid.to_layer(cell);
                if may_show(coords) {
                    self.writer.replace(coords, &self.tiles_at(cells, [coords]));
                }
            }
        });
    }

    fn update(&self) {
        let player = self.tiler().tile_grid.to_layer(self.player.get());
        self.writer.bring_scenes_near(player, |block| {
            self.read(|cells| self.block_tiles(cells, block))
        });
        let own_cells = self.own_cells.borrow().clone();
        for own in own_cells.iter() {
            own.update();
        }
        self.writer.update();
        self.writer.update_stand_ins(player);
    }

    fn erase_some(&self, allowance: usize) -> usize {
        self.writer.erase_some(allowance)
    }

    fn erase_block(&self, block: Cell) -> usize {
        self.writer.erase_block(block)
    }

    fn wipe(&self) {
        self.own_cells.take();
        self.writer.wipe();
    }

    fn blocks_painted(&self) -> usize {
        self.writer.blocks_painted()
    }

    fn tiles_painted(&self) -> usize {
        self.writer.tiles_painted()
    }

    fn worthwhile(&self, allowance: usize) -> usize {
        self.writer.worthwhile(allowance)
    }

    fn as_tiles(&self) -> Option<&TilePainter> {
        Some(self)
    }
}

impl TilePainter {
    pub(super) fn new(
        subject: Subject,
        themes: Rc<ResolvedThemes>,
        specs: Vec<LayerSpec>,
        painted_rooms: Rc<PlacedRooms>,
        costs: &Rc<TileCosts>,
        is_partial: bool,
    ) -> Self {
        let tiler = &themes.tiler;
        let area = subject.with_map(|map| tiler.area(map));
        let bounds = tiler.tile_grid.layer_bounds(area);
        let sorts_rows =
            tiler.tile_grid == TileGrid::Square && specs.iter().any(LayerSpec::is_y_sorted);
        let blocks = if sorts_rows && !is_partial {
            Blocks::for_y_sort(bounds.width())
        } else {
            Blocks::SQUARE
        };
        let is_counted = subject.map().is_none() || area.area() > MOST_CELLS_UNCOUNTED;
        Self {
            writer: TileWriter::new(
                specs,
                blocks,
                Some(bounds),
                is_counted.then(|| costs.clone()),
            ),
            own_cells: RefCell::default(),
            player: subject.focus().into(),
            subject,
            themes,
            painted_rooms,
            area,
        }
    }

    /// `None` if the floor layer was freed.
    pub(crate) fn geometry(&self) -> Option<TileGeometry> {
        TileGeometry::of(&self.writer.specs[0], self.tiler().tile_grid)
    }

    pub(crate) fn has_extra_layers(&self) -> bool {
        self.writer.specs.iter().any(LayerSpec::is_extra)
    }

    /// Passes on to the internal layers what the game has changed on its own layers.
    pub(crate) fn follow_layers(&self) {
        self.writer.follow_hosts();
    }

    /// Readies freshly claimed layers to be painted in slices.
    pub(in crate::view) fn prepare_for_slices(&self) {
        self.writer.fit_physics_to_blocks(self.area.area());
    }

    pub(super) fn update_wiped(&self) {
        self.writer.update_hosts();
    }

    pub(super) fn refund(&self, blocks: &[Cell]) {
        for &block in blocks {
            self.writer.refund(block);
        }
    }

    fn tiler(&self) -> &Tiler {
        &self.themes.tiler
    }

    fn read<T>(&self, work: impl FnOnce(&MapCells) -> T) -> T {
        self.subject.read(self.tiler().margin(), work)
    }

    fn block_tiles(&self, cells: &MapCells, block: Cell) -> Vec<PlacedTile> {
        self.tiles_at(cells, self.writer.blocks.area(block).cells())
    }

    /// `places` are the layers' own coordinates.
    fn tiles_at(
        &self,
        cells: &MapCells,
        places: impl IntoIterator<Item = Cell>,
    ) -> Vec<PlacedTile> {
        let tiler = self.tiler();
        let rooms = &*self.painted_rooms;
        let mut tiles = Vec::new();
        for coords in places {
            let cell = tiler.tile_grid.to_cell(coords);
            if !self.area.contains(cell) {
                continue;
            }
            let put = |layer, tile| {
                tiles.push(PlacedTile {
                    layer,
                    coords,
                    tile,
                })
            };
            tiler.tiles_at(cells, cell, rooms.covers(cells.map, cell), put);
            if rooms.shows_leaky_wall(cells.map, cell)
                && let Some(blocker) = tiler.blocker_at(cells, cell)
            {
                tiles.push(PlacedTile {
                    layer: blocker.layer,
                    coords,
                    tile: blocker.tile,
                });
            }
        }
        tiles
    }
}
