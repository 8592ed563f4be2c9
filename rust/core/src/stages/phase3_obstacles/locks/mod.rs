//! The stage that places locks and keys.
//!
//! A room's *lead* is its steps from the start less its steps to the exit. The rooms with a lead
//! below any threshold are connected to the start, and the rest to the exit, so rising thresholds
//! give nested parts of the map. A barrier is proposed at each, checked on the cells, and only then
//! built.

mod barrier;
mod cut;
mod keys;
mod thick_wall;
mod thin_wall;

use crate::draft::Draft;
use crate::foundation::Warning;
use crate::grid::{BitGrid, Cell};
use crate::map::{Ends, Lock, RoomId, Rooms};
use crate::recipe::Recipe;
use crate::stages::flow::PlannedLocks;
use crate::stages::survey::{Survey, find_rooms, trace_paths};
use barrier::BarrierBuilder;

/// How many thresholds are tried before a lock is given up.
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

/// Builds the locks that fit, and brings the survey's rooms up to date.
pub(crate) fn place(draft: &mut Draft, survey: &mut Survey, settings: LockSettings) -> Vec<Lock> {
    let Some(ends) = survey.ends else {
        return Vec::new();
    };
    let sections = build_barriers(draft, &survey.rooms, ends, settings);
    if sections.len() < settings.count {
        draft.warn(Warning::TooFewLocks {
            made: sections.len(),
            wanted: settings.count,
        });
    }
    if !sections.is_empty() {
        // No chamber may lie on both sides of a new wall.
        survey.rooms = find_rooms(draft, &[ends.start, ends.exit]);
        trace_paths(&mut survey.rooms, ends);
    }
    let rng = &mut draft.context().seed.named("keys").rng();
    let mut locks = Vec::new();
    for section in sections {
        let key = keys::key_in_section(&section.floor, &survey.rooms, ends, rng);
        locks.push(Lock {
            doors: section.doors,
            key,
            is_shortcut: false,
        });
    }
    locks
}

/// Gives the locks of a flow their keys. They need no walls, and the shortcuts come last.
pub(crate) fn place_planned(draft: &Draft, survey: &Survey, planned: PlannedLocks) -> Vec<Lock> {
    let Some(ends) = survey.ends else {
        return Vec::new();
    };
    if planned.keyed.is_empty() {
        return planned.shortcuts;
    }
    let mut free = draft.floor_in_reach();
    free.set(ends.start, false);
    free.set(ends.exit, false);
    for shortcut in &planned.shortcuts {
        free.set(shortcut.key, false);
    }
    let rng = &mut draft.context().seed.named("keys").rng();
    let mut locks = Vec::new();
    for (doors, key_room) in planned.keyed {
        let key = keys::key_cell(&survey.rooms, key_room, &free, ends, rng);
        free.set(key, false);
        locks.push(Lock {
            doors,
            key,
            is_shortcut: false,
        });
    }
    locks.extend(planned.shortcuts);
    locks
}

/// Builds the barriers that fit, evenly spaced along the main path. They may narrow organic floor.
fn build_barriers(
    draft: &mut Draft,
    rooms: &Rooms,
    ends: Ends,
    settings: LockSettings,
) -> Vec<Section> {
    if settings.count == 0 || rooms.main_path.is_empty() {
        return Vec::new();
    }
    let start = rooms.main_path[0];
    let exit = rooms.main_path[rooms.main_path.len() - 1];
    let from_start = rooms.steps_from(start);
    let to_exit = rooms.steps_from(exit);
    let steps = from_start[exit.index()];
    let count = steps.min(settings.count as i32);
    let mut builder = BarrierBuilder::new(draft, ends, settings.door_width);
    let mut sections = Vec::new();
    let mut first_free_step = 0;
    for lock in 0..count {
        // Each step of the main path raises the lead by 2, so it offers two thresholds. They count
        // from the start's own lead, which is `-steps`.
        let mut thresholds: Vec<i32> = (2 * first_free_step..2 * steps).collect();
        let ideal_step = (lock + 1) * steps / (count + 1);
        let last_step_that_leaves_room = steps - (count - lock);
        thresholds.sort_by_key(|threshold| {
            let step = threshold / 2;
            (step > last_step_that_leaves_room, (step - ideal_step).abs())
        });
        for threshold in thresholds.into_iter().take(THRESHOLDS_PER_LOCK) {
            let is_behind = |id: RoomId| {
                let lead = from_start[id.index()] - to_exit[id.index()];
                lead + steps > threshold
            };
            let behind = cells_behind(rooms, draft.size(), is_behind);
            if let Some(barrier) = builder.propose(draft, &behind) {
                builder.build(draft, &barrier);
                sections.push(Section {
                    doors: barrier.doors.cells().collect(),
                    floor: barrier.key_floor,
                });
                first_free_step = threshold / 2 + 1;
                break;
            }
        }
    }
    sections
}

/// The floor on the exit's side of a barrier, given the rooms that are on that side.
fn cells_behind(rooms: &Rooms, size: Cell, is_behind: impl Fn(RoomId) -> bool) -> BitGrid {
    let is_place_behind: Vec<bool> = (0..rooms.graph.node_count())
        .map(|place| match rooms.room_of(place) {
            Some(id) => is_behind(id),
            None => is_corridor_behind(rooms, place, &is_behind),
        })
        .collect();
    let mut behind = BitGrid::new(size);
    for &run in rooms.places.all() {
        if is_place_behind[run.label as usize] {
            behind.fill_run(run);
        }
    }
    behind
}

/// A corridor is behind if all its rooms are. If it touches chambers, only those count, which puts
/// the barrier in a built room's doorway where that is possible.
fn is_corridor_behind(rooms: &Rooms, corridor: usize, is_behind: impl Fn(RoomId) -> bool) -> bool {
    let touching_rooms = || {
        rooms
            .graph
            .neighbors(corridor)
            .filter_map(|place| rooms.room_of(place))
    };
    let has_chamber = touching_rooms().any(|id| rooms[id].is_chamber);
    touching_rooms()
        .filter(|&id| rooms[id].is_chamber == has_chamber)
        .all(is_behind)
}
