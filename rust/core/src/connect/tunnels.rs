//! The guarantee of one region: fills tiny pockets, and tunnels from each other part to its nearest neighbour.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};

use petgraph::unionfind::UnionFind;

use super::Ground;
use super::burrower::Burrower;
use crate::draft::Draft;
use crate::grid::{BitGrid, Cell, Rect, Regions};
use crate::observer::Observer;
use crate::random::Seed;

/// Organic regions smaller than this are not worth a tunnel.
const POCKET: u32 = 14;

pub(super) fn join_regions(
    draft: &mut Draft,
    ground: &Ground,
    width: i32,
    seed: Seed,
    observer: &mut dyn Observer,
) {
    let mut floor = draft.floor();
    let regions = Regions::of(&floor);
    let largest = (0..regions.areas.len()).max_by_key(|&region| (regions.areas[region], Reverse(region)));
    let Some(main) = largest.filter(|_| regions.areas.len() > 1).map(|region| region as u32) else { return };
    let mut parts = outlying_parts(draft, &mut floor, &regions, main, &ground.anchors);

    let mut burrower = Burrower::new(draft, &floor, ground, width, seed);
    let mut rng = seed.rng();
    let mut sets = UnionFind::<u32>::new(regions.areas.len());
    // Smallest first: the search then never has to start from the bulk of the map.
    let area = |rects: &[Rect]| rects.iter().map(|rect| rect.area()).sum::<i64>();
    let mut waiting: BinaryHeap<_> =
        parts.iter().map(|(&region, rects)| Reverse((area(rects), region))).collect();
    let mut owner: Vec<u32> = (0..regions.areas.len() as u32).collect();
    let mut sizes: Vec<i64> = regions.areas.iter().map(|&area| area.into()).collect();
    while let Some(Reverse((size, region))) = waiting.pop() {
        let Some(rects) = parts.get(&region).filter(|_| sizes[region as usize] == size) else { continue };
        let Some((path, end)) = burrower.nearest_floor(draft, rects) else { continue };
        observer.dug(&burrower.dig(draft, &path, &mut rng));

        let other = owner[sets.find_mut(regions.runs.label_at(end).unwrap_or(main)) as usize];
        sets.union(region, other);
        owner[sets.find_mut(region) as usize] = other;
        let rects = parts.remove(&region).unwrap_or_default();
        if let Some(joined) = parts.get_mut(&other) {
            joined.extend(rects);
            sizes[other as usize] += size;
            waiting.push(Reverse((sizes[other as usize], other)));
        }
    }
    if !parts.is_empty() {
        drop_unreachable(draft);
    }
}

/// Fills the pockets, and returns the cells of each remaining region but `main`.
fn outlying_parts(
    draft: &mut Draft,
    floor: &mut BitGrid,
    regions: &Regions,
    main: u32,
    anchors: &[Cell],
) -> BTreeMap<u32, Vec<Rect>> {
    // Where all regions are tiny, they are all the map has.
    let least = if regions.areas[main as usize] < POCKET { 0 } else { POCKET };
    let mut kept: Vec<bool> = regions.areas.iter().map(|&area| area >= least).collect();
    let needed = draft.plots.iter().map(|plot| plot.center).chain(anchors.iter().copied());
    needed.filter_map(|cell| regions.runs.label_at(cell)).for_each(|region| kept[region as usize] = true);

    let mut parts = BTreeMap::<u32, Vec<Rect>>::new();
    for run in regions.runs.all().iter().filter(|run| run.label != main) {
        if kept[run.label as usize] {
            parts.entry(run.label).or_default().push(run.rect());
        } else {
            draft.organic.erase(run.rect());
            floor.erase(run.rect());
        }
    }
    parts
}

/// Keeps only the largest region. Rooms can wall others in when they fill a narrow map from side to side.
fn drop_unreachable(draft: &mut Draft) {
    let regions = Regions::of(&draft.floor());
    let largest = (0..regions.areas.len()).max_by_key(|&region| regions.areas[region]);
    let kept = regions.to_bits(draft.size(), |region| Some(region as usize) == largest);
    draft.remove_plots(|plot| !kept.has(plot.center));
    draft.organic.keep(&kept);
    draft.corridors.keep(&kept);
}
