//! How a level finds the chunks of a world.

use std::sync::Arc;

use super::World;
use crate::grid::{Cell, Rect};
use crate::level::Pieces;
use crate::map::{Map, Scenery};
use crate::recipe::Recipe;

impl Pieces for World {
    fn recipe(&self) -> &Recipe {
        World::recipe(self)
    }

    fn scenery(&self) -> &Arc<Scenery> {
        &self.scenery
    }

    /// The fingerprint of chunk (0, 0). If that is not in memory, a temporary world generates it.
    fn fingerprint(&self) -> String {
        let origin = Cell::default();
        let compute = || match self.cache.peek(origin) {
            Some(chunk) => chunk.fingerprint(),
            None => World::built_by(self.builder())
                .chunk(origin)
                .map(Map::fingerprint)
                .unwrap_or_default(),
        };
        self.fingerprint.get_or_init(compute).clone()
    }

    fn only_piece(&self) -> Option<&Map> {
        None
    }

    fn area_at(&self, cell: Cell) -> Option<Rect> {
        let coords = self.chunk_of(cell);
        self.chunks().contains(coords).then(|| self.area_of(coords))
    }

    fn piece_at(&mut self, cell: Cell) -> Option<&mut Map> {
        self.chunk_mut(self.chunk_of(cell))
    }

    fn loaded_piece_at(&self, cell: Cell) -> Option<&Map> {
        let coords = self.loaded.get(&self.chunk_of(cell))?;
        self.cache.peek(*coords)
    }

    fn loaded_areas(&self) -> Vec<Rect> {
        self.loaded
            .iter()
            .map(|&coords| self.area_of(coords))
            .collect()
    }

    /// A spawn is known if it was changed before, or if its chunk is in memory.
    fn spawn_home(&self, id: i64) -> Option<Cell> {
        let coords = match self.spawn_homes.get(&id) {
            Some(&coords) => coords,
            None => {
                let mut chunks = self.cache.all_finished();
                let (coords, _) = chunks.find(|(_, chunk)| chunk.has_spawn(id))?;
                coords
            }
        };
        Some(self.area_of(coords).min)
    }

    fn remember_spawn_home(&mut self, id: i64, home: Cell) {
        self.spawn_homes.insert(id, self.chunk_of(home));
    }

    fn spawn_state(&self, id: i64) -> &str {
        let Some(coords) = self.spawn_homes.get(&id) else {
            return "";
        };
        match self.cache.peek(*coords) {
            Some(chunk) => chunk.spawn_state(id),
            None => self
                .stored_changes
                .get(coords)
                .map_or("", |changes| changes.spawn_state(id)),
        }
    }
}
