//! The outdoor part of a draft.
//!
//! The land that can be walked on is organic floor. To the stages that know nothing of the outdoors,
//! seas and mountains are rock.

use super::Draft;
use crate::grid::{BitGrid, Cell, Grid};
use crate::recipe::{FeatureId, NO_FEATURE, Recipe, feature_id};

pub(crate) struct Land {
    /// The biome or river that each cell of the `country` lies on.
    pub ground: Grid<FeatureId>,
    /// The feature of each of the `cells`: its ground, or a road, a bridge or a tree on that.
    pub top: Grid<FeatureId>,
    /// All that looks like the outdoors. Beside the `cells`, it has walls that look like a hedge.
    pub country: BitGrid,
    /// The cells that will be `CELL_FLOOR`, whether or not they can be walked on.
    pub cells: BitGrid,
    /// Those of the `cells` that cannot be walked on.
    pub blocked: BitGrid,
    /// Roads and bridges. They are kept clear even if no feature shows them.
    pub roads: BitGrid,
    /// The centres of the sites at the two ends of each road.
    pub links: Vec<(Cell, Cell)>,
    /// False if no feature could show a wall, which is then the theme's.
    pub has_hedges: bool,
}

impl Land {
    pub(crate) fn new(size: Cell, recipe: &Recipe) -> Self {
        Self {
            ground: Grid::new(size, NO_FEATURE),
            top: Grid::new(size, NO_FEATURE),
            country: BitGrid::new(size),
            cells: BitGrid::new(size),
            blocked: BitGrid::new(size),
            roads: BitGrid::new(size),
            links: Vec::new(),
            has_hedges: recipe.hedge_on(NO_FEATURE).is_some(),
        }
    }

    pub(crate) fn walkable(&self) -> BitGrid {
        self.cells.without(&self.blocked)
    }

    pub(crate) fn put(&mut self, cell: Cell, id: FeatureId, recipe: &Recipe) {
        self.top[cell] = id;
        self.cells.set(cell, true);
        self.blocked.set(cell, recipe.blocks_walking(id));
        if recipe.is_biome(id) {
            self.ground[cell] = id;
        }
    }

    /// Makes a cell of the country bare ground that can be walked on, like the land beside it.
    pub(crate) fn clear(&mut self, cell: Cell, recipe: &Recipe) {
        if recipe.blocks_walking(self.ground[cell]) {
            let is_dry = |&id: &FeatureId| {
                recipe.is_biome(id)
                    && !recipe.blocks_walking(id)
                    && recipe.may_follow(id, self.ground[cell])
            };
            let beside = cell.ring().map(|other| self.ground.get(other));
            let any = (1..=recipe.map_features.len() as FeatureId).rev();
            let dry = beside.into_iter().flatten().chain(any).find(is_dry);
            self.ground[cell] = dry.unwrap_or(NO_FEATURE);
        }
        self.put(cell, self.ground[cell], recipe);
    }

    /// The feature that crosses the cell's ground, if that needs one and has one.
    pub(crate) fn bridge_at(&self, cell: Cell, recipe: &Recipe) -> Option<FeatureId> {
        let ground = recipe.feature(self.ground[cell])?;
        let needs_one = !ground.walkable && !ground.bridge.is_empty();
        feature_id(&recipe.map_features, &ground.bridge).filter(|_| needs_one)
    }

    /// Makes these cells wall that looks like the outdoors, if it can.
    pub(crate) fn wall_up(&mut self, cells: &BitGrid) {
        if self.has_hedges {
            self.remove_cells(cells);
        } else {
            self.give_up(cells);
        }
    }

    /// Leaves these cells to the theme's floor and walls.
    pub(crate) fn give_up(&mut self, cells: &BitGrid) {
        self.remove_cells(cells);
        for cell in cells.shared_with(&self.country).cells() {
            self.ground[cell] = NO_FEATURE;
        }
        self.country.remove(cells);
    }

    /// These cells keep their ground, for a feature of a prefab or a hedge.
    pub(crate) fn remove_cells(&mut self, cells: &BitGrid) {
        for cell in cells.shared_with(&self.cells).cells() {
            self.top[cell] = NO_FEATURE;
        }
        self.cells.remove(cells);
        self.blocked.remove(cells);
    }
}

impl Draft {
    /// `None` if no zone is outdoors.
    pub(crate) fn land(&self) -> Option<&Land> {
        self.land.as_deref()
    }

    /// For a stage that changes the land and the floor together. It must hand the land back.
    pub(crate) fn take_land(&mut self) -> Option<Box<Land>> {
        self.land.take()
    }

    pub(crate) fn set_land(&mut self, land: Box<Land>) {
        self.land = Some(land);
    }

    /// The land between the sites. A fixed start or exit there is left out, since it needs a room.
    pub(crate) fn wild_floor(&self) -> Option<BitGrid> {
        let mut floor = self.organic().shared_with(&self.land()?.country);
        for end in self.fixed_ends().into_iter().flatten() {
            floor.set(end, false);
        }
        Some(floor)
    }

    /// The organic floor that is not wild.
    pub(crate) fn cave_floor(&self) -> BitGrid {
        match self.wild_floor() {
            Some(wild) => self.organic().without(&wild),
            None => self.organic().clone(),
        }
    }

    /// Lets tunnels end in a clearing, or keeps diggers out of the clearings again.
    pub(crate) fn set_clearings_open(&mut self, are_open: bool) {
        let Some(land) = &self.land else {
            return;
        };
        let clearings = self.floor.rooms.shared_with(&land.country);
        if are_open {
            self.floor.keep_out.remove(&clearings);
        } else {
            self.floor.keep_out.add(&clearings);
        }
    }

    /// A corridor through the land is just more land, and what is dug in a clearing is clearing.
    pub(crate) fn merge_into_land(&mut self) {
        let Some(land) = &self.land else {
            return;
        };
        let floor = &mut self.floor;
        floor
            .organic
            .add(&floor.corridors.shared_with(&land.country));
        floor.corridors.remove(&land.country);
        floor
            .organic
            .remove(&floor.rooms.shared_with(&land.country));
    }

    /// Keeps the later stages from digging up seas and mountains.
    pub(crate) fn protect_land(&mut self) {
        if let Some(land) = &self.land {
            self.floor.keep_out.add(&land.blocked);
        }
    }
}
