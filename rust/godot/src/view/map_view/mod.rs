//! Builds one map's tiles and instances up in a scene, follows its edits, and takes them down again.

mod following;

use std::cell::{Cell as StdCell, RefCell};
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;
use std::time::{Duration, Instant};

use godot::prelude::*;
use mapgen_core::grid::{Cell, Rect};
use mapgen_core::map::{Change, RoomId};
use mapgen_core::tiles::schedule::{Blocks, PaintSchedule};
use mapgen_core::tiles::{MapCells, Pace, TileGrid};

use super::paint_window::PaintWindow;
use super::placed_rooms::PlacedRooms;
use super::quadrants::MOST_SMALL_QUADRANTS;
use super::spawner::{Source, Spawner, instantiate_spawn};
use super::tile_writer::{PlacedTile, TileWriter};
use super::{Geometry, LayerSpec, MapAssets, Subject, free_copies_under};
use crate::engine::{NodeRef, can_take_children, is_in_physics_callback};
use crate::results::spawn_meta;

/// Clearing so many blocks of tiles at once takes about as long as painting one.
const BLOCKS_CLEARED_AT_ONCE: usize = 8;
/// The tiles of a map of so many cells are not counted against the engine's limits.
const MOST_CELLS_UNCOUNTED: i64 = 128 * 128;

/// How much one call of [`MapView::advance`] or [`MapView::remove`] may do.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Limit {
    None,
    /// As much as fits in a frame with this budget.
    Frame(Duration),
    /// One block of tiles or one instance, for a caller who shares a frame among several views.
    OneStep,
}

#[derive(Clone, Copy, PartialEq)]
enum Phase {
    Unclaimed,
    Showing,
    Leaving,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Slice {
    PaintLayer(usize),
    PaintRooms,
    Erase,
}

/// The game's code runs inside `advance` and `remove`, so hold no borrow across those.
pub(crate) struct MapView {
    pub subject: Subject,
    assets: Rc<MapAssets>,
    /// The cells that may get a tile.
    area: Rect,
    /// The world cell of the map's corner.
    origin: Cell,
    phase: StdCell<Phase>,
    writer: TileWriter,
    rooms: PlacedRooms,
    spawner: Spawner,
    unpainted: RefCell<PaintSchedule>,
    /// A tile costs more on one layer than on another, so each kind of slice learns its own.
    paces: RefCell<BTreeMap<Slice, Pace>>,
    /// `None` if the whole map is shown.
    window: Option<RefCell<PaintWindow>>,
    /// The cell that the window is around.
    viewer: StdCell<Cell>,
}

impl MapView {
    /// Touches nothing yet. `specs` are those of the assets, or copies of them. Spawns go under `parent`. With a
    /// `paint_radius`, it shows nothing until [`MapView::look_at`].
    pub(crate) fn new(
        subject: Subject,
        assets: Rc<MapAssets>,
        specs: Vec<LayerSpec>,
        parent: NodeRef<Node>,
        paint_radius: Option<i32>,
    ) -> Self {
        let grid = assets.themes.tiler.tile_grid;
        let (area, origin, focus, rooms, spawner) =
            subject.read(0, |&MapCells { map, origin, .. }| {
                let focus = map.ends().map_or(map.bounds().center(), |ends| ends.start);
                let rooms = PlacedRooms::of(map, &assets);
                let spawner = Spawner::new(map, &assets, &rooms, parent, origin, focus);
                (assets.themes.tiler.area(map), origin, focus, rooms, spawner)
            });
        let bounds = grid.layer_bounds(area);
        let mut unpainted = PaintSchedule::new(specs.len());
        let sorts_rows = paint_radius.is_none()
            && grid == TileGrid::Square
            && specs.iter().any(LayerSpec::is_y_sorted);
        let blocks = if sorts_rows {
            Blocks::for_y_sort(bounds.width())
        } else {
            Blocks::SQUARE
        };
        if paint_radius.is_none() {
            unpainted.add(
                blocks.covering(bounds).cells(),
                blocks,
                blocks.at(grid.to_layer(focus)),
            );
            spawner.show_all();
        }
        let is_small = subject.map().is_some() && area.area() <= MOST_CELLS_UNCOUNTED;
        let writer = TileWriter::new(specs, blocks, (!is_small).then(|| assets.costs.clone()));
        let window = paint_radius.map(|radius| PaintWindow::new(radius, focus, area, grid).into());
        let phase = Phase::Unclaimed.into();
        let paces = RefCell::default();
        let viewer = focus.into();
        Self {
            subject,
            assets,
            area,
            origin,
            phase,
            writer,
            rooms,
            spawner,
            unpainted: unpainted.into(),
            paces,
            window,
            viewer,
        }
    }

    /// Claims the layers, then paints them from the start outwards, and then adds the instances.
    pub(crate) fn advance(&self, limit: Limit) {
        if limit == Limit::None {
            self.paint_all();
            // The viewer may have moved since the first call.
            while self.blocks_to_paint() > 0 {
                self.paint_some(|_| usize::MAX);
            }
        } else if self.claim() {
            self.writer.fit_physics_to_blocks(self.area.area());

            return self.writer.update();
        } else if self.blocks_to_paint() > 0 {
            return self.do_slice(limit, || {
                self.paint_some(|layer| self.allowance(Slice::PaintLayer(layer), limit))
            });
        } else if self.rooms.squares_to_paint() > 0 {
            return self.do_slice(limit, || {
                (
                    Slice::PaintRooms,
                    self.paint_rooms(self.allowance(Slice::PaintRooms, limit)),
                )
            });
        }
        self.writer.update();
        self.populate(limit);
    }

    /// The part of `advance` that is allowed while the scene tree cannot change: every tile, but no instance.
    pub(crate) fn paint_all(&self) {
        if self.claim() {
            let mut blocks = self.unpainted.borrow_mut().take_ahead();
            blocks.sort_unstable();
            self.read(|cells| {
                self.writer.fill(
                    blocks
                        .into_iter()
                        .map(|block| self.block_tiles(cells, block)),
                )
            });
        }
    }

    /// Removes the instances and the tiles. Returns whether nothing is left.
    pub(crate) fn remove(&self, limit: Limit) -> bool {
        self.halt();
        if limit == Limit::None {
            self.wipe_tiles();
            self.remove_instances(limit);
            if self.can_change_tree() {
                self.writer.update_hosts();
            }
        } else if self.spawner.has_instances() {
            self.remove_instances(limit);
            return false;
        } else if self.blocks_to_erase() > BLOCKS_CLEARED_AT_ONCE {
            self.do_slice(limit, || {
                (
                    Slice::Erase,
                    self.writer.erase_some(self.allowance(Slice::Erase, limit)),
                )
            });
            return false;
        } else {
            self.wipe_tiles();
            self.writer.update_hosts();
        }
        true
    }

    /// The part of `remove` that is allowed while the scene tree cannot change.
    pub(crate) fn wipe_tiles(&self) {
        self.writer.wipe();
    }

    /// Removes everything, running none of the game's code. The instances go at the end of the frame.
    pub(crate) fn abandon(&self) {
        self.halt();
        self.wipe_tiles();
        while self.spawner.remove_next(false) {}
    }

    /// Nothing further will be painted or added.
    pub(crate) fn halt(&self) {
        self.phase.set(Phase::Leaving);
        self.unpainted.take();
        self.spawner.halt();
        self.rooms.halt();
    }

    /// Brings the scene up to date with edits, which are in world cells and may lie outside a chunk.
    pub(crate) fn apply(&self, changes: &[Change]) {
        let tiler = &self.assets.themes.tiler;
        let mut edited = Vec::new();
        let near = self.area.moved(self.origin).grown(tiler.margin());
        for &change in changes {
            match change {
                Change::Cell(cell) if near.contains(cell) && !self.is_leaving() => {
                    edited.push(cell)
                }
                Change::SpawnRemoved(id) => self.spawner.remove(id),
                _ => {}
            }
        }
        let affected = |&cell: &Cell| {
            tiler
                .affected_by(cell)
                .moved(self.origin * -1)
                .intersection(self.area)
        };
        let areas: BTreeSet<Rect> = edited.iter().map(affected).collect();
        let stale: BTreeSet<Cell> = areas.into_iter().flat_map(Rect::cells).collect();
        if !stale.is_empty() {
            self.read(|cells| {
                stale
                    .iter()
                    .for_each(|&cell| self.rooms.follow(cells.map, cell));
                for coords in stale
                    .into_iter()
                    .map(|cell| tiler.tile_grid.to_layer(cell))
                    .filter(|&coords| self.shows(coords))
                {
                    self.writer.replace(coords, &self.tiles_at(cells, [coords]));
                }
            });
        }
    }

    /// Adds the instances that wait for the viewer to enter this room.
    pub(crate) fn release_enemies(&self, room: RoomId) {
        (0..self.spawner.release_enemies(room)).for_each(|_| _ = self.add_instance(false));
    }

    /// Whether the room was generated with any such instance.
    pub(crate) fn has_enemies_in(&self, room: RoomId) -> bool {
        self.spawner.has_enemies_in(room)
    }

    /// The spawn ids of those that the game has freed, and the number that are left.
    pub(crate) fn enemies_in(&self, room: RoomId) -> (Vec<i64>, usize) {
        self.spawner.enemies_in(room)
    }

    /// The same ids for all rooms.
    pub(crate) fn killed_enemies(&self) -> Vec<i64> {
        self.spawner.killed_enemies()
    }

    pub(crate) fn room_instance(&self, id: RoomId) -> Option<Gd<Node>> {
        self.rooms
            .list
            .iter()
            .find(|room| room.id == id)?
            .instance
            .get()
            .get()
            .filter(|node| !node.is_queued_for_deletion())
    }

    /// Passes on to the internal layers what the game has changed on its own.
    pub(crate) fn follow_layers(&self) {
        self.writer.follow_hosts();
    }

    /// No new block will be begun. Returns whether that leaves any out.
    pub(crate) fn stop_spreading(&self) -> bool {
        !self.unpainted.borrow_mut().take_ahead().is_empty()
    }

    /// At most so many further instances will be added.
    pub(crate) fn limit_instances(&self, most: usize) {
        self.spawner.keep_first(most);
    }

    /// `None` if the floor layer was freed.
    pub(crate) fn geometry(&self) -> Option<Geometry> {
        Geometry::of(&self.writer.specs[0], self.assets.themes.tiler.tile_grid)
    }

    pub(crate) fn can_change_tree(&self) -> bool {
        can_change_tree(&self.writer.specs, self.spawner.parent)
    }

    pub(crate) fn has_extra_layers(&self) -> bool {
        self.writer.specs.iter().any(LayerSpec::is_extra)
    }

    pub(crate) fn is_complete(&self) -> bool {
        self.blocks_to_paint() == 0 && self.instances_to_add() == 0
    }

    /// Whether `advance` can get no further for now.
    pub(crate) fn is_stalled(&self) -> bool {
        self.spawner.was_refused() || self.geometry().is_none()
    }

    pub(crate) fn is_leaving(&self) -> bool {
        self.phase.get() == Phase::Leaving
    }

    pub(crate) fn blocks_to_paint(&self) -> usize {
        self.unpainted.borrow().blocks_left()
    }

    pub(crate) fn instances_to_add(&self) -> usize {
        self.spawner.waiting_count() + self.rooms.squares_to_paint()
    }

    pub(crate) fn blocks_to_erase(&self) -> usize {
        self.writer.blocks_painted()
    }

    pub(crate) fn tiles_painted(&self) -> usize {
        self.writer.tiles_painted()
    }

    /// Empties the layers, which show this map from now on. Returns false if that has been done, or never will be.
    fn claim(&self) -> bool {
        let is_due = self.phase.get() == Phase::Unclaimed;
        if is_due {
            self.phase.set(Phase::Showing);
            self.writer.claim(
                self.writer.blocks == Blocks::SQUARE
                    && self.blocks_to_paint() > MOST_SMALL_QUADRANTS,
            );
            // A world's generator has done this once for all chunks.
            let parent = self.subject.map().and(self.spawner.parent.get());
            self.writer
                .note_former(parent.iter().flat_map(free_copies_under));
        }
        is_due
    }

    /// `work` returns what it did, and to how many tiles. The layers' update is timed with it.
    fn do_slice(&self, limit: Limit, work: impl FnOnce() -> (Slice, usize)) {
        let began = Instant::now();
        let (slice, done) = work();
        self.writer.update();
        if let Limit::Frame(budget) = limit {
            let pace = self
                .pace(slice)
                .after(done, began.elapsed().div_duration_f64(budget));
            self.paces.borrow_mut().insert(slice, pace);
        }
    }

    fn pace(&self, slice: Slice) -> Pace {
        self.paces
            .borrow()
            .get(&slice)
            .copied()
            .unwrap_or(Pace::FIRST)
    }

    /// How many tiles the next such slice may have.
    fn allowance(&self, slice: Slice, limit: Limit) -> usize {
        self.writer.worthwhile(if limit == Limit::OneStep {
            1
        } else {
            self.pace(slice).allowance
        })
    }

    fn paint_some(&self, allowance: impl Fn(usize) -> usize) -> (Slice, usize) {
        self.read(|cells| {
            let count = |block| self.writer.per_layer(&self.block_tiles(cells, block));
            let (layer, blocks, painted) = self.unpainted.borrow_mut().next_slice(allowance, count);
            for mut tiles in blocks
                .into_iter()
                .map(|block| self.block_tiles(cells, block))
            {
                tiles.retain(|placed| placed.layer == layer);
                self.writer.draw(tiles);
            }
            (Slice::PaintLayer(layer), painted)
        })
    }

    fn populate(&self, limit: Limit) {
        repeat_within(limit, || {
            self.add_instance(limit != Limit::None) && self.rooms.squares_to_paint() == 0
        });
    }

    /// Gives the instances of painted rooms about so many cells' tiles, which collide when it returns.
    fn paint_rooms(&self, allowance: usize) -> usize {
        let (painted, stale) = self
            .subject
            .with_map(|map| self.rooms.paint_some(map, allowance));
        stale
            .into_iter()
            .filter_map(NodeRef::get)
            .for_each(|mut layer| layer.update_internals());
        painted
    }

    /// Returns false if it added none. With `in_slices`, a large painted room gets its tiles only later.
    fn add_instance(&self, in_slices: bool) -> bool {
        let (Some(floor), mut stale) = (self.geometry(), Vec::new()) else {
            return false;
        };
        let has_added = self
            .spawner
            .add_next(&self.assets, |source, area| match source {
                Source::Room(index) => {
                    let grid = self.walls_sorted_apart(&floor).unwrap_or(floor);
                    let parent = NodeRef::to(&grid.layer.clone().upcast());
                    let root = self.rooms.instantiate(index, &grid)?;
                    if !(in_slices && self.rooms.list[index].is_large()) {
                        stale = self
                            .subject
                            .with_map(|map| self.rooms.paint_some(map, usize::MAX))
                            .1;
                    }
                    Some((root, parent))
                }
                Source::Spawn(index) => {
                    let (rule, meta) = self.subject.with_map(|map| {
                        let spawn = &map.generated_spawns()[index];
                        (spawn.rule, spawn_meta(map, spawn, self.origin))
                    });
                    let scene = self.assets.scenes[rule].as_ref()?;
                    let parent = self.spawner.parent;
                    let mut node =
                        instantiate_spawn(scene, &parent.get()?, &floor, area, self.origin)?;
                    node.set_meta("spawn", &meta.to_variant());
                    Some((node, parent))
                }
            });
        stale
            .into_iter()
            .filter_map(NodeRef::get)
            .for_each(|mut layer| layer.update_internals());
        has_added
    }

    fn remove_instances(&self, limit: Limit) {
        let detach = self.can_change_tree();
        repeat_within(limit, || self.spawner.remove_next(detach));
    }

    /// The walls' grid, if they are y-sorted and the floor is not. A room's own walls must then sort with them.
    fn walls_sorted_apart(&self, floor: &Geometry) -> Option<Geometry> {
        let tiler = &self.assets.themes.tiler;
        let specs = &self.writer.specs;
        let walls = specs
            .iter()
            .find(|spec| spec.host == specs[self.assets.themes.wall_layer].host)?;
        Geometry::of(walls, tiler.tile_grid)
            .filter(|walls| walls.layer.is_y_sort_enabled() && !floor.layer.is_y_sort_enabled())
    }

    fn read<T>(&self, work: impl FnOnce(&MapCells) -> T) -> T {
        self.subject.read(self.assets.themes.tiler.margin(), work)
    }

    fn block_tiles(&self, cells: &MapCells, block: Cell) -> Vec<PlacedTile> {
        self.tiles_at(cells, self.writer.blocks.area(block).cells())
    }

    fn tiles_at(
        &self,
        cells: &MapCells,
        places: impl IntoIterator<Item = Cell>,
    ) -> Vec<PlacedTile> {
        let tiler = &self.assets.themes.tiler;
        let mut tiles = Vec::new();
        for coords in places {
            let cell = tiler.tile_grid.to_cell(coords);
            if self.area.contains(cell) {
                let put = |layer, tile| {
                    tiles.push(PlacedTile {
                        layer,
                        coords,
                        tile,
                    })
                };
                tiler.tiles_at(cells, cell, self.rooms.covers(cells.map, cell), put);
                if let Some(blocker) = &tiler.palettes[0].blocker
                    && self.rooms.shows_leaky_wall(cells.map, cell)
                {
                    tiles.push(PlacedTile {
                        layer: blocker.layer,
                        coords,
                        tile: blocker.tile,
                    });
                }
            }
        }
        tiles
    }
}

/// Whether the engine would let nodes be added to the layers and to the spawns' parent right now.
pub(crate) fn can_change_tree(specs: &[LayerSpec], spawn_parent: NodeRef<Node>) -> bool {
    let hosts = specs
        .iter()
        .filter_map(|spec| spec.host.get())
        .map(Gd::upcast);
    !is_in_physics_callback()
        && hosts
            .chain(spawn_parent.get())
            .all(|node| can_take_children(&node))
}

/// Adds or removes one node after another, until `step` returns false or the time is up.
fn repeat_within(limit: Limit, step: impl Fn() -> bool) {
    let began = Instant::now();
    let has_time = || match limit {
        Limit::None => true,
        // Nodes cost about as much again after the slice, when they are freed or first drawn.
        Limit::Frame(budget) => began.elapsed() < budget / 2,
        Limit::OneStep => false,
    };
    while step() && has_time() {}
}
