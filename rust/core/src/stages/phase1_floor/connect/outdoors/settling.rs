//! Makes the land agree with the floor again, after the stages that know nothing of it.

use std::collections::VecDeque;

use super::network::stops_of;
use super::road_builder::{RoadBuilder, Until};
use crate::draft::{Draft, Land};
use crate::grid::{BitGrid, Cell, Regions};
use crate::recipe::Recipe;

/// What was dug becomes a bridge or dry ground, and what was filled in becomes like what is around
/// it. Then roads are laid to the gates, and to the ways into other zones.
pub(crate) fn settle(draft: &mut Draft, recipe: &Recipe) {
    draft.merge_into_land();
    let Some(mut land) = draft.take_land() else {
        return;
    };

    let floor = draft.floor();
    open_what_was_dug(&mut land, &floor, recipe);
    // A chunk keeps the land that it cannot get to, since another chunk may.
    if draft.context().world.is_none() {
        close_what_was_filled(draft, &mut land, &floor);
        thicken_walls(draft, &mut land, &floor);
        move_ends_to_sites(draft, &land);
        lay_roads_to_ways_out(draft, &mut land, floor, recipe);
    }
    draft.set_land(land);
    draft.protect_land();
}

fn open_what_was_dug(land: &mut Land, floor: &BitGrid, recipe: &Recipe) {
    let dug = floor.shared_with(&land.country).without(&land.walkable());
    for cell in dug.cells() {
        // A lone cell in a corner only joins two floors that touched diagonally.
        let [up, right, down, left] = cell.neighbors().map(|other| floor.has(other));
        let is_lone = !cell.neighbors().iter().any(|&other| dug.has(other));
        let spans_a_gap = (up && down) || (left && right) || !is_lone;
        match land.bridge_at(cell, recipe) {
            Some(bridge) if spans_a_gap => land.put(cell, bridge, recipe),
            _ => land.clear(cell, recipe),
        }
    }
}

fn close_what_was_filled(draft: &Draft, land: &mut Land, floor: &BitGrid) {
    let mut filled = land.walkable().without(floor);
    land.roads.remove(&filled);
    let shore = filled.with_neighbors().shared_with(&land.blocked);
    let mut queue: VecDeque<Cell> = shore.cells().collect();
    while let Some(cell) = queue.pop_front() {
        for next in cell.neighbors() {
            if filled.has(next) && draft.zone_at(next) == draft.zone_at(cell) {
                filled.set(next, false);
                land.blocked.set(next, true);
                land.top[next] = land.top[cell];
                land.ground[next] = land.ground[cell];
                queue.push_back(next);
            }
        }
    }
    land.wall_up(&filled);
}

/// Land with no hedge ends at the theme's walls. Where a passage has left one of those too thin,
/// the sea or mountain behind it gives way.
fn thicken_walls(draft: &Draft, land: &mut Land, floor: &BitGrid) {
    if land.has_hedges || draft.wall_thickness() == 1 {
        return;
    }
    let mut spare = land.blocked.clone();
    for room in draft.rooms().iter().filter(|room| !room.is_clearing()) {
        spare.erase(room.bounds.grown(1));
    }
    for &(cell, _) in draft.mask().iter().flat_map(|mask| &mask.features) {
        spare.set(cell, false);
    }
    let mut open = floor.clone();
    open.add(&land.cells);
    let mut yielded = BitGrid::new(draft.size());
    loop {
        let thin = open.gaps_narrower_than(draft.wall_thickness());
        let in_the_way = thin.with_neighbors().shared_with(&spare);
        if in_the_way.is_empty() {
            // Between two floors, that would only make more thin wall.
            if !thin.overlaps(&yielded) {
                land.give_up(&yielded);
            }
            return;
        }
        yielded.add(&in_the_way);
        open.remove(&in_the_way);
        spare.remove(&in_the_way);
    }
}

/// A gate puts its end where it meets the land, but a site makes a better start or exit.
fn move_ends_to_sites(draft: &mut Draft, land: &Land) {
    let mut ends = draft.fixed_ends();
    for gate in draft
        .map_gates()
        .iter()
        .filter(|gate| gate.is_start || gate.is_exit)
    {
        let index = usize::from(gate.is_exit);
        let Some(end) =
            ends[index].filter(|&end| land.cells.has(end) && !draft.room_floor().has(end))
        else {
            continue;
        };
        let free = draft.rooms().iter().filter(|room| {
            room.is_clearing() && room.prefab.is_none() && !ends.contains(&Some(room.center))
        });
        let nearest = free
            .map(|room| room.center)
            .min_by_key(|center| center.distance_squared(end));
        ends[index] = nearest.or(Some(end));
    }
    draft.fix_ends(ends[0], ends[1]);
}

/// These roads dig nothing, since the floor is final.
fn lay_roads_to_ways_out(draft: &mut Draft, land: &mut Land, mut floor: BitGrid, recipe: &Recipe) {
    let mut mouths = floor.without(&land.country).with_neighbors();
    mouths.keep(&land.walkable());
    for room in draft.rooms() {
        mouths.erase(room.bounds.grown(1));
    }
    let mut outsets: Vec<Cell> = draft
        .map_gates()
        .iter()
        .map(|gate| gate.porch.center())
        .collect();
    if !mouths.is_empty() {
        let groups = Regions::with_diagonals(&mouths).cells();
        outsets.extend(groups.iter().map(|cells| cells[cells.len() / 2]));
    }
    if outsets.is_empty() {
        return;
    }
    for room in draft.rooms().iter().filter(|room| room.prefab.is_some()) {
        for part in room.space() {
            floor.erase(part);
        }
    }
    let stops = stops_of(draft, land);
    let seed = draft.context().seed.named("ways out");
    let mut builder = RoadBuilder::new(draft, land, recipe, floor, seed);
    for outset in outsets {
        if let Some(stop) = stops
            .iter()
            .min_by_key(|stop| stop.center.distance_squared(outset))
        {
            builder.lay(outset, stop.door_towards(outset), Until::AnyRoad);
        }
    }
}
