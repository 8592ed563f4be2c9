//! A union-find whose choice of roots is frozen. Released flows order their blocks by those roots,
//! and a library is free to choose others in its next version.

use std::cmp::Ordering;

pub(super) struct RankedSets {
    parents: Vec<usize>,
    ranks: Vec<u8>,
}

impl RankedSets {
    pub(super) fn new(count: usize) -> Self {
        Self {
            parents: (0..count).collect(),
            ranks: vec![0; count],
        }
    }

    pub(super) fn find(&self, mut item: usize) -> usize {
        while self.parents[item] != item {
            item = self.parents[item];
        }
        item
    }

    /// The root of higher rank stays one. A tie goes to the root of `first`.
    pub(super) fn union(&mut self, first: usize, second: usize) {
        let first = self.find(first);
        let second = self.find(second);
        if first == second {
            return;
        }
        match self.ranks[first].cmp(&self.ranks[second]) {
            Ordering::Less => self.parents[first] = second,
            Ordering::Greater => self.parents[second] = first,
            Ordering::Equal => {
                self.parents[second] = first;
                self.ranks[first] += 1;
            }
        }
    }
}
