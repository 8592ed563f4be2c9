//! Shows the cells of one map as tiles. It is told how much to do at a time, and knows no
//! instances.

mod covering;
mod painted;
mod partial;
mod player;

use std::cell::{Cell as StdCell, RefCell};
use std::collections::BTreeSet;
use std::rc::Rc;

use mapgen_core::grid::{Cell, Rect};
use mapgen_core::map::{Change, RoomId};
use mapgen_core::tiles::schedule::{Blocks, PaintSchedule};
use mapgen_core::tiles::{MapCells, PieceShown, TileGrid, Tiler};

use super::layers::own_cells::OwnCells;
use super::layers::quadrants::MOST_SMALL_QUADRANTS;
use super::layers::tile_writer::{PlacedTile, TileWriter};
use super::placed_rooms::PlacedRooms;
use super::{Geometry, LayerSpec, MapAssets, Subject};
use partial::ShownBlocks;

/// The tiles of a map of up to this many cells are not counted against the engine's limits.
const MOST_CELLS_UNCOUNTED: i64 = 128 * 128;
/// Clearing this many blocks of tiles at once takes about as long as painting one.
const BLOCKS_CLEARED_AT_ONCE: usize = 8;

/// Scene tiles run the game's code whenever the layers are updated, so no borrow is held across
/// that.
pub(crate) struct TileSurface {
    subject: Subject,
    assets: Rc<MapAssets>,
    /// Where these rooms show their own tiles, the theme paints none.
    painted_rooms: Rc<PlacedRooms>,
    /// The cells that may get a tile.
    area: Rect,
    writer: TileWriter,
    /// The cells that the game's layers had before this map came.
    own_cells: RefCell<Rc<[OwnCells]>>,
    /// The cell that the player was last seen on.
    player: StdCell<Cell>,
    may_claim: StdCell<bool>,
    unpainted: RefCell<PaintSchedule>,
    /// `None` if the whole map is shown.
    shown: Option<RefCell<ShownBlocks>>,
}

impl TileSurface {
    /// Touches nothing yet. A partial surface shows nothing until [`TileSurface::show_only`].
    pub(super) fn new(
        subject: Subject,
        assets: Rc<MapAssets>,
        specs: Vec<LayerSpec>,
        painted_rooms: Rc<PlacedRooms>,
        is_partial: bool,
    ) -> Self {
        let tiler = &assets.themes.tiler;
        let area = subject.with_map(|map| tiler.area(map));
        let bounds = tiler.tile_grid.layer_bounds(area);
        let sorts_rows =
            tiler.tile_grid == TileGrid::Square && specs.iter().any(LayerSpec::is_y_sorted);
        let blocks = if sorts_rows && !is_partial {
            Blocks::for_y_sort(bounds.width())
        } else {
            Blocks::SQUARE
        };

        let mut unpainted = PaintSchedule::new(specs.len());
        if !is_partial {
            let first = blocks.at(tiler.tile_grid.to_layer(subject.focus()));
            unpainted.add(blocks.covering(bounds).cells(), blocks, first);
        }
        let is_counted = subject.map().is_none() || area.area() > MOST_CELLS_UNCOUNTED;
        let costs = is_counted.then(|| assets.costs.clone());
        Self {
            writer: TileWriter::new(specs, blocks, Some(bounds), costs),
            own_cells: RefCell::default(),
            player: subject.focus().into(),
            subject,
            assets,
            painted_rooms,
            area,
            may_claim: true.into(),
            unpainted: unpainted.into(),
            shown: is_partial.then(RefCell::default),
        }
    }

    /// `None` if the floor layer was freed.
    pub(crate) fn geometry(&self) -> Option<Geometry> {
        Geometry::of(&self.writer.specs[0], self.tiler().tile_grid)
    }

    pub(crate) fn has_extra_layers(&self) -> bool {
        self.writer.specs.iter().any(LayerSpec::is_extra)
    }

    /// Passes on to the internal layers what the game has changed on its own layers.
    pub(crate) fn follow_layers(&self) {
        self.writer.follow_hosts();
    }

    pub(crate) fn blocks_to_paint(&self) -> usize {
        self.unpainted.borrow().blocks_left()
    }

    pub(crate) fn blocks_to_erase(&self) -> usize {
        self.writer.blocks_painted()
    }

    pub(crate) fn tiles_painted(&self) -> usize {
        self.writer.tiles_painted()
    }

    /// No new block will be begun. Returns whether any block stays unpainted because of that.
    pub(crate) fn stop_spreading(&self) -> bool {
        !self.unpainted.borrow_mut().take_ahead().is_empty()
    }

    /// Removes the map's tiles. It is allowed while the scene tree cannot change.
    pub(crate) fn wipe(&self) {
        self.own_cells.take();
        self.writer.wipe();
    }

    pub(super) fn layers(&self) -> &[LayerSpec] {
        &self.writer.specs
    }

    /// The cells that may get a tile.
    pub(super) fn area(&self) -> Rect {
        self.area
    }

    /// Makes room on the layers, which show this map from now on. Returns false if that has been
    /// done, or never will be.
    pub(super) fn claim(&self) -> bool {
        if !self.may_claim.get() {
            return false;
        }
        self.may_claim.set(false);
        let is_large =
            self.writer.blocks == Blocks::SQUARE && self.blocks_to_paint() > MOST_SMALL_QUADRANTS;
        self.writer.claim(is_large);
        // A chunk paints layers of its own, and its stream tells it what lies beneath them.
        if self.subject.map().is_some() {
            self.lie_over(self.writer.own_cells());
        }
        true
    }

    /// Paints freshly claimed layers with one write each. It is allowed while the scene tree cannot
    /// change.
    pub(super) fn paint_at_once(&self) {
        let mut blocks = self.unpainted.borrow_mut().take_ahead();
        blocks.sort_unstable();
        self.read(|cells| {
            let tiles = blocks
                .into_iter()
                .map(|block| self.block_tiles(cells, block));
            self.writer.fill(tiles);
        });
    }

    /// Readies freshly claimed layers for [`TileSurface::paint_some`].
    pub(super) fn prepare_for_slices(&self) {
        self.writer.fit_physics_to_blocks(self.area.area());
    }

    /// Paints the next blocks of one layer, with about as many tiles as `allowance` gives for that
    /// layer. Returns the layer and the number of tiles.
    pub(super) fn paint_some(&self, allowance: impl Fn(usize) -> usize) -> (usize, usize) {
        self.read(|cells| {
            let allowance = |layer| self.writer.worthwhile(allowance(layer));
            let count = |block| self.writer.per_layer(&self.block_tiles(cells, block));
            let (layer, blocks, painted) = self.unpainted.borrow_mut().next_slice(allowance, count);
            for block in blocks {
                let mut tiles = self.block_tiles(cells, block);
                tiles.retain(|placed| placed.layer == layer);
                self.writer.draw(tiles);
            }
            (layer, painted)
        })
    }

    /// Makes what was painted or erased visible and solid now.
    pub(crate) fn update(&self) {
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

    /// Like [`TileSurface::update`], for layers that were wiped.
    pub(super) fn update_wiped(&self) {
        self.writer.update_hosts();
    }

    /// Nothing further will be painted.
    pub(super) fn halt(&self) {
        self.may_claim.set(false);
        self.unpainted.take();
    }

    /// Whether [`TileSurface::wipe`] would take no longer than a slice.
    pub(super) fn is_quick_to_wipe(&self) -> bool {
        self.blocks_to_erase() <= BLOCKS_CLEARED_AT_ONCE
    }

    /// Returns how many tiles it erased.
    pub(super) fn erase_some(&self, allowance: usize) -> usize {
        self.writer.erase_some(self.writer.worthwhile(allowance))
    }

    /// The map's cells whose look may depend on these world cells, which may lie beyond a chunk.
    pub(super) fn affected_by(&self, edited: impl Iterator<Item = Cell>) -> BTreeSet<Cell> {
        let origin = self.subject.origin();
        let near = self.area.moved(origin).grown(self.tiler().margin());
        let area_around = |cell| {
            let affected = |map: &_| self.tiler().affected_in(map, cell - origin);
            self.subject.with_map(affected).intersection(self.area)
        };
        let areas: BTreeSet<Rect> = edited
            .filter(|&cell| near.contains(cell))
            .map(area_around)
            .collect();
        areas.into_iter().flat_map(Rect::cells).collect()
    }

    /// The map's cells on which these changes add or remove the tiles of a spawn.
    pub(super) fn furniture_affected_by(&self, changes: &[Change]) -> Vec<Cell> {
        let furniture = &self.tiler().furniture;
        let mut cells = Vec::new();
        for &change in changes {
            if matches!(change, Change::SpawnRemoved(_) | Change::Entered(_)) {
                for area in self
                    .subject
                    .with_map(|map| furniture.affected_by(map, change))
                {
                    cells.extend(area.intersection(self.area).cells());
                }
            }
        }
        cells
    }

    /// Whether some of the room's painted spawns still wait for this moment.
    pub(super) fn has_unshown_furniture(&self, room: RoomId, moment: PieceShown) -> bool {
        let furniture = &self.tiler().furniture;
        self.subject
            .with_map(|map| furniture.has_unshown(map, room, moment))
    }

    pub(super) fn repaint(&self, stale: &BTreeSet<Cell>) {
        self.cover(stale.iter().copied());
        self.read(|cells| {
            for &cell in stale {
                let coords = self.tiler().tile_grid.to_layer(cell);
                if self.may_show(coords) {
                    self.writer.replace(coords, &self.tiles_at(cells, [coords]));
                }
            }
        });
    }

    fn tiler(&self) -> &Tiler {
        &self.assets.themes.tiler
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
