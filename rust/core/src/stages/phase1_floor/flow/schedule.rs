//! The order in which a plan's links are laid out, and the order of the doors around each room.
//!
//! The layout grows outwards, one face at a time. So a link that has yet to be laid is never walled in by a loop.

use std::rc::Rc;

use super::faces::Face;
use super::plan::{DirectedLink, Plan};
use crate::foundation::Rng;

/// In a block with so many loops, rooms are evenly spaced. Otherwise small offsets add up until no loop can close.
const LATTICE_FACES: usize = 4;

pub(super) struct Schedule {
    pub root: usize,
    pub steps: Vec<ScheduleStep>,
    /// For each room, the arcs that leave it, counterclockwise.
    pub around: Vec<Vec<DirectedLink>>,
    /// For each arc, the steps that depend on it.
    pub weights: Vec<i32>,
    /// For each arc, whether the face to its right is a loop of at most four rooms.
    pub is_on_small_loop: Vec<bool>,
}

/// Lays one link. It places the room at the arc's head, unless it is the last of a chain.
pub(super) struct ScheduleStep {
    pub arc: DirectedLink,
    pub chain: Option<Chain>,
}

/// The part of a face that has yet to be laid, and which closes a loop.
pub(super) struct Chain {
    /// It begins with the chain's arcs.
    pub face: Rc<[DirectedLink]>,
    pub length: usize,
    /// That of the step's own arc.
    pub index: usize,
    /// Whether its rooms keep to a lattice.
    pub is_regular: bool,
}

impl Chain {
    /// The rooms that it places after this step's.
    pub(super) fn rooms_left(&self) -> Option<usize> {
        (self.length - self.index).checked_sub(2)
    }
}

struct Scheduler<'a> {
    plan: &'a Plan,
    /// Each is taken once its turn has come.
    blocks: Vec<Vec<Face>>,
    blocks_at: Vec<Vec<usize>>,
    is_placed: Vec<bool>,
    is_laid: Vec<bool>,
    schedule: Schedule,
    rng: &'a mut Rng,
}

impl Schedule {
    /// With no `root`, it begins in the middle.
    pub(super) fn new(
        plan: &Plan,
        blocks: &[Vec<Face>],
        root: Option<usize>,
        rng: &mut Rng,
    ) -> Self {
        let count = plan.rooms.len();
        let mut blocks_at = vec![Vec::new(); plan.rooms.len()];
        for (block, faces) in blocks.iter().enumerate() {
            faces
                .iter()
                .flatten()
                .for_each(|&arc| blocks_at[plan.tail(arc)].push(block));
        }
        let root = root.unwrap_or_else(|| middle_room(plan, blocks));
        blocks_at.iter_mut().for_each(Vec::dedup);
        let schedule = Self {
            root,
            steps: Vec::new(),
            around: vec![Vec::new(); count],
            weights: vec![0; 2 * plan.links.len()],
            is_on_small_loop: vec![false; 2 * plan.links.len()],
        };
        let is_placed = vec![false; count];
        let is_laid = vec![false; plan.links.len()];
        let mut scheduler = Scheduler {
            plan,
            blocks: blocks.to_vec(),
            blocks_at,
            is_placed,
            is_laid,
            schedule,
            rng,
        };
        scheduler.is_placed[root] = true;
        let steps = in_order(scheduler.branches_at(root));
        Self {
            steps,
            ..scheduler.schedule
        }
    }
}

impl Scheduler<'_> {
    /// The steps of each block that hangs from the room, with all that hangs from it in turn. It recurses at most
    /// once for each room of a flow.
    fn branches_at(&mut self, room: usize) -> Vec<Vec<ScheduleStep>> {
        let mut own = std::mem::take(&mut self.blocks_at[room]);
        self.rng.shuffle(&mut own);

        // A block that is taken here cannot be begun again from another of its rooms.
        let own: Vec<Vec<Face>> = own
            .into_iter()
            .map(|block| std::mem::take(&mut self.blocks[block]))
            .collect();
        own.into_iter()
            .filter(|faces| !faces.is_empty())
            .map(|faces| self.branch(faces, room))
            .collect()
    }

    fn branch(&mut self, mut faces: Vec<Face>, entry: usize) -> Vec<ScheduleStep> {
        let plan = self.plan;
        self.rng.shuffle(&mut faces);
        // What is laid already must lie in this block's outer face, which comes last.
        faces.sort_by_key(|face| (face.iter().any(|&arc| plan.tail(arc) == entry), face.len()));
        self.order_doors(&faces);
        let outer = faces.pop().unwrap_or_default();
        faces
            .iter()
            .filter(|face| face.len() <= 4)
            .flatten()
            .for_each(|&arc| self.schedule.is_on_small_loop[arc] = true);
        if faces.is_empty() {
            let arc = outer[usize::from(plan.tail(outer[0]) != entry)];
            self.is_placed[plan.head(arc)] = true;
            let mut steps = vec![ScheduleStep { arc, chain: None }];
            steps.extend(in_order(self.branches_at(plan.head(arc))));
            self.schedule.weights[arc] = steps.len() as i32;
            return steps;
        }
        let mut steps = Vec::new();
        let is_regular = faces.len() >= LATTICE_FACES;
        while let Some((length, first, index)) = (0..faces.len())
            .filter_map(|index| {
                self.chain_of(&faces[index], !steps.is_empty())
                    .map(|(length, first)| (length, first, index))
            })
            .min()
        {
            let mut face = faces.swap_remove(index);
            face.rotate_left(first);
            let face: Rc<[DirectedLink]> = face.into();
            for (index, &arc) in face[..length].iter().enumerate() {
                steps.push(ScheduleStep {
                    arc,
                    chain: Some(Chain {
                        face: face.clone(),
                        length,
                        index,
                        is_regular,
                    }),
                });
                self.is_laid[arc / 2] = true;
                let room = plan.head(arc);
                if !std::mem::replace(&mut self.is_placed[room], true) {
                    // What hangs from an inner room comes before the faces that enclose it.
                    if outer.iter().all(|&arc| plan.tail(arc) != room) {
                        steps.extend(in_order(self.branches_at(room)));
                    }
                }
            }
            self.schedule.weights[face[0]] = length as i32;
        }
        let rim = outer
            .iter()
            .map(|&arc| plan.tail(arc))
            .filter(|&room| room != entry);
        steps.extend(in_order(
            rim.flat_map(|room| self.branches_at(room)).collect(),
        ));
        steps
    }

    /// The length and the first index of the face's missing arcs, if they are one chain through new rooms.
    fn chain_of(&self, face: &Face, is_begun: bool) -> Option<(usize, usize)> {
        let is_missing = |arc: DirectedLink| !self.is_laid[arc / 2];
        let is_placed = |arc: DirectedLink| self.is_placed[self.plan.tail(arc)];
        let mut starts =
            (0..face.len()).filter(|&index| is_missing(face[index]) && is_placed(face[index]));
        let first = starts.next()?;
        let length = face.iter().filter(|&&arc| is_missing(arc)).count();
        (starts.next().is_none() && (length < face.len() || !is_begun)).then_some((length, first))
    }

    /// Adds the block's arcs at each room so that the last gap, where other blocks go, is in its latest face.
    fn order_doors(&mut self, faces: &[Face]) {
        let turns = |face: &Face| {
            Vec::from_iter(
                (0..face.len()).map(|index| (face[index] ^ 1, face[(index + 1) % face.len()])),
            )
        };
        let next: Vec<(DirectedLink, DirectedLink)> = faces.iter().rev().flat_map(turns).collect();
        let mut done = Vec::new();
        for &(_, first) in &next {
            let room = self.plan.tail(first);
            if !done.contains(&room) {
                done.push(room);
                let after = |&arc: &DirectedLink| {
                    next.iter()
                        .find(|pair| pair.0 == arc)
                        .map(|pair| pair.1)
                        .filter(|&arc| arc != first)
                };
                self.schedule.around[room].extend(std::iter::successors(Some(first), after));
            }
        }
    }
}

/// Small branches go first. They cannot wall in the door of a large one, and a step that fails has its cause nearby.
fn in_order(mut branches: Vec<Vec<ScheduleStep>>) -> Vec<ScheduleStep> {
    branches.sort_by_key(Vec::len);
    branches.into_iter().flatten().collect()
}

/// A room on the rim of the block with the most loops, if it has several. Otherwise the centroid of a spanning tree, from which
/// no branch has more than half of the rooms.
fn middle_room(plan: &Plan, blocks: &[Vec<Face>]) -> usize {
    if let Some(faces) = blocks
        .iter()
        .filter(|faces| faces.len() > 3)
        .max_by_key(|faces| faces.len())
    {
        return faces
            .iter()
            .max_by_key(|face| face.len())
            .map_or(0, |outer| plan.tail(outer[0]));
    }
    let arcs = plan.arcs();
    let mut parents = vec![None; arcs.len()];
    let mut order = vec![0];
    for turn in 0..arcs.len() {
        let room = order[turn];
        for next in arcs[room]
            .iter()
            .map(|&arc| plan.head(arc))
            .filter(|&next| next != 0)
        {
            if parents[next].is_none() {
                parents[next] = Some(room);
                order.push(next);
            }
        }
    }
    let mut sizes = vec![1; arcs.len()];
    let is_middle = |&room: &usize| {
        parents[room].inspect(|&parent| sizes[parent] += sizes[room]);
        2 * sizes[room] > arcs.len()
    };
    order.into_iter().rev().find(is_middle).unwrap_or(0)
}
