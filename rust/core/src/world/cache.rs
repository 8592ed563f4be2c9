//! The chunks that a world has in memory. A chunk is first built, and then finished once its
//! neighbours are built.

use std::collections::{BTreeMap, BTreeSet};

use super::chunk_builder::RawChunk;
use crate::grid::{BitGrid, Cell, Rect};
use crate::map::{CellState, Map};

/// How many chunks stay in memory besides the kept and the pinned ones. Work on one place needs at
/// most 25 at a time.
const RECENT: usize = 64;

#[derive(Default)]
pub(super) struct Cache {
    pub kept: Vec<Rect>,
    pub pinned: BTreeSet<Cell>,
    entries: BTreeMap<Cell, CachedChunk>,
    /// Counts the uses of chunks, to tell which was used last.
    clock: u64,
}

struct CachedChunk {
    map: Map,
    /// The open cells as generated. Neighbours read these, so their walls do not depend on when
    /// they load.
    floor: BitGrid,
    is_finished: bool,
    last_used: u64,
}

impl Cache {
    pub(super) fn len(&self) -> usize {
        self.entries.len()
    }

    pub(super) fn insert(&mut self, RawChunk { coords, map, floor }: RawChunk) {
        let entry = CachedChunk {
            map,
            floor,
            is_finished: false,
            last_used: 0,
        };
        self.entries.insert(coords, entry);
        self.touch(coords);
    }

    /// Marks the chunk as recent. Returns whether it is here.
    pub(super) fn touch(&mut self, coords: Cell) -> bool {
        self.entry(coords).is_some()
    }

    pub(super) fn finished(&mut self, coords: Cell) -> Option<&mut Map> {
        let entry = self.entry(coords)?;
        entry.is_finished.then_some(&mut entry.map)
    }

    /// Like `finished`, but the chunk does not count as used.
    pub(super) fn peek(&self, coords: Cell) -> Option<&Map> {
        let entry = self.entries.get(&coords)?;
        entry.is_finished.then_some(&entry.map)
    }

    pub(super) fn all_finished(&self) -> impl Iterator<Item = (Cell, &Map)> {
        self.entries
            .iter()
            .filter(|(_, entry)| entry.is_finished)
            .map(|(&coords, entry)| (coords, &entry.map))
    }

    pub(super) fn all_mut(&mut self) -> impl Iterator<Item = (Cell, &mut Map)> {
        self.entries
            .iter_mut()
            .map(|(&coords, entry)| (coords, &mut entry.map))
    }

    /// Raises the walls that the neighbours' floor needs. The chunk and its eight neighbours must
    /// be in the cache.
    pub(super) fn finish(&mut self, coords: Cell) {
        let bounds = self.entries[&coords].floor.bounds();
        let mut beside_floor = Vec::new();
        for step in Cell::RING {
            let floor = &self.entries[&(coords + step)].floor;
            let offset = step * bounds.width();
            let rim = bounds.grown(1).intersection(bounds.moved(offset));
            for cell in rim.cells() {
                if floor.has(cell - offset) {
                    beside_floor.extend(cell.ring());
                }
            }
        }
        let entry = self.entry(coords).expect("it was read above");
        for cell in beside_floor {
            if entry.map.cells.get(cell) == Some(CellState::Empty) {
                entry.map.cells[cell] = CellState::Wall;
            }
        }
        entry.is_finished = true;
    }

    /// Takes out the least recent chunk, if there are too many.
    pub(super) fn evict(&mut self) -> Option<(Cell, Map)> {
        let is_kept = |coords| self.kept.iter().any(|chunks| chunks.contains(coords));
        let evictable = self
            .entries
            .iter()
            .filter(|&(&coords, _)| !is_kept(coords) && !self.pinned.contains(&coords));
        if evictable.clone().count() <= RECENT {
            return None;
        }
        let (&oldest, _) = evictable.min_by_key(|(_, entry)| entry.last_used)?;
        let entry = self.entries.remove(&oldest)?;
        Some((oldest, entry.map))
    }

    /// Marks the chunk as recent.
    fn entry(&mut self, coords: Cell) -> Option<&mut CachedChunk> {
        let entry = self.entries.get_mut(&coords)?;
        self.clock += 1;
        entry.last_used = self.clock;
        Some(entry)
    }
}
