//! Decides which sites get a road between them, and lays those.

use std::collections::VecDeque;

use super::road_builder::{RoadBuilder, Until};
use crate::draft::{Draft, Land};
use crate::foundation::{Graph, Ratio};
use crate::grid::Cell;
use crate::recipe::Gate;
use crate::stages::connect::links::{Link, tree_and_spare};

/// Something that roads lead to: a site, or a crossing into the next chunk.
pub(super) struct Stop {
    pub center: Cell,
    /// The cells at which a road may end. There is at least one.
    doors: Vec<Cell>,
    is_dead_end: bool,
}

impl Stop {
    fn at(center: Cell) -> Self {
        Self {
            center,
            doors: vec![center],
            is_dead_end: false,
        }
    }

    pub(super) fn door_towards(&self, cell: Cell) -> Cell {
        let doors = self.doors.iter().copied();
        doors
            .min_by_key(|door| door.distance_squared(cell))
            .unwrap_or(self.center)
    }
}

pub(super) fn stops_of(draft: &Draft, land: &Land) -> Vec<Stop> {
    let mut stops = Vec::new();
    for room in draft.rooms() {
        let door_of = |gate: &Gate| {
            if room.is_clearing() {
                gate.span.center()
            } else {
                gate.landing(room.bounds, draft.body_size()).center()
            }
        };
        let landings = room.opened.iter().map(door_of);
        let doors: Vec<Cell> = landings.filter(|&cell| land.cells.has(cell)).collect();
        if room.prefab.is_some() && !doors.is_empty() {
            stops.push(Stop {
                center: room.center,
                doors,
                is_dead_end: room.dead_end,
            });
        } else if room.is_clearing() && room.prefab.is_none() {
            stops.push(Stop::at(room.center));
        }
    }
    if let Some(mask) = draft.mask() {
        let centers = mask.rooms.iter().map(|room| room.center());
        stops.extend(
            centers
                .filter(|&cell| land.cells.has(cell) && mask.floor.has(cell))
                .map(Stop::at),
        );
    }
    stops.extend(
        draft
            .context()
            .crossings
            .iter()
            .map(|crossing| Stop::at(crossing.center())),
    );
    stops
}

pub(super) fn lay(builder: &mut RoadBuilder, stops: &[Stop], loop_ratio: Ratio) {
    let centers: Vec<Cell> = stops.iter().map(|stop| stop.center).collect();
    let (dead_ends, hubs): (Vec<usize>, _) = (0..stops.len()).partition(|&i| stops[i].is_dead_end);
    let (mut tree, spare) = tree_and_spare(&hubs, &centers);
    for &dead_end in &dead_ends {
        let others = if hubs.is_empty() {
            &dead_ends[..1]
        } else {
            &hubs
        };
        let nearest = others
            .iter()
            .min_by_key(|&&other| centers[other].distance_squared(centers[dead_end]));
        tree.extend(nearest.map(|&other| (dead_end, other)));
    }

    let mut until = Until::AnyRoad;
    for link in growing_order(&tree, stops.len()) {
        // Once a road has failed, not every road leads to every other.
        if !lay_link(builder, stops, link, until) {
            until = Until::Goal;
        }
    }
    let loops = loop_ratio.of(tree.len() as i64) as usize;
    for &link in spare
        .iter()
        .step_by((spare.len() / loops.max(1)).max(1))
        .take(loops)
    {
        lay_link(builder, stops, link, Until::Goal);
    }
}

fn lay_link(builder: &mut RoadBuilder, stops: &[Stop], (a, b): Link, until: Until) -> bool {
    let from = stops[a].door_towards(stops[b].center);
    let is_cancelled = builder.draft.context().cancelled.is_set();
    let is_laid = !is_cancelled && builder.lay(from, stops[b].door_towards(from), until);
    if is_laid {
        builder.land.links.push((stops[a].center, stops[b].center));
    }
    is_laid
}

/// The tree's links, each from a new stop to one that the links before it have reached.
fn growing_order(tree: &[Link], count: usize) -> Vec<Link> {
    let Some(&(root, _)) = tree.first() else {
        return Vec::new();
    };
    let graph = Graph::new(count, tree.iter().copied());
    let mut is_reached = vec![false; count];
    is_reached[root] = true;
    let mut queue = VecDeque::from([root]);
    let mut order = Vec::new();
    while let Some(stop) = queue.pop_front() {
        let mut neighbors: Vec<usize> = graph.neighbors(stop).collect();
        neighbors.sort_unstable();
        for next in neighbors {
            if !std::mem::replace(&mut is_reached[next], true) {
                order.push((next, stop));
                queue.push_back(next);
            }
        }
    }
    order
}
