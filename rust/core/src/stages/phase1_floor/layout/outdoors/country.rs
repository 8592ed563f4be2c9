//! The climate and the biomes of a whole map, or of a whole world.

use super::biome_table::BiomeTable;
use super::climate::{Climate, Readings};
use super::relief::Relief;
use crate::foundation::Seed;
use crate::grid::{BitGrid, Cell, Rect};
use crate::recipe::{BiomeTree, FeatureShape, Recipe};

/// About so many cells of a map decide where its biomes begin.
const MAP_SAMPLE: i64 = 12_000;
/// The same for a world. Each chunk takes them anew.
const WORLD_SAMPLE: i32 = 4096;
/// The best of so many places becomes the origin of a world.
const ORIGINS: usize = 24;

pub(super) fn biomes_of(recipe: &Recipe, zone_name: &str) -> BiomeTree {
    BiomeTree::of(&recipe.features_of(FeatureShape::Biome, zone_name))
}

/// The table that gives each biome its share of `cells`.
pub(super) fn table_for(
    tree: &BiomeTree,
    relief: &Relief,
    cells: &BitGrid,
    seed: Seed,
) -> BiomeTable {
    let side = (cells.count() / MAP_SAMPLE).isqrt().max(1) as i32;
    let mut sample = Vec::new();
    for block in cells.bounds().blocks(side).cells() {
        // Cells in a pattern could all fall on the relief's posts.
        let index = seed.at(block).below((side * side) as u32) as i32;
        let cell = block * side + Cell::new(index % side, index / side);
        if cells.has(cell) {
            sample.push(relief.at(cell));
        }
    }
    BiomeTable::new(tree, sample)
}

/// What every chunk of a world has in common.
pub(super) struct EndlessCountry<'a> {
    recipe: &'a Recipe,
    pub climate: Climate,
    pub table: BiomeTable,
}

impl<'a> EndlessCountry<'a> {
    pub(super) fn new(recipe: &'a Recipe, world: Seed) -> Self {
        let tree = biomes_of(recipe, "");
        let seed = world.named("climate");
        let climate = Climate::new(seed, recipe.land_scale, BiomeTable::axes_of(&tree));
        let rng = &mut seed.rng();
        let far_and_wide = Rect::of_cell(Cell::default()).grown(recipe.land_scale * 1000);
        let sample = (0..WORLD_SAMPLE).map(|_| climate.at(rng.cell_in(far_and_wide)));
        let mut country = Self {
            recipe,
            table: BiomeTable::new(&tree, sample.collect()),
            climate,
        };
        // The player begins near the origin, which should not lie in an ocean.
        let origins = (0..ORIGINS).map(|_| rng.cell_in(far_and_wide));
        let best = origins.max_by_key(|&origin| country.dry_places_around(origin));
        country.climate.offset = best.unwrap_or_default();
        country
    }

    fn dry_places_around(&self, origin: Cell) -> usize {
        let step = self.recipe.map_width / 3;
        let places = Rect::square(Cell::splat(-1), 5).cells();
        places
            .filter(|&place| self.is_dry(origin + place * step))
            .count()
    }

    /// Whether the biome at a world cell can be walked on. Near a border, the answer may be that of
    /// the next cell.
    pub(super) fn is_dry(&self, cell: Cell) -> bool {
        let readings: Readings = self.climate.at(cell);
        !self.recipe.blocks_walking(self.table.biome_of(readings))
    }
}
