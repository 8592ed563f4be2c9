//! The layout of `ALGORITHM_ROOM_GRID`: equal rooms wall to wall, with a door between any two
//! neighbours.

use async_trait::async_trait;

use super::algorithm::Layout;
use super::area::ZoneArea;
use super::room_limit::RoomLimit;
use crate::draft::{Draft, DraftRoom, FloorKind, Joining, usual_gate};
use crate::foundation::{Ratio, Result, Rng};
use crate::grid::{Cell, Grid, Rect, Side};
use crate::recipe::Recipe;

/// Rooms are built in bands of so many rows of slots, so that the work on a large map stays in the
/// processor's cache.
/// Frozen: it decides the ids of the rooms in released maps.
const BAND: i32 = 16;

#[derive(Clone, Copy, PartialEq, Eq)]
enum SlotState {
    Blocked,
    Free,
    Taken,
}

struct RoomSlots {
    states: Grid<SlotState>,
    /// The floor of the room in slot (0, 0).
    first_room: Rect,
    /// From one room to the next.
    pitch: Cell,
}

pub(super) struct RoomGrid {
    /// `grid_room_size` as it was set.
    given_size: Cell,
    /// `grid_room_size`, raised to `body_size`.
    room_size: Cell,
    wall: i32,
    branching: Ratio,
    door_width: i32,
    is_side_view: bool,
}

impl RoomGrid {
    pub(super) fn of(recipe: &Recipe) -> Self {
        let given_size = recipe.grid_room_size;
        let body = recipe.body_size;
        Self {
            given_size,
            room_size: Cell::new(given_size.x.max(body), given_size.y.max(body)),
            wall: recipe.wall_thickness,
            branching: recipe.grid_branching,
            door_width: recipe.passage_width(),
            is_side_view: recipe.is_side_view(),
        }
    }

    /// The slots over the area. Those with space for a room are free.
    fn slots_in(&self, area: &ZoneArea, draft: &Draft) -> RoomSlots {
        let space = area.room_bounds(draft);
        let gap = draft.min_widths().room_gap(draft.body_size());
        let mut slots = RoomSlots::around_ends(space, self.room_size, self.wall, &area.ends);
        for slot in slots.states.bounds().cells() {
            if area.has_space(draft, slots.rect(slot), gap) {
                slots.states[slot] = SlotState::Free;
            }
        }
        slots
    }

    /// Adds a room with a gate in each wall.
    fn build_room(&self, draft: &mut Draft, rect: Rect, zone: usize) {
        draft.dig(FloorKind::Room, rect);
        let gates =
            Side::ALL.map(|side| usual_gate(rect, side, self.door_width, self.is_side_view));
        let room = DraftRoom::new(rect, self.wall, rect.center(), zone, Joining::SharedWalls);
        draft.add_room(DraftRoom {
            gates: Some(gates.into()),
            ..room
        });
    }
}

#[async_trait(?Send)]
impl Layout for RoomGrid {
    /// The start is the centre of the first room.
    async fn fill(&self, draft: &mut Draft, area: &ZoneArea<'_>, rng: &mut Rng) -> Option<Cell> {
        let mut slots = self.slots_in(area, draft);
        let mut rooms = area.rooms;
        if draft.context().world.is_some() {
            // Full grids would make all chunks of a world alike.
            let count = slots.states.bounds().area() as i32;
            let most = rng.between((count + 2) / 3, (count * 3 + 3) / 4);
            rooms = rooms.min(most as usize);
        }
        let way = slots.way_between(&area.ends, rng);
        let mut taken = slots.choose(rooms, way, self.branching, rng);
        if let [_start, rest @ ..] = &mut taken[..] {
            rest.sort_by_key(|slot| slot.y / BAND);
        }
        for &slot in &taken {
            let rect = slots.rect(slot);
            self.build_room(draft, rect, area.zone);
            for other in slots.around(slot, SlotState::Taken) {
                // Each pair of neighbours is linked once.
                if other < slot {
                    draft.require_link(slots.rect(other).center(), rect.center());
                }
            }
        }
        taken.first().map(|&slot| slots.rect(slot).center())
    }

    fn check(&self, limit: &RoomLimit) -> Result<()> {
        limit.require(self.room_size, "grid_room_size", self.given_size)
    }

    fn attaches_prefabs(&self) -> bool {
        true
    }

    fn door_offsets(&self, space: Rect, edge: Side, width: i32) -> Vec<i32> {
        let slots = RoomSlots::centered(space, self.room_size, self.wall);
        let door_offset = |slot: Cell| {
            let door = usual_gate(slots.rect(slot), edge, width, self.is_side_view)
                .span
                .min;
            if edge.is_sideways() { door.y } else { door.x }
        };
        slots.states.bounds().cells().map(door_offset).collect()
    }
}

impl RoomSlots {
    /// As many slots as `space` holds, centred in it. All are blocked at first.
    fn centered(space: Rect, room_size: Cell, wall: i32) -> Self {
        // The pitch includes a wall, which the last room has outside `space`.
        let size = space.size() + Cell::splat(wall);
        let pitch = room_size + Cell::splat(wall);
        let count = Cell::new((size.x / pitch.x).max(0), (size.y / pitch.y).max(0));
        let margin = Cell::new(size.x % pitch.x / 2, size.y % pitch.y / 2);
        let first_room = Rect::new(space.min + margin, room_size);
        Self {
            states: Grid::new(count, SlotState::Blocked),
            first_room,
            pitch,
        }
    }

    /// The slots, shifted so that each of `ends` is as near to the middle of a room as it can be.
    /// They are centred if there are no ends, or if no shift puts each in a room.
    fn around_ends(space: Rect, room_size: Cell, wall: i32, ends: &[Cell]) -> Self {
        if !ends.is_empty()
            && let Some(x) = best_first_room(|cell| cell.x, space, room_size, wall, ends)
            && let Some(y) = best_first_room(|cell| cell.y, space, room_size, wall, ends)
        {
            let corner = Cell::new(x, y);
            let shifted_space = Rect {
                min: corner,
                ..space
            };
            Self {
                first_room: Rect::new(corner, room_size),
                ..Self::centered(shifted_space, room_size, wall)
            }
        } else {
            Self::centered(space, room_size, wall)
        }
    }

    /// The free slots on a random zigzag from the first of `ends` to the last.
    fn way_between(&self, ends: &[Cell], rng: &mut Rng) -> Vec<Cell> {
        let mut way = Vec::new();
        if ends.is_empty() {
            return way;
        }
        let slot_at = |end: Cell| (end - self.first_room.min).divided(self.pitch);
        let mut slot = slot_at(ends[0]);
        let last = slot_at(ends[ends.len() - 1]);
        loop {
            if self.states.get(slot) == Some(SlotState::Free) {
                way.push(slot);
            }
            let gap = last - slot;
            // Frozen: released maps make this draw at the last slot too.
            let is_sideways = rng.below(slot.manhattan(last) as u32) < gap.x.unsigned_abs();
            if slot == last {
                return way;
            }
            if is_sideways {
                slot.x += gap.x.signum();
            } else {
                slot.y += gap.y.signum();
            }
        }
    }

    /// Takes a slot for each room, and returns them in the order taken.
    ///
    /// The slots of `way` are taken first, however many they are. Each further room either sprouts
    /// from a random earlier one, or carries on the walk from the last.
    fn choose(
        &mut self,
        rooms: usize,
        way: Vec<Cell>,
        branching: Ratio,
        rng: &mut Rng,
    ) -> Vec<Cell> {
        let rooms = rooms.max(way.len());
        let mut way = way.into_iter();
        let mut taken = Vec::new();
        // The rooms that the walk can go back to.
        let mut trail = Vec::new();
        // The slots beside any room.
        let mut sprouts = Vec::new();
        // The slots that the walk has avoided, as a last resort.
        let mut passed_over = Vec::new();
        let mut next = way.next().or_else(|| self.middle_free_slot());
        while let Some(slot) = next
            && taken.len() < rooms
        {
            self.states[slot] = SlotState::Taken;
            taken.push(slot);
            trail.push(slot);
            sprouts.extend(self.around(slot, SlotState::Free));

            next = way.next();
            if next.is_none() && rng.chance(branching) {
                next = self.draw(&mut sprouts, |slot| self.touches_one_room(slot), rng);
            }
            if next.is_none() {
                next = self.walk_on(&mut trail, &mut passed_over, rng);
            }
            if next.is_none() {
                next = self.draw(&mut passed_over, |_| true, rng);
            }
        }
        taken
    }

    /// The free slot that is nearest to the middle.
    fn middle_free_slot(&self) -> Option<Cell> {
        let all = self.states.bounds();
        let middle = all.center();
        all.cells()
            .filter(|&slot| self.states[slot] == SlotState::Free)
            .min_by_key(|slot| slot.distance_squared(middle))
    }

    /// Draws random slots out of the list until one is free and `suits`.
    fn draw(
        &self,
        slots: &mut Vec<Cell>,
        suits: impl Fn(Cell) -> bool,
        rng: &mut Rng,
    ) -> Option<Cell> {
        while !slots.is_empty() {
            let slot = slots.swap_remove(rng.index(slots.len()));
            if self.states[slot] == SlotState::Free && suits(slot) {
                return Some(slot);
            }
        }
        None
    }

    /// A free slot beside the newest room of `trail` that still has one. The walk closes a loop
    /// only where it cannot go on otherwise. Slots that would make a solid block of rooms are not
    /// chosen, and go to `passed_over`.
    fn walk_on(
        &self,
        trail: &mut Vec<Cell>,
        passed_over: &mut Vec<Cell>,
        rng: &mut Rng,
    ) -> Option<Cell> {
        while let Some(&last) = trail.last() {
            let (apart, mut touching): (Vec<Cell>, _) = self
                .around(last, SlotState::Free)
                .partition(|&slot| self.touches_one_room(slot));
            passed_over.extend(touching.extract_if(.., |slot| self.completes_a_block(*slot)));
            let choices = if apart.is_empty() { &touching } else { &apart };
            if let Some(slot) = rng.pick(choices) {
                return Some(slot);
            }
            trail.pop();
        }
        None
    }

    /// Whether a room here would be the fourth in a square of 2x2.
    fn completes_a_block(&self, slot: Cell) -> bool {
        let [n, ne, e, se, s, sw, w, nw] = slot
            .ring()
            .map(|other| self.states.get(other) == Some(SlotState::Taken));
        (n && ne && e) || (e && se && s) || (s && sw && w) || (w && nw && n)
    }

    fn touches_one_room(&self, slot: Cell) -> bool {
        self.around(slot, SlotState::Taken).count() == 1
    }

    fn around(&self, slot: Cell, state: SlotState) -> impl Iterator<Item = Cell> {
        slot.neighbors()
            .into_iter()
            .filter(move |&other| self.states.get(other) == Some(state))
    }

    fn rect(&self, slot: Cell) -> Rect {
        self.first_room
            .moved(Cell::new(slot.x * self.pitch.x, slot.y * self.pitch.y))
    }
}

/// Where the first room must begin on one axis, for `ends` to lie nearest to the middles of rooms.
/// `None` if one of them always falls outside the rooms. `along` gives the coordinate on that axis.
fn best_first_room(
    along: fn(Cell) -> i32,
    space: Rect,
    room_size: Cell,
    wall: i32,
    ends: &[Cell],
) -> Option<i32> {
    let low = along(space.min);
    let high = along(space.end);
    let size = along(room_size);
    let pitch = size + wall;
    // The squared distance of an end from the middle of its room, in half cells.
    let off_center = |start: i32, end: i32| {
        let within = (end - start).rem_euclid(pitch);
        let is_in_room = end >= start && within < size && end - within + size <= high;
        is_in_room.then_some((2 * within - size + 1).pow(2))
    };
    let total_off_center =
        |start: i32| -> Option<i32> { ends.iter().map(|&end| off_center(start, along(end))).sum() };
    let (_, start) = (low..low + pitch)
        .filter_map(|start| Some((total_off_center(start)?, start)))
        .min()?;
    Some(start)
}
