//! Terrains that have tiles only for their neighbours in a chain, such as water, sand and grass.
//! Where two meet that have none for each other, the one further up the chain gives way.

use std::collections::{BTreeMap, VecDeque};

use crate::tiles::TerrainSet;

/// A longer chain would make each tile depend on too many cells.
const LONGEST_CHAIN: usize = 6;

/// For each of `terrains`, the chain that leads to it from the first terrain that it is joined to.
/// A chain may pass through terrains that were not asked for.
pub(super) fn chains(set: &TerrainSet, terrains: &[i32]) -> BTreeMap<i32, Vec<i32>> {
    let all = set.terrains();
    let mut chains: BTreeMap<i32, Vec<i32>> = BTreeMap::new();
    for &root in terrains {
        if chains.contains_key(&root) {
            continue;
        }
        let mut queue = VecDeque::from([vec![root]]);
        chains.insert(root, vec![root]);
        while let Some(chain) = queue.pop_front() {
            let last = chain[chain.len() - 1];
            for &next in all.iter().filter(|_| chain.len() < LONGEST_CHAIN) {
                if !chains.contains_key(&next)
                    && (set.leads_into(last, next) || set.leads_into(next, last))
                {
                    let longer = [&chain[..], &[next]].concat();
                    chains.insert(next, longer.clone());
                    queue.push_back(longer);
                }
            }
        }
    }
    let needed: Vec<i32> = terrains
        .iter()
        .flat_map(|terrain| chains[terrain].clone())
        .collect();
    chains.retain(|terrain, _| needed.contains(terrain));
    chains
}

/// How far along its `own` chain a cell may be, `distance` cells from one with the `other` chain.
pub(super) fn furthest_link(own: &[usize], other: &[usize], distance: usize) -> usize {
    let shared = own.iter().zip(other).take_while(|(a, b)| a == b).count();
    if shared == 0 {
        return usize::MAX;
    }
    // On another branch, the other cell gives way too, and both show the fork.
    let is_on_own_chain = shared == other.len();
    shared + distance - 2 + usize::from(is_on_own_chain)
}
