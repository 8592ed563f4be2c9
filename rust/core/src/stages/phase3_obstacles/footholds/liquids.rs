//! Lays the features of a side view. Lakes and rivers fill basins, and patches lie on the ground.
//! A feature's `coverage` is a share of the ground.

use super::Layout;
use crate::draft::{Draft, FloorKind};
use crate::foundation::{Rng, Warning};
use crate::grid::{BitGrid, Cell, Rect, Side};
use crate::jumping::{Block, Footing, Terrain};
use crate::recipe::{Feature, FeatureId, FeatureShape, Recipe};
use crate::stages::features::{LaidFeatures, allowed_cells, is_generated, unused_feature};

/// A pool that is dug is no wider than this, and a deadly one no wider than the player jumps.
const WIDEST_POOL: i32 = 8;
const DEEPEST_POOL: i32 = 2;

struct FeatureLayer<'a> {
    draft: &'a mut Draft,
    footing: &'a mut Footing,
    features: &'a mut LaidFeatures,
    /// The rock that a pool may take.
    diggable: &'a BitGrid,
    /// The prefabs with their walls.
    prefabs: &'a BitGrid,
    feature: &'a Feature,
    id: FeatureId,
    allowed: BitGrid,
}

pub(super) fn lay(
    draft: &mut Draft,
    footing: &mut Footing,
    diggable: &BitGrid,
    layout: Layout,
    recipe: &Recipe,
) {
    let seed = draft.context().seed.named("features");
    let prefabs = &mut BitGrid::new(draft.size());
    for room in draft.rooms().iter().filter(|room| room.prefab.is_some()) {
        prefabs.fill(room.bounds);
    }
    for (index, feature) in recipe.map_features.iter().enumerate() {
        let rng = &mut seed.named(&feature.name).rng();
        if !is_generated(feature, recipe)
            || unused_feature(feature, recipe).is_some()
            || !rng.chance(feature.chance)
        {
            continue;
        }
        let mut allowed = allowed_cells(draft, layout.rooms, layout.landmarks, recipe, index);
        for secret in layout.secrets {
            allowed.erase(secret.passage);
        }
        if let Some(ends) = layout.landmarks.ends.filter(|_| !feature.walkable) {
            // Nobody should step off the stairs into lava.
            for end in [ends.start, ends.exit] {
                allowed.erase(Rect::of_cell(end).grown(recipe.body_size));
            }
        }
        let layer = FeatureLayer {
            draft,
            footing,
            features: layout.features,
            diggable,
            prefabs,
            feature,
            id: index as FeatureId + 1,
            allowed,
        };
        layer.cover(rng);
    }
}

impl FeatureLayer<'_> {
    fn cover(mut self, rng: &mut Rng) {
        let mut spots: Vec<Cell> = self
            .footing
            .ground
            .shared_with(&self.allowed)
            .cells()
            .collect();
        let wanted = self.feature.coverage.of(spots.len() as i64).max(1);
        rng.shuffle(&mut spots);
        let mut placed = 0;
        for &spot in &spots {
            if placed >= wanted {
                return;
            }
            placed += i64::from(self.lay_piece(spot, rng).unwrap_or(0));
        }
        if placed == 0 && !spots.is_empty() {
            self.draft.warn(Warning::TooFewFeatureCells {
                name: self.feature.name.clone(),
                placed,
                wanted,
            });
        }
    }

    /// Returns how many cells of ground the piece has taken.
    fn lay_piece(&mut self, spot: Cell, rng: &mut Rng) -> Option<i32> {
        let is_liquid = self.feature.shape != FeatureShape::Patch;
        if is_liquid
            && self.feature.walkable
            && let Some(width) = self.fill_hollow(spot)
        {
            return Some(width);
        }
        let flight = &self.footing.flight;
        let narrowest = if is_liquid {
            flight.footprint.x.max(2)
        } else {
            1
        };
        let mut widest = self.feature.size.clamp(narrowest, WIDEST_POOL);
        if !self.feature.walkable {
            widest = widest
                .min(flight.reach(0) - flight.footprint.x)
                .max(narrowest);
        }
        let widest = rng.between((narrowest + widest + 1) / 2, widest);
        (narrowest..=widest).rev().find(|&width| {
            let stretch = Rect::new(spot - Cell::new(width / 2, 0), Cell::new(width, 1));
            self.is_bare_ground(stretch)
                && if is_liquid {
                    self.dig_pool(stretch)
                } else {
                    self.lay_patch(stretch)
                }
        })
    }

    /// Whether it is ground on rock, with no feature on it or at its ends.
    fn is_bare_ground(&self, stretch: Rect) -> bool {
        let mut beneath = stretch.beside(Side::Down).cells();
        self.footing.ground.all_in(stretch)
            && self.allowed.all_in(stretch)
            && !self
                .features
                .covered
                .any_in(stretch.grown_by(Cell::new(1, 0)))
            && beneath.all(|cell| self.footing.terrain.block(cell) == Block::Solid)
    }

    fn lay_patch(&mut self, stretch: Rect) -> bool {
        let is_harmless = self.feature.walkable
            || (self.has_air_over(stretch)
                && self.footing.try_obstacle(stretch, Block::Deadly, stretch));
        if is_harmless {
            self.put(stretch);
        }
        is_harmless
    }

    /// Whether the row above the stretch is open, and goes on at one end. Otherwise a deadly patch could
    /// cut a nook off.
    fn has_air_over(&self, stretch: Rect) -> bool {
        let above = stretch.beside(Side::Up);
        let is_open = |cell| self.footing.terrain.block(cell).lets_pass();
        let goes_on = |side| is_open(above.beside(side).min) && is_open(stretch.beside(side).min);
        above.cells().all(is_open) && (goes_on(Side::Left) || goes_on(Side::Right))
    }

    /// Digs a basin into level ground. It is shallow enough to jump out of.
    fn dig_pool(&mut self, stretch: Rect) -> bool {
        let deepest = self.footing.flight.rise().clamp(1, DEEPEST_POOL);
        let block = if self.feature.walkable {
            Block::Air
        } else {
            Block::Deadly
        };
        for depth in (1..=deepest).rev() {
            let pool = stretch.beside(Side::Down).extended(Side::Down, depth - 1);
            if self.has_rock_for(pool) && self.footing.try_obstacle(pool, block, stretch) {
                self.draft.dig(self.kind_of_floor(stretch.min), pool);
                self.put(pool);
                return true;
            }
        }
        false
    }

    fn is_in_its_zone(&self, pool: Rect) -> bool {
        let zone = self.draft.zone_at(pool.min - Cell::new(0, 1));
        self.feature.zone_name.is_empty()
            || pool.cells().all(|cell| self.draft.zone_at(cell) == zone)
    }

    /// A pool belongs to the room or the corridor above it.
    fn kind_of_floor(&self, cell: Cell) -> FloorKind {
        if self.draft.room_floor().has(cell) {
            FloorKind::Room
        } else {
            FloorKind::organic_or_corridor(self.draft.organic().has(cell))
        }
    }

    /// Whether a whole wall would be left at the pool's sides and beneath it.
    fn has_rock_for(&self, pool: Rect) -> bool {
        let wall = self.draft.wall_thickness();
        let mut basin = pool
            .grown_by(Cell::new(wall, 0))
            .extended(Side::Down, wall)
            .cells();
        let surface = pool.beside(Side::Up);
        let is_under_room = self.draft.room_floor().all_in(surface) && !self.prefabs.any_in(pool);
        let may_dig = self.diggable.all_in(pool)
            || (is_under_room
                && self.draft.context().inner.encloses(pool)
                && !self.draft.has_solid_in(pool));
        may_dig
            && self.is_in_its_zone(pool)
            && basin.all(|cell| self.footing.terrain.block(cell) == Block::Solid)
    }

    /// Floods the hollow whose bottom has this cell, row by row, until it would spill or be too
    /// large. Returns the width of its surface.
    fn fill_hollow(&mut self, bottom: Cell) -> Option<i32> {
        let mut rows: Vec<Rect> = Vec::new();
        let mut volume = 0;
        while let Some(row) = self.row_between_walls(bottom - Cell::new(0, rows.len() as i32)) {
            let is_held = |cell: Cell| {
                self.footing.terrain.block(cell) == Block::Solid
                    || rows.last().is_some_and(|last| last.contains(cell))
            };
            let has_air_above = row
                .beside(Side::Up)
                .cells()
                .all(|cell| self.footing.terrain.block(cell).lets_pass());
            volume += row.width();
            if volume > self.feature.size
                || !has_air_above
                || !row.beside(Side::Down).cells().all(is_held)
            {
                break;
            }
            rows.push(row);
        }
        for &row in &rows {
            self.put(row);
        }
        rows.last().map(|row| row.width())
    }

    /// The free cells to the left and right of this one, if both ends are rock.
    fn row_between_walls(&self, cell: Cell) -> Option<Rect> {
        let is_free = |cell: Cell| {
            self.footing.terrain.block(cell) == Block::Air
                && self.allowed.has(cell)
                && !self.features.covered.has(cell)
        };
        let mut row = Some(Rect::of_cell(cell)).filter(|_| is_free(cell))?;
        for side in [Side::Left, Side::Right] {
            while is_free(row.beside(side).min) && row.width() <= self.feature.size {
                row = row.extended(side, 1);
            }
            let end = row.beside(side).min;
            if self.footing.terrain.block(end) != Block::Solid
                || !self.allowed.bounds().contains(end)
            {
                return None;
            }
        }
        Some(row)
    }

    fn put(&mut self, rect: Rect) {
        if let Some(ids) = &mut self.features.ids {
            for cell in rect.cells() {
                ids[cell] = self.id;
            }
        }
        self.features.covered.fill(rect);
        if !self.feature.walkable {
            for kind in FloorKind::ALL {
                self.draft.fill_in(kind, rect);
            }
        }
    }
}
