//! The stage that places locks and keys.
//!
//! A room's *lead* is its steps from the start less its steps to the exit. The rooms with a lead
//! below any threshold are connected to the start, and the rest to the exit, so rising thresholds
//! give nested parts of the map. A barrier is proposed at each, checked on the cells, and only then
//! built.

mod barrier;
mod cut;
mod keys;
mod leads;
mod limited;
mod narrows;
mod new_way;
mod thick_wall;
mod thin_wall;
mod wall_up;

use crate::draft::Draft;
use crate::foundation::Warning;
use crate::grid::{BitGrid, Cell};
use crate::map::{Ends, Lock, RoomId, Rooms};
use crate::recipe::{LockLimits, Recipe};
use crate::stages::flow::PlannedLocks;
use crate::stages::survey::{Survey, find_rooms, find_rooms_and_stretches, trace_paths};
use barrier::{Barrier, BarrierBuilder};
use leads::Leads;
use limited::Digs;
use narrows::Narrows;

/// How many thresholds are tried before a lock is given up.
const THRESHOLDS_PER_LOCK: usize = 8;
/// How many thresholds a limited lock tries with each kind of digging. A winding corridor changes
/// the map most, so it comes last.
const LIMITED_TRIES: [(Digs, usize); 2] = [(Digs::Straight, 4), (Digs::Winding, 16)];

/// A lock's doors, and the floor that is reached after the lock before it and before this one.
struct Section {
    doors: Vec<Cell>,
    floor: BitGrid,
}

impl Section {
    fn before(barrier: Barrier) -> Self {
        Self {
            doors: barrier.doors.cells().collect(),
            floor: barrier.key_floor,
        }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct LockSettings {
    count: usize,
    door_width: i32,
    limits: LockLimits,
}

impl LockSettings {
    pub(crate) fn of(recipe: &Recipe) -> Self {
        Self {
            count: recipe.lock_count as usize,
            door_width: recipe.passage_width(),
            limits: LockLimits::of(recipe),
        }
    }
}

/// Builds the locks that fit, and brings the survey's rooms up to date.
pub(crate) fn place(draft: &mut Draft, survey: &mut Survey, settings: LockSettings) -> Vec<Lock> {
    let Some(ends) = survey.ends else {
        return Vec::new();
    };
    let sections = if draft.land().is_some() {
        build_barriers_in_narrows(draft, &survey.rooms, ends, settings)
    } else if settings.limits.limits_anything() {
        build_limited_barriers(draft, &survey.rooms, ends, settings)
    } else {
        build_barriers(draft, &survey.rooms, ends, settings)
    };
    if sections.len() < settings.count {
        draft.warn(Warning::TooFewLocks {
            made: sections.len(),
            wanted: settings.count,
        });
    }
    if !sections.is_empty() {
        // No chamber may lie on both sides of a new wall.
        survey.rooms = rooms_now(draft, ends);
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
pub(crate) fn place_planned(
    draft: &mut Draft,
    survey: &Survey,
    planned: PlannedLocks,
) -> Vec<Lock> {
    let Some(ends) = survey.ends else {
        return Vec::new();
    };
    if planned.on_other_sides > 0 {
        draft.warn(Warning::LocksOnOtherSides(planned.on_other_sides));
    }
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
    let leads = Leads::of(rooms);
    let steps = leads.steps;
    let count = steps.min(settings.count as i32);
    let mut builder = BarrierBuilder::new(draft, ends, settings.door_width);
    let mut sections = Vec::new();
    let mut first_free_step = 0;
    for lock in 0..count {
        let ideal_step = (lock + 1) * steps / (count + 1);
        let thresholds = leads.thresholds(first_free_step, ideal_step, count - lock);
        for threshold in thresholds.into_iter().take(THRESHOLDS_PER_LOCK) {
            let behind = leads.cells_behind(threshold, draft.size());
            if let Some(barrier) = builder.propose(draft, &behind) {
                builder.build(draft, &barrier);
                sections.push(Section::before(barrier));
                first_free_step = threshold / 2 + 1;
                break;
            }
        }
    }
    sections
}

/// Like [`build_barriers`], for a map with outdoors. Each lock takes the narrowest place on its
/// share of the main path, or on a later one.
fn build_barriers_in_narrows(
    draft: &mut Draft,
    rooms: &Rooms,
    ends: Ends,
    settings: LockSettings,
) -> Vec<Section> {
    let path: Vec<Cell> = rooms.main_path.iter().map(|&id| rooms[id].center).collect();
    let mut builder = BarrierBuilder::new(draft, ends, settings.door_width);
    let mut sections = Vec::new();
    while sections.len() < settings.count {
        // The first room that is not passed yet must hold the key.
        let first = path
            .iter()
            .rposition(|&cell| builder.passed.has(cell))
            .map_or(0, |last| last + 1);
        let steps = path.len().saturating_sub(first + 1);
        let share = steps.div_ceil(settings.count - sections.len());
        let places = find_rooms_and_stretches(draft, &[]);
        let is_clearing = |place: u32| {
            draft
                .rooms()
                .get(place as usize)
                .is_some_and(|it| it.is_clearing())
        };
        // Each pair is the last step before the lock and the first one after it.
        let stretches = [
            (share / 2, share),
            (0, share),
            (steps / 2, steps),
            (0, steps),
        ];
        let barrier = stretches
            .into_iter()
            .filter(|_| steps > 0)
            .find_map(|(near, far)| {
                let narrows = Narrows::new(&places, is_clearing);
                let behind =
                    narrows.behind(&path[..=first + near], &path[first + far..], draft.size())?;
                let barrier = builder.propose(draft, &behind)?;
                if settings.limits.limits_anything() {
                    limited::limit(&builder, draft, barrier, settings.limits, Digs::Straight)
                } else {
                    Some(barrier)
                }
            });
        let Some(barrier) = barrier else { break };
        builder.build(draft, &barrier);
        sections.push(Section::before(barrier));
    }
    sections
}

/// Like [`build_barriers`]. A limited lock changes the ways between the rooms, so they are found
/// anew after each.
fn build_limited_barriers(
    draft: &mut Draft,
    rooms: &Rooms,
    ends: Ends,
    settings: LockSettings,
) -> Vec<Section> {
    let mut builder = BarrierBuilder::new(draft, ends, settings.door_width);
    let mut sections = Vec::new();
    let mut revised = None;
    while sections.len() < settings.count {
        let rooms = revised.as_ref().unwrap_or(rooms);
        let wanted = (settings.count - sections.len()) as i32;
        let Some(barrier) = next_limited_barrier(&builder, draft, rooms, wanted, settings.limits)
        else {
            break;
        };
        builder.build(draft, &barrier);
        sections.push(Section::before(barrier));
        revised = Some(rooms_now(draft, ends));
    }
    sections
}

/// The first of the `wanted` barriers that are still to be built.
fn next_limited_barrier(
    builder: &BarrierBuilder,
    draft: &Draft,
    rooms: &Rooms,
    wanted: i32,
    limits: LockLimits,
) -> Option<Barrier> {
    if rooms.main_path.is_empty() {
        return None;
    }
    let leads = Leads::of(rooms);
    let is_passed = |&&id: &&RoomId| builder.passed.has(rooms[id].center);
    let first_free_step = rooms.main_path.iter().take_while(is_passed).count() as i32;
    let free_steps = leads.steps - first_free_step;
    let count = wanted.min(free_steps.max(1));
    let ideal_step = first_free_step + (free_steps - 1) / (count + 1);
    let thresholds = leads.thresholds(first_free_step, ideal_step, count);
    for (digs, tries) in LIMITED_TRIES {
        for &threshold in thresholds.iter().take(tries) {
            // Rather than take the step of a later lock, this one gets a winding corridor.
            if digs == Digs::Straight && threshold / 2 > leads.steps - count {
                break;
            }
            let behind = leads.cells_behind(threshold, draft.size());
            if let Some(unlimited) = builder.propose(draft, &behind)
                && let Some(barrier) = limited::limit(builder, draft, unlimited, limits, digs)
            {
                return Some(barrier);
            }
        }
    }
    None
}

fn rooms_now(draft: &Draft, ends: Ends) -> Rooms {
    let mut rooms = find_rooms(draft, &[ends.start, ends.exit]);
    trace_paths(&mut rooms, ends);
    rooms
}
