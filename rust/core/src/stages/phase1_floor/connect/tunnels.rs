//! Makes sure that the floor is one region. Tiny pockets are filled, and every other part gets a
//! tunnel to the nearest part.
//!
//! The regions are those of a body's positions, so a way that is too narrow for a body joins
//! nothing.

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
    if regions.areas.len() <= 1 {
        return;
    }
    // The largest region, or the first of several.
    let main = (0..regions.areas.len() as u32)
        .max_by_key(|&region| (regions.areas[region as usize], Reverse(region)))
        .unwrap_or(0);
    let kept = worth_a_tunnel(draft, &regions, main);
    let outlying = fill_pockets(draft, &mut floor, &regions, main, &kept);

    let carver = TunnelCarver::new(draft, organic_zones, width, seed);
    let hardness = |cell| carver.hardness(draft, cell);
    let paths = tunnel_search::tunnels(&floor, &outlying, main, kept.len(), hardness);
    let mut rng = seed.rng();
    for path in &paths {
        let parts = carver.dig(draft, path, &mut rng);
        observer.dug(&parts);
    }
    // Each tunnel joins two parts into one.
    let kept_regions = kept.iter().filter(|&&is_kept| is_kept).count();
    if paths.len() + 1 < kept_regions {
        drop_unreachable(draft);
    }
}

/// For each region, whether it is large enough, or holds a room, a crossing, the start, the exit or
/// fixed floor.
fn worth_a_tunnel(draft: &Draft, regions: &Regions, main: u32) -> Vec<bool> {
    // If even the largest region is tiny, all are kept, since the map has nothing else.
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
    for cell in needed_cells(draft) {
        let positions = Rect::of_cell(cell).overlapping_squares(draft.body_size());
        for position in positions.cells() {
            if let Some(region) = regions.runs.label_at(position) {
                kept[region as usize] = true;
            }
        }
    }
    kept
}

/// A cell of each room and each crossing, and the start and the exit where they are known.
fn needed_cells(draft: &Draft) -> impl Iterator<Item = Cell> {
    let centers = draft.rooms().iter().map(|room| room.center);
    let crossings = draft.context().crossings.iter().map(|rect| rect.min);
    centers
        .chain(crossings)
        .chain(draft.suggested_start())
        .chain(draft.fixed_ends().into_iter().flatten())
}

/// Fills the regions that are not kept, and returns the runs of all kept regions except `main`.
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
    let kept_cells = floor.clone().squares(draft.body_size());
    draft.fill_in_all_but(FloorKind::Organic, &kept_cells);
    outlying
}

/// Keeps only one region, as a rule the largest. Tunnels can fail where rooms fill a narrow map
/// from side to side, and so wall others in.
fn drop_unreachable(draft: &mut Draft) {
    let regions = connected_parts(&walking(&draft.body_positions(draft.floor())));
    // Any number of interlocking rooms may be sealed off, so the largest region may lack a chunk's
    // crossings, which the chunk must keep.
    let positions = if draft.has_interlocking_rooms()
        && let Some(crossing) = draft.context().crossings.first()
        && let Some(with_crossing) = regions.runs.label_at(crossing.min)
    {
        regions.to_bits(draft.size(), |region| region == with_crossing)
    } else {
        regions.largest(draft.size())
    };
    let kept = positions.squares(draft.body_size());
    draft.remove_rooms(|room| !kept.has(room.center));
    draft.fill_in_all_but(FloorKind::Organic, &kept);
    draft.fill_in_all_but(FloorKind::Corridor, &kept);
}
