//! The stage that joins everything that the layouts and prefabs made into one region.

mod brush_search;
mod corridors;
mod detour;
mod forms;
mod lanes;
mod links;
mod loops;
pub(crate) mod outdoors;
mod pinches;
mod route;
mod settings;
mod thin_walls;
mod tunnel_carver;
mod tunnel_search;
mod tunnels;

use petgraph::unionfind::UnionFind;

use crate::draft::{Draft, FloorKind, Joining};
use crate::foundation::{Seed, Warning};
use crate::grid::{BitGrid, Rect};
use crate::stages::Observer;
use crate::stages::layout::ZoneLayout;
use corridors::{LinkPriority, Router};
use links::Link;
pub(crate) use settings::ConnectSettings;
pub(crate) use tunnel_search::tunnels_between;

/// Corridors are dug in bands of so many rows, so that the work on a large map stays in the
/// processor's cache.
/// Frozen: the order of digging shapes released maps.
const BAND: i32 = 128;

pub(crate) fn connect(
    draft: &mut Draft,
    zones: &[ZoneLayout],
    settings: ConnectSettings,
    seed: Seed,
    observer: &mut dyn Observer,
) {
    // In these cells tunnels look natural, and count as parts of chambers.
    let mut organic_zones = BitGrid::new(draft.size());
    for (zone, area) in zones.iter().zip(draft.zone_areas().iter()) {
        if zone.is_organic {
            organic_zones.add(area);
        }
    }

    prepare_floor(draft, &organic_zones);
    let has_only_rooms = draft.organic().is_empty() && draft.corridors().is_empty();
    let rooms_are_joined = link_rooms(draft, settings, seed.named("corridors"), observer);
    if draft.context().cancelled.is_set() {
        return;
    }
    if !(has_only_rooms && rooms_are_joined) {
        open_onto_caves(draft);
        draft.set_clearings_open(true);
        tunnels::join_regions(
            draft,
            &organic_zones,
            settings.width,
            seed.named("tunnels"),
            observer,
        );
        draft.set_clearings_open(false);
    }
    add_antechamber(draft);
    pinches::open(draft, &organic_zones);
    if draft.wall_thickness() > 1 {
        thin_walls::remove(draft, &organic_zones);
    }
    draft.merge_into_land();
}

/// Drops the organic floor that no body fits on, makes sure that some floor is left, and digs a
/// chunk's crossings.
fn prepare_floor(draft: &mut Draft, organic_zones: &BitGrid) {
    let body = draft.body_size();
    let inner = draft.context().inner;
    let crossings = draft.context().crossings.clone();
    if body > 1 {
        let mut floor = draft.organic().without(draft.keep_out());
        if let Some(land) = draft.land() {
            floor.add(&draft.room_floor().shared_with(&land.cells));
        }
        let wide_enough = floor.square_corners(body).squares(body);
        draft.fill_in_all_but(FloorKind::Organic, &wide_enough);
    }
    let least_floor = if draft.has_fixed_floor() { 2 } else { 9 };
    if draft.rooms().is_empty() && draft.organic().count() < least_floor && crossings.is_empty() {
        let small_cave = Rect::of_cell(inner.center()).grown(2).intersection(inner);
        draft.dig(FloorKind::Organic, small_cave);
        draft.warn(Warning::NoFloor);
    }
    for crossing in crossings {
        let kind = FloorKind::organic_or_corridor(organic_zones.has(crossing.min));
        draft.dig(kind, crossing);
    }
    draft.fill_in_forbidden_organic();
}

/// Digs the spanning tree and its loops. Tells whether that joined all rooms; tunnels can do the
/// rest.
fn link_rooms(
    draft: &mut Draft,
    settings: ConnectSettings,
    seed: Seed,
    observer: &mut dyn Observer,
) -> bool {
    let mut plan = links::plan(draft);
    let mut parts = draft.rooms().len();
    let mut joined = UnionFind::new(draft.rooms().len());
    if plan.tree.is_empty() {
        return parts == 1;
    }
    let cancelled = draft.context().cancelled.clone();
    let mut router = Router::new(draft, settings, seed.rng(), observer);
    let band_of = |&(a, _): &Link| plan.centers[a].y / BAND;
    plan.tree.sort_by_key(band_of);
    for &(a, b) in &plan.tree {
        if cancelled.is_set() {
            break;
        }
        if router.dig((a, b), LinkPriority::Required) && joined.union(a, b) {
            parts -= 1;
        }
    }

    let wanted = settings.loop_ratio.of(plan.corridor_links as i64) as usize;
    let mut spare = if wanted == 0 {
        Vec::new()
    } else {
        plan.ranked_loops(wanted)
    };
    // The links after the best stay in order of rank. They stand in for any that cannot be dug.
    let best = wanted.min(spare.len());
    spare[..best].sort_by_key(band_of);
    let mut made = 0;
    for link in spare {
        if made == wanted || cancelled.is_set() {
            break;
        }
        if router.dig(link, LinkPriority::Optional) {
            made += 1;
        }
    }
    router.close_gaps();
    if made < wanted {
        draft.warn(Warning::TooFewLoops { made, wanted });
    }
    parts == 1
}

/// Digs a small cave in front of a dead-end prefab that has displaced all other floor of a tiny
/// map, since a dead end still needs a way in.
fn add_antechamber(draft: &mut Draft) {
    let [room] = draft.rooms() else { return };
    if !room.dead_end || draft.floor().count() > draft.room_floor().count() {
        return;
    }
    let mut gates = room.gates.iter().flatten();
    let Some(&gate) = gates.find(|&&gate| draft.can_open(room, gate)) else {
        return;
    };
    let antechamber = gate
        .apron(room.bounds)
        .grown(draft.body_size().max(2))
        .intersection(draft.context().inner);
    draft.dig(FloorKind::Organic, antechamber);
    draft.fill_in_forbidden_organic();
    draft.open(0, gate);
}

/// Opens the entrances of prefabs that already have organic floor in front of them.
fn open_onto_caves(draft: &mut Draft) {
    for index in 0..draft.rooms().len() {
        let room = &draft.rooms()[index];
        if room.joining != Joining::Tunnels {
            continue;
        }
        for gate in room.gates.clone().unwrap_or_default() {
            let room = &draft.rooms()[index];
            if draft.can_open(room, gate) && draft.organic().any_in(gate.apron(room.bounds)) {
                draft.open(index, gate);
            }
        }
    }
}
