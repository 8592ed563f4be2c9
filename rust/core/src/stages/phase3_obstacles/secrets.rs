//! The stage that makes secret doors. It hides doorways that are there already. If those are too
//! few it digs new shortcuts, and after that new closets.

use std::collections::BTreeMap;

use crate::draft::{Draft, FloorKind};
use crate::foundation::{Rng, Warning};
use crate::grid::{BitGrid, Cell, Rect, Regions, Side};
use crate::map::SecretDoor;
use crate::recipe::MinWidths;
use crate::search::{connected_parts, joins_within, walking};
use crate::stages::landmarks::Landmarks;
use crate::stages::phase3_obstacles::lock_levels::LockLevels;

/// How many doorways are tried for each secret door that is wanted.
const DOORWAYS_PER_SECRET: usize = 10;
/// How many wall cells are tried as the start of a new passage, for each secret door that is
/// wanted.
const WALL_CELLS_PER_SECRET: usize = 400;
/// By how many cells a new shortcut may be longer than the wall is thick.
const EXTRA_LENGTH: i32 = 6;
/// A new shortcut must save a detour of more than this many steps.
const MIN_STEPS_SAVED: i32 = 12;
/// Hidden doorways may together cut off one in this many of the floor's cells.
const HIDDEN_SHARE: i64 = 6;

/// A secret door that has yet to be dug.
struct Digging {
    secret: SecretDoor,
    /// The new floor behind the door. A shortcut has none.
    closet: Option<Rect>,
}

struct Hider<'a> {
    draft: &'a mut Draft,
    /// The floor without locked doors and secret doors.
    walkable: BitGrid,
    /// All floor, with the features that cannot be walked on.
    open: BitGrid,
    /// The body positions at the landmarks and locks. Those that are joined must stay joined.
    needed: Vec<Cell>,
    /// Where no secret door may be.
    kept_clear: BitGrid,
    secrets: Vec<SecretDoor>,
}

/// `covered` are the cells that have a feature.
pub(crate) fn place(
    draft: &mut Draft,
    landmarks: &Landmarks,
    covered: &BitGrid,
    count: usize,
    door_width: i32,
) -> Vec<SecretDoor> {
    if count == 0 {
        return Vec::new();
    }
    let rng = &mut draft.context().seed.named("secrets").rng();
    let mut hider = Hider::new(draft, landmarks, covered);
    let levels = LockLevels::of(&hider.walkable, landmarks);

    hider.hide_doorways(&landmarks.doorways, count, rng);
    hider.dig(&levels, count, door_width, Hider::shortcut, rng);
    hider.dig(&levels, count, door_width, Hider::closet, rng);
    if hider.secrets.len() < count {
        hider.draft.warn(Warning::TooFewSecrets {
            made: hider.secrets.len(),
            wanted: count,
        });
    }
    hider.secrets
}

impl<'a> Hider<'a> {
    fn new(draft: &'a mut Draft, landmarks: &Landmarks, covered: &BitGrid) -> Self {
        let walkable = landmarks.walkable(draft);
        let mut open = draft.floor();
        open.add(covered);

        let mut places = landmarks.places(draft);
        for door in landmarks.locked_doors() {
            places.push(Rect::of_cell(door).grown(1));
        }
        let positions = draft.body_positions(walkable.clone());
        let needed = places
            .iter()
            .flat_map(|place| place.overlapping_squares(draft.body_size()).cells())
            .filter(|&position| positions.has(position))
            .collect();

        let inside = BitGrid::filled(draft.size(), Rect::of_size(draft.size()).grown(-1));
        let mut kept_clear = inside.map(|cells| !cells.own);
        kept_clear.add(covered);
        kept_clear.add(&draft.unchangeable_cells());
        for place in places {
            kept_clear.fill(place);
        }
        Self {
            draft,
            walkable,
            open,
            needed,
            kept_clear,
            secrets: Vec::new(),
        }
    }

    fn hide_doorways(&mut self, doorways: &BitGrid, count: usize, rng: &mut Rng) {
        let mut doors: Vec<Rect> = Regions::of(doorways)
            .cells()
            .into_iter()
            .filter_map(Rect::around)
            .collect();
        rng.shuffle(&mut doors);
        let before = self.parts_for_body(self.walkable.clone());
        let candidates: Vec<_> = doors
            .into_iter()
            .filter_map(|door| self.secret_in_doorway(door))
            .take(count * DOORWAYS_PER_SECRET)
            .collect();
        for secret in candidates {
            if self.secrets.len() < count
                && !self.kept_clear.any_in(secret.passage)
                && self.is_optional(secret.passage, &before)
            {
                self.add(secret);
            }
        }
    }

    /// The secret door that would fill a doorway, if that is a plain gap in its room's wall.
    fn secret_in_doorway(&self, door: Rect) -> Option<SecretDoor> {
        let way_out = Side::ALL
            .into_iter()
            .find(|&way| self.draft.room_floor().any_in(door.beside(way.opposite())))?;
        let passage = door.extended(way_out, self.draft.wall_thickness() - 1);
        let flank = way_out.clockwise();
        let has_walls = !self.open.any_in(passage.beside(flank))
            && !self.open.any_in(passage.beside(flank.opposite()));
        let is_corridor =
            self.draft.corridors().all_in(passage) && !self.draft.organic().any_in(passage);
        let is_suitable = has_walls && is_corridor && !self.kept_clear.any_in(passage);
        is_suitable.then_some(SecretDoor { passage, door })
    }

    /// Whether a player can do without the passage: closing it parts no landmarks, and hides only a
    /// small share of the floor. `before` has the parts of the floor from before any secret door.
    fn is_optional(&self, passage: Rect, before: &Regions) -> bool {
        let mut floor = self.walkable.clone();
        floor.erase(passage);
        let after = self.parts_for_body(floor);

        // For each old part that has landmarks, the new part that has all of them.
        let mut successors = BTreeMap::new();
        for &position in &self.needed {
            let Some(new_part) = after.runs.label_at(position) else {
                return false;
            };
            let old_part = before.runs.label_at(position);
            if *successors.entry(old_part).or_insert(new_part) != new_part {
                return false;
            }
        }

        let mut area_before = 0;
        let mut area_after = 0;
        for (old_part, new_part) in successors {
            if let Some(old_part) = old_part {
                area_before += i64::from(before.areas[old_part as usize]);
            }
            area_after += i64::from(after.areas[new_part as usize]);
        }
        (area_before - area_after) * HIDDEN_SHARE <= area_before
    }

    /// The parts of `floor` within which a body can get everywhere.
    fn parts_for_body(&self, floor: BitGrid) -> Regions {
        connected_parts(&walking(&self.draft.body_positions(floor)))
    }

    /// Digs what `propose` finds at random wall cells, until there are `count` secret doors.
    fn dig(
        &mut self,
        levels: &LockLevels,
        count: usize,
        door_width: i32,
        propose: fn(&Self, Cell, Side, i32) -> Option<Digging>,
        rng: &mut Rng,
    ) {
        if self.secrets.len() == count {
            return;
        }
        for room in self.draft.rooms() {
            if room.prefab.is_some() {
                self.kept_clear.fill(room.bounds);
            }
        }
        let wall_cells: Vec<Cell> = self
            .walkable
            .with_neighbors()
            .without(&self.open)
            .cells()
            .collect();
        let stays_on_one_level = |digging: &Digging| {
            let around = digging.secret.passage.grown(1);
            levels.shared_by(around.cells()).is_some()
        };
        let widths = [door_width, self.draft.body_size()];
        for _ in 0..count * WALL_CELLS_PER_SECRET {
            let Some(cell) = rng.pick(&wall_cells) else {
                return;
            };
            if self.secrets.len() == count {
                return;
            }
            let found = widths
                .into_iter()
                .flat_map(|width| Side::ALL.map(|way| (way, width)))
                .filter(|(way, _)| way.is_sideways() || !self.draft.is_side_view())
                .filter_map(|(way, width)| propose(self, cell, way, width))
                .find(stays_on_one_level);
            if let Some(digging) = found {
                self.commit(digging);
            }
        }
    }

    /// A straight way through the rock from `first`, between two floors that are a long walk apart.
    fn shortcut(&self, first: Cell, way: Side, width: i32) -> Option<Digging> {
        let wall = self.draft.wall_thickness();
        let door = Rect::of_cell(first).extended(way.clockwise(), width - 1);
        let near = self.landing(door, way.opposite());
        if !self.walkable.all_in(near) {
            return None;
        }
        let passage = (wall..=wall + EXTRA_LENGTH)
            .map(|length| door.extended(way, length - 1))
            .find(|&passage| self.open.any_in(passage.beside(way)))?;
        let with_walls = passage.widened(way, wall);
        let far = self.landing(passage, way);
        let short_walk = near.min.manhattan(far.min) + MIN_STEPS_SAVED;
        let is_sound = self.walkable.all_in(far)
            && !self.open.any_in(with_walls)
            && !self.kept_clear.any_in(with_walls)
            && self.draft.context().inner.encloses(passage)
            && !joins_within(&walking(&self.walkable), near.min, far.min, short_walk);
        is_sound.then_some(Digging {
            secret: SecretDoor { passage, door },
            closet: None,
        })
    }

    /// A small chamber in the rock behind the wall at `first`.
    fn closet(&self, first: Cell, way: Side, width: i32) -> Option<Digging> {
        let MinWidths { wall, body } = self.draft.min_widths();
        let door = Rect::of_cell(first).extended(way.clockwise(), width - 1);
        let passage = door.extended(way, wall - 1);
        let closet = passage.beside(way).widened(way, 1).extended(way, body + 2);
        let is_sound = self.walkable.all_in(self.landing(door, way.opposite()))
            && self.draft.context().room_area.encloses(closet)
            && !self.open.any_in(closet.grown(wall))
            && !self.kept_clear.any_in(closet.grown(wall));
        is_sound.then_some(Digging {
            secret: SecretDoor { passage, door },
            closet: Some(closet),
        })
    }

    /// The cells that a body needs at one end of a passage.
    fn landing(&self, passage: Rect, end: Side) -> Rect {
        passage
            .beside(end)
            .extended(end, self.draft.body_size() - 1)
    }

    fn commit(&mut self, Digging { secret, closet }: Digging) {
        if let Some(closet) = closet {
            self.draft.dig(FloorKind::Organic, closet);
            self.open.fill(closet);
        }
        self.draft.dig(FloorKind::Corridor, secret.passage);
        self.open.fill(secret.passage);
        self.add(secret);
    }

    fn add(&mut self, secret: SecretDoor) {
        self.walkable.erase(secret.passage);
        // A player would hardly find a secret door that lies right behind another.
        self.kept_clear
            .fill(secret.passage.grown(self.draft.wall_thickness() + 4));
        self.secrets.push(secret);
    }
}
