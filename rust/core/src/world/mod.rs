//! The pieces of an endless world: chunks that depend only on the recipe and their coordinates.
//!
//! A `Level` makes the changes in play. The world only keeps them while a chunk is out of memory.

mod cache;
mod chunk_builder;
mod pieces;
mod settings;
mod stored_changes;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, OnceLock};

pub use chunk_builder::{ChunkBuilder, RawChunk};

use crate::foundation::{Result, Warning};
use crate::grid::{Cell, Grid, Rect};
use crate::level::SavedChanges;
use crate::map::{Map, Scenery};
use crate::recipe::Recipe;
use cache::Cache;

/// Cells this far from the origin on an axis, or farther, are outside the world. The limit keeps
/// cells well within 32 bits.
pub const REACH: i32 = 1_000_000_000;

/// An endless world. Any question about a chunk may generate it, so such methods take `&mut self`.
pub struct World {
    builder: ChunkBuilder,
    cache: Cache,
    scenery: Arc<Scenery>,
    /// The changes of the chunks that are not finished in the cache.
    stored_changes: BTreeMap<Cell, SavedChanges>,
    /// The chunk of each spawn that was changed, which an id alone does not tell.
    spawn_homes: BTreeMap<i64, Cell>,
    fingerprint: OnceLock<String>,
    start: OnceLock<Cell>,
    /// Warnings about its settings, and about stored changes that did not fit. The streamer takes
    /// them out.
    pub warnings: Vec<Warning>,
    /// The chunks that a scene shows whole. The streamer fills it in, and searches keep to them.
    pub loaded: BTreeSet<Cell>,
}

impl World {
    pub fn new(recipe: &Recipe, chunk_size: i32) -> Result<Self> {
        let for_chunks = settings::for_chunks(recipe, chunk_size)?;
        let warnings = settings::warnings(recipe, &for_chunks);
        Ok(Self {
            warnings,
            ..Self::built_by(ChunkBuilder {
                recipe: Arc::new(for_chunks),
            })
        })
    }

    fn built_by(builder: ChunkBuilder) -> Self {
        Self {
            builder,
            cache: Cache::default(),
            scenery: Arc::default(),
            stored_changes: BTreeMap::new(),
            spawn_homes: BTreeMap::new(),
            fingerprint: OnceLock::new(),
            start: OnceLock::new(),
            warnings: Vec::new(),
            loaded: BTreeSet::new(),
        }
    }

    /// The recipe, without what a chunk cannot honour.
    pub fn recipe(&self) -> &Recipe {
        &self.builder.recipe
    }

    /// Tells the world how it is shown.
    pub fn set_scenery(&mut self, scenery: Arc<Scenery>) {
        let size = self.chunk_size();
        for (coords, map) in self.cache.all_mut() {
            map.set_scenery(scenery.clone(), coords * size);
        }
        self.scenery = scenery;
    }

    pub fn chunk_size(&self) -> i32 {
        self.recipe().map_width
    }

    /// The chunks that exist: those that hold a cell within [`REACH`].
    pub fn chunks(&self) -> Rect {
        Rect::of_cell(Cell::default())
            .grown(REACH - 1)
            .blocks(self.chunk_size())
    }

    pub fn chunk_of(&self, cell: Cell) -> Cell {
        cell.divided(Cell::splat(self.chunk_size()))
    }

    /// The world cells of a chunk that exists.
    pub fn area_of(&self, coords: Cell) -> Rect {
        Rect::new(coords * self.chunk_size(), Cell::splat(self.chunk_size()))
    }

    /// The chunk with its changes, in its own cells. `None` outside the world.
    pub fn chunk(&mut self, coords: Cell) -> Option<&Map> {
        self.chunk_mut(coords).map(|map| &*map)
    }

    /// A safe cell to begin in: the middle of the room or site that is nearest to the origin, or
    /// else any floor there. It does not depend on changes in play.
    pub fn start(&self) -> Cell {
        *self.start.get_or_init(|| {
            let chunk = self.builder.build(Cell::default()).map;
            let rooms = chunk.rooms();
            let is_free = |&cell: &Cell| !chunk.has_spawn_in(Rect::of_cell(cell), false);
            if let Some(ground) = chunk.safe_ground(is_free) {
                return ground;
            }
            let centers = rooms.list.iter().map(|room| room.center).filter(is_free);
            let floor = rooms.places.all().iter().flat_map(|run| run.cells());
            let nearest = centers.min_by_key(|cell| cell.distance_squared(Cell::default()));
            let roomiest = || {
                floor.max_by_key(|cell| {
                    (
                        is_free(cell),
                        cell.ring_mask(|it| chunk.is_walkable(it)).count_ones(),
                    )
                })
            };
            nearest.or_else(roomiest).unwrap_or_default()
        })
    }

    /// Which of this chunk and its neighbours must be built before [`World::chunk`] is quick. The
    /// others are in memory already, and are marked as recently used.
    pub fn missing(&mut self, coords: Cell) -> Vec<Cell> {
        if !self.chunks().contains(coords) || self.cache.finished(coords).is_some() {
            return Vec::new();
        }
        let mut missing = Vec::new();
        for other in Rect::of_cell(coords).grown(1).cells() {
            if !self.cache.touch(other) {
                missing.push(other);
            }
        }
        missing
    }

    pub fn builder(&self) -> ChunkBuilder {
        self.builder.clone()
    }

    /// Takes in the work of this world's [`ChunkBuilder`], unless the chunk has come into memory
    /// meanwhile.
    pub fn insert_chunk(&mut self, mut chunk: RawChunk) {
        if !self.cache.touch(chunk.coords) {
            let origin = chunk.coords * self.chunk_size();
            chunk.map.set_scenery(self.scenery.clone(), origin);
            self.cache.insert(chunk);
        }
        while let Some((coords, map)) = self.cache.evict() {
            let changes = SavedChanges::of(&map);
            if !changes.is_empty() {
                self.stored_changes.insert(coords, changes);
            }
        }
    }

    /// Keeps these chunks in the cache, besides the most recent others.
    pub fn keep(&mut self, chunks: Vec<Rect>) {
        self.cache.kept = chunks;
    }

    /// Keeps a chunk in the cache for as long as any of it is in a scene, so that its spawns are
    /// still known after the viewer has jumped away.
    pub fn set_pinned(&mut self, coords: Cell, is_pinned: bool) {
        if is_pinned {
            self.cache.pinned.insert(coords);
        } else {
            self.cache.pinned.remove(&coords);
        }
    }

    pub fn cached_chunks(&self) -> usize {
        self.cache.len()
    }

    /// What `read` says of each cell of `area`, whose corner becomes (0, 0). Outside the world, the
    /// default.
    pub fn sample<T: Copy + Default>(
        &mut self,
        area: Rect,
        read: impl Fn(&Map, Cell) -> T,
    ) -> Grid<T> {
        let mut values = Grid::new(area.size(), T::default());
        for coords in area.blocks(self.chunk_size()).cells() {
            let own = self.area_of(coords);
            if let Some(map) = self.chunk(coords) {
                for cell in own.intersection(area).cells() {
                    values[cell - area.min] = read(map, cell - own.min);
                }
            }
        }
        values
    }

    fn chunk_mut(&mut self, coords: Cell) -> Option<&mut Map> {
        if self.chunks().contains(coords) && self.cache.finished(coords).is_none() {
            for missing in self.missing(coords) {
                self.insert_chunk(self.builder.build(missing));
            }
            self.cache.finish(coords);
            self.apply_stored_changes(coords);
        }
        self.cache.finished(coords)
    }
}
