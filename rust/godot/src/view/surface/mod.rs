//! Shows the cells of one map, as tiles or in GridMaps. It is told how much to do at a time, and
//! knows no instances.

mod meshes;
mod painter;
mod partial;
mod tiles;

use std::cell::{Cell as StdCell, RefCell};
use std::collections::BTreeSet;
use std::rc::Rc;
use std::time::Duration;

use mapgen_core::grid::{Cell, Rect};
use mapgen_core::map::{Change, RoomId};
use mapgen_core::tiles::schedule::PaintSchedule;
use mapgen_core::tiles::{MapCells, PieceShown};

use super::placed_rooms::PlacedRooms;
use super::{Geometry, GridHost, Hosts, LayerSpec, MapAssets, MeshThemes, ResolvedThemes, Subject};
use meshes::MeshPainter;
use painter::Painter;
use partial::ShownBlocks;
use tiles::TilePainter;

/// Clearing this many blocks at once takes about as long as painting one.
const BLOCKS_CLEARED_AT_ONCE: usize = 8;

/// Scene tiles run the game's code whenever the layers are updated, so no borrow is held across
/// that.
pub(crate) struct Surface {
    pub(super) hosts: Hosts,
    subject: Subject,
    assets: Rc<MapAssets>,
    painter: Box<dyn Painter>,
    may_claim: StdCell<bool>,
    unpainted: RefCell<PaintSchedule>,
    /// `None` if the whole map is shown.
    shown: Option<RefCell<ShownBlocks>>,
}

impl Surface {
    /// Touches nothing yet. A partial surface shows nothing until [`Surface::show_only`].
    pub(super) fn of_tiles(
        subject: &Subject,
        assets: &Rc<MapAssets>,
        themes: &Rc<ResolvedThemes>,
        specs: Vec<LayerSpec>,
        rooms: Rc<PlacedRooms>,
        is_partial: bool,
    ) -> Self {
        let painter = TilePainter::new(
            subject.clone(),
            themes.clone(),
            specs.clone(),
            rooms,
            &assets.costs,
            is_partial,
        );
        Self::new(
            subject,
            assets,
            Hosts::Layers(specs),
            Box::new(painter),
            is_partial,
        )
    }

    pub(super) fn of_meshes(
        subject: &Subject,
        assets: &Rc<MapAssets>,
        themes: &Rc<MeshThemes>,
        host: GridHost,
        is_partial: bool,
    ) -> Self {
        let painter = MeshPainter::new(subject.clone(), themes.clone(), host);
        Self::new(
            subject,
            assets,
            Hosts::Grid(host),
            Box::new(painter),
            is_partial,
        )
    }

    fn new(
        subject: &Subject,
        assets: &Rc<MapAssets>,
        hosts: Hosts,
        painter: Box<dyn Painter>,
        is_partial: bool,
    ) -> Self {
        let mut unpainted = PaintSchedule::new(painter.layer_count());
        if !is_partial {
            let (tile_grid, blocks) = (assets.tile_grid(), painter.blocks());
            let first = blocks.at(tile_grid.to_layer(subject.focus()));
            unpainted.add(
                blocks
                    .covering(tile_grid.layer_bounds(painter.area()))
                    .cells(),
                blocks,
                first,
            );
        }
        Self {
            hosts,
            subject: subject.clone(),
            assets: assets.clone(),
            painter,
            may_claim: true.into(),
            unpainted: unpainted.into(),
            shown: is_partial.then(RefCell::default),
        }
    }

    /// `None` if the floor layer or the GridMap was freed.
    pub(crate) fn geometry(&self) -> Option<Geometry> {
        self.assets.geometry_on(&self.hosts)
    }

    /// For what only tile layers need or can do.
    pub(crate) fn tiles(&self) -> Option<&TilePainter> {
        self.painter.as_tiles()
    }

    pub(crate) fn is_past_limits(&self) -> bool {
        self.tiles().is_some_and(TilePainter::is_past_limits)
    }

    pub(crate) fn blocks_to_paint(&self) -> usize {
        self.unpainted.borrow().blocks_left()
    }

    pub(crate) fn blocks_to_erase(&self) -> usize {
        self.painter.blocks_painted()
    }

    pub(crate) fn tiles_painted(&self) -> usize {
        self.painter.tiles_painted()
    }

    /// No new block will be begun. Returns whether any block stays unpainted because of that.
    pub(crate) fn stop_spreading(&self) -> bool {
        !self.unpainted.borrow_mut().take_ahead().is_empty()
    }

    /// Removes the map's cells. It is allowed while the scene tree cannot change.
    pub(crate) fn wipe(&self) {
        self.painter.wipe();
    }

    /// The cells that may get a tile.
    pub(super) fn area(&self) -> Rect {
        self.painter.area()
    }

    /// Makes room on the layers, which show this map from now on. Returns false if that has been
    /// done, or never will be.
    pub(super) fn claim(&self) -> bool {
        if !self.may_claim.get() {
            return false;
        }
        self.may_claim.set(false);
        self.painter.claim(self.blocks_to_paint());
        true
    }

    /// Paints freshly claimed layers with one write each. It is allowed while the scene tree cannot
    /// change.
    pub(super) fn paint_at_once(&self) {
        let mut blocks = self.unpainted.borrow_mut().take_ahead();
        blocks.sort_unstable();
        self.read(|cells| self.painter.fill(cells, &blocks));
    }

    /// Paints the next blocks of one layer, with about as many tiles as `allowance` gives for that
    /// layer. Returns the layer and the number of tiles.
    pub(super) fn paint_some(&self, allowance: impl Fn(usize) -> usize) -> (usize, usize) {
        self.read(|cells| {
            let allowance = |layer| self.painter.worthwhile(allowance(layer));
            let count = |block| self.painter.count(cells, block);
            let (layer, blocks, painted) = self.unpainted.borrow_mut().next_slice(allowance, count);
            self.painter.draw(cells, &blocks, Some(layer));
            (layer, painted)
        })
    }

    /// Makes what was painted or erased visible and solid. Returns the time that the engine will yet
    /// spend on that in this frame.
    pub(super) fn update(&self) -> Duration {
        self.painter.update();
        self.painter.take_time_owed()
    }

    /// Like [`Surface::update`], after [`Surface::wipe`].
    pub(super) fn update_wiped(&self) {
        if let Some(tiles) = self.tiles() {
            tiles.update_wiped();
        }
    }

    /// Nothing further will be painted.
    pub(super) fn halt(&self) {
        self.may_claim.set(false);
        self.unpainted.take();
    }

    /// Whether [`Surface::wipe`] would take no longer than a slice.
    pub(super) fn is_quick_to_wipe(&self) -> bool {
        self.blocks_to_erase() <= BLOCKS_CLEARED_AT_ONCE
    }

    /// Returns how many tiles it erased.
    pub(super) fn erase_some(&self, allowance: usize) -> usize {
        self.painter.erase_some(self.painter.worthwhile(allowance))
    }

    /// The map's cells whose look may depend on these world cells, which may lie beyond a chunk.
    pub(super) fn affected_by(&self, edited: impl Iterator<Item = Cell>) -> BTreeSet<Cell> {
        let origin = self.subject.origin();
        let near = self.area().moved(origin).grown(self.painter.margin());
        let area_around = |cell| {
            let affected = |map: &_| self.painter.affected_by(map, cell - origin);
            self.subject.with_map(affected).intersection(self.area())
        };
        let areas: BTreeSet<Rect> = edited
            .filter(|&cell| near.contains(cell))
            .map(area_around)
            .collect();
        areas.into_iter().flat_map(Rect::cells).collect()
    }

    /// The map's cells on which these changes add or remove the tiles of a spawn.
    pub(super) fn furniture_affected_by(&self, changes: &[Change]) -> Vec<Cell> {
        let furniture = self.assets.painted_spawns();
        let mut cells = Vec::new();
        for &change in changes {
            if matches!(change, Change::SpawnRemoved(_) | Change::Entered(_)) {
                for area in self
                    .subject
                    .with_map(|map| furniture.affected_by(map, change))
                {
                    cells.extend(area.intersection(self.area()).cells());
                }
            }
        }
        cells
    }

    /// Whether some of the room's painted spawns still wait for this moment.
    pub(super) fn has_unshown_furniture(&self, room: RoomId, moment: PieceShown) -> bool {
        let furniture = self.assets.painted_spawns();
        self.subject
            .with_map(|map| furniture.has_unshown(map, room, moment))
    }

    pub(super) fn repaint(&self, stale: &BTreeSet<Cell>) {
        self.painter.repaint(stale, &|coords| self.may_show(coords));
    }

    fn read<T>(&self, work: impl FnOnce(&MapCells) -> T) -> T {
        self.subject.read(self.painter.margin(), work)
    }
}
