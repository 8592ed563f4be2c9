use crate::error::Result;
use crate::grid::{Cell, Rect};
use crate::random::Seed;
use crate::recipe::{Blueprint, Recipe};

/// What sets a whole map apart from a chunk of an endless world.
pub(crate) struct Frame {
    pub size: Cell,
    /// Where floor may be.
    pub inner: Rect,
    /// Where the floor of a built room may be.
    pub building_land: Rect,
    /// Floor on the edge, where a chunk meets its neighbours.
    pub crossings: Vec<Rect>,
    pub seed: Seed,
    /// The source of the spawns' ids.
    pub spawn_ids: Seed,
    /// For a chunk: the world's seed, and the world cell of the chunk's corner.
    pub world: Option<(Seed, Cell)>,
}

impl Frame {
    pub(crate) fn of_map(recipe: &Recipe) -> Result<Self> {
        recipe.check_size()?;
        let inner = Rect::of_size(recipe.size()).grown(-1);
        Ok(Self {
            size: recipe.size(),
            inner,
            building_land: inner,
            crossings: Vec::new(),
            seed: recipe.root_seed(),
            spawn_ids: Seed::new(0),
            world: None,
        })
    }

    pub(crate) fn check(&self, recipe: &Recipe) -> Result<Vec<Blueprint>> {
        let limit = if self.world.is_some() { "chunk_size" } else { "map_width and map_height" };
        recipe.check(self.building_land.size(), limit)
    }
}
