//! The order in which a plan's links are laid out, and the order of the doors around each room.
//!
//! The layout grows outwards, one face at a time. So a link that has yet to be laid is never walled
//! in by a loop. `faces.rs` explains faces and blocks.

use std::rc::Rc;

use super::faces::Face;
use super::plan::{DirectedLink, FlowGraph, link_of, reversed};
use crate::foundation::Rng;

/// In a block with at least this many loops, rooms are evenly spaced on a lattice. Otherwise small
/// offsets would add up until no loop can close.
const LATTICE_FACES: usize = 4;
/// A loop of at most this many rooms is small.
const SMALL_LOOP: usize = 4;

pub(super) struct Schedule {
    /// The room that is placed before the first step.
    pub root: usize,
    pub steps: Vec<ScheduleStep>,
    /// For each room, the arcs that leave it, counterclockwise.
    pub around: Vec<Vec<DirectedLink>>,
    /// For each arc that begins a branch or a chain, the number of steps in that branch or chain.
    /// Other arcs have 0.
    pub weights: Vec<i32>,
    /// For each arc, whether the face to its right is a small loop.
    pub is_on_small_loop: Vec<bool>,
}

/// Lays one link. It places the room at the arc's head, unless it is the last step of a chain.
pub(super) struct ScheduleStep {
    pub arc: DirectedLink,
    /// `None` for a link that is on no loop.
    pub chain: Option<Chain>,
}

/// A step's place in a *chain*: the arcs of a face that have yet to be laid to close its loop.
pub(super) struct Chain {
    /// The whole face, beginning with the chain's arcs.
    pub face: Rc<[DirectedLink]>,
    /// The number of arcs in the chain.
    pub length: usize,
    /// Where in `face` the step's own arc is.
    pub index: usize,
    /// Whether the chain's rooms keep to a lattice.
    pub is_regular: bool,
}

impl ScheduleStep {
    pub(super) fn places_a_room(&self) -> bool {
        self.chain
            .as_ref()
            .is_none_or(|chain| chain.rooms_left().is_some())
    }

    pub(super) fn is_on_lattice(&self) -> bool {
        self.chain.as_ref().is_some_and(|chain| chain.is_regular)
    }
}

impl Chain {
    /// How many rooms the chain places after this step's. `None` in the last step, which has none.
    pub(super) fn rooms_left(&self) -> Option<usize> {
        (self.length - self.index).checked_sub(2)
    }

    /// The arc that closes the loop.
    pub(super) fn last_arc(&self) -> DirectedLink {
        self.face[self.length - 1]
    }
}

/// A chain that could be laid next. The shortest goes first, so the order of the fields matters.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct ReadyChain {
    length: usize,
    /// Where in its face the chain begins.
    first: usize,
    /// The index of its face.
    face: usize,
}

struct Scheduler<'a> {
    plan: &'a FlowGraph,
    /// The faces of each block. A block is emptied once its turn has come.
    blocks: Vec<Vec<Face>>,
    /// For each room, the blocks that it is in.
    blocks_at: Vec<Vec<usize>>,
    /// For each room.
    is_placed: Vec<bool>,
    /// For each link.
    is_laid: Vec<bool>,
    schedule: Schedule,
    rng: &'a mut Rng,
}

impl Schedule {
    /// With no `root`, the schedule begins in the middle of the graph.
    pub(super) fn new(
        plan: &FlowGraph,
        blocks: &[Vec<Face>],
        root: Option<usize>,
        rng: &mut Rng,
    ) -> Self {
        let room_count = plan.rooms.len();
        let arc_count = 2 * plan.links.len();
        let root = root.unwrap_or_else(|| middle_room(plan, blocks));
        let mut scheduler = Scheduler {
            plan,
            blocks: blocks.to_vec(),
            blocks_at: blocks_by_room(plan, blocks),
            is_placed: vec![false; room_count],
            is_laid: vec![false; plan.links.len()],
            schedule: Self {
                root,
                steps: Vec::new(),
                around: vec![Vec::new(); room_count],
                weights: vec![0; arc_count],
                is_on_small_loop: vec![false; arc_count],
            },
            rng,
        };
        scheduler.is_placed[root] = true;
        let steps = smallest_first(scheduler.branches_at(root));
        Self {
            steps,
            ..scheduler.schedule
        }
    }
}

impl Scheduler<'_> {
    /// The steps of each *branch* of the room: a block that hangs from the room, with all that
    /// hangs from that block in turn. It recurses at most once for each room of a flow.
    fn branches_at(&mut self, room: usize) -> Vec<Vec<ScheduleStep>> {
        let mut indices = std::mem::take(&mut self.blocks_at[room]);
        self.rng.shuffle(&mut indices);

        // All of the blocks are taken first, so that none is begun again from another of its rooms.
        let blocks: Vec<Vec<Face>> = indices
            .into_iter()
            .map(|index| std::mem::take(&mut self.blocks[index]))
            .collect();
        let mut branches = Vec::new();
        for faces in blocks {
            if !faces.is_empty() {
                branches.push(self.branch(faces, room));
            }
        }
        branches
    }

    /// The steps of the block with these faces, from its room `entry`, and of all that hangs from
    /// the block.
    fn branch(&mut self, mut faces: Vec<Face>, entry: usize) -> Vec<ScheduleStep> {
        let plan = self.plan;
        self.rng.shuffle(&mut faces);
        // What is laid already must lie in this block's outer face. So the outer face is the
        // longest that touches `entry`, which is sorted last.
        faces.sort_by_key(|face| (face.iter().any(|&arc| plan.tail(arc) == entry), face.len()));
        self.order_doors(&faces);
        let outer = faces.pop().unwrap_or_default();
        if faces.is_empty() {
            self.branch_of_link(&outer, entry)
        } else {
            self.branch_of_loops(faces, &outer, entry)
        }
    }

    /// For a block that is a single link. Its only face holds the link's two arcs.
    fn branch_of_link(&mut self, face: &Face, entry: usize) -> Vec<ScheduleStep> {
        let arc = if self.plan.tail(face[0]) == entry {
            face[0]
        } else {
            face[1]
        };
        let room = self.plan.head(arc);
        self.is_placed[room] = true;
        let mut steps = vec![ScheduleStep { arc, chain: None }];
        steps.extend(smallest_first(self.branches_at(room)));
        self.schedule.weights[arc] = steps.len() as i32;
        steps
    }

    /// For a block with loops. It closes one inner face after another, and then goes on from the
    /// rooms on the block's rim.
    fn branch_of_loops(
        &mut self,
        mut inner: Vec<Face>,
        outer: &Face,
        entry: usize,
    ) -> Vec<ScheduleStep> {
        for face in inner.iter().filter(|face| face.len() <= SMALL_LOOP) {
            for &arc in face {
                self.schedule.is_on_small_loop[arc] = true;
            }
        }
        let is_regular = inner.len() >= LATTICE_FACES;
        let mut steps = Vec::new();
        while let Some(next) = self.next_chain(&inner, !steps.is_empty()) {
            let mut face = inner.swap_remove(next.face);
            face.rotate_left(next.first);
            let face: Rc<[DirectedLink]> = face.into();
            for index in 0..next.length {
                let chain = Chain {
                    face: face.clone(),
                    length: next.length,
                    index,
                    is_regular,
                };
                self.add_chain_step(chain, outer, &mut steps);
            }
            self.schedule.weights[face[0]] = next.length as i32;
        }

        let mut rim_branches = Vec::new();
        for &arc in outer {
            let room = self.plan.tail(arc);
            if room != entry {
                rim_branches.extend(self.branches_at(room));
            }
        }
        steps.extend(smallest_first(rim_branches));
        steps
    }

    /// If the step places a room inside the block, that room's branches follow at once, before
    /// further faces enclose the room.
    fn add_chain_step(&mut self, chain: Chain, outer: &Face, steps: &mut Vec<ScheduleStep>) {
        let arc = chain.face[chain.index];
        steps.push(ScheduleStep {
            arc,
            chain: Some(chain),
        });
        self.is_laid[link_of(arc)] = true;
        let room = self.plan.head(arc);
        if self.is_placed[room] {
            return;
        }
        self.is_placed[room] = true;
        let is_on_rim = outer.iter().any(|&arc| self.plan.tail(arc) == room);
        if !is_on_rim {
            steps.extend(smallest_first(self.branches_at(room)));
        }
    }

    fn next_chain(&self, faces: &[Face], is_block_begun: bool) -> Option<ReadyChain> {
        (0..faces.len())
            .filter_map(|index| self.ready_chain(faces, index, is_block_begun))
            .min()
    }

    /// The missing arcs of a face, if they are one chain through new rooms. Each face but a block's
    /// first must also share a link with what is laid.
    fn ready_chain(
        &self,
        faces: &[Face],
        index: usize,
        is_block_begun: bool,
    ) -> Option<ReadyChain> {
        let face = &faces[index];
        let is_missing = |arc: DirectedLink| !self.is_laid[link_of(arc)];
        let begins_a_chain =
            |arc: DirectedLink| is_missing(arc) && self.is_placed[self.plan.tail(arc)];
        let mut beginnings = (0..face.len()).filter(|&position| begins_a_chain(face[position]));
        let first = beginnings.next()?;
        if beginnings.next().is_some() {
            return None;
        }
        let length = face.iter().filter(|&&arc| is_missing(arc)).count();
        if is_block_begun && length == face.len() {
            return None;
        }
        Some(ReadyChain {
            length,
            first,
            face: index,
        })
    }

    /// Adds the block's arcs to the order of doors around each of its rooms.
    ///
    /// The doors of other blocks go in the gap between a room's last door and its first. Each
    /// room's order begins so that this gap lies in the last of `faces` that touches the room.
    fn order_doors(&mut self, faces: &[Face]) {
        // Pairs of arcs that leave one room, of which the second is the next counterclockwise.
        let mut neighbors: Vec<(DirectedLink, DirectedLink)> = Vec::new();
        for face in faces.iter().rev() {
            for (index, &arc) in face.iter().enumerate() {
                neighbors.push((reversed(arc), face[(index + 1) % face.len()]));
            }
        }
        let mut ordered_rooms = Vec::new();
        for &(_, first) in &neighbors {
            let room = self.plan.tail(first);
            if ordered_rooms.contains(&room) {
                continue;
            }
            ordered_rooms.push(room);
            let next_door = |&arc: &DirectedLink| {
                let &(_, next) = neighbors.iter().find(|&&(before, _)| before == arc)?;
                (next != first).then_some(next)
            };
            self.schedule.around[room].extend(std::iter::successors(Some(first), next_door));
        }
    }
}

/// For each room, the blocks that it is in.
fn blocks_by_room(plan: &FlowGraph, blocks: &[Vec<Face>]) -> Vec<Vec<usize>> {
    let mut blocks_at = vec![Vec::new(); plan.rooms.len()];
    for (block, faces) in blocks.iter().enumerate() {
        for &arc in faces.iter().flatten() {
            blocks_at[plan.tail(arc)].push(block);
        }
    }
    for room_blocks in &mut blocks_at {
        room_blocks.dedup();
    }
    blocks_at
}

/// Joins the steps of the branches, with small branches first. A small branch cannot wall in the
/// door of a large one, and in this order a step that fails has its cause nearby.
fn smallest_first(mut branches: Vec<Vec<ScheduleStep>>) -> Vec<ScheduleStep> {
    branches.sort_by_key(Vec::len);
    branches.into_iter().flatten().collect()
}

/// A room on the rim of the block with the most loops, if that has at least three. Otherwise the
/// centroid.
fn middle_room(plan: &FlowGraph, blocks: &[Vec<Face>]) -> usize {
    let largest_block = blocks.iter().max_by_key(|faces| faces.len());
    if let Some(faces) = largest_block
        && faces.len() > 3
        && let Some(outer) = faces.iter().max_by_key(|face| face.len())
    {
        plan.tail(outer[0])
    } else {
        centroid(plan)
    }
}

/// The room of a spanning tree from which no branch has more than half of the rooms.
fn centroid(plan: &FlowGraph) -> usize {
    let arcs = plan.arcs();
    let room_count = arcs.len();
    // The tree grows breadth first from room 0.
    let mut parents = vec![None; room_count];
    let mut order = vec![0];
    for turn in 0..room_count {
        let room = order[turn];
        for &arc in &arcs[room] {
            let next = plan.head(arc);
            if next != 0 && parents[next].is_none() {
                parents[next] = Some(room);
                order.push(next);
            }
        }
    }
    let mut subtree_sizes = vec![1; room_count];
    for room in order.into_iter().rev() {
        if 2 * subtree_sizes[room] > room_count {
            return room;
        }
        if let Some(parent) = parents[room] {
            subtree_sizes[parent] += subtree_sizes[room];
        }
    }
    0
}
