//! `ALGORITHM_OUTDOORS`: biomes from noise, rivers, and clearings for sites. The roads between them
//! are laid in `connect/outdoors/`.

mod biome_table;
mod climate;
mod country;
mod crossings;
mod edge;
mod relief;
mod rivers;
mod sites;

use async_trait::async_trait;

use super::algorithm::Layout;
use super::area::ZoneArea;
use super::room_limit::RoomLimit;
use super::room_style::RoomStyle;
use crate::draft::{Draft, FloorKind, Land};
use crate::foundation::steps::pause;
use crate::foundation::{Ratio, Result, Rng, Seed};
use crate::grid::{BitGrid, Cell};
use crate::recipe::{Algorithm, Feature, FeatureShape, Recipe, Zone};
use biome_table::BiomeTable;
use climate::Climate;
use country::{EndlessCountry, biomes_of, table_for};
pub(crate) use crossings::road_crossings;
use relief::{COARSE_STEP, FINE_STEP, Relief};
use rivers::Rivers;
use sites::SiteBuilder;

/// From this area and this `land_scale` on, a map gets the coarse relief.
const LARGE_MAP: i64 = 512 * 512;
const WIDE_HILLS: i32 = 32;
/// How far the land that is raised or sunk for a sketch drops over the width of a hill.
const BANK: i32 = 24_000;

pub(super) struct Outdoors {
    recipe: Recipe,
    zone_name: String,
    style: RoomStyle,
}

impl Outdoors {
    pub(super) fn of(zone: &Zone, recipe: &Recipe) -> Self {
        Self {
            recipe: recipe.clone(),
            zone_name: zone.name.clone(),
            style: RoomStyle::of(zone, recipe),
        }
    }

    /// Gives the zone's country its ground, on a finite map.
    async fn lay_map(
        &self,
        draft: &Draft,
        land: &mut Land,
        country: &BitGrid,
        cells: &BitGrid,
        seed: Seed,
    ) {
        let recipe = &self.recipe;
        let tree = biomes_of(recipe, &self.zone_name);
        let mut climate = Climate::new(seed, recipe.land_scale, BiomeTable::axes_of(&tree));
        if recipe.island {
            climate.make_island(seed, draft.size());
        }
        let bounds = country.extent().unwrap_or_default();
        let is_coarse = bounds.area() > LARGE_MAP && recipe.land_scale >= WIDE_HILLS;
        let step = if is_coarse { COARSE_STEP } else { FINE_STEP };
        let mut relief = Relief::new(&climate, Cell::default(), bounds, step);
        pause().await;
        let table = table_for(&tree, &relief, country, seed);
        self.suit_fixed_cells(draft, &mut relief, &table);
        table.paint(&relief, country, &mut land.ground);
        pause().await;

        let rivers = Rivers {
            recipe,
            relief: &relief,
            table: &table,
            limits: Some(cells),
            seed: seed.named("rivers"),
        };
        self.lay_rivers(&rivers, land, country);
        if recipe.island {
            self.flood_the_edge(draft, land, country);
        }
    }

    /// A cape of a small island may still reach the edge of the map, where it would need a hedge.
    fn flood_the_edge(&self, draft: &Draft, land: &mut Land, country: &BitGrid) {
        let biomes = self
            .recipe
            .features_of(FeatureShape::Biome, &self.zone_name);
        let Some(&(water, _)) = biomes.iter().find(|(_, it)| it.is_water() && !it.walkable) else {
            return;
        };
        let inside = BitGrid::filled(draft.size(), draft.context().room_area);
        for cell in country.without(&inside).cells() {
            land.ground[cell] = water;
        }
    }

    fn lay_chunk(&self, land: &mut Land, country: &BitGrid, world: Seed, origin: Cell) {
        let endless = EndlessCountry::new(&self.recipe, world);
        let relief = Relief::new(&endless.climate, origin, country.bounds(), FINE_STEP);
        endless.table.paint(&relief, country, &mut land.ground);
        let rivers = Rivers {
            recipe: &self.recipe,
            relief: &relief,
            table: &endless.table,
            limits: None,
            seed: world.named("rivers"),
        };
        self.lay_rivers(&rivers, land, country);
    }

    /// Raises land under the fixed ends and a sketch's floor, and sinks it under the sketch's
    /// water, so that a drawn coast gets its beach.
    fn suit_fixed_cells(&self, draft: &Draft, relief: &mut Relief, table: &BiomeTable) {
        let waters = self.recipe.map_features.iter().filter(|it| it.is_water());
        let Some(shore) = waters.map(|water| water.height[1]).max() else {
            return;
        };
        let mut dry = BitGrid::new(draft.size());
        let mut wet = dry.clone();
        for end in draft.fixed_ends().into_iter().flatten() {
            dry.set(end, true);
        }
        if let Some(mask) = draft.mask() {
            dry.add(&mask.floor);
            for &(cell, id) in &mask.features {
                wet.set(cell, self.recipe.feature(id).is_some_and(Feature::is_water));
            }
        }
        let slope = BANK / self.recipe.land_scale;
        if !dry.is_empty() {
            let inland = Ratio::percent((shore.of(300) + 100) / 4);
            relief.heap_up(&dry, table.height_at(inland), slope);
        }
        if !wet.is_empty() {
            relief.heap_up(&wet, table.height_at(shore), -slope);
        }
    }

    fn lay_rivers(&self, rivers: &Rivers, land: &mut Land, country: &BitGrid) {
        for (id, river) in self
            .recipe
            .features_of(FeatureShape::River, &self.zone_name)
        {
            let cells = rivers.cells(river, country.size());
            for cell in cells.shared_with(country).cells() {
                let ground = self.recipe.feature(land.ground[cell]);
                if !ground.is_some_and(Feature::is_water) {
                    land.ground[cell] = id;
                }
            }
        }
    }

    /// Makes `cells` land, with their ground as their feature.
    fn add_cells(&self, land: &mut Land, cells: &BitGrid) {
        for row in cells.rows() {
            let first = land.ground.index_of(row.min);
            let span = first..first + row.width() as usize;
            land.top.values_mut()[span.clone()].copy_from_slice(&land.ground.values()[span]);
        }
        let blocks: [u8; 256] =
            std::array::from_fn(|id| self.recipe.blocks_walking(id as u8).into());
        let blocked = land.top.map(|id| blocks[usize::from(id)]);
        land.blocked = BitGrid::from_bytes(cells.size(), blocked.values(), 0);
        land.cells.add(cells);
    }

    /// A sketch has the last word: its floor is dry, its features are as drawn, and its rock is
    /// mountain if there is such a biome.
    fn follow_sketch(&self, draft: &Draft, land: &mut Land, country: &BitGrid) {
        let Some(mask) = draft.mask() else {
            return;
        };
        let biomes = self
            .recipe
            .features_of(FeatureShape::Biome, &self.zone_name);
        if let Some((id, _)) = biomes.iter().find(|(_, it)| !it.walkable && !it.is_water()) {
            for cell in mask
                .reserved
                .shared_with(country)
                .without(&land.cells)
                .cells()
            {
                land.ground[cell] = *id;
            }
        }
        for cell in mask
            .floor
            .shared_with(country)
            .shared_with(&land.blocked)
            .cells()
        {
            land.clear(cell, &self.recipe);
        }
        for &(cell, id) in mask.features.iter().filter(|(cell, _)| country.has(*cell)) {
            if !(mask.floor.has(cell) && self.recipe.blocks_walking(id)) {
                land.put(cell, id, &self.recipe);
            }
        }
    }

    /// How many sites there must be, even if land has to be made for them. `None` if there may be
    /// none, as in a chunk that no road leads to.
    fn least_sites(draft: &Draft, land: &Land) -> Option<usize> {
        let context = draft.context();
        let Some((_, origin)) = context.world else {
            return Some(2);
        };
        let has_land = land.walkable().count() * 4 > context.inner.area();
        match context.crossings.len() {
            0 => None,
            1 => Some(1),
            _ => Some(usize::from(has_land || origin == Cell::default())),
        }
    }
}

#[async_trait(?Send)]
impl Layout for Outdoors {
    async fn fill(&self, draft: &mut Draft, area: &ZoneArea<'_>, rng: &mut Rng) -> Option<Cell> {
        let is_outdoors = |algorithm| algorithm == Algorithm::Outdoors;
        let outdoor_zones: Vec<bool> = self.recipe.algorithms().map(is_outdoors).collect();
        let [country, cells] = edge::country_and_land(draft, area.zone, &outdoor_zones);
        let mut land = draft
            .take_land()
            .unwrap_or_else(|| Box::new(Land::new(draft.size(), &self.recipe)));
        match draft.context().world {
            Some((world, origin)) => self.lay_chunk(&mut land, &country, world, origin),
            None => {
                self.lay_map(draft, &mut land, &country, &cells, area.seed)
                    .await
            }
        }
        pause().await;
        land.country.add(&country);
        self.add_cells(&mut land, &cells);
        self.follow_sketch(draft, &mut land, &country);

        let reserved = draft.reserved_cells();
        let walls = country.without(&cells);
        let beyond = walls.without(&reserved);
        edge::grow_hedge(
            &mut land,
            &cells.without(&reserved),
            &beyond,
            &self.recipe,
            area.seed,
        );
        land.wall_up(&walls);
        pause().await;
        if let Some(least) = Self::least_sites(draft, &land) {
            SiteBuilder::new(draft, &mut land, &self.recipe, &self.style, area).build(least, rng);
        }
        // Prefabs look for this floor.
        let walkable = land.walkable().without(draft.keep_out());
        draft.dig_cells(FloorKind::Organic, &walkable);
        draft.set_land(land);
        None
    }

    fn check(&self, limit: &RoomLimit) -> Result<()> {
        self.style.check(limit)
    }

    fn covers_fixed_cells(&self) -> bool {
        true
    }
}
