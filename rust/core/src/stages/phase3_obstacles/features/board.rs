//! The map while features are put on it, and how a checked proposal is committed.

use super::proposal::FeatureProposal;
use crate::draft::{Draft, FloorKind};
use crate::grid::{BitGrid, Cell, Grid, Rect, Regions};
use crate::map::Rooms;
use crate::recipe::{Feature, FeatureId, FeatureShape, NO_FEATURE, Recipe, feature_id};
use crate::stages::landmarks::Landmarks;
use crate::stages::phase3_obstacles::lock_levels::LockLevels;

/// The cells between two lakes, which is enough for a shore each.
pub(super) const LAKE_GAP: i32 = 2;

pub(super) struct Board<'a> {
    pub draft: &'a mut Draft,
    pub features: Grid<FeatureId>,
    /// The cells that have a feature.
    pub covered: BitGrid,
    /// What can be walked on while every lock is shut.
    pub walkable: BitGrid,
    /// All floor, with the features that cannot be walked on.
    pub open: BitGrid,
    pub levels: LockLevels,
    /// The start, the exit, keys, markers and doorways, where no feature lies.
    pub bare: BitGrid,
    /// Those with the cells around them, and the same for lakes, bridges and pillars. Nothing is dug or blocked there.
    pub protected: BitGrid,
}

/// One feature with the cells that its filters allow.
pub(super) struct FeatureRule<'a> {
    pub feature: &'a Feature,
    pub id: FeatureId,
    pub shore: Option<FeatureId>,
    pub bridge: Option<FeatureId>,
    pub allowed: BitGrid,
    /// Whether it keeps to the floor of rooms, each of which stays in one piece.
    pub stays_in_rooms: bool,
}

impl FeatureRule<'_> {
    pub(super) fn is_lake(&self) -> bool {
        matches!(self.feature.shape, FeatureShape::Lake | FeatureShape::River)
    }

    pub(super) fn digs(&self) -> bool {
        self.is_lake() && !self.stays_in_rooms
    }
}

impl<'a> Board<'a> {
    pub(super) fn new(draft: &'a mut Draft, landmarks: &Landmarks, recipe: &Recipe) -> Self {
        let size = draft.size();
        let walkable = landmarks.walkable(draft);
        let prefabs = || draft.rooms().iter().flat_map(|room| &room.prefab);
        let mut bare = landmarks.doorways.clone();
        let markers = prefabs()
            .flat_map(|placed| &placed.markers)
            .map(|marker| marker.cell);
        landmarks
            .locked_doors()
            .chain(markers)
            .for_each(|cell| bare.set(cell, true));
        let ways = landmarks
            .places(draft)
            .into_iter()
            .chain(draft.doorless_ends().iter().map(|end| end.span));
        ways.for_each(|place| bare.fill(place));
        let mut protected = bare.grown(draft.body_size().max(draft.wall_thickness()));
        // A lake must leave something of each room that a flow asks for.
        let planned = draft.rooms().iter().filter(|room| room.is_required);
        planned.for_each(|room| {
            protected.fill(Rect::of_cell(room.center).grown(draft.body_size() / 2))
        });
        // In a world a lake may reach the edge, where only what cannot be walked on keeps off the crossings.
        draft
            .context()
            .crossings
            .iter()
            .for_each(|&crossing| bare.erase(crossing));

        // A lock may have built a wall or a door on a fixed feature.
        let is_left = |&&(cell, id): &&(Cell, FeatureId)| {
            recipe.feature(id).is_some_and(|it| {
                !it.walkable || walkable.has(cell) && !landmarks.doorways.has(cell)
            })
        };
        let mut features = Grid::new(size, NO_FEATURE);
        let mut covered = BitGrid::new(size);
        for &(cell, id) in prefabs()
            .flat_map(|placed| &placed.features)
            .chain(draft.fixed_features().iter().filter(is_left))
        {
            features[cell] = id;
            covered.set(cell, true);
            if recipe.blocks_walking(id) {
                protected.fill(Rect::of_cell(cell).grown(1));
            }
        }
        let levels = LockLevels::of(&walkable, landmarks);
        let mut open = draft.floor();
        open.add(&covered);
        Self {
            draft,
            features,
            covered,
            walkable,
            open,
            levels,
            bare,
            protected,
        }
    }

    pub(super) fn rule<'r>(
        &self,
        recipe: &'r Recipe,
        index: usize,
        rooms: &Rooms,
    ) -> FeatureRule<'r> {
        let feature = &recipe.map_features[index];
        let draft = &*self.draft;
        // A lake that joined two rooms would change a flow's graph.
        let stays_in_rooms = !feature.room_role.is_empty() || recipe.uses_flows();
        let mut allowed = BitGrid::filled(
            draft.size(),
            if stays_in_rooms {
                Rect::default()
            } else {
                draft.context().inner
            },
        );
        for (id, room) in rooms.ids().zip(draft.rooms()) {
            let of_prefab = room
                .prefab
                .as_ref()
                .map(|placed| &recipe.prefabs[placed.index].role);
            let is_meant = match &feature.room_role[..] {
                "" => room.prefab.is_none(),
                role => room
                    .label
                    .as_ref()
                    .map(|label| &label.role)
                    .or(of_prefab)
                    .is_some_and(|own| own == role),
            };
            if stays_in_rooms && is_meant {
                rooms.cells(id).for_each(|cell| {
                    allowed.set(
                        cell,
                        room.prefab.is_none() || self.features[cell] == NO_FEATURE,
                    )
                });
            } else if !stays_in_rooms && !is_meant {
                allowed.erase(room.bounds);
            }
        }
        if let Some(zone) = recipe
            .zones_in_use()
            .iter()
            .position(|zone| zone.name == feature.zone_name)
        {
            allowed.keep(&draft.zone_areas()[zone]);
        }
        allowed.remove(&self.bare);
        draft.keep_free_for_features(&mut allowed);
        let id_of = |name: &str| feature_id(&recipe.map_features, name);
        FeatureRule {
            feature,
            id: index as FeatureId + 1,
            shore: id_of(&feature.shore),
            bridge: id_of(&feature.bridge),
            allowed,
            stays_in_rooms,
        }
    }

    /// Returns how many cells got the feature. `outline` is the whole piece in the proposal's window, with the
    /// parts that lie in other chunks.
    pub(super) fn commit(
        &mut self,
        rule: &FeatureRule,
        proposal: &FeatureProposal,
        outline: Option<&BitGrid>,
    ) -> i64 {
        let FeatureProposal {
            window,
            cells,
            bridges,
        } = proposal;
        let corner = window.min;
        let count = cells.count();
        self.put(cells, corner, rule.id);
        if rule.feature.walkable {
            self.add_floor(&cells.without(&self.open.cropped(*window)), corner, true);
        } else {
            let blocked = cells.without(bridges);
            self.walkable.paste(&blocked, corner, false);
            for kind in FloorKind::ALL {
                self.draft.fill_in_patch(kind, &blocked, corner);
            }
            blocked
                .cells()
                .for_each(|cell| self.levels.set(cell + corner, 0));
            self.add_floor(&bridges.without(&self.open.cropped(*window)), corner, false);
            self.put(bridges, corner, rule.bridge.unwrap_or(rule.id));
        }
        self.open.paste(cells, corner, true);
        if let Some(shore) = rule.shore {
            let mut whole = outline.map_or_else(
                || cells.clone(),
                |outline| outline.without(&self.on_map(*window)),
            );
            whole.add(cells);
            let mut ring = whole
                .dilated()
                .without(cells)
                .shared_with(&self.walkable.cropped(*window));
            ring.keep(&rule.allowed.cropped(*window));
            self.put(&ring, corner, shore);
        }
        if rule.is_lake() || !rule.feature.walkable {
            self.protected.paste(&cells.grown(LAKE_GAP), corner, true);
            self.protected
                .paste(&bridges.grown(self.draft.body_size()), corner, true);
        }
        count
    }

    fn on_map(&self, window: Rect) -> BitGrid {
        BitGrid::filled(window.size(), self.open.bounds().moved(window.min * -1))
    }

    fn put(&mut self, cells: &BitGrid, corner: Cell, id: FeatureId) {
        cells
            .cells()
            .for_each(|cell| self.features[cell + corner] = id);
        self.covered.paste(cells, corner, true);
    }

    /// Makes rock into floor that can be walked on. Each piece takes the lock level of the floor that it touches.
    fn add_floor(&mut self, cells: &BitGrid, corner: Cell, is_organic: bool) {
        self.walkable.paste(cells, corner, true);
        self.draft
            .dig_patch(FloorKind::organic_or_corridor(is_organic), cells, corner);
        for piece in Regions::with_diagonals(cells).cells() {
            let level = self
                .levels
                .shared_by(piece.iter().flat_map(|&cell| (cell + corner).neighbors()))
                .unwrap_or(0);
            piece
                .iter()
                .for_each(|&cell| self.levels.set(cell + corner, level));
        }
    }
}
