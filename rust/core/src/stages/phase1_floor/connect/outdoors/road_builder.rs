//! Lays roads on the land, with their bridges and cuttings.

use super::road_search::RoadSearch;
use crate::draft::{Draft, FloorKind, Land};
use crate::foundation::Seed;
use crate::grid::{BitGrid, Cell, Rect};
use crate::recipe::{FeatureId, FeatureShape, Recipe};

pub(super) struct RoadBuilder<'a> {
    pub draft: &'a mut Draft,
    pub land: &'a mut Land,
    recipe: &'a Recipe,
    search: RoadSearch,
    /// Where a road may lie.
    allowed: BitGrid,
    /// The feature that shows the roads of each zone, if any does.
    surfaces: Vec<Option<FeatureId>>,
}

/// Where a road ends.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Until {
    Goal,
    AnyRoad,
}

impl<'a> RoadBuilder<'a> {
    /// The roads keep to the cells of `allowed` that are in the country.
    pub(super) fn new(
        draft: &'a mut Draft,
        land: &'a mut Land,
        recipe: &'a Recipe,
        mut allowed: BitGrid,
        seed: Seed,
    ) -> Self {
        allowed.keep(&land.country);
        let surface_in = |zone_name: &str| {
            let roads = recipe.features_of(FeatureShape::Road, zone_name);
            roads.iter().find(|(_, it)| it.walkable).map(|(id, _)| *id)
        };
        let zones = recipe.zones_or_whole();
        Self {
            search: RoadSearch::new(
                allowed.clone().square_corners(draft.body_size()),
                recipe,
                seed,
            ),
            surfaces: zones.iter().map(|zone| surface_in(&zone.name)).collect(),
            draft,
            land,
            recipe,
            allowed,
        }
    }

    /// Whether a body may stand with its top left cell here, once a road is laid.
    pub(super) fn is_passable(&self, position: Cell) -> bool {
        self.search.passable.has(position)
    }

    /// Returns whether there is a way.
    pub(super) fn lay(&mut self, from: Cell, to: Cell, until: Until) -> bool {
        let body = self.draft.body_size();
        let [Some(from), Some(to)] = [from, to].map(|cell| self.search.place_over(cell, body))
        else {
            return false;
        };
        let roads = &self.land.roads;
        let is_enough = |cell| {
            until == Until::AnyRoad && roads.has(cell) && roads.all_in(Rect::square(cell, body))
        };
        let Some(way) = self.search.find(self.land, from, to, is_enough) else {
            return false;
        };
        for corner in way {
            self.pave(Rect::square(corner, self.recipe.passage_width()));
        }
        true
    }

    pub(super) fn pave(&mut self, rect: Rect) {
        for cell in rect.cells() {
            if !self.allowed.has(cell) || self.land.roads.has(cell) {
                continue;
            }
            self.open_up(cell);
            self.land.roads.set(cell, true);
            let is_bare = self.land.top[cell] == self.land.ground[cell];
            let zone = self.draft.zone_at(cell).unwrap_or(0);
            if is_bare && let Some(surface) = self.surfaces[zone] {
                self.land.top[cell] = surface;
            }
        }
    }

    /// Makes the cell floor, by a bridge if its ground has one.
    pub(super) fn open_up(&mut self, cell: Cell) {
        if self.land.blocked.has(cell) || !self.land.cells.has(cell) {
            match self.land.bridge_at(cell, self.recipe) {
                Some(bridge) => self.land.put(cell, bridge, self.recipe),
                None => self.land.clear(cell, self.recipe),
            }
        }
        if !self.draft.room_floor().has(cell) {
            self.draft.dig(FloorKind::Organic, Rect::of_cell(cell));
        }
    }
}
