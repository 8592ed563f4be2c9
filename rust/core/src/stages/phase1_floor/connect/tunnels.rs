//! The stage's guarantee of one region: fills tiny pockets, and tunnels from each other part to the nearest.
//!
//! The regions are those of a body's positions, so a way that is too narrow for it joins nothing.

use std::cmp::Reverse;

use super::tunnel_carver::TunnelCarver;
use super::tunnel_search;
use crate::draft::{Draft, FloorKind};
use crate::foundation::Seed;
use crate::grid::{BitGrid, Cell, Rect, Regions, Run};
use crate::search::{connected_parts, walking};
use crate::stages::Observer;

/// Organic regions smaller than this are not worth a tunnel.
const POCKET: u32 = 14;

pub(super) fn join_regions(
    draft: &mut Draft,
    organic_zones: &BitGrid,
    width: i32,
    seed: Seed,
    observer: &mut dyn Observer,
) {
    let mut floor = draft.body_positions(draft.floor());
    let regions = connected_parts(&walking(&floor));
    let largest =
        (0..regions.areas.len()).max_by_key(|&region| (regions.areas[region], Reverse(region)));
    let Some(main) = largest
        .filter(|_| regions.areas.len() > 1)
        .map(|region| region as u32)
    else {
        return;
    };
    let kept = worth_a_tunnel(draft, &regions, main);
    let outlying = fill_pockets(draft, &mut floor, &regions, main, &kept);

    let carver = TunnelCarver::new(draft, organic_zones, width, seed);
    let paths = tunnel_search::tunnels(&floor, &outlying, (main, kept.len()), |cell| {
        carver.hardness(draft, cell)
    });
    let mut rng = seed.rng();
    paths
        .iter()
        .for_each(|path| observer.dug(&carver.dig(draft, path, &mut rng)));
    if paths.len() + 1 < kept.iter().filter(|&&kept| kept).count() {
        drop_unreachable(draft);
    }
}

/// For each region, whether it is large enough, or holds a room, a crossing, the start or fixed floor.
fn worth_a_tunnel(draft: &Draft, regions: &Regions, main: u32) -> Vec<bool> {
    // Where all regions are tiny, they are all the map has.
    let least = if regions.areas[main as usize] < POCKET {
        0
    } else {
        POCKET
    };
    let mut kept: Vec<bool> = regions.areas.iter().map(|&area| area >= least).collect();
    if draft.has_fixed_floor() {
        let body_extent = Cell::splat(draft.body_size() - 1);
        for run in regions.runs.all() {
            if draft.has_fixed_floor_in(run.rect().union(run.rect().moved(body_extent))) {
                kept[run.label as usize] = true;
            }
        }
    }
    let crossings = draft
        .context()
        .crossings
        .iter()
        .map(|crossing| crossing.min);
    let needed = draft
        .rooms()
        .iter()
        .map(|room| room.center)
        .chain(crossings)
        .chain(draft.suggested_start())
        .chain(draft.fixed_ends().into_iter().flatten());
    let positions = needed.flat_map(|cell| {
        Rect::of_cell(cell)
            .overlapping_squares(draft.body_size())
            .cells()
    });
    positions
        .filter_map(|cell| regions.runs.label_at(cell))
        .for_each(|region| kept[region as usize] = true);
    kept
}

/// Fills the regions that are not kept, and returns the floor of the others but `main`.
fn fill_pockets(
    draft: &mut Draft,
    floor: &mut BitGrid,
    regions: &Regions,
    main: u32,
    kept: &[bool],
) -> Vec<Run> {
    let mut outlying = Vec::new();
    for &run in regions.runs.all().iter().filter(|run| run.label != main) {
        if kept[run.label as usize] {
            outlying.push(run);
        } else {
            floor.erase(run.rect());
        }
    }
    draft.fill_in_all_but(
        FloorKind::Organic,
        &floor.clone().squares(draft.body_size()),
    );
    outlying
}

/// Keeps only the largest region. Rooms can wall others in when they fill a narrow map from side to side.
fn drop_unreachable(draft: &mut Draft) {
    let regions = connected_parts(&walking(&draft.body_positions(draft.floor())));
    // Interlocking rooms may be sealed off in any number, and a chunk must keep its crossings all the same.
    let crossing = draft
        .context()
        .crossings
        .first()
        .filter(|_| draft.has_interlocking_rooms());
    let positions = match crossing.and_then(|crossing| regions.runs.label_at(crossing.min)) {
        Some(own) => regions.to_bits(draft.size(), |region| region == own),
        None => regions.largest(draft.size()),
    };
    let kept = positions.squares(draft.body_size());
    draft.remove_rooms(|room| !kept.has(room.center));
    draft.fill_in_all_but(FloorKind::Organic, &kept);
    draft.fill_in_all_but(FloorKind::Corridor, &kept);
}
