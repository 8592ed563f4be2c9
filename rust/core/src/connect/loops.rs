//! Ranks the links that the spanning tree left over, by the detour that each would save.

use std::cmp::Reverse;

use petgraph::graph::UnGraph;
use petgraph::visit::NodeIndexable;

use super::links::{Link, Plan};

impl Plan {
    /// The spare links, best first. The first `wanted` are spread out, so that no two save the same detour.
    pub(super) fn ranked_loops(&self, wanted: usize) -> Vec<Link> {
        let mut graph = UnGraph::<(), ()>::with_capacity(self.centers.len(), self.tree.len() + wanted);
        self.centers.iter().for_each(|_| _ = graph.add_node(()));
        self.tree.iter().for_each(|&(a, b)| _ = graph.add_edge(graph.from_index(a), graph.from_index(b), ()));
        let forest = Forest::new(self);
        let mut spare = self.spare.clone();
        spare.sort_by_cached_key(|&(a, b)| {
            (Reverse(forest.distance(a, b) - self.length(a, b)), a as u32, b as u32)
        });

        let mut chosen = Vec::new();
        spare.retain(|&(a, b)| {
            let (from, to) = (graph.from_index(a), graph.from_index(b));
            let is_close = || {
                let mut two_away = graph.neighbors(from).flat_map(|node| graph.neighbors(node));
                two_away.any(|node| node == to || graph.contains_edge(node, to))
            };
            let postponed = chosen.len() >= wanted || is_close();
            if !postponed {
                graph.add_edge(from, to, ());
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
    fn new(plan: &Plan) -> Self {
        let mut adjacent = vec![Vec::new(); plan.centers.len()];
        for &(a, b) in &plan.tree {
            adjacent[a].push(b);
            adjacent[b].push(a);
        }
        let mut branches: Vec<Branch> = (0..adjacent.len())
            .map(|root| Branch { parent: root, jump: root, level: 0, from_root: 0 })
            .collect();
        let mut seen = vec![false; adjacent.len()];
        let mut stack = Vec::new();
        for root in 0..adjacent.len() {
            stack.extend((!std::mem::replace(&mut seen[root], true)).then_some(root));
            while let Some(parent) = stack.pop() {
                let (own, up) = (branches[parent], branches[branches[parent].jump]);
                let jump =
                    if own.level - up.level == up.level - branches[up.jump].level { up.jump } else { parent };
                for &child in
                    adjacent[parent].iter().filter(|&&child| !std::mem::replace(&mut seen[child], true))
                {
                    let from_root = own.from_root + plan.length(parent, child);
                    branches[child] = Branch { parent, jump, level: own.level + 1, from_root };
                    stack.push(child);
                }
            }
        }
        Self(branches)
    }

    /// The length of the way through the tree. Both rooms must be in one tree.
    fn distance(&self, from: usize, to: usize) -> i64 {
        let at = |node: usize| self.0[node];
        let (mut a, mut b) = if at(from).level >= at(to).level { (from, to) } else { (to, from) };
        while at(a).level > at(b).level {
            a = if at(at(a).jump).level >= at(b).level { at(a).jump } else { at(a).parent };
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
