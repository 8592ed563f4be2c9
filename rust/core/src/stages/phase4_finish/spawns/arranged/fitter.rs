//! Tells whether a piece is in anything's way, and sets it down.
//!
//! Pieces are first *held*, so that a pair or a pack is placed whole or not at all. Each test looks
//! only around the piece. It may refuse a harmless place, but never allows a bad one.

use super::floor_plan::FloorPlans;
use super::frame::{ViewFrame, from_the_middle, sides_from};
use super::offers::Offer;
use crate::grid::{BitGrid, Cell, Rect, Side};
use crate::map::{CellState, Map, RoomId};
use crate::recipe::{CellFilter, Placement, SpawnRule};
use crate::stages::spawns::candidates::CandidateFinder;
use crate::stages::spawns::occupancy::{Occupancy, fill_disc};
use crate::stages::spawns::outcome::{PlacedSpawn, Pose};

#[derive(Clone, Copy)]
struct HeldPiece {
    offer: Offer,
    /// Where a body stands to use it. Empty if it needs no such place.
    access: Rect,
}

pub(crate) struct PieceFitter<'a, 'map> {
    pub(super) map: &'map Map,
    pub(super) rule: &'map SpawnRule,
    pub(super) finder: &'a mut CandidateFinder<'map>,
    pub(super) occupancy: &'a mut Occupancy<'map>,
    pub(super) plans: &'a mut FloorPlans<'map>,
    pub(super) placed: Vec<PlacedSpawn>,
    /// Whether a spawn was refused because the map's allowance had run out.
    pub(super) is_capped: bool,
    allowance: usize,
    /// The rule's filters alone, if it has any that look at cells.
    cell_filter: Option<CellFilter<'map>>,
    held: Vec<HeldPiece>,
    per_room: Vec<i32>,
    /// The cells nearer than `spacing` to one of this rule's spawns.
    too_close: Option<BitGrid>,
    /// The cells of this rule's spawns, if the occupancy does not record them.
    own_cells: Option<BitGrid>,
}

impl<'a, 'map> PieceFitter<'a, 'map> {
    pub(crate) fn new(
        finder: &'a mut CandidateFinder<'map>,
        occupancy: &'a mut Occupancy<'map>,
        plans: &'a mut FloorPlans<'map>,
        rule: &'map SpawnRule,
        allowance: usize,
    ) -> Self {
        let map = plans.ground.map;
        let no_cells = || BitGrid::new(map.bounds().size());
        let filters_cells = rule.min_start_distance > 0
            || !rule.zone_name.is_empty()
            || !rule.on_feature.is_empty();
        let cell_filter = CellFilter {
            placement: Placement::Focus,
            ..rule.cell_filter(map.recipe())
        };
        Self {
            map,
            rule,
            finder,
            occupancy,
            plans,
            placed: Vec::new(),
            is_capped: false,
            allowance,
            cell_filter: filters_cells.then_some(cell_filter),
            held: Vec::new(),
            per_room: vec![0; map.rooms().list.len()],
            too_close: (rule.spacing > 1).then(no_cells),
            own_cells: (!rule.takes_space()).then(no_cells),
        }
    }

    pub(super) fn held_count(&self) -> usize {
        self.held.len()
    }

    pub(super) fn holds_any_in(&self, area: Rect) -> bool {
        self.held
            .iter()
            .any(|piece| piece.offer.pose.rect.intersects(area))
    }

    /// Holds a piece and, if the rule places pairs, its twin.
    pub(super) fn hold(&mut self, offer: Offer) -> bool {
        let count = self.held.len();
        if !self.hold_one(offer) {
            return false;
        }
        if !self.rule.is_paired() {
            return true;
        }
        let mut twin = offer.twin();
        // Where the art has no mirror image, both look the same way, unless they must face something.
        if !self.rule.may_face(twin.pose.facing) && self.rule.placement != Placement::Beside {
            twin.pose.facing = offer.pose.facing;
        }
        let is_apart = twin.cell.distance_squared(offer.cell)
            >= i64::from(self.rule.spacing).pow(2)
            && !twin
                .pose
                .rect
                .intersects(offer.pose.rect.grown(self.rule.clearance));
        if is_apart && self.rule.may_face(twin.pose.facing) && self.hold_one(twin) {
            return true;
        }
        self.release_from(count);
        false
    }

    /// Lets go of all held pieces but the first `count`.
    pub(super) fn release_from(&mut self, count: usize) {
        for piece in self.held.drain(count..) {
            if self.rule.blocks_movement {
                self.occupancy.unblock(piece.offer.pose.rect);
            }
        }
    }

    /// Turns the held pieces into spawns.
    pub(super) fn set_down(&mut self, entry: Option<usize>) {
        let rule = self.rule;
        for HeldPiece { offer, access } in self.held.drain(..) {
            let Offer {
                cell, room, pose, ..
            } = offer;
            let taken = self
                .own_cells
                .as_mut()
                .unwrap_or(&mut self.occupancy.occupied);
            taken.fill(pose.rect);
            if !access.is_empty() {
                self.occupancy.kept_open.fill(access);
            }
            if rule.clearance > 0 {
                self.occupancy
                    .kept_clear
                    .fill(self.plans.ground.clearance_around(pose.rect, rule));
            }
            if let Some(too_close) = &mut self.too_close {
                fill_disc(too_close, cell, rule.spacing);
            }
            self.per_room[room.index()] += 1;
            self.placed.push(PlacedSpawn {
                cell,
                room,
                pose,
                entry,
            });
        }
    }

    /// Whether an earlier spawn rules the cells out.
    pub(super) fn is_taken(&self, rect: Rect) -> bool {
        let occupancy = &self.occupancy;
        match &self.own_cells {
            Some(own) => own.any_in(rect) || occupancy.blocked.any_in(rect),
            None => {
                occupancy.occupied.any_in(rect)
                    || occupancy.kept_clear.any_in(rect)
                    || (self.rule.blocks_movement && occupancy.kept_open.any_in(rect))
            }
        }
    }

    fn hold_one(&mut self, offer: Offer) -> bool {
        let rect = offer.pose.rect;
        let is_solid = self.rule.blocks_movement;
        let is_in_the_way = |held: &HeldPiece| {
            held.offer.pose.rect.intersects(rect) || (is_solid && held.access.intersects(rect))
        };
        if !self.map.bounds().encloses(rect)
            || self.is_taken(rect)
            || self.is_full(offer.room)
            || self
                .too_close
                .as_ref()
                .is_some_and(|cells| cells.has(offer.cell))
            || self.held.iter().any(is_in_the_way)
            || !self.suits_ground(offer)
            || !self.has_clearance(rect)
        {
            return false;
        }
        // A thing that stands in deep water is in nobody's way, and nobody can walk up to it.
        // In a side view, the player passes in front of things, or over them.
        let is_on_floor =
            self.plans.ground.floor.any_in(rect) && self.plans.ground.gravity.is_none();
        let mut access = Rect::default();
        if is_on_floor && (is_solid || self.needs_free_front()) {
            match self.access_to(offer.pose) {
                Some(square) => access = square,
                None => return false,
            }
        }
        if is_on_floor && is_solid && !self.can_block(rect) {
            return false;
        }
        if self.placed.len() + self.held.len() == self.allowance {
            self.is_capped = true;
            return false;
        }
        if !self.occupancy.try_to_set(self.rule, rect) {
            return false;
        }
        if is_solid {
            self.occupancy.blocked.fill(rect);
        }
        self.held.push(HeldPiece { offer, access });
        true
    }

    fn is_full(&self, room: RoomId) -> bool {
        let most = self.rule.max_per_room;
        most > 0 && self.per_room[room.index()] + self.held.len() as i32 >= most
    }

    /// Furniture that can be walked over still has a front. A monster or a chair does not need one.
    fn needs_free_front(&self) -> bool {
        self.rule.placement.follows_room() && self.rule.placement != Placement::Beside
    }

    fn suits_ground(&mut self, offer: Offer) -> bool {
        let map = self.map;
        let rule = self.rule;
        let rect = offer.pose.rect;
        if !rule.placement.allows_several_cells() {
            return true;
        }
        let gravity = self.plans.ground.gravity.as_ref();
        if let Some(gravity) = gravity
            && self.plans.ground.floor.any_in(rect)
            && !gravity.holds(rule.placement, rect, map)
        {
            return false;
        }
        let is_on_landmark =
            matches!(rule.placement, Placement::Start | Placement::Exit) && self.held.is_empty();
        if !is_on_landmark && self.plans.off_limits.any_in(rect) {
            return false;
        }
        let may_leave_room = rule.placement == Placement::Corridor
            || (!rule.on_feature.is_empty() && !rule.placement.follows_room());
        let is_in_place = if may_leave_room || rule.placement == Placement::Marker {
            let is_on_ground = !rule.on_feature.is_empty() || self.plans.ground.floor.all_in(rect);
            is_on_ground
                && !(rule.blocks_movement
                    && gravity.is_none()
                    && rect.cells().any(|cell| map.is_reserved(cell)))
        } else if rule.blocks_movement || rule.placement.follows_room() {
            self.plans.of(offer.room).is_usable(rect)
        } else {
            self.plans.of(offer.room).holds(rect)
        };
        let is_wall = |cell| map.is_wall_of(offer.room, cell);
        let needs_wall =
            matches!(rule.placement, Placement::ByWall | Placement::Corner) && gravity.is_none();
        let suits_cell = |cell| {
            map.state(cell) == CellState::Floor
                && self
                    .cell_filter
                    .is_none_or(|filter| self.finder.suits_cell(&filter, cell))
        };
        is_in_place
            && rect.cells().all(suits_cell)
            && (!needs_wall
                || rect
                    .beside(offer.pose.facing.opposite())
                    .cells()
                    .all(is_wall))
    }

    /// Only a thing that stands in the open needs floor all round.
    fn has_clearance(&self, rect: Rect) -> bool {
        if self.rule.clearance == 0 {
            return true;
        }
        let ground = self.plans.ground;
        let around = ground.clearance_around(rect, self.rule);
        (self.rule.placement.follows_room() || ground.floor.all_in(around))
            && !self.occupancy.occupied.any_in(around)
            && (ground.landmarks.any_in(rect) || !ground.landmarks.any_in(around))
    }

    /// A free place for a body at the piece's front. A chair has its table there, so it is reached
    /// from another side.
    fn access_to(&self, pose: Pose) -> Option<Rect> {
        if self.rule.placement != Placement::Beside {
            return self.access_from(pose.rect, pose.facing);
        }
        let mut sides = sides_from(pose.facing.opposite()).into_iter();
        sides.find_map(|side| self.access_from(pose.rect, side))
    }

    fn access_from(&self, rect: Rect, side: Side) -> Option<Rect> {
        self.squares_at(rect, side).next()
    }

    /// The free places for a body on one side of `rect`, from the middle outwards.
    pub(super) fn squares_at(&self, rect: Rect, side: Side) -> impl Iterator<Item = Rect> {
        let body = self.map.recipe().body_size;
        let frame = ViewFrame::outside(rect, side);
        let is_free = |square: &Rect| {
            self.plans.ground.floor.all_in(*square)
                && !self.occupancy.blocked.any_in(*square)
                && self
                    .plans
                    .body_reach
                    .as_ref()
                    .is_none_or(|reach| reach.has(square.min))
        };
        from_the_middle(1 - body, frame.width() - 1)
            .map(move |across| frame.rect(across, 0, Cell::splat(body)))
            .filter(is_free)
    }

    /// Whether all floor, and every solid spawn, can still be walked up to with `rect` blocked.
    pub(super) fn can_block(&self, rect: Rect) -> bool {
        let body = self.map.recipe().body_size;
        let occupancy = &self.occupancy;
        if !self.map.bounds().grown(-body).encloses(rect) || self.ways_round(rect) > 1 {
            return false;
        }
        let stays_free = |cell: Cell| !rect.contains(cell) && occupancy.is_free(cell);
        if body > 1 && !self.map.lets_body_pass(rect, body, stays_free) {
            return false;
        }
        let around = rect.grown(1);
        let is_walled_in = |cell: Cell| {
            occupancy.frontless.has(cell) && !cell.neighbors().into_iter().any(stays_free)
        };
        !occupancy.frontless.any_in(around) || !around.cells().any(is_walled_in)
    }

    /// How many separate stretches of free floor touch the rectangle's sides. An unbroken ring
    /// counts as none.
    fn ways_round(&self, rect: Rect) -> usize {
        let is_free = |cell| self.occupancy.is_free(cell);
        let mut ends = 0;
        for side in Side::ALL {
            let line = rect.beside(side);
            for cell in line.cells().filter(|&cell| is_free(cell)) {
                let next = cell + side.clockwise().step();
                let goes_on = is_free(next) && (line.contains(next) || is_free(next - side.step()));
                ends += usize::from(!goes_on);
            }
        }
        ends
    }
}
