//! All that differs between a finite map and an endless world: where the pieces come from.

use std::sync::Arc;

use crate::grid::{Cell, Rect};
use crate::map::{Map, Scenery};
use crate::recipe::Recipe;

/// The maps that a level is made of. They have one size, and lie side by side.
pub trait Pieces {
    fn recipe(&self) -> &Recipe;

    /// What the tiles that show the level mean for its searches.
    fn scenery(&self) -> &Arc<Scenery>;

    /// The same on every machine that has generated the level.
    fn fingerprint(&self) -> String;

    /// The only piece of a finite level. Locks and sealed rooms exist only there.
    fn only_piece(&self) -> Option<&Map>;

    /// The cells of the piece that holds `cell`, found without generating it. `None` outside.
    fn area_at(&self, cell: Cell) -> Option<Rect>;

    /// The piece that holds `cell`, generated if need be. `None` outside.
    fn piece_at(&mut self, cell: Cell) -> Option<&mut Map>;

    /// The piece that holds `cell`, if it is loaded. A finite map always is.
    fn loaded_piece_at(&self, cell: Cell) -> Option<&Map>;

    /// The cells of each loaded piece.
    fn loaded_areas(&self) -> Vec<Rect>;

    /// A cell of the piece that has this spawn, if that is known.
    fn spawn_home(&self, id: i64) -> Option<Cell>;

    /// Called when a spawn has changed, so that it stays known after its piece has left memory.
    fn remember_spawn_home(&mut self, _id: i64, _home: Cell) {}

    /// The text that was stored with the spawn, or "".
    fn spawn_state(&self, id: i64) -> &str;
}

impl Pieces for Map {
    fn recipe(&self) -> &Recipe {
        Map::recipe(self)
    }

    fn scenery(&self) -> &Arc<Scenery> {
        Map::scenery(self)
    }

    fn fingerprint(&self) -> String {
        Map::fingerprint(self)
    }

    fn only_piece(&self) -> Option<&Map> {
        Some(self)
    }

    fn area_at(&self, cell: Cell) -> Option<Rect> {
        self.bounds().contains(cell).then_some(self.bounds())
    }

    fn piece_at(&mut self, cell: Cell) -> Option<&mut Map> {
        self.bounds().contains(cell).then_some(self)
    }

    fn loaded_piece_at(&self, cell: Cell) -> Option<&Map> {
        self.bounds().contains(cell).then_some(self)
    }

    fn loaded_areas(&self) -> Vec<Rect> {
        vec![self.bounds()]
    }

    fn spawn_home(&self, id: i64) -> Option<Cell> {
        self.has_spawn(id).then_some(Cell::default())
    }

    fn spawn_state(&self, id: i64) -> &str {
        Map::spawn_state(self, id)
    }
}
