//! Endless worlds for `MapGenStreamer`: chunks that depend only on the recipe and their coordinates.

mod cache;
mod changes;
mod chunk_builder;
mod saved;
mod settings;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

pub use chunk_builder::{ChunkBuilder, RawChunk};
pub use settings::ignored_settings;

use crate::foundation::{Result, Warning};
use crate::grid::{Cell, Grid, Rect};
use crate::map::{CellState, DeltaNumbers, History, Map, SavedChanges};
use crate::recipe::Recipe;
use cache::Cache;

/// Cells this far from the origin on an axis, or farther, are outside the world. It leaves 32-bit arithmetic
/// room to spare.
pub const REACH: i32 = 1_000_000_000;

/// Any question about a cell may generate its chunk, which is why they take `&mut self`.
pub struct World {
    builder: ChunkBuilder,
    cache: Cache,
    /// The changes of the chunks that are not finished in the cache.
    stored_changes: BTreeMap<Cell, SavedChanges>,
    /// The chunk of each spawn that was changed, which an id alone does not tell.
    spawn_homes: BTreeMap<i64, Cell>,
    /// In world cells.
    history: History,
    delta_numbers: DeltaNumbers,
    /// Empty until it is first needed.
    fingerprint: String,
    /// Those that have come up since the streamer last took them.
    pub warnings: Vec<Warning>,
    /// The chunks that a scene shows whole. The streamer fills it in, and the companions read it.
    pub loaded: BTreeSet<Cell>,
}

impl World {
    pub fn new(recipe: &Recipe, chunk_size: i32) -> Result<Self> {
        Ok(Self {
            builder: ChunkBuilder {
                recipe: Arc::new(settings::for_chunks(recipe, chunk_size)?),
            },
            cache: Cache::default(),
            stored_changes: BTreeMap::new(),
            spawn_homes: BTreeMap::new(),
            history: History::default(),
            delta_numbers: DeltaNumbers::default(),
            fingerprint: String::new(),
            warnings: Vec::new(),
            loaded: BTreeSet::new(),
        })
    }

    /// The recipe, without what [`ignored_settings`] names.
    pub fn recipe(&self) -> &Recipe {
        &self.builder.recipe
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

    /// What must be built before [`World::chunk`] is quick: those of the chunk and its neighbours that are not
    /// in memory.
    pub fn missing(&mut self, coords: Cell) -> Vec<Cell> {
        if !self.chunks().contains(coords) || self.cache.finished(coords).is_some() {
            return Vec::new();
        }
        Rect::of_cell(coords)
            .grown(1)
            .cells()
            .filter(|&other| !self.cache.touch(other))
            .collect()
    }

    pub fn builder(&self) -> ChunkBuilder {
        self.builder.clone()
    }

    /// Takes in the work of this world's [`ChunkBuilder`], unless the chunk has come into memory meanwhile.
    pub fn insert_chunk(&mut self, chunk: RawChunk) {
        if !self.cache.touch(chunk.coords) {
            self.cache.insert(chunk);
        }
        while let Some((coords, map)) = self.cache.evict() {
            self.stored_changes.extend(saved::changes_of(coords, &map));
        }
    }

    /// Keeps these chunks in the cache, besides the most recent others.
    pub fn keep(&mut self, chunks: Rect) {
        self.cache.kept = chunks;
    }

    /// Keeps a chunk in the cache for as long as any of it is in a scene, so that its spawns are still known after
    /// the viewer has jumped away.
    pub fn set_pinned(&mut self, coords: Cell, is_pinned: bool) {
        if is_pinned {
            self.cache.pinned.insert(coords)
        } else {
            self.cache.pinned.remove(&coords)
        };
    }

    pub fn cached_chunks(&self) -> usize {
        self.cache.len()
    }

    /// Empty outside the world.
    pub fn state(&mut self, cell: Cell) -> CellState {
        self.ask(cell, Map::state)
    }

    pub fn is_explored(&mut self, cell: Cell) -> bool {
        self.ask(cell, Map::is_explored)
    }

    /// What the cell's chunk says of it. Outside the world, the default.
    pub fn ask<T: Default>(&mut self, cell: Cell, question: impl FnOnce(&Map, Cell) -> T) -> T {
        self.locate(cell)
            .map(|(map, local)| question(map, local))
            .unwrap_or_default()
    }

    /// A copy of the cells of `area`, whose corner becomes (0, 0).
    pub fn window(&mut self, area: Rect) -> Grid<CellState> {
        self.sample(area, Map::state)
    }

    /// What `read` says of each cell of `area`, likewise.
    pub fn sample<T: Copy + Default>(
        &mut self,
        area: Rect,
        read: impl Fn(&Map, Cell) -> T,
    ) -> Grid<T> {
        let mut values = Grid::new(area.size(), T::default());
        for coords in area.blocks(self.chunk_size()).cells() {
            let own = self.area_of(coords);
            if let Some(map) = self.chunk(coords) {
                own.intersection(area)
                    .cells()
                    .for_each(|c| values[c - area.min] = read(map, c - own.min));
            }
        }
        values
    }

    pub fn history(&self) -> &History {
        &self.history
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

    /// The chunk of a world cell, and the cell's place in it.
    fn locate(&mut self, cell: Cell) -> Option<(&mut Map, Cell)> {
        let coords = self.chunk_of(cell);
        let size = self.chunk_size();
        self.chunk_mut(coords)
            .map(|map| (map, cell - coords * size))
    }
}
