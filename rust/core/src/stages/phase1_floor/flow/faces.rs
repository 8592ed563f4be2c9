//! Lays a plan's graph flat, with no regard to sizes: which links bound each face of it.
//!
//! It is the method of Demoucron, Malgrange and Pertuiset, for each biconnected block.

use std::collections::BTreeMap;

use petgraph::unionfind::UnionFind;

use super::plan::{DirectedLink, Plan};

/// The arcs around a face, which lies to their right.
pub(super) type Face = Vec<DirectedLink>;

/// The faces of each block. A link on no loop is a block with one face. An error is a link that would cross another.
pub(super) fn blocks(plan: &Plan) -> Result<Vec<Vec<Face>>, usize> {
    let arcs = plan.arcs();
    let flatten = |links: Vec<usize>| match links[..] {
        [link] => Ok(vec![vec![2 * link, 2 * link + 1]]),
        _ => faces_of(plan, &arcs, &links),
    };
    links_by_block(plan, &arcs)
        .into_values()
        .map(flatten)
        .collect()
}

/// Two links are in one block if a loop runs through both.
fn links_by_block(plan: &Plan, arcs: &[Vec<DirectedLink>]) -> BTreeMap<usize, Vec<usize>> {
    // A spanning tree: for each room, when it was reached and by which arc.
    let mut reached = vec![None; arcs.len()];
    let mut order = vec![0];
    reached[0] = Some((0, DirectedLink::MAX));
    for turn in 0..arcs.len() {
        for &arc in &arcs[order[turn]] {
            if reached[plan.head(arc)].is_none() {
                reached[plan.head(arc)] = Some((order.len(), arc));
                order.push(plan.head(arc));
            }
        }
    }
    let mut blocks = UnionFind::new(plan.links.len());
    for (index, link) in plan.links.iter().enumerate() {
        let [mut a, mut b] = link.ends.map(|end| reached[end]);
        while let Some((_, arc)) = a.max(b).filter(|_| a != b) {
            blocks.union(index, arc / 2);
            a = a.min(b);
            b = reached[plan.tail(arc)];
        }
    }
    let mut links: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
    (0..plan.links.len()).for_each(|link| links.entry(blocks.find(link)).or_default().push(link));
    links
}

/// A connected part of what has yet to be drawn.
struct Fragment {
    /// The drawn rooms that it touches.
    contacts: Vec<usize>,
    /// A way through it, from one of those to another.
    path: Vec<DirectedLink>,
}

fn faces_of(plan: &Plan, arcs: &[Vec<DirectedLink>], links: &[usize]) -> Result<Vec<Face>, usize> {
    let mut faces = vec![vec![2 * links[0], 2 * links[0] + 1]];
    let mut is_left = vec![false; plan.links.len()];
    let mut is_drawn = vec![false; arcs.len()];
    links[1..].iter().for_each(|&link| is_left[link] = true);
    plan.links[links[0]]
        .ends
        .into_iter()
        .for_each(|room| is_drawn[room] = true);
    loop {
        let mut unseen = is_left.clone();
        let mut choice = None::<(usize, usize, Vec<DirectedLink>)>;
        for arc in links.iter().flat_map(|&link| [2 * link, 2 * link + 1]) {
            if !unseen[arc / 2] || !is_drawn[plan.tail(arc)] {
                continue;
            }
            let Fragment { contacts, path } = fragment(plan, arcs, arc, &is_drawn, &mut unseen);
            let holds_it = |&face: &usize| {
                contacts
                    .iter()
                    .all(|&room| faces[face].iter().any(|&arc| plan.tail(arc) == room))
            };
            let possible: Vec<usize> = (0..faces.len()).filter(holds_it).collect();
            // The longest face will be the outer one, which has the most space.
            let face = *possible
                .iter()
                .max_by_key(|&&face| faces[face].len())
                .ok_or(arc / 2)?;
            if choice
                .as_ref()
                .is_none_or(|(fewest, ..)| possible.len() < *fewest)
            {
                choice = Some((possible.len(), face, path));
            }
        }
        let Some((_, face, path)) = choice else {
            return Ok(faces);
        };
        for &arc in &path {
            is_left[arc / 2] = false;
            is_drawn[plan.head(arc)] = true;
        }
        let mut around = faces.swap_remove(face);
        let position = |around: &Face, room: usize| {
            around
                .iter()
                .position(|&arc| plan.tail(arc) == room)
                .unwrap_or(0)
        };
        let first = position(&around, plan.tail(path[0]));
        around.rotate_left(first);
        let (before, after) = around.split_at(position(&around, plan.head(path[path.len() - 1])));
        faces.push(
            path.iter()
                .rev()
                .map(|arc| arc ^ 1)
                .chain(before.iter().copied())
                .collect(),
        );
        faces.push([&path[..], after].concat());
    }
}

/// The fragment that begins with `first`. Its links are taken out of `unseen`.
fn fragment(
    plan: &Plan,
    arcs: &[Vec<DirectedLink>],
    first: DirectedLink,
    is_drawn: &[bool],
    unseen: &mut [bool],
) -> Fragment {
    // Each arc that was followed, with the index of the one before it.
    let mut followed = vec![(first, None)];
    let mut contacts = vec![plan.tail(first)];
    let mut path = Vec::new();
    unseen[first / 2] = false;
    for index in 0.. {
        let Some(&(arc, _)) = followed.get(index) else {
            break;
        };
        let room = plan.head(arc);
        if !is_drawn[room] {
            let onward = arcs[room]
                .iter()
                .filter(|&&arc| std::mem::take(&mut unseen[arc / 2]));
            followed.extend(onward.map(|&arc| (arc, Some(index))));
        } else if !contacts.contains(&room) {
            contacts.push(room);
            if path.is_empty() {
                path.extend(
                    std::iter::successors(Some(index), |&at| followed[at].1)
                        .map(|at| followed[at].0),
                );
                path.reverse();
            }
        }
    }
    Fragment { contacts, path }
}
