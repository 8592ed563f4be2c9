//! Endless worlds: chunks that depend only on the recipe and their coordinates.

mod cache;
mod changes;
mod saved;
mod settings;

use std::collections::BTreeMap;
use std::sync::Arc;

pub use settings::ignored_settings;

use crate::error::Result;
use crate::generate::{Frame, generate_in};
use crate::grid::{Cell, Grid, Rect};
use crate::map::{CellState, Change, Log, Map, SavedChanges};
use crate::recipe::Recipe;
use cache::Cache;

/// Cells this far from the origin on an axis, or farther, are outside the world. It leaves 32-bit arithmetic
/// room to spare.
pub const REACH: i32 = 1_000_000_000;

/// Any question about a cell may generate its chunk, which is why they take `&mut self`.
pub struct World {
    recipe: Arc<Recipe>,
    chunk_size: i32,
    cache: Cache,
    /// The changes of the chunks that are not finished in the cache.
    shelved: BTreeMap<Cell, SavedChanges>,
    /// The chunk of each spawn that was changed, which an id alone does not tell.
    spawn_homes: BTreeMap<i64, Cell>,
    /// In world cells.
    log: Log,
}

impl World {
    pub fn new(recipe: &Recipe, chunk_size: i32) -> Result<Self> {
        Ok(Self {
            recipe: Arc::new(settings::for_chunks(recipe, chunk_size)?),
            chunk_size,
            cache: Cache::default(),
            shelved: BTreeMap::new(),
            spawn_homes: BTreeMap::new(),
            log: Log::default(),
        })
    }

    /// The recipe, without what [`ignored_settings`] names.
    pub fn recipe(&self) -> &Recipe {
        &self.recipe
    }

    pub fn chunk_size(&self) -> i32 {
        self.chunk_size
    }

    /// The chunks that exist: those that hold a cell within [`REACH`].
    pub fn chunks(&self) -> Rect {
        Rect::of_cell(Cell::default()).grown(REACH - 1).blocks(self.chunk_size)
    }

    pub fn chunk_of(&self, cell: Cell) -> Cell {
        cell.divided(Cell::splat(self.chunk_size))
    }

    /// The world cells of a chunk that exists.
    pub fn area_of(&self, coords: Cell) -> Rect {
        Rect::new(coords * self.chunk_size, Cell::splat(self.chunk_size))
    }

    /// The chunk with its changes, in its own cells. `None` outside the world.
    pub fn chunk(&mut self, coords: Cell) -> Option<&Map> {
        self.chunk_mut(coords).map(|map| &*map)
    }

    /// Does one chunk's worth of the work that [`World::chunk`] would do. Returns whether any was left.
    pub fn prepare(&mut self, coords: Cell) -> bool {
        if !self.chunks().contains(coords) || self.cache.finished(coords).is_some() {
            return false;
        }
        match Rect::of_cell(coords).grown(1).cells().find(|&other| !self.cache.touch(other)) {
            Some(missing) => self.dig(missing),
            None => {
                let changes = self.shelved.remove(&coords).unwrap_or_default();
                self.cache.finish(coords).restore(&changes).expect("changes are checked before shelving");
            }
        }
        true
    }

    /// Keeps these chunks in the cache, besides the most recent others.
    pub fn keep(&mut self, chunks: Rect) {
        self.cache.kept = chunks;
    }

    pub fn cached_chunks(&self) -> usize {
        self.cache.len()
    }

    /// Empty outside the world.
    pub fn state(&mut self, cell: Cell) -> CellState {
        self.locate(cell).map_or(CellState::Empty, |(map, local)| map.state(local))
    }

    pub fn is_explored(&mut self, cell: Cell) -> bool {
        self.locate(cell).is_some_and(|(map, local)| map.is_explored(local))
    }

    /// A copy of the cells of `area`, whose corner becomes (0, 0).
    pub fn window(&mut self, area: Rect) -> Grid<CellState> {
        self.sample(area, CellState::Empty, Map::state)
    }

    /// What `read` says of each cell of `area`, given its chunk and its place there.
    pub fn sample<T: Copy>(&mut self, area: Rect, outside: T, read: impl Fn(&Map, Cell) -> T) -> Grid<T> {
        let mut values = Grid::new(area.size(), outside);
        for coords in area.blocks(self.chunk_size).cells() {
            let own = self.area_of(coords);
            if let Some(map) = self.chunk(coords) {
                own.intersection(area).cells().for_each(|c| values[c - area.min] = read(map, c - own.min));
            }
        }
        values
    }

    /// A number that rises with each [`Change`].
    pub fn revision(&self) -> u64 {
        self.log.revision()
    }

    /// What happened after `revision`, or `None` if the log no longer goes back that far.
    pub fn changes_since(&self, revision: u64) -> Option<&[Change]> {
        self.log.since(revision)
    }

    fn chunk_mut(&mut self, coords: Cell) -> Option<&mut Map> {
        while self.prepare(coords) {}
        self.cache.finished(coords)
    }

    /// The chunk of a world cell, and the cell's place in it.
    fn locate(&mut self, cell: Cell) -> Option<(&mut Map, Cell)> {
        let (coords, size) = (self.chunk_of(cell), self.chunk_size);
        self.chunk_mut(coords).map(|map| (map, cell - coords * size))
    }

    fn dig(&mut self, coords: Cell) {
        let frame = Frame::of_chunk(&self.recipe, self.chunk_size, coords);
        let map = generate_in(&frame, &self.recipe, &mut ());
        self.cache.insert(coords, map.expect("the recipe was checked, and requires no prefab"));
        while let Some((coords, map)) = self.cache.evict() {
            self.shelved.extend(saved::changes_of(coords, &map));
        }
    }
}
