//! The slow half of making a chunk. It reads nothing but the recipe, so the streamer runs it on a
//! worker thread.

use std::sync::Arc;

use crate::foundation::steps;
use crate::grid::{BitGrid, Cell};
use crate::map::Map;
use crate::pipeline::{chunk_context, make_map};
use crate::recipe::Recipe;

#[derive(Clone)]
pub struct ChunkBuilder {
    /// Checked, and with a chunk's size as the map's.
    pub(super) recipe: Arc<Recipe>,
}

/// A chunk that still lacks the walls which its neighbours' floor needs.
pub struct RawChunk {
    pub coords: Cell,
    pub(super) map: Map,
    pub(super) floor: BitGrid,
}

impl ChunkBuilder {
    pub fn build(&self, coords: Cell) -> RawChunk {
        steps::finish(self.build_in_steps(coords))
    }

    pub async fn build_in_steps(&self, coords: Cell) -> RawChunk {
        let context = chunk_context(&self.recipe, coords);
        let map = make_map(&self.recipe, &context, &mut ())
            .await
            .expect("the recipe was checked");
        let floor = BitGrid::from_cells(map.bounds().size(), |cell| map.cells[cell].is_walled_in());
        RawChunk { coords, map, floor }
    }
}
