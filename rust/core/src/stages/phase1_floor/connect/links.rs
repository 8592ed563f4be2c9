//! Tells the stage which rooms to join: the links that layouts require, completed by a minimum
//! spanning tree.

use std::collections::{HashMap, HashSet};

use delaunator::{EMPTY, Point, next_halfedge, prev_halfedge, triangulate};
use petgraph::unionfind::UnionFind;

use crate::draft::{Draft, Joining};
use crate::grid::Cell;

/// Two indices into the rooms.
pub(super) type Link = (usize, usize);

pub(super) struct LinkPlan {
    /// The links that hold the rooms together, those that layouts require included.
    pub tree: Vec<Link>,
    /// How many of them are corridors between freely placed rooms, which `loop_ratio` is a share
    /// of.
    pub corridor_links: usize,
    /// The links between neighbouring rooms that the tree did not need.
    pub spare: Vec<Link>,
    pub centers: Vec<Cell>,
}

pub(super) fn plan(draft: &Draft) -> LinkPlan {
    let rooms = draft.rooms();
    let centers: Vec<Cell> = rooms.iter().map(|room| room.center).collect();
    let mut tree = required_links(draft);
    let mut joined = UnionFind::new(rooms.len());
    for &(a, b) in &tree {
        joined.union(a, b);
    }

    // Dead ends stay out of the tree, so that no way leads past their door.
    let linked = (0..rooms.len()).filter(|&i| rooms[i].joining != Joining::Tunnels);
    let (dead_ends, hubs): (Vec<usize>, Vec<usize>) = linked.partition(|&i| rooms[i].dead_end);
    let candidates = candidate_links(draft, &hubs, &centers, &tree);
    let mut spare = span(candidates, &centers, &mut joined, &mut tree);

    for dead_end in dead_ends {
        if rooms[dead_end].joining != Joining::Corridors {
            continue;
        }
        let nearest = hubs
            .iter()
            .min_by_key(|&&hub| centers[hub].distance_squared(centers[dead_end]));
        if let Some(&hub) = nearest {
            tree.push((dead_end, hub));
        }
    }
    // The links are sorted by length, so they name rooms in no order. A list of flags stays in the
    // processor's cache, where the rooms themselves would not.
    let has_corridors: Vec<bool> = rooms
        .iter()
        .map(|room| room.joining == Joining::Corridors)
        .collect();
    let is_corridor = |&(a, b): &Link| has_corridors[a] && has_corridors[b];
    spare.retain(is_corridor);
    LinkPlan {
        corridor_links: tree.iter().filter(|link| is_corridor(link)).count(),
        tree,
        spare,
        centers,
    }
}

/// The shortest links that join the `hubs`, and the other links between neighbours, shortest first.
pub(super) fn tree_and_spare(hubs: &[usize], centers: &[Cell]) -> (Vec<Link>, Vec<Link>) {
    let mut tree = Vec::new();
    let joined = &mut UnionFind::new(centers.len());
    let spare = span(neighbors(hubs, centers), centers, joined, &mut tree);
    (tree, spare)
}

/// The links between neighbouring `hubs` that could be dug, apart from the `required` ones.
fn candidate_links(
    draft: &Draft,
    hubs: &[usize],
    centers: &[Cell],
    required: &[Link],
) -> Vec<Link> {
    let rooms = draft.rooms();
    let areas = draft.zone_areas();
    let is_one_grid = areas.len() == 1
        && hubs
            .iter()
            .all(|&hub| rooms[hub].joining == Joining::SharedWalls);
    if is_one_grid {
        return Vec::new();
    }
    let mut candidates = neighbors(hubs, centers);
    // A corridor between two zones must not plough through a third.
    candidates.retain(|&(a, b)| {
        if rooms[a].zone == rooms[b].zone {
            return true;
        }
        let sum = centers[a] + centers[b];
        let halfway = Cell::new(sum.x / 2, sum.y / 2);
        areas[rooms[a].zone].has(halfway) || areas[rooms[b].zone].has(halfway)
    });
    if !candidates.is_empty() {
        let required: HashSet<Link> = required
            .iter()
            .map(|&(a, b)| (a.min(b), a.max(b)))
            .collect();
        candidates.retain(|link| !required.contains(link));
    }
    candidates
}

/// The layouts' links, less those whose rooms made way for prefabs.
fn required_links(draft: &Draft) -> Vec<Link> {
    if draft.required_links().is_empty() {
        return Vec::new();
    }
    let room_at: HashMap<Cell, usize> = draft
        .rooms()
        .iter()
        .enumerate()
        .filter(|(_, room)| !room.dead_end || room.joining == Joining::SharedWalls)
        .map(|(index, room)| (room.center, index))
        .collect();
    draft
        .required_links()
        .iter()
        .filter_map(|(a, b)| Some((*room_at.get(a)?, *room_at.get(b)?)))
        .collect()
}

/// Kruskal's algorithm: adds the shortest candidates that join two parts to `tree`, and returns the
/// rest.
fn span(
    mut candidates: Vec<Link>,
    centers: &[Cell],
    joined: &mut UnionFind<usize>,
    tree: &mut Vec<Link>,
) -> Vec<Link> {
    candidates.sort_by_cached_key(|&(a, b)| {
        (centers[a].distance_squared(centers[b]), a as u32, b as u32)
    });
    tree.extend(candidates.extract_if(.., |&mut (a, b)| joined.union(a, b)));
    candidates
}

/// The Gabriel graph: the pairs with no other centre in the closed disc between them.
///
/// It holds every minimum spanning tree and, unlike the Delaunay graph, is unique on a lattice.
fn neighbors(rooms: &[usize], centers: &[Cell]) -> Vec<Link> {
    let at = |i: usize| centers[rooms[i]];
    let link = |a: usize, b: usize| (rooms[a].min(rooms[b]), rooms[a].max(rooms[b]));
    let points: Vec<Point> = (0..rooms.len())
        .map(|i| Point {
            x: at(i).x.into(),
            y: at(i).y.into(),
        })
        .collect();
    let mesh = triangulate(&points);
    if mesh.triangles.is_empty() {
        // The centres lie in one line.
        let mut line: Vec<usize> = (0..rooms.len()).collect();
        line.sort_by_key(|&i| at(i));
        return line.windows(2).map(|pair| link(pair[0], pair[1])).collect();
    }
    let ends = |edge: usize| (mesh.triangles[edge], mesh.triangles[next_halfedge(edge)]);
    // Whether the third corner of the edge's triangle is outside the disc, where its angle is
    // acute.
    let apex_is_outside = |edge: usize| {
        let (a, b) = ends(edge);
        let apex = at(mesh.triangles[prev_halfedge(edge)]);
        (at(a) - apex).dot(at(b) - apex) > 0
    };
    let mut links = Vec::new();
    for (edge, &twin) in mesh.halfedges.iter().enumerate() {
        // An edge between two triangles is listed once for each, and one on the hull has no twin.
        let is_link = if twin == EMPTY {
            apex_is_outside(edge)
        } else {
            edge < twin && apex_is_outside(edge) && apex_is_outside(twin)
        };
        if is_link {
            let (a, b) = ends(edge);
            links.push(link(a, b));
        }
    }
    links
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::*;
    use crate::foundation::Seed;
    use crate::grid::Rect;

    fn plan_for(centers: Vec<Cell>) -> LinkPlan {
        let all: Vec<usize> = (0..centers.len()).collect();
        let (tree, spare) = tree_and_spare(&all, &centers);
        LinkPlan {
            corridor_links: tree.len(),
            tree,
            spare,
            centers,
        }
    }

    /// Small fields make many ties, and thin ones make straight lines.
    fn random_centers(seed: i64) -> Vec<Cell> {
        let mut rng = Seed::new(seed).rng();
        let field = Rect::of_size(Cell::new(
            rng.pick(&[1, 4, 9, 4000]).unwrap(),
            rng.pick(&[6, 30, 4000]).unwrap(),
        ));
        let mut centers: Vec<Cell> = (0..rng.between(1, 70))
            .map(|_| rng.cell_in(field))
            .collect();
        centers.sort();
        centers.dedup();
        rng.shuffle(&mut centers);
        centers
    }

    #[test]
    fn tree_is_as_short_as_naive_prims() {
        for seed in 0..400 {
            let plan = plan_for(random_centers(seed));
            let mut inside = plan.centers[..1].to_vec();
            let mut outside = plan.centers[1..].to_vec();
            let mut expected = Vec::new();
            while !outside.is_empty() {
                let gap = |i: usize| {
                    inside
                        .iter()
                        .map(|cell| cell.distance_squared(outside[i]))
                        .min()
                        .unwrap()
                };
                let nearest = (0..outside.len()).min_by_key(|&i| gap(i)).unwrap();
                expected.push(gap(nearest));
                inside.push(outside.swap_remove(nearest));
            }
            expected.sort_unstable();
            let lengths: Vec<i64> = plan
                .tree
                .iter()
                .map(|&(a, b)| plan.centers[a].distance_squared(plan.centers[b]))
                .collect();
            assert_eq!(lengths, expected, "seed {seed}");
        }
    }

    #[test]
    fn first_loop_saves_the_longest_detour() {
        let mut checked = 0;
        for seed in 0..200 {
            let plan = plan_for(random_centers(seed));
            let saving = |&(a, b): &Link| {
                let mut known = BTreeMap::from([(a, (0, 0))]);
                while !known.contains_key(&b) {
                    for (from, to) in plan.tree.iter().flat_map(|&(x, y)| [(x, y), (y, x)]) {
                        if let Some(&(length, hops)) = known.get(&from) {
                            known
                                .entry(to)
                                .or_insert((length + plan.length(from, to), hops + 1));
                        }
                    }
                }
                (known[&b].1 > 3).then(|| known[&b].0 - plan.length(a, b))
            };
            if let Some(best) = plan.spare.iter().filter_map(saving).max() {
                assert_eq!(saving(&plan.ranked_loops(1)[0]), Some(best), "seed {seed}");
                checked += 1;
            }
        }
        assert!(checked > 50);
    }
}
