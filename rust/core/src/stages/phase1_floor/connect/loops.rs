//! Ranks the links that the spanning tree left over by the detour that each would save, for `loop_ratio`.

use std::cmp::Reverse;

use super::links::{Link, LinkPlan};
use crate::foundation::Graph;

impl LinkPlan {
    /// The spare links, best first. The first `wanted` are spread out, so that no two save the same detour.
    pub(super) fn ranked_loops(&self, wanted: usize) -> Vec<Link> {
        let tree = Graph::new(self.centers.len(), self.tree.iter().copied());
        let forest = Forest::new(self, &tree);
        let mut spare = self.spare.clone();
        spare.sort_by_cached_key(|&(a, b)| {
            (
                Reverse(forest.distance(a, b) - self.length(a, b)),
                a as u32,
                b as u32,
            )
        });

        let mut chosen = Vec::new();
        let mut shortcuts = vec![Vec::new(); self.centers.len()];
        spare.retain(|&(a, b)| {
            let next_to = |room: usize| tree.neighbors(room).chain(shortcuts[room].iter().copied());
            let is_close = || {
                next_to(a)
                    .flat_map(next_to)
                    .any(|room| room == b || next_to(b).any(|r| r == room))
            };
            let postponed = chosen.len() >= wanted || is_close();
            if !postponed {
                shortcuts[a].push(b);
                shortcuts[b].push(a);
                chosen.push((a, b));
            }
            postponed
        });
        chosen.extend(spare);
        chosen
    }

    pub(super) fn length(&self, a: usize, b: usize) -> i64 {
        self.centers[a].manhattan(self.centers[b]).into()
    }
}

/// The tree, rooted so that the distance between two rooms takes logarithmic time.
struct Forest(Vec<Branch>);

#[derive(Clone, Copy)]
struct Branch {
    parent: usize,
    /// An ancestor at a skew-binary distance, which lets a climb skip ahead.
    jump: usize,
    level: u32,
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
            stack.extend((!std::mem::replace(&mut seen[root], true)).then_some(root));
            while let Some(parent) = stack.pop() {
                let own = branches[parent];
                let up = branches[branches[parent].jump];
                let jump = if own.level - up.level == up.level - branches[up.jump].level {
                    up.jump
                } else {
                    parent
                };
                for child in tree
                    .neighbors(parent)
                    .filter(|&child| !std::mem::replace(&mut seen[child], true))
                {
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
        let at = |node: usize| self.0[node];
        let (mut a, mut b) = if at(from).level >= at(to).level {
            (from, to)
        } else {
            (to, from)
        };
        while at(a).level > at(b).level {
            a = if at(at(a).jump).level >= at(b).level {
                at(a).jump
            } else {
                at(a).parent
            };
        }
        while a != b && at(a).level > 0 {
            (a, b) = if at(a).jump == at(b).jump {
                (at(a).parent, at(b).parent)
            } else {
                (at(a).jump, at(b).jump)
            };
        }
        at(from).from_root + at(to).from_root - 2 * at(a).from_root
    }
}
