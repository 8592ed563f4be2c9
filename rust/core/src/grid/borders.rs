//! How long the borders between labelled areas are. The room graph and the merging of chambers ask.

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
    /// The borders of each lower label form a list: the index of its newest, and of the one before each.
    newest: Vec<u32>,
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
        let (a, b) = (a.min(b), a.max(b));
        let mut index = self.newest[a as usize] as usize;
        while let Some(border) = self.borders.get_mut(index) {
            if border.b == b {
                border.length += length;
                return;
            }
            index = self.older[index] as usize;
        }
        self.older.push(std::mem::replace(
            &mut self.newest[a as usize],
            self.borders.len() as u32,
        ));
        self.borders.push(Border { a, b, length });
    }
}
