//! The stage's guarantee of one region: fills tiny pockets, and tunnels from each other part to the nearest.
//!
//! The regions are those of a body's positions, so a way that is too narrow for it joins nothing.

use std::cmp::Reverse;

use super::tunnel_carver::TunnelCarver;
use super::tunnel_search;
use crate::foundation::Seed;
use crate::grid::{BitGrid, Cell, Rect, Regions, Run};
use crate::stages::Observer;
use crate::stages::draft::Draft;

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
    let regions = Regions::of(&floor);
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

/// For each region, whether it is large enough, or holds a room, a crossing, the start or a sketch's floor.
fn worth_a_tunnel(draft: &Draft, regions: &Regions, main: u32) -> Vec<bool> {
    // Where all regions are tiny, they are all the map has.
    let least = if regions.areas[main as usize] < POCKET {
        0
    } else {
        POCKET
    };
    let mut kept: Vec<bool> = regions.areas.iter().map(|&area| area >= least).collect();
    if let Some(sketch) = &draft.sketch {
        let drawn = regions.runs.all().iter().filter(|run| {
            sketch.floor.any_in(
                run.rect()
                    .union(run.rect().moved(Cell::splat(draft.min.body - 1))),
            )
        });
        drawn.for_each(|run| kept[run.label as usize] = true);
    }
    let crossings = draft.context.crossings.iter().map(|crossing| crossing.min);
    let needed = draft
        .rooms
        .iter()
        .map(|room| room.center)
        .chain(crossings)
        .chain(draft.start)
        .chain(draft.fixed_ends.into_iter().flatten());
    let positions = needed.flat_map(|cell| {
        Rect::of_cell(cell)
            .overlapping_squares(draft.min.body)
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
    draft.organic.keep(&floor.clone().squares(draft.min.body));
    outlying
}

/// Keeps only the largest region. Rooms can wall others in when they fill a narrow map from side to side.
fn drop_unreachable(draft: &mut Draft) {
    let regions = Regions::of(&draft.body_positions(draft.floor()));
    // Interlocking rooms may be sealed off in any number, and a chunk must keep its crossings all the same.
    let crossing = draft
        .context
        .crossings
        .first()
        .filter(|_| draft.has_interlocking_rooms);
    let positions = match crossing.and_then(|crossing| regions.runs.label_at(crossing.min)) {
        Some(own) => regions.to_bits(draft.size(), |region| region == own),
        None => regions.largest(draft.size()),
    };
    let kept = positions.squares(draft.min.body);
    draft.remove_rooms(|room| !kept.has(room.center));
    draft.organic.keep(&kept);
    draft.corridors.keep(&kept);
}
