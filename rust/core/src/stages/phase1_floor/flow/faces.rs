//! Lays a plan's graph flat, with no regard to sizes, and finds the links that bound each face.
//!
//! A *face* is an area that links enclose, or the area outside them all. A *block* is a biconnected
//! part of the graph: two links are in one block if a loop runs through both. Each block is drawn
//! by the method of Demoucron, Malgrange and Pertuiset.

use std::collections::BTreeMap;

use super::plan::{DirectedLink, FlowGraph, both_arcs, link_of, reversed};
use super::ranked_sets::RankedSets;

/// The arcs around a face, which lies to their right.
pub(super) type Face = Vec<DirectedLink>;

/// The faces of each block. A link on no loop is a block with one face.
///
/// The error is a link that would cross another.
pub(super) fn blocks(plan: &FlowGraph) -> Result<Vec<Vec<Face>>, usize> {
    let arcs = plan.arcs();
    let mut blocks = Vec::new();
    for links in links_by_block(plan, &arcs).into_values() {
        let faces = match links[..] {
            [link] => vec![both_arcs(link).to_vec()],
            _ => faces_of(plan, &arcs, &links)?,
        };
        blocks.push(faces);
    }
    Ok(blocks)
}

/// The links of each block, under the index of one of them.
fn links_by_block(plan: &FlowGraph, arcs: &[Vec<DirectedLink>]) -> BTreeMap<usize, Vec<usize>> {
    let reached = spanning_tree(plan, arcs);
    let mut blocks = RankedSets::new(plan.links.len());
    for (index, link) in plan.links.iter().enumerate() {
        // A link shares its block with the tree's links between its two rooms. To find those, the
        // end that was reached later climbs towards the root, until the two ends meet.
        let [mut a, mut b] = link.ends.map(|end| reached[end]);
        while a != b
            && let Some((_, arc)) = a.max(b)
        {
            blocks.union(index, link_of(arc));
            a = a.min(b);
            b = reached[plan.tail(arc)];
        }
    }
    let mut links: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
    for link in 0..plan.links.len() {
        links.entry(blocks.find(link)).or_default().push(link);
    }
    links
}

/// For each room: when a breadth-first search from room 0 reaches it, and by which arc.
fn spanning_tree(
    plan: &FlowGraph,
    arcs: &[Vec<DirectedLink>],
) -> Vec<Option<(usize, DirectedLink)>> {
    let mut reached = vec![None; arcs.len()];
    let mut order = vec![0];
    // No arc leads to the root.
    reached[0] = Some((0, DirectedLink::MAX));
    for turn in 0..arcs.len() {
        for &arc in &arcs[order[turn]] {
            let room = plan.head(arc);
            if reached[room].is_none() {
                reached[room] = Some((order.len(), arc));
                order.push(room);
            }
        }
    }
    reached
}

/// The faces of the block with these links. The error is a link that would cross another.
fn faces_of(
    plan: &FlowGraph,
    arcs: &[Vec<DirectedLink>],
    links: &[usize],
) -> Result<Vec<Face>, usize> {
    let mut drawing = BlockDrawing::new(plan, arcs, links);
    while let Some(next) = drawing.next_path()? {
        drawing.draw(&next.path, next.face);
    }
    Ok(drawing.faces)
}

/// A block that is being drawn, one path at a time.
struct BlockDrawing<'a> {
    plan: &'a FlowGraph,
    /// For each room of the plan, the arcs that leave it.
    arcs: &'a [Vec<DirectedLink>],
    /// The links of the block.
    links: &'a [usize],
    faces: Vec<Face>,
    /// For each link of the plan, whether it is in this block and has yet to be drawn.
    is_link_left: Vec<bool>,
    is_room_drawn: Vec<bool>,
}

/// A connected part of what has yet to be drawn.
struct Fragment {
    /// The drawn rooms that it touches.
    contacts: Vec<usize>,
    /// A way through the fragment, from one contact to another.
    path: Vec<DirectedLink>,
}

/// The path of a fragment, and the face to draw it in.
struct PathInFace {
    path: Vec<DirectedLink>,
    face: usize,
    /// How many faces could hold the fragment.
    options: usize,
}

impl<'a> BlockDrawing<'a> {
    /// Begins with the block's first link drawn.
    fn new(plan: &'a FlowGraph, arcs: &'a [Vec<DirectedLink>], links: &'a [usize]) -> Self {
        let mut is_link_left = vec![false; plan.links.len()];
        for &link in &links[1..] {
            is_link_left[link] = true;
        }
        let mut is_room_drawn = vec![false; plan.rooms.len()];
        for room in plan.links[links[0]].ends {
            is_room_drawn[room] = true;
        }
        Self {
            plan,
            arcs,
            links,
            faces: vec![both_arcs(links[0]).to_vec()],
            is_link_left,
            is_room_drawn,
        }
    }

    /// The path through the fragment that the fewest faces could hold, or `None` once all is drawn.
    /// The error is a link of a fragment that no face can hold.
    fn next_path(&self) -> Result<Option<PathInFace>, usize> {
        let mut unseen = self.is_link_left.clone();
        let mut best: Option<PathInFace> = None;
        for arc in self.links.iter().flat_map(|&link| both_arcs(link)) {
            if !unseen[link_of(arc)] || !self.is_room_drawn[self.plan.tail(arc)] {
                continue;
            }
            let Fragment { contacts, path } = self.fragment(arc, &mut unseen);
            let possible = self.faces_touching(&contacts);
            // The longest face will be the outer one, which has the most space.
            let longest = possible.iter().max_by_key(|&&face| self.faces[face].len());
            let Some(&face) = longest else {
                return Err(link_of(arc));
            };
            let options = possible.len();
            if best.as_ref().is_none_or(|best| options < best.options) {
                best = Some(PathInFace {
                    path,
                    face,
                    options,
                });
            }
        }
        Ok(best)
    }

    /// The indices of the faces that touch all of these rooms.
    fn faces_touching(&self, rooms: &[usize]) -> Vec<usize> {
        let touches =
            |face: usize, room: usize| self.position_in(&self.faces[face], room).is_some();
        (0..self.faces.len())
            .filter(|&face| rooms.iter().all(|&room| touches(face, room)))
            .collect()
    }

    /// The index of the face's arc that leaves the room.
    fn position_in(&self, face: &Face, room: usize) -> Option<usize> {
        face.iter().position(|&arc| self.plan.tail(arc) == room)
    }

    /// Draws the path across a face, which splits that face in two.
    fn draw(&mut self, path: &[DirectedLink], face: usize) {
        for &arc in path {
            self.is_link_left[link_of(arc)] = false;
            self.is_room_drawn[self.plan.head(arc)] = true;
        }
        let first_room = self.plan.tail(path[0]);
        let last_room = self.plan.head(path[path.len() - 1]);
        let mut around = self.faces.swap_remove(face);
        let path_start = self.position_in(&around, first_room).unwrap_or(0);
        around.rotate_left(path_start);
        let path_end = self.position_in(&around, last_room).unwrap_or(0);
        let (first_to_last, last_to_first) = around.split_at(path_end);

        let path_backwards = path.iter().rev().map(|&arc| reversed(arc));
        let one_side = path_backwards.chain(first_to_last.iter().copied());
        self.faces.push(one_side.collect());
        self.faces.push([path, last_to_first].concat());
    }

    /// The fragment that begins with `first`. Its links are taken out of `unseen`.
    fn fragment(&self, first: DirectedLink, unseen: &mut [bool]) -> Fragment {
        // A breadth-first search: each arc that was followed, with the index of the one before it.
        let mut followed = vec![(first, None)];
        let mut contacts = vec![self.plan.tail(first)];
        let mut path = Vec::new();
        unseen[link_of(first)] = false;
        let mut index = 0;
        while let Some(&(arc, _)) = followed.get(index) {
            let room = self.plan.head(arc);
            if !self.is_room_drawn[room] {
                for &onward in &self.arcs[room] {
                    if unseen[link_of(onward)] {
                        unseen[link_of(onward)] = false;
                        followed.push((onward, Some(index)));
                    }
                }
            } else if !contacts.contains(&room) {
                contacts.push(room);
                if path.is_empty() {
                    path = path_to(index, &followed);
                }
            }
            index += 1;
        }
        Fragment { contacts, path }
    }
}

/// The arcs that lead from the first in `followed` to the one at `index`.
fn path_to(index: usize, followed: &[(DirectedLink, Option<usize>)]) -> Vec<DirectedLink> {
    let mut path = Vec::new();
    let mut current = Some(index);
    while let Some(index) = current {
        let (arc, before) = followed[index];
        path.push(arc);
        current = before;
    }
    path.reverse();
    path
}
