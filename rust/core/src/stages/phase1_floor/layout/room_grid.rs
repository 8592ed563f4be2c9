//! The layout of `ALGORITHM_ROOM_GRID`: equal rooms wall to wall, with a door between any two neighbours.

use super::{Layout, RoomLimit, ZoneArea};
use crate::draft::{Draft, DraftRoom, FloorKind, Joining, middle_gate};
use crate::foundation::{Ratio, Result, Rng};
use crate::grid::{Cell, Grid, Rect, Side};
use crate::recipe::Recipe;

/// Rooms are built in bands of so many rows of slots, so that a large map is not visited at random.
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
    /// `grid_room_size` as it was set, and raised to `body_size`.
    given_size: Cell,
    room_size: Cell,
    wall: i32,
    branching: Ratio,
    door_width: i32,
}

impl RoomGrid {
    pub(super) fn of(recipe: &Recipe) -> Self {
        let Recipe {
            grid_room_size: given_size,
            wall_thickness: wall,
            body_size,
            ..
        } = *recipe;
        let room_size = Cell::new(given_size.x.max(body_size), given_size.y.max(body_size));
        Self {
            given_size,
            room_size,
            wall,
            branching: recipe.grid_branching,
            door_width: recipe.passage_width(),
        }
    }
}

impl Layout for RoomGrid {
    /// The start is the centre of the first room.
    fn fill(&self, draft: &mut Draft, area: &ZoneArea, rng: &mut Rng) -> Option<Cell> {
        let space = area.bounds.intersection(draft.context().room_area);
        let mut slots = RoomSlots::around_ends(space, self.room_size, self.wall, &area.ends);
        for slot in slots.states.bounds().cells() {
            if area.has_space(
                draft,
                slots.rect(slot),
                draft.min_widths().room_gap(draft.body_size()),
            ) {
                slots.states[slot] = SlotState::Free;
            }
        }
        // Full grids would make all chunks of a world alike.
        let count = slots.states.bounds().area() as i32;
        let most = draft
            .context()
            .world
            .map(|_| rng.between((count + 2) / 3, (count * 3 + 3) / 4) as usize);
        let way = slots.way_between(&area.ends, rng);
        let mut taken = slots.choose(
            area.rooms.min(most.unwrap_or(usize::MAX)),
            way,
            self.branching,
            rng,
        );
        if let [_start, rest @ ..] = &mut taken[..] {
            rest.sort_by_key(|slot| slot.y / BAND);
        }
        for &slot in &taken {
            let rect = slots.rect(slot);
            draft.dig(FloorKind::Room, rect);
            let gates = Side::ALL
                .map(|side| middle_gate(rect, side, self.door_width))
                .into();
            let room = DraftRoom::new(
                rect,
                self.wall,
                rect.center(),
                area.zone,
                Joining::SharedWalls,
            );
            draft.add_room(DraftRoom {
                gates: Some(gates),
                ..room
            });
            let earlier = slots
                .around(slot, SlotState::Taken)
                .filter(|&other| other < slot);
            for other in earlier {
                draft.require_link(slots.rect(other).center(), rect.center());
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
        let doors = slots
            .states
            .bounds()
            .cells()
            .map(|slot| middle_gate(slots.rect(slot), edge, width).span);
        doors
            .map(|door| {
                if edge.is_sideways() {
                    door.min.y
                } else {
                    door.min.x
                }
            })
            .collect()
    }
}

impl RoomSlots {
    /// As many slots as `space` holds, centred in it. All are blocked at first.
    fn centered(space: Rect, room_size: Cell, wall: i32) -> Self {
        let rect = space.size() + Cell::splat(wall);
        let pitch = room_size + Cell::splat(wall);
        let count = Cell::new((rect.x / pitch.x).max(0), (rect.y / pitch.y).max(0));
        let first_room = Rect::new(
            space.min + Cell::new(rect.x % pitch.x / 2, rect.y % pitch.y / 2),
            room_size,
        );
        Self {
            states: Grid::new(count, SlotState::Blocked),
            first_room,
            pitch,
        }
    }

    /// The lattice, shifted so that each of `ends` is as near to the middle of a room as it can be.
    fn around_ends(space: Rect, room_size: Cell, wall: i32, ends: &[Cell]) -> Self {
        let best_start = |turn: fn(Cell) -> Cell| {
            let low = turn(space.min).x;
            let high = turn(space.end).x;
            let size = turn(room_size).x;
            let off_center = |start: i32, end: Cell| {
                let within = (turn(end).x - start).rem_euclid(size + wall);
                let is_inside =
                    turn(end).x >= start && within < size && turn(end).x - within + size <= high;
                is_inside.then_some((2 * within - size + 1).pow(2))
            };
            let total = |start| {
                ends.iter()
                    .map(|&end| off_center(start, end))
                    .sum::<Option<i32>>()
            };
            (low..low + size + wall)
                .filter_map(|start| Some((total(start)?, start)))
                .min()
                .map(|best| best.1)
        };
        let starts = best_start(|cell| cell)
            .zip(best_start(Cell::transposed))
            .filter(|_| !ends.is_empty());
        let Some((x, y)) = starts else {
            return Self::centered(space, room_size, wall);
        };
        let slots = Self::centered(
            Rect {
                min: Cell::new(x, y),
                ..space
            },
            room_size,
            wall,
        );
        Self {
            first_room: Rect::new(Cell::new(x, y), room_size),
            ..slots
        }
    }

    /// The free slots on a random staircase from the first of `ends` to the last.
    fn way_between(&self, ends: &[Cell], rng: &mut Rng) -> Vec<Cell> {
        let slot_at = |&end: &Cell| (end - self.first_room.min).divided(self.pitch);
        let first = ends.first().map(slot_at);
        let last = ends.last().map(slot_at).unwrap_or_default();
        let step = |&slot: &Cell| {
            let gap = last - slot;
            let is_sideways = rng.below(slot.manhattan(last) as u32) < gap.x.unsigned_abs();
            (slot != last).then(|| {
                slot + if is_sideways {
                    Cell::new(gap.x.signum(), 0)
                } else {
                    Cell::new(0, gap.y.signum())
                }
            })
        };
        std::iter::successors(first, step)
            .filter(|&slot| self.states.get(slot) == Some(SlotState::Free))
            .collect()
    }

    /// The slots of `way` are taken first, however many they are.
    /// Each new room either sprouts from a random earlier one, or carries on the walk from the last.
    fn choose(
        &mut self,
        rooms: usize,
        way: Vec<Cell>,
        branching: Ratio,
        rng: &mut Rng,
    ) -> Vec<Cell> {
        let rooms = rooms.max(way.len());
        let mut way = way.into_iter();
        let middle = self.states.bounds().center();
        let free = self
            .states
            .bounds()
            .cells()
            .filter(|&slot| self.states[slot] == SlotState::Free);
        let mut next = way
            .next()
            .or_else(|| free.min_by_key(|slot| slot.distance_squared(middle)));
        let [mut taken, mut trail, mut sprouts, mut passed_over] = [const { Vec::new() }; 4];
        while let Some(slot) = next.filter(|_| taken.len() < rooms) {
            self.states[slot] = SlotState::Taken;
            taken.push(slot);
            trail.push(slot);
            sprouts.extend(self.around(slot, SlotState::Free));
            let is_apart = |slot| self.touches_one_room(slot);
            next = way.next().or_else(|| {
                rng.chance(branching)
                    .then(|| self.draw(&mut sprouts, is_apart, rng))?
            });
            next = next.or_else(|| self.walk_on(&mut trail, &mut passed_over, rng));
            next = next.or_else(|| self.draw(&mut passed_over, |_| true, rng));
        }
        taken
    }

    /// Draws slots out of the list until one is free and `suits`.
    fn draw(
        &self,
        slots: &mut Vec<Cell>,
        suits: impl Fn(Cell) -> bool,
        rng: &mut Rng,
    ) -> Option<Cell> {
        let drawn = || (!slots.is_empty()).then(|| slots.swap_remove(rng.index(slots.len())));
        std::iter::from_fn(drawn).find(|&slot| self.states[slot] == SlotState::Free && suits(slot))
    }

    /// A slot beside the newest room that still has one. It closes a loop only where it cannot go on
    /// otherwise, and leaves the slots that would make a solid block in `passed_over`.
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
            if let Some(slot) = rng.pick(if apart.is_empty() { &touching } else { &apart }) {
                return Some(slot);
            }
            trail.pop();
        }
        None
    }

    /// Whether a room here would be the fourth in a square of 2x2.
    fn completes_a_block(&self, slot: Cell) -> bool {
        let taken = slot
            .ring()
            .map(|other| self.states.get(other) == Some(SlotState::Taken));
        (0..8)
            .step_by(2)
            .any(|side| (side..side + 3).all(|around| taken[around % 8]))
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
