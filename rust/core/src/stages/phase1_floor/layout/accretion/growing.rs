//! Attaches one room or prefab after another to the walls of the cluster.

use super::cluster::{Cluster, Site};
use super::outline::Outline;
use crate::draft::DraftRoom;
use crate::foundation::steps::{Pacer, pause};
use crate::foundation::{Ratio, Rng};
use crate::grid::Cell;
use crate::recipe::Placement;
use crate::stages::layout::area::ZoneArea;
use crate::stages::layout::room_style::RoomStyle;
use crate::stages::prefab_site::{PrefabCopy, PrefabSite};

const SITES_PER_ROOM: usize = 14;
const SITES_PER_PREFAB: usize = 400;
/// A site is given up after so many small rooms have not fitted there.
const MISSES_PER_SITE: u8 = 2;
const HALL_CHANCE: Ratio = Ratio::percent(28);
/// How far a hall reaches beyond the wall. With 1, its two doors would touch.
const HALL_LENGTHS: [i32; 4] = [2, 3, 3, 5];
/// A large map grows from so many of its newest sites, which are in the processor's cache.
/// Frozen: it shapes released maps.
const RECENT_SITES: usize = 2048;

/// A site that has not been given up.
struct OpenSite {
    site: Site,
    misses: u8,
}

/// Adds rooms and the area's prefabs, until the draft has `goal` rooms or no site is left.
pub(super) async fn grow(
    cluster: &mut Cluster<'_>,
    area: &ZoneArea<'_>,
    style: &RoomStyle,
    goal: usize,
    rng: &mut Rng,
) {
    // Prefabs are taken from the back of the list, so the exit is attached last.
    let mut prefabs = area.prefabs.clone();
    prefabs.sort_by_key(|copy| copy.parsed.prefab.placement != Placement::Exit);
    let interval = rooms_between_prefabs(area, style);
    let mut next_prefab = cluster.room_count() + interval;

    let mut open = Vec::new();
    // How many of the cluster's sites have been copied to `open`.
    let mut known_sites = 0;

    let mut max_side = style.max_side;
    // Gaps are not filled with the very smallest rooms, which would make strings of closets.
    let lowest_max_side = (2 * style.min_side + style.max_side) / 3;
    let mut pacer = Pacer::new(32);
    loop {
        if pacer.is_due() {
            pause().await;
        }
        let new_sites = &cluster.sites[known_sites..];
        open.extend(new_sites.iter().map(|&site| OpenSite { site, misses: 0 }));
        known_sites = cluster.sites.len();

        let is_full = open.is_empty()
            || area.cancelled.is_set()
            || cluster.room_count() + prefabs.len() >= goal;
        if is_full || cluster.room_count() >= next_prefab {
            if let Some(copy) = prefabs.pop() {
                attach_prefab(cluster, copy, rng);
            } else if is_full {
                return;
            }
            next_prefab = cluster.room_count() + interval;
            continue;
        }

        let size = random_size(area, style.min_side, max_side, rng);
        let outline = Outline::random(&style.shapes, size, cluster.draft.min_widths(), rng);
        let is_small = max_side == lowest_max_side;
        if slide(cluster, &outline, &mut open, is_small, rng) {
            max_side = style.max_side;
        } else {
            // Smaller rooms are tried until one fits.
            max_side = (max_side * 4 / 5).max(lowest_max_side);
        }
    }
}

/// Spreads the prefabs over the first half of the rooms, while there is still space for them.
fn rooms_between_prefabs(area: &ZoneArea, style: &RoomStyle) -> usize {
    let typical_side = (style.min_side + style.max_side) / 2 + 2;
    let rooms_that_fit = area.cells.count() / i64::from(typical_side).pow(2);
    let expected_rooms = area.rooms.min(rooms_that_fit as usize);
    (expected_rooms / 2 / (area.prefabs.len() + 1)).max(1)
}

/// Each side is the longest of three draws, which favours large rooms.
fn random_size(area: &ZoneArea, min_side: i32, max_side: i32, rng: &mut Rng) -> Cell {
    let mut random_side = |available: i32| {
        let draws = (0..3).map(|_| rng.between(min_side, max_side));
        let longest = draws.max().unwrap_or(max_side);
        longest.min(available).max(min_side)
    };
    let width = random_side(area.bounds.width());
    let height = random_side(area.bounds.height());
    Cell::new(width, height)
}

/// Tries the room at some of the open sites, and tells whether it was attached. Only a small room
/// that does not fit counts as a miss of a site.
fn slide(
    cluster: &mut Cluster,
    outline: &Outline,
    open: &mut Vec<OpenSite>,
    is_small: bool,
    rng: &mut Rng,
) -> bool {
    let hall = if rng.chance(HALL_CHANCE) {
        rng.pick(&HALL_LENGTHS).unwrap_or(0)
    } else {
        0
    };
    let wall = cluster.draft.wall_thickness();
    let mut tried = 0;
    while tried < SITES_PER_ROOM && !open.is_empty() {
        let index = choose_site(cluster, open, rng);
        let site = open[index].site;
        if is_blocked(cluster, &site) {
            open.swap_remove(index);
            continue;
        }
        tried += 1;
        let mut length = site.depth + hall;
        if length == wall + 1 {
            // Two doors need a cell between them.
            length += 1;
        }
        if cluster.can_dig(&site, length) && cluster.attach_room(outline, &site, length, rng) {
            return true;
        }
        if is_small {
            open[index].misses += 1;
        }
        if open[index].misses == MISSES_PER_SITE {
            open.swap_remove(index);
        }
    }
    false
}

/// Whether the site's door cannot be dug, or no floor may lie just beyond it.
fn is_blocked(cluster: &Cluster, site: &Site) -> bool {
    let beyond = site.passage(site.depth).beside(site.gate.side);
    !cluster.has_room_for(&[beyond], Cell::default()) || !cluster.can_dig(site, site.depth)
}

/// The index of a random open site. With two fixed ends, sites near the line between the ends are
/// favoured, so that the rooms which grow from each end meet.
fn choose_site(cluster: &Cluster, open: &[OpenSite], rng: &mut Rng) -> usize {
    let mut random_index = || open.len() - 1 - rng.index(open.len().min(RECENT_SITES));
    let [Some(start), Some(exit)] = cluster.draft.fixed_ends() else {
        return random_index();
    };
    let distance_to_both_ends = |&index: &usize| {
        let site = &open[index].site;
        let ahead = site.passage(8).beside(site.gate.side).min;
        ahead.distance_squared(start).isqrt() + ahead.distance_squared(exit).isqrt()
    };
    let candidates = [random_index(), random_index(), random_index()];
    candidates
        .into_iter()
        .min_by_key(distance_to_both_ends)
        .unwrap_or(0)
}

/// Tries the prefab at random sites. One that fits at none of them is left to the prefab stage.
fn attach_prefab(cluster: &mut Cluster, copy: PrefabCopy, rng: &mut Rng) {
    let mut sites: Vec<Site> = (0..SITES_PER_PREFAB)
        .filter_map(|_| rng.pick(&cluster.sites))
        .collect();
    if copy.parsed.prefab.placement == Placement::Exit {
        // The farthest from the start first.
        let start = likely_start(cluster.draft.rooms());
        sites.sort_by_key(|site| -site.gate.span.min.distance_squared(start));
    }
    for site in &sites {
        let prefab = PrefabSite::turned(copy.parsed, rng);
        if cluster.attach_prefab(prefab, site) {
            return;
        }
    }
}

/// The centre of the start prefab, or else of the first room.
fn likely_start(rooms: &[DraftRoom]) -> Cell {
    let start_prefab = rooms.iter().find(|room| {
        room.prefab
            .as_ref()
            .is_some_and(|prefab| prefab.placement == Placement::Start)
    });
    match start_prefab.or(rooms.first()) {
        Some(room) => room.center,
        None => Cell::default(),
    }
}
