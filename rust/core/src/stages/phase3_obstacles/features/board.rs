//! The map while features are put on it, and how a checked proposal is committed.

use super::proposal::FeatureProposal;
use crate::draft::{Draft, DraftRoom, FloorKind};
use crate::grid::{BitGrid, Cell, Grid, Rect, Regions};
use crate::map::{PlacedPrefab, Rooms};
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
    /// Where nothing may be dug or blocked: on and around the bare cells, lakes, bridges and
    /// pillars.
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

    /// Whether it may replace rock as well as floor.
    pub(super) fn digs(&self) -> bool {
        self.is_lake() && !self.stays_in_rooms
    }

    /// Whether it neither digs nor blocks the way, like a patch of moss.
    pub(super) fn only_covers_floor(&self) -> bool {
        !self.is_lake() && self.feature.walkable
    }
}

impl<'a> Board<'a> {
    pub(super) fn new(draft: &'a mut Draft, landmarks: &Landmarks, recipe: &Recipe) -> Self {
        let walkable = landmarks.walkable(draft);
        let mut bare = bare_cells(draft, landmarks);
        let mut protected = bare.grown(draft.body_size().max(draft.wall_thickness()));
        // A lake must leave something of each room that a flow asks for.
        for room in draft.rooms().iter().filter(|room| room.is_required) {
            protected.fill(Rect::of_cell(room.center).grown(draft.body_size() / 2));
        }
        // A chunk's crossings stay protected, but a patch that can be walked on may cover them.
        for &crossing in &draft.context().crossings {
            bare.erase(crossing);
        }

        // A lock may have built a wall or a door on a fixed feature.
        let has_survived = |&&(cell, id): &&(Cell, FeatureId)| {
            let is_plain_floor = walkable.has(cell) && !landmarks.doorways.has(cell);
            recipe
                .feature(id)
                .is_some_and(|feature| !feature.walkable || is_plain_floor)
        };
        let of_prefabs = placed_prefabs(draft).flat_map(|placed| &placed.features);
        let fixed = draft.fixed_features().iter().filter(has_survived);
        let mut features = Grid::new(draft.size(), NO_FEATURE);
        let mut covered = BitGrid::new(draft.size());
        for &(cell, id) in of_prefabs.chain(fixed) {
            features[cell] = id;
            covered.set(cell, true);
            if recipe.blocks_walking(id) {
                protected.fill(Rect::of_cell(cell).grown(1));
            }
        }

        let levels = LockLevels::of(&walkable, landmarks);
        let mut open = draft.floor();
        open.add(&covered);
        if let Some(land) = draft.land() {
            open.add(&land.country);
        }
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

    /// The rule of the feature at `index` in the recipe.
    pub(super) fn rule<'r>(
        &self,
        recipe: &'r Recipe,
        index: usize,
        rooms: &Rooms,
    ) -> FeatureRule<'r> {
        let feature = &recipe.map_features[index];
        // A lake that joined two rooms would change a flow's graph.
        let stays_in_rooms = !feature.room_role.is_empty() || recipe.uses_flows();
        let is_meant = |room: &DraftRoom| is_meant_for(feature, room, recipe);
        let mut allowed = if stays_in_rooms {
            self.floor_of_rooms(rooms, is_meant)
        } else {
            self.all_but_rooms(rooms, |room| !is_meant(room))
        };
        let zones = recipe.zones_in_use();
        if let Some(zone) = zones.iter().position(|zone| zone.name == feature.zone_name) {
            allowed.keep(&self.draft.zone_areas()[zone]);
        }
        allowed.remove(&self.bare);
        self.draft.keep_free_for_features(&mut allowed);

        FeatureRule {
            feature,
            id: index as FeatureId + 1,
            shore: feature_id(&recipe.map_features, &feature.shore),
            bridge: feature_id(&recipe.map_features, &feature.bridge),
            allowed,
            stays_in_rooms,
        }
    }

    /// The floor of the built rooms that are wanted. In a prefab, cells with a feature are left
    /// out.
    fn floor_of_rooms(&self, rooms: &Rooms, is_wanted: impl Fn(&DraftRoom) -> bool) -> BitGrid {
        let mut floor = BitGrid::new(self.draft.size());
        for (id, room) in rooms.ids().zip(self.draft.rooms()) {
            if is_wanted(room) {
                for cell in rooms.cells(id) {
                    floor.set(
                        cell,
                        room.prefab.is_none() || self.features[cell] == NO_FEATURE,
                    );
                }
            }
        }
        floor
    }

    /// Every cell where floor may be, outside the built rooms that are excluded.
    fn all_but_rooms(&self, rooms: &Rooms, is_excluded: impl Fn(&DraftRoom) -> bool) -> BitGrid {
        let mut cells = BitGrid::filled(self.draft.size(), self.draft.context().inner);
        for room in self.draft.rooms().iter().take(rooms.list.len()) {
            if is_excluded(room) {
                cells.erase(room.bounds);
            }
        }
        cells
    }

    /// The cells under `window` that the rule's feature may still take.
    pub(super) fn free_cells(&self, rule: &FeatureRule, window: Rect) -> BitGrid {
        let taken = if rule.only_covers_floor() {
            &self.covered
        } else {
            &self.protected
        };
        let mut free = rule.allowed.cropped(window);
        free.remove(&taken.cropped(window));
        free
    }

    /// The cells under `window` that lie on the map.
    pub(super) fn on_map(&self, window: Rect) -> BitGrid {
        BitGrid::filled(window.size(), self.open.bounds().moved(window.min * -1))
    }

    /// Lays the proposal, and returns how many cells got the feature. In a chunk, `outline` is the
    /// whole piece in the proposal's window, with the parts that lie in other chunks.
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
        let was_open = self.open.cropped(*window);
        self.put(cells, corner, rule.id);
        if rule.feature.walkable {
            self.add_floor(&cells.without(&was_open), corner, FloorKind::Organic);
        } else {
            self.remove_floor(&cells.without(bridges), corner);
            self.add_floor(&bridges.without(&was_open), corner, FloorKind::Corridor);
            self.put(bridges, corner, rule.bridge.unwrap_or(rule.id));
        }
        self.open.paste(cells, corner, true);
        if let Some(shore) = rule.shore {
            self.put(&self.shore_cells(rule, proposal, outline), corner, shore);
        }
        if !rule.only_covers_floor() {
            self.protected.paste(&cells.grown(LAKE_GAP), corner, true);
            self.protected
                .paste(&bridges.grown(self.draft.body_size()), corner, true);
        }
        cells.count()
    }

    /// The floor around a piece, and around its parts in other chunks.
    fn shore_cells(
        &self,
        rule: &FeatureRule,
        proposal: &FeatureProposal,
        outline: Option<&BitGrid>,
    ) -> BitGrid {
        let window = proposal.window;
        let mut whole = proposal.cells.clone();
        if let Some(outline) = outline {
            whole.add(&outline.without(&self.on_map(window)));
        }
        let mut shore = whole.dilated().without(&proposal.cells);
        shore.keep(&self.walkable.cropped(window));
        shore.keep(&rule.allowed.cropped(window));
        shore
    }

    fn put(&mut self, cells: &BitGrid, corner: Cell, id: FeatureId) {
        for cell in cells.cells() {
            self.features[cell + corner] = id;
        }
        self.covered.paste(cells, corner, true);
    }

    /// Makes rock into floor that can be walked on. Each group of cells takes the lock level of the
    /// floor that it touches.
    fn add_floor(&mut self, cells: &BitGrid, corner: Cell, kind: FloorKind) {
        self.walkable.paste(cells, corner, true);
        self.draft.dig_patch(kind, cells, corner);
        for group in Regions::with_diagonals(cells).cells() {
            let beside = group.iter().flat_map(|&cell| (cell + corner).neighbors());
            let level = self.levels.shared_by(beside).unwrap_or(0);
            for cell in group {
                self.levels.set(cell + corner, level);
            }
        }
    }

    fn remove_floor(&mut self, cells: &BitGrid, corner: Cell) {
        self.walkable.paste(cells, corner, false);
        for kind in FloorKind::ALL {
            self.draft.fill_in_patch(kind, cells, corner);
        }
        for cell in cells.cells() {
            self.levels.set(cell + corner, 0);
        }
    }
}

fn placed_prefabs(draft: &Draft) -> impl Iterator<Item = &PlacedPrefab> {
    draft
        .rooms()
        .iter()
        .filter_map(|room| room.prefab.as_deref())
}

/// The doorways, locked doors, markers and landmarks.
fn bare_cells(draft: &Draft, landmarks: &Landmarks) -> BitGrid {
    let mut bare = landmarks.doorways.clone();
    for end in draft.doorless_ends() {
        bare.fill(end.span);
    }
    for door in landmarks.locked_doors() {
        bare.set(door, true);
    }
    for marker in placed_prefabs(draft).flat_map(|placed| &placed.markers) {
        bare.set(marker.cell, true);
    }
    for place in landmarks.places(draft) {
        bare.fill(place);
    }
    bare
}

/// Whether the room has the feature's `room_role`. A feature without one suits all but prefabs.
fn is_meant_for(feature: &Feature, room: &DraftRoom, recipe: &Recipe) -> bool {
    if feature.room_role.is_empty() {
        room.prefab.is_none()
    } else if let Some(label) = &room.label {
        label.role == feature.room_role
    } else if let Some(placed) = &room.prefab {
        recipe.prefabs[placed.index].role == feature.room_role
    } else {
        false
    }
}
