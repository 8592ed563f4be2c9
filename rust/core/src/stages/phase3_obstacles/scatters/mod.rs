//! The last stage of the outdoors. It scatters trees, rocks and flowers, and hands the land's
//! features to the map.
//!
//! It comes after all that must be reached, and places nothing that would cut a way.

mod pattern;

use crate::draft::{Draft, FloorKind, Land};
use crate::foundation::steps::pause;
use crate::foundation::{Ratio, Seed};
use crate::grid::{BitGrid, Cell, Grid, Rect};
use crate::recipe::{Feature, FeatureId, FeatureShape, NO_FEATURE, Recipe, feature_id};
use crate::stages::features::LaidFeatures;
use crate::stages::landmarks::Landmarks;
use pattern::ScatterPattern;

/// `laid` are the features of the stage before, which lie over the land's.
pub(crate) async fn cover_land(
    draft: &mut Draft,
    mut laid: LaidFeatures,
    landmarks: &Landmarks,
    recipe: &Recipe,
) -> LaidFeatures {
    let Some(mut land) = draft.take_land() else {
        return laid;
    };
    take_in_locks(draft, &mut land, &laid, landmarks, recipe);
    let mut scatterer = Scatterer::new(draft, &mut land, &laid.covered, landmarks, recipe);
    for (id, feature) in (1..).zip(&recipe.map_features) {
        let is_wanted = feature.coverage != Ratio::ZERO && feature.appears_at(recipe.depth);
        if feature.shape == FeatureShape::Scatter && is_wanted {
            pause().await;
            scatterer.scatter(id, feature);
        }
    }
    let standing = scatterer.standing;
    draft.fill_in_cells(FloorKind::Organic, &standing);

    let mut ids = std::mem::replace(&mut land.top, Grid::new(Cell::default(), NO_FEATURE));
    if let Some(over) = &laid.ids {
        for cell in laid.covered.cells() {
            ids[cell] = over[cell];
        }
    }
    laid.ids = Some(ids);
    laid.covered.add(&land.cells);
    draft.set_land(land);
    laid
}

/// A lock's walls look like a hedge, and its doors like any other.
fn take_in_locks(
    draft: &Draft,
    land: &mut Land,
    laid: &LaidFeatures,
    landmarks: &Landmarks,
    recipe: &Recipe,
) {
    let floor = draft.floor();
    if draft.context().world.is_none() {
        land.wall_up(&land.walkable().without(&floor).without(&laid.covered));
    }
    let mut doors = landmarks.doorways.clone();
    for door in landmarks.locked_doors() {
        doors.set(door, true);
    }
    land.give_up(&doors);

    let mut open = floor;
    open.add(&laid.covered);
    for cell in open.shared_with(&land.country).without(&land.cells).cells() {
        land.clear(cell, recipe);
    }
    // Rock that is too thin for the theme's walls becomes a hedge.
    if land.has_hedges && draft.wall_thickness() > 1 {
        open.add(&land.country);
        let mut thin = open.gaps_narrower_than(draft.wall_thickness());
        for &cell in draft
            .rooms()
            .iter()
            .flat_map(|room| &room.prefab)
            .flat_map(|prefab| &prefab.walls)
        {
            thin.set(cell, false);
        }
        land.country.add(&thin);
    }
    choose_hedges(land, recipe);
}

/// Gives each wall of the country the ground that it is painted with. Where nothing could close the
/// land, the theme's walls do.
fn choose_hedges(land: &mut Land, recipe: &Recipe) {
    let any_biome = (1..=recipe.map_features.len() as FeatureId).rfind(|&id| recipe.is_biome(id));
    let ground_of_hedge = |ground: FeatureId| match recipe.hedge_on(ground) {
        _ if recipe.blocks_walking(ground) => ground,
        None => NO_FEATURE,
        Some(hedge) if recipe.is_biome(hedge) => hedge,
        Some(_) if ground == NO_FEATURE => any_biome.unwrap_or(NO_FEATURE),
        Some(_) => ground,
    };
    let grounds: Vec<FeatureId> = (0..=recipe.map_features.len() as FeatureId)
        .map(ground_of_hedge)
        .collect();
    for cell in land.country.without(&land.cells).cells() {
        land.ground[cell] = grounds[usize::from(land.ground[cell])];
    }
}

struct Scatterer<'a> {
    draft: &'a Draft,
    land: &'a mut Land,
    recipe: &'a Recipe,
    /// The land that nothing lies on, and that need not stay clear.
    free: BitGrid,
    /// All that can be walked on while the locks are shut.
    walkable: BitGrid,
    /// The cells that can no longer be walked on.
    standing: BitGrid,
    seed: Seed,
    /// The world cell of the map's corner.
    origin: Cell,
}

impl<'a> Scatterer<'a> {
    fn new(
        draft: &'a Draft,
        land: &'a mut Land,
        covered: &BitGrid,
        landmarks: &Landmarks,
        recipe: &'a Recipe,
    ) -> Self {
        let mut free = land.cells.without(covered);
        free.remove(&land.roads);
        free.remove(draft.room_floor());
        let doors = landmarks.doorways.cells().chain(landmarks.locked_doors());
        for place in doors.map(Rect::of_cell).chain(landmarks.places(draft)) {
            free.erase(place.grown(draft.body_size()));
        }
        let mut walkable = landmarks.walkable(draft);
        walkable.add(&land.walkable().without(covered));
        let (seed, origin) = draft
            .context()
            .world
            .unwrap_or((draft.context().seed, Cell::default()));
        Self {
            draft,
            land,
            recipe,
            free,
            walkable,
            standing: BitGrid::new(draft.size()),
            seed: seed.named("scatters"),
            origin,
        }
    }

    fn scatter(&mut self, id: FeatureId, feature: &Feature) {
        let seed = self.seed.named(&feature.name);
        if !seed.named("chance").rng().chance(feature.chance) {
            return;
        }
        let biome = feature_id(&self.recipe.map_features, &feature.on_feature)
            .filter(|_| !feature.on_feature.is_empty());
        let is_on_land = biome.is_none_or(|biome| !self.recipe.blocks_walking(biome));
        let pattern = ScatterPattern::new(feature, seed);
        let mut places = pattern.points_on(self.origin, self.draft.size());
        places.keep(&self.free);
        places.keep(if is_on_land {
            &self.walkable
        } else {
            &self.land.blocked
        });
        if !feature.zone_name.is_empty() {
            let zones = self.recipe.zones_in_use();
            let Some(zone) = zones.iter().position(|zone| zone.name == feature.zone_name) else {
                return;
            };
            places.keep(&self.draft.zone_areas()[zone]);
        }

        let blocks_a_way = is_on_land && !feature.walkable;
        let Land { top, ground, .. } = &*self.land;
        match biome {
            Some(biome) => places.retain(|cell| top[cell] == biome),
            None => places.retain(|cell| top[cell] == ground[cell]),
        }
        places.retain(|cell| pattern.is_in_clump(cell + self.origin));
        for cell in places.cells() {
            if blocks_a_way {
                if !self.can_be_blocked(cell) {
                    continue;
                }
                self.walkable.set(cell, false);
                self.standing.set(cell, true);
            }
            self.land.top[cell] = id;
            self.free.set(cell, false);
        }
    }

    /// Whether all that passes the cell can still pass beside it.
    fn can_be_blocked(&self, cell: Cell) -> bool {
        let body = self.draft.body_size();
        let around = Rect::of_cell(cell)
            .grown(body)
            .intersection(self.walkable.bounds());
        if body > 1 && !self.walkable.all_in(around) {
            return false;
        }
        // What is blocked around it must be in one piece, and must not touch it by a corner alone.
        let blocked = !self.walkable.ring_of(cell);
        let pieces = (blocked & !blocked.rotate_left(1)).count_ones();
        blocked == 0 || (pieces == 1 && blocked & 0b0101_0101 != 0)
    }
}
