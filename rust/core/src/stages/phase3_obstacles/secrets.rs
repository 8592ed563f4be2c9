//! The stage that hides some ways as secret doors: doorways that are there already, or else new shortcuts, or else
//! new closets.

use std::collections::BTreeMap;

use crate::draft::{Draft, FloorKind};
use crate::foundation::{Rng, Warning};
use crate::grid::{BitGrid, Cell, Rect, Regions, Side};
use crate::map::SecretDoor;
use crate::recipe::MinWidths;
use crate::search::{connected_parts, joins_within, walking};
use crate::stages::landmarks::Landmarks;
use crate::stages::phase3_obstacles::lock_levels::LockLevels;

const DOORWAYS_PER_SECRET: usize = 10;
const RAYS_PER_SECRET: usize = 400;
/// A new shortcut may be so much longer than the wall is thick.
const EXTRA_LENGTH: i32 = 6;
/// It must save at least so many steps.
const SAVING: i32 = 12;
/// All that is hidden may be one in so many of the floor's cells.
const HIDDEN_SHARE: i64 = 6;

/// A new secret door, and the new floor behind it, which may be empty.
type Digging = (SecretDoor, Rect);

struct Hider<'a> {
    draft: &'a mut Draft,
    /// Without the locks' doors and the secret ones.
    walkable: BitGrid,
    /// All floor, with the features that cannot be walked on.
    open: BitGrid,
    /// The body positions that must keep their ways to each other.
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
    let body = draft.body_size();
    let walkable = landmarks.walkable(draft);
    let mut open = draft.floor();
    open.add(covered);
    let mut kept_clear = covered.clone();
    kept_clear.add(
        &BitGrid::filled(draft.size(), Rect::of_size(draft.size()).grown(-1))
            .map(|cells| !cells.own),
    );
    kept_clear.add(&draft.unchangeable_cells());
    let at_locks = landmarks
        .locked_doors()
        .map(|door| Rect::of_cell(door).grown(1));
    let places: Vec<Rect> = landmarks
        .places(draft)
        .into_iter()
        .chain(at_locks)
        .collect();
    places.iter().for_each(|&place| kept_clear.fill(place));
    let positions = draft.body_positions(walkable.clone());
    let needed = places
        .iter()
        .flat_map(|place| place.overlapping_squares(body).cells())
        .filter(|&at| positions.has(at))
        .collect();
    let levels = LockLevels::of(&walkable, landmarks);
    let mut hider = Hider {
        draft,
        walkable,
        open,
        needed,
        kept_clear,
        secrets: Vec::new(),
    };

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

impl Hider<'_> {
    fn hide_doorways(&mut self, doorways: &BitGrid, count: usize, rng: &mut Rng) {
        let mut doors: Vec<Rect> = Regions::of(doorways)
            .cells()
            .into_iter()
            .filter_map(Rect::around)
            .collect();
        rng.shuffle(&mut doors);
        let before = connected_parts(&walking(&self.draft.body_positions(self.walkable.clone())));
        let secrets: Vec<_> = doors
            .into_iter()
            .filter_map(|door| self.behind(door))
            .take(count * DOORWAYS_PER_SECRET)
            .collect();
        for secret in secrets {
            if self.secrets.len() < count
                && !self.kept_clear.any_in(secret.passage)
                && self.is_optional(secret.passage, &before)
            {
                self.add(secret);
            }
        }
    }

    /// The doorway through the wall's whole thickness, if it is a plain gap in that wall.
    fn behind(&self, door: Rect) -> Option<SecretDoor> {
        let way = Side::ALL
            .into_iter()
            .find(|&way| self.draft.room_floor().any_in(door.beside(way.opposite())))?;
        let passage = door.extended(way, self.draft.wall_thickness() - 1);
        let has_walls = [way.clockwise(), way.clockwise().opposite()]
            .iter()
            .all(|&flank| !self.open.any_in(passage.beside(flank)));
        let is_corridor =
            self.draft.corridors().all_in(passage) && !self.draft.organic().any_in(passage);
        (has_walls && is_corridor && !self.kept_clear.any_in(passage))
            .then_some(SecretDoor { passage, door })
    }

    /// Whether a player needs no secret to get anywhere that matters, and only a small part is hidden.
    fn is_optional(&self, passage: Rect, before: &Regions) -> bool {
        let mut floor = self.walkable.clone();
        floor.erase(passage);
        let after = connected_parts(&walking(&self.draft.body_positions(floor)));
        let mut pairs = BTreeMap::new();
        let stays_whole = self.needed.iter().all(|&at| {
            let now = after.runs.label_at(at);
            now.is_some() && *pairs.entry(before.runs.label_at(at)).or_insert(now) == now
        });
        let in_sight: i64 = pairs
            .values()
            .flatten()
            .map(|&region| i64::from(after.areas[region as usize]))
            .sum();
        let all: i64 = pairs
            .keys()
            .flatten()
            .map(|&region| i64::from(before.areas[region as usize]))
            .sum();
        stays_whole && (all - in_sight) * HIDDEN_SHARE <= all
    }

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
        let rooms = self
            .draft
            .rooms()
            .iter()
            .filter(|room| room.prefab.is_some());
        rooms.for_each(|room| self.kept_clear.fill(room.bounds));
        let rim: Vec<Cell> = self
            .walkable
            .with_neighbors()
            .without(&self.open)
            .cells()
            .collect();
        for _ in 0..count * RAYS_PER_SECRET {
            let (Some(cell), true) = (rng.pick(&rim), self.secrets.len() < count) else {
                return;
            };
            let widths = [door_width, self.draft.body_size()].into_iter();
            let mut found = widths
                .flat_map(|width| Side::ALL.map(|way| propose(self, cell, way, width)))
                .flatten();
            let stays_on_its_level =
                |(secret, _): &Digging| levels.shared_by(secret.passage.grown(1).cells()).is_some();
            if let Some((secret, closet)) = found.find(stays_on_its_level) {
                self.draft.dig(FloorKind::Organic, closet);
                self.open.fill(closet);

                self.draft.dig(FloorKind::Corridor, secret.passage);
                self.open.fill(secret.passage);
                self.add(secret);
            }
        }
    }

    /// A straight way through the rock from `first`, between two floors that are a long walk apart.
    fn shortcut(&self, first: Cell, way: Side, width: i32) -> Option<Digging> {
        let MinWidths { wall, body } = self.draft.min_widths();
        let door = Rect::of_cell(first).extended(way.clockwise(), width - 1);
        let landing = |passage: Rect, side: Side| passage.beside(side).extended(side, body - 1);
        let near =
            Some(landing(door, way.opposite())).filter(|&near| self.walkable.all_in(near))?;
        let mut passages =
            (wall..=wall + EXTRA_LENGTH).map(|length| door.extended(way, length - 1));
        let passage = passages.find(|&passage| self.open.any_in(passage.beside(way)))?;
        let with_walls = passage
            .extended(way.clockwise(), wall)
            .extended(way.clockwise().opposite(), wall);
        let far = landing(passage, way);
        let is_sound = self.walkable.all_in(far)
            && !self.open.any_in(with_walls)
            && !self.kept_clear.any_in(with_walls)
            && self.draft.context().inner.encloses(passage)
            && !joins_within(
                &walking(&self.walkable),
                near.min,
                far.min,
                near.min.manhattan(far.min) + SAVING,
            );
        is_sound.then_some((SecretDoor { passage, door }, Rect::default()))
    }

    /// A small chamber in the rock behind the wall at `first`.
    fn closet(&self, first: Cell, way: Side, width: i32) -> Option<Digging> {
        let MinWidths { wall, body } = self.draft.min_widths();
        let widened = |rect: Rect, by: i32| {
            rect.extended(way.clockwise(), by)
                .extended(way.clockwise().opposite(), by)
        };
        let door = Rect::of_cell(first).extended(way.clockwise(), width - 1);
        let passage = door.extended(way, wall - 1);
        let closet = widened(passage.beside(way), 1).extended(way, body + 2);
        let is_sound = self.walkable.all_in(
            door.beside(way.opposite())
                .extended(way.opposite(), body - 1),
        ) && self.draft.context().room_area.encloses(closet)
            && !self.open.any_in(closet.grown(wall))
            && !self.kept_clear.any_in(closet.grown(wall));
        is_sound.then_some((SecretDoor { passage, door }, closet))
    }

    fn add(&mut self, secret: SecretDoor) {
        self.walkable.erase(secret.passage);
        // Two secrets in a row would be one too many to find.
        self.kept_clear
            .fill(secret.passage.grown(self.draft.wall_thickness() + 4));
        self.secrets.push(secret);
    }
}
