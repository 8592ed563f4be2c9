//! The stage that places locks and keys.
//!
//! A room's *lead* is its steps from the start less its steps to the exit. The rooms with a lead below
//! any threshold are connected to the start, and the rest to the exit, so rising thresholds give nested
//! parts of the map. A barrier is proposed at each, checked on the cells, and only then built.

mod barrier;
mod thick_wall;
mod thin_wall;

use crate::foundation::{Rng, Warning};
use crate::grid::{BitGrid, Cell, Rect};
use crate::map::{Ends, Lock, RoomId, Rooms};
use crate::recipe::Recipe;
use crate::stages::draft::Draft;
use crate::stages::survey;
use barrier::{Barrier, BarrierBuilder};

const THRESHOLDS_PER_LOCK: usize = 8;

/// A lock's doors, and the floor that is reached after the lock before it and before this one.
struct Section {
    doors: Vec<Cell>,
    floor: BitGrid,
}

#[derive(Clone, Copy)]
pub(crate) struct LockSettings {
    count: usize,
    door_width: i32,
}

impl LockSettings {
    pub(crate) fn of(recipe: &Recipe) -> Self {
        Self {
            count: recipe.lock_count as usize,
            door_width: recipe.passage_width(),
        }
    }
}

/// Builds the locks that fit, and surveys `rooms` again if there are any.
pub(crate) fn place(
    draft: &mut Draft,
    rooms: &mut Rooms,
    ends: Ends,
    settings: LockSettings,
) -> Vec<Lock> {
    let sections = build_barriers(draft, rooms, ends, settings);
    if sections.len() < settings.count {
        draft.warnings.push(Warning::TooFewLocks {
            made: sections.len(),
            wanted: settings.count,
        });
    }
    if !sections.is_empty() {
        // No chamber may lie on both sides of a new wall.
        *rooms = survey::find_rooms(draft, &[ends.start, ends.exit]);
        survey::trace_paths(rooms, ends);
    }
    let rng = &mut draft.context.seed.named("keys").rng();
    sections
        .into_iter()
        .map(|section| place_key(section, rooms, ends, rng))
        .collect()
}

/// Organic floor may be narrowed for the barriers' doors.
fn build_barriers(
    draft: &mut Draft,
    rooms: &Rooms,
    ends: Ends,
    settings: LockSettings,
) -> Vec<Section> {
    let (Some(&start), Some(&exit), 1..) = (
        rooms.main_path.first(),
        rooms.main_path.last(),
        settings.count,
    ) else {
        return Vec::new();
    };
    let from_start = rooms.steps_from(start);
    let to_exit = rooms.steps_from(exit);
    let steps = from_start[exit.index()];
    let count = steps.min(settings.count as i32);
    let mut builder = BarrierBuilder::new(draft, ends, settings.door_width);
    let mut sections = Vec::new();
    let mut first_free = 0;
    for lock in 0..count {
        // Each step of the main path raises the lead by 2, so it offers two thresholds.
        let ideal = (lock + 1) * steps / (count + 1);
        let last_that_leaves_room = steps - (count - lock);
        let mut thresholds: Vec<i32> = (2 * first_free..2 * steps).collect();
        thresholds.sort_by_key(|threshold| {
            (
                threshold / 2 > last_that_leaves_room,
                (threshold / 2 - ideal).abs(),
            )
        });
        let built = thresholds
            .into_iter()
            .take(THRESHOLDS_PER_LOCK)
            .find_map(|threshold| {
                let is_behind =
                    |id: RoomId| from_start[id.index()] - to_exit[id.index()] + steps > threshold;
                Some((
                    threshold / 2,
                    builder.propose(draft, &cells_behind(rooms, draft.size(), is_behind))?,
                ))
            });
        let Some((step, barrier)) = built else {
            continue;
        };
        first_free = step + 1;
        let Barrier {
            doors, key_floor, ..
        } = builder.build(draft, barrier);
        sections.push(Section {
            doors: doors.cells().collect(),
            floor: key_floor,
        });
    }
    sections
}

fn cells_behind(rooms: &Rooms, size: Cell, is_behind: impl Fn(RoomId) -> bool) -> BitGrid {
    // A corridor takes the side that puts the barrier in a built room's doorway, where it can.
    let corridor_is_behind = |corridor: usize| {
        let touching = || {
            rooms
                .graph
                .neighbors(corridor)
                .filter_map(|place| rooms.room_of(place))
        };
        let has_chamber = touching().any(|id| rooms[id].is_chamber);
        touching()
            .filter(|&id| rooms[id].is_chamber == has_chamber)
            .all(&is_behind)
    };
    let place_is_behind = |place| {
        rooms
            .room_of(place)
            .map_or_else(|| corridor_is_behind(place), &is_behind)
    };
    let sides: Vec<bool> = (0..rooms.graph.node_count()).map(place_is_behind).collect();
    let mut behind = BitGrid::new(size);
    rooms
        .places
        .all()
        .iter()
        .filter(|run| sides[run.label as usize])
        .for_each(|run| behind.fill_run(*run));
    behind
}

/// Puts a lock's key in its section: off the main path if possible, and best of all in a dead end.
fn place_key(Section { doors, floor }: Section, rooms: &Rooms, ends: Ends, rng: &mut Rng) -> Lock {
    let mut candidates: Vec<RoomId> = rooms
        .ids()
        .filter(|&id| floor.has(rooms[id].center))
        .collect();
    if candidates.is_empty() {
        // A wide body may get to only a part of a chamber.
        candidates.extend(floor.cells().find_map(|cell| rooms.id_at(cell)));
    }
    rng.shuffle(&mut candidates);
    let rank = |&id: &RoomId| {
        (
            rooms[id].center == ends.start,
            rooms[id].on_main_path,
            !rooms[id].is_dead_end(),
        )
    };
    let id = candidates
        .into_iter()
        .min_by_key(rank)
        .expect("a barrier is built only behind a room");
    Lock {
        doors,
        key: key_cell(rooms, id, &floor, ends, rng),
        is_shortcut: false,
    }
}

/// The best cell of the room for a key, which is on `floor` if any is.
pub(crate) fn key_cell(
    rooms: &Rooms,
    id: RoomId,
    floor: &BitGrid,
    ends: Ends,
    rng: &mut Rng,
) -> Cell {
    let mut cells: Vec<Cell> = rooms.cells(id).collect();
    rng.shuffle(&mut cells);
    let rank = |&cell: &Cell| {
        (
            !floor.has(cell),
            cell == ends.start,
            key_penalties(rooms, id, cell),
        )
    };
    cells
        .into_iter()
        .min_by_key(rank)
        .expect("every room has floor")
}

/// The drawbacks of a key on this cell of a room, worst first. Centres and markers are for spawn rules.
fn key_penalties(rooms: &Rooms, id: RoomId, cell: Cell) -> [bool; 5] {
    let room = &rooms[id];
    let is_marked = room
        .prefab
        .iter()
        .flat_map(|placed| &placed.markers)
        .any(|marker| marker.cell == cell);
    [
        cell == room.center,
        is_marked,
        rooms.is_threshold(cell),
        // In a corner or a crack a key is easy to miss.
        cell.ring()
            .into_iter()
            .any(|other| rooms.id_at(other) != Some(id)),
        Rect::of_cell(room.center).grown(2).contains(cell),
    ]
}
