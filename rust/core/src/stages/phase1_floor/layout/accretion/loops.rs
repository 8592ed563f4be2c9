//! Opens more doors in a finished accretion, where a thin wall hides a long way round.

use petgraph::unionfind::UnionFind;

use super::cluster::{Cluster, Site};
use crate::foundation::{Ratio, Rng};
use crate::grid::Side;

/// A new passage may be so much longer than the wall is thick.
const EXTRA_LENGTH: i32 = 5;
/// How many links the way round must have for a loop to be opened, in each of four passes. So the
/// longest detours are cut short first.
const DETOURS: [usize; 4] = [7, 5, 4, 3];

/// A passage that could be dug.
struct LoopOpening {
    site: Site,
    length: i32,
    /// The room that it would lead to.
    room: usize,
}

/// Joins the parts that have grown apart, and then adds `ratio` times as many loops as there are
/// links.
pub(super) fn open(cluster: &mut Cluster, ratio: Ratio, rng: &mut Rng) {
    let mut openings: Vec<LoopOpening> = cluster
        .sites
        .iter()
        .filter_map(|site| opening_at(cluster, site))
        .collect();
    rng.shuffle(&mut openings);
    // A door in a shared wall looks better than a hall.
    openings.sort_by_key(|opening| opening.length > opening.site.depth);
    join_parts(cluster, &openings);
    add_loops(cluster, &openings, ratio);
}

fn join_parts(cluster: &mut Cluster, openings: &[LoopOpening]) {
    let mut joined = UnionFind::new(cluster.room_count());
    for &(a, b) in &cluster.links {
        joined.union(a, b);
    }
    for &LoopOpening { site, length, room } in openings {
        if !joined.equiv(site.room, room) && cluster.can_dig(&site, length) {
            joined.union(site.room, room);
            cluster.dig(&site, length, room);
        }
    }
}

fn add_loops(cluster: &mut Cluster, openings: &[LoopOpening], ratio: Ratio) {
    let mut neighbors = vec![Vec::new(); cluster.room_count()];
    for &(a, b) in &cluster.links {
        link(&mut neighbors, a, b);
    }
    let goal = cluster.links.len() + ratio.of(cluster.links.len() as i64) as usize;
    for detour in DETOURS {
        for &LoopOpening { site, length, room } in openings {
            if cluster.links.len() < goal
                && !is_within(&neighbors, site.room, room, detour - 1)
                && cluster.can_dig(&site, length)
            {
                link(&mut neighbors, site.room, room);
                cluster.dig(&site, length, room);
            }
        }
    }
}

/// The straight way from the site to the next generated room, if that is near and faces it
/// squarely.
fn opening_at(cluster: &Cluster, site: &Site) -> Option<LoopOpening> {
    let wall = cluster.draft.wall_thickness();
    let body = cluster.draft.body_size();
    let way = site.gate.side;
    let length = (site.depth..=wall + EXTRA_LENGTH)
        .find(|&length| cluster.floor.any_in(site.passage(length).beside(way)))?;
    let landing = site.passage(length).beside(way).extended(way, body - 1);
    let owner = cluster.owners.get(landing.min);
    let is_one_room = landing
        .cells()
        .all(|cell| cluster.owners.get(cell) == owner);
    let room = (owner as usize).checked_sub(1)?;
    // Two doors need a cell between them.
    let doors_would_touch = length == wall + 1;
    let beneath = site.passage(length).beside(way).beside(Side::Down);
    let is_high_in_wall =
        cluster.draft.is_side_view() && way.is_sideways() && cluster.floor.any_in(beneath);
    if room == site.room || !is_one_room || doors_would_touch || is_high_in_wall {
        return None;
    }
    Some(LoopOpening {
        site: *site,
        length,
        room,
    })
}

fn link(neighbors: &mut [Vec<usize>], a: usize, b: usize) {
    neighbors[a].push(b);
    neighbors[b].push(a);
}

/// Whether at most `steps` links lead from one room to the other.
fn is_within(neighbors: &[Vec<usize>], from: usize, to: usize, steps: usize) -> bool {
    let mut reached = vec![from];
    let mut done = 0;
    for _ in 0..steps {
        let newest = done..reached.len();
        done = reached.len();
        for index in newest {
            for &next in &neighbors[reached[index]] {
                if next == to {
                    return true;
                }
                if !reached.contains(&next) {
                    reached.push(next);
                }
            }
        }
    }
    false
}
