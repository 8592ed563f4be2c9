//! How long the borders between labelled areas are. The room graph and the merging of chambers use
//! these lengths.

/// Where the cells of two labels share sides. `a` is the lower label.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Border {
    pub a: u32,
    pub b: u32,
    pub length: u32,
}

/// Sums pieces of border into one border for each two labels, in the order they first come up.
pub(crate) struct BorderTally {
    pub borders: Vec<Border>,
    /// The borders with the same lower label form a linked list. For each label, this has the index
    /// of its newest border, or `u32::MAX` if it has none.
    newest: Vec<u32>,
    /// For each border, the index of the one before it in its list, or `u32::MAX`.
    older: Vec<u32>,
}

impl BorderTally {
    pub(crate) fn new(labels: usize) -> Self {
        Self {
            borders: Vec::with_capacity(2 * labels),
            newest: vec![u32::MAX; labels],
            older: Vec::with_capacity(2 * labels),
        }
    }

    pub(crate) fn add(&mut self, a: u32, b: u32, length: u32) {
        if a == b {
            return;
        }
        let lower = a.min(b);
        let higher = a.max(b);
        let newest = self.newest[lower as usize];
        let mut index = newest as usize;
        while let Some(border) = self.borders.get_mut(index) {
            if border.b == higher {
                border.length += length;
                return;
            }
            index = self.older[index] as usize;
        }
        self.older.push(newest);
        self.newest[lower as usize] = self.borders.len() as u32;
        self.borders.push(Border {
            a: lower,
            b: higher,
            length,
        });
    }
}
