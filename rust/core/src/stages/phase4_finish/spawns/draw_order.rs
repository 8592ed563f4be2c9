//! A random order of candidates, of which most rules use only the first few.

use std::collections::BTreeMap;

use crate::foundation::Rng;

/// Draws each index below a length once, as `swap_remove` at random positions of a list of them
/// would.
///
/// Most rules draw only a few of very many, so that list is made only once many are drawn.
pub(super) struct DrawOrder {
    /// How many indices have not been drawn.
    left: usize,
    /// While there is no list: the positions that would hold another index than their own.
    moved: BTreeMap<usize, usize>,
    list: Vec<u32>,
}

impl DrawOrder {
    pub(super) fn of(len: usize) -> Self {
        Self {
            left: len,
            moved: BTreeMap::new(),
            list: Vec::new(),
        }
    }

    pub(super) fn next(&mut self, rng: &mut Rng) -> Option<usize> {
        if self.left == 0 {
            return None;
        }
        if self.list.is_empty() && self.moved.len() * 256 >= self.left {
            self.make_list();
        }
        let position = rng.index(self.left);
        self.left -= 1;
        if !self.list.is_empty() {
            return Some(self.list.swap_remove(position) as usize);
        }
        let last = self.moved.get(&self.left).copied().unwrap_or(self.left);
        let drawn = self.moved.insert(position, last).unwrap_or(position);
        Some(drawn)
    }

    fn make_list(&mut self) {
        self.list = (0..self.left as u32).collect();
        for (&position, &index) in self.moved.range(..self.left) {
            self.list[position] = index as u32;
        }
    }
}
