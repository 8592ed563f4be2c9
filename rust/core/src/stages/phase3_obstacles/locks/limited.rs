//! Changes a barrier until it keeps to `lock_doorways` and `lock_sides`.
//!
//! Doorways that it may not have are walled up. If none is left, a new one is dug.

use super::barrier::{Barrier, BarrierBuilder};
use super::cut::Cut;
use super::new_way::{NewWay, WayFinder};
use super::wall_up::{Passing, without_doorways};
use crate::draft::Draft;
use crate::grid::{BitGrid, Rect, Regions, Side};
use crate::recipe::LockLimits;
use crate::search::{connected_parts, walking};

/// How many choices of old doorways are checked, and how many new ways of each width.
const CHOICES: usize = 4;
/// A new way stays this many cells from the doorways that it replaces, or more for wide ones.
const REACH: i32 = 32;

/// What may be dug where no doorway faces an allowed side.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Digs {
    Straight,
    Winding,
}

struct Limiter<'a> {
    builder: &'a BarrierBuilder,
    draft: &'a Draft,
    limits: LockLimits,
    /// The floor once the unlimited barrier is built.
    floor: BitGrid,
    /// The part of that floor which the exit is in.
    behind: BitGrid,
    /// The ways into that part. Any other part behind the barrier stays open to the front.
    doorways: Vec<Passing>,
}

/// A barrier in the place of `unlimited` that keeps to the limits, if one can be built.
pub(super) fn limit(
    builder: &BarrierBuilder,
    draft: &Draft,
    unlimited: Barrier,
    limits: LockLimits,
    digs: Digs,
) -> Option<Barrier> {
    let floor = unlimited.floor_after(draft);
    let open = floor.without(&unlimited.doors);
    let behind = connected_parts(&walking(&open)).around(builder.ends.exit, draft.size());
    let doors = Regions::of(&unlimited.doors).cells();
    let doorways = doors
        .into_iter()
        .filter_map(Rect::around)
        .filter_map(|door| {
            let leads_behind = |way: &Side| behind.any_in(door.beside(*way));
            let way = Side::ALL.into_iter().find(leads_behind)?;
            Some(Passing { door, way })
        })
        .collect();
    let limiter = Limiter {
        builder,
        draft,
        limits,
        floor,
        behind,
        doorways,
    };
    limiter
        .with_old_doorways()
        .or_else(|| limiter.with_new_way(digs))
}

impl Limiter<'_> {
    fn with_old_doorways(&self) -> Option<Barrier> {
        let (allowed, forbidden): (Vec<Passing>, Vec<Passing>) = self
            .doorways
            .iter()
            .partition(|doorway| self.limits.allows(doorway.way));
        allowed
            .chunks(self.limits.doorways)
            .take(CHOICES)
            .find_map(|chosen| {
                let mut doors = BitGrid::new(self.draft.size());
                for doorway in chosen {
                    doors.fill(doorway.door);
                }
                let mut unwanted = forbidden.clone();
                unwanted.extend(allowed.iter().filter(|other| !doors.any_in(other.door)));
                let mut kept = doors.clone();
                kept.add(&self.builder.settled);
                let floor = without_doorways(self.draft, &self.floor, &unwanted, &kept);
                self.check(&floor, doors, BitGrid::new(self.draft.size()))
            })
    }

    fn with_new_way(&self, digs: Digs) -> Option<Barrier> {
        let draft = self.draft;
        let floor = without_doorways(draft, &self.floor, &self.doorways, &self.builder.settled);
        let behind = floor.shared_with(&self.behind);
        let front = floor.without(&behind).without(&self.builder.passed);
        let mut open = floor.clone();
        if let Some(lakes) = draft.fixed_lakes() {
            open.add(lakes);
        }
        let diggable = self.diggable_rock(&open);
        (draft.body_size()..=self.builder.door_width)
            .rev()
            .find_map(|width| {
                let finder = WayFinder {
                    draft,
                    limits: self.limits,
                    open: &open,
                    diggable: &diggable,
                    front: &front,
                    behind: &behind,
                    width,
                };
                let mut ways = finder.straight_ways();
                ways.truncate(CHOICES);
                if digs == Digs::Winding {
                    ways.extend(finder.winding_ways());
                }
                ways.iter()
                    .find_map(|way| self.with_way(&floor, &diggable, way))
            })
    }

    /// The rock near the old doorways, but for that of prefabs, sketches, other doors and earlier
    /// sections.
    fn diggable_rock(&self, open: &BitGrid) -> BitGrid {
        let draft = self.draft;
        let reach = REACH + 2 * (draft.wall_thickness() + self.builder.door_width);
        let mut rock = BitGrid::new(draft.size());
        for doorway in &self.doorways {
            let near = doorway.door.grown(reach);
            rock.fill(near.intersection(draft.context().inner));
        }
        for room in draft.rooms() {
            if room.prefab.is_some() || room.dead_end {
                rock.erase(room.bounds);
            }
        }
        rock.remove(open);
        rock.remove(&draft.unchangeable_cells());
        rock.remove(&self.builder.settled.dilated());
        rock.remove(&self.builder.doorways.shared_with(open).dilated());
        rock
    }

    fn with_way(&self, floor: &BitGrid, diggable: &BitGrid, way: &NewWay) -> Option<Barrier> {
        let mut tunnel = BitGrid::new(floor.size());
        for &part in &way.parts {
            tunnel.fill(part);
        }
        let mut doors = BitGrid::new(floor.size());
        doors.fill(way.door);
        let mut floor = floor.clone();
        let thickness = self.draft.wall_thickness();
        for &alcove in way.alcoves.iter().flatten() {
            floor.fill(alcove);
            // The rock that an alcove leaves too thin goes with it.
            let mut thin = floor.gaps_narrower_than(thickness).shared_with(diggable);
            thin.keep(&BitGrid::filled(floor.size(), alcove.grown(thickness)));
            floor.add(&thin.without(self.draft.keep_out()));
        }
        let mut barrier = self.check(&floor, doors, tunnel)?;
        barrier.doorless_end = way.doorless_end;
        Some(barrier)
    }

    /// The barrier that leaves `floor` and `tunnel` to walk on, unless it would leak or do harm.
    fn check(&self, floor: &BitGrid, doors: BitGrid, tunnel: BitGrid) -> Option<Barrier> {
        let draft = self.draft;
        let mut floor = floor.clone();
        floor.add(&tunnel);
        let thickness = draft.wall_thickness();
        let thin_rock = floor.gaps_narrower_than(thickness);
        let old_floor = draft.floor();
        let thin_before = old_floor.gaps_narrower_than(thickness);
        let new_pinches = floor.pinches().without(&self.floor.pinches());
        if !thin_rock.without(&thin_before).is_empty() || !new_pinches.is_empty() {
            return None;
        }
        let mut reworked = self.floor.without(&floor);
        // No door may be left to open on a new wall.
        let doorways = self.builder.doorways.shared_with(&floor).without(&tunnel);
        if reworked.with_neighbors().overlaps(&doorways) {
            return None;
        }
        reworked.add(&tunnel);
        let cut = Cut {
            walls: old_floor.without(&floor),
            dug: floor.without(&old_floor),
            doors,
        };
        let mut barrier = self.builder.check(draft, old_floor, cut, Some(&reworked))?;
        barrier.tunnel = Some(tunnel);
        Some(barrier)
    }
}
