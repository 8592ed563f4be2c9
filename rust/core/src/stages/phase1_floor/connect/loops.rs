//! Ranks the links that the spanning tree left over by the detour that each would save, for
//! `loop_ratio`.

use std::cmp::Reverse;

use super::links::{Link, LinkPlan};
use crate::foundation::Graph;

impl LinkPlan {
    /// The spare links, best first. The first `wanted` are spread out, so that no two save the same
    /// detour.
    pub(super) fn ranked_loops(&self, wanted: usize) -> Vec<Link> {
        let tree = Graph::new(self.centers.len(), self.tree.iter().copied());
        let forest = Forest::new(self, &tree);
        let mut spare = self.spare.clone();
        spare.sort_by_cached_key(|&(a, b)| {
            let saving = forest.distance(a, b) - self.length(a, b);
            (Reverse(saving), a as u32, b as u32)
        });

        let mut chosen = Vec::new();
        // For each room, the rooms that the chosen links join it to.
        let mut shortcuts = vec![Vec::new(); self.centers.len()];
        // The chosen links leave `spare`, and the others follow them in order of rank.
        spare.retain(|&(a, b)| {
            let is_chosen = chosen.len() < wanted && !are_close(&tree, &shortcuts, a, b);
            if is_chosen {
                shortcuts[a].push(b);
                shortcuts[b].push(a);
                chosen.push((a, b));
            }
            !is_chosen
        });
        chosen.extend(spare);
        chosen
    }

    pub(super) fn length(&self, a: usize, b: usize) -> i64 {
        self.centers[a].manhattan(self.centers[b]).into()
    }
}

/// Whether a walk of two or three links, of the tree or of the shortcuts, leads from `a` to `b`.
fn are_close(tree: &Graph, shortcuts: &[Vec<usize>], a: usize, b: usize) -> bool {
    let next_to = |room: usize| tree.neighbors(room).chain(shortcuts[room].iter().copied());
    let mut two_links_from_a = next_to(a).flat_map(next_to);
    two_links_from_a.any(|room| room == b || next_to(b).any(|beside_b| beside_b == room))
}

/// The tree, rooted so that the distance between two rooms takes logarithmic time.
struct Forest(Vec<Branch>);

#[derive(Clone, Copy)]
struct Branch {
    parent: usize,
    /// An ancestor at a skew-binary distance, which lets a climb skip ahead.
    jump: usize,
    /// The number of links up to the root.
    level: u32,
    /// The length of those links together.
    from_root: i64,
}

impl Forest {
    fn new(plan: &LinkPlan, tree: &Graph) -> Self {
        let mut branches: Vec<Branch> = (0..tree.node_count())
            .map(|root| Branch {
                parent: root,
                jump: root,
                level: 0,
                from_root: 0,
            })
            .collect();
        let mut seen = vec![false; tree.node_count()];
        let mut stack = Vec::new();
        for root in 0..tree.node_count() {
            if seen[root] {
                continue;
            }
            seen[root] = true;
            stack.push(root);
            while let Some(parent) = stack.pop() {
                let own = branches[parent];
                let up = branches[own.jump];
                // Where the parent's next two jumps are equally long, its children jump over both.
                let jump = if own.level - up.level == up.level - branches[up.jump].level {
                    up.jump
                } else {
                    parent
                };
                for child in tree.neighbors(parent) {
                    if seen[child] {
                        continue;
                    }
                    seen[child] = true;
                    let from_root = own.from_root + plan.length(parent, child);
                    branches[child] = Branch {
                        parent,
                        jump,
                        level: own.level + 1,
                        from_root,
                    };
                    stack.push(child);
                }
            }
        }
        Self(branches)
    }

    /// The length of the way through the tree. Both rooms must be in one tree.
    fn distance(&self, from: usize, to: usize) -> i64 {
        let ancestor = self.common_ancestor(from, to);
        self.0[from].from_root + self.0[to].from_root - 2 * self.0[ancestor].from_root
    }

    /// The room where the ways up from both rooms meet.
    fn common_ancestor(&self, mut a: usize, mut b: usize) -> usize {
        let at = |node: usize| self.0[node];
        if at(a).level < at(b).level {
            std::mem::swap(&mut a, &mut b);
        }
        // The deeper room climbs to the level of the other, and then both climb together.
        while at(a).level > at(b).level {
            let Branch { parent, jump, .. } = at(a);
            a = if at(jump).level >= at(b).level {
                jump
            } else {
                parent
            };
        }
        while a != b && at(a).level > 0 {
            if at(a).jump == at(b).jump {
                a = at(a).parent;
                b = at(b).parent;
            } else {
                a = at(a).jump;
                b = at(b).jump;
            }
        }
        a
    }
}
