//! Turns the biomes' ranks into readings, by a sample of the land, and looks biomes up.

use super::climate::{HEIGHT, Readings};
use super::relief::Relief;
use crate::foundation::Ratio;
use crate::grid::{BitGrid, Cell, Grid};
use crate::recipe::{AXES, BiomeTree, FeatureId};

pub(super) struct BiomeTable {
    /// The first is the root.
    nodes: Vec<Node>,
    /// The heights of the sample, in no order.
    heights: Vec<i32>,
}

enum Node {
    Biome(FeatureId),
    Bands {
        axis: usize,
        /// The reading at which each band but the first begins.
        levels: Vec<i32>,
        /// The node of the first band. The others follow it.
        first: usize,
    },
}

impl BiomeTable {
    pub(super) fn new(tree: &BiomeTree, mut sample: Vec<Readings>) -> Self {
        let mut table = Self {
            nodes: vec![Node::Biome(0)],
            heights: sample.iter().map(|readings| readings[HEIGHT]).collect(),
        };
        table.nodes[0] = table.node_of(tree, &mut sample);
        table
    }

    /// The axes that the tree tells apart, and the height, which rivers need.
    pub(super) fn axes_of(tree: &BiomeTree) -> [bool; AXES] {
        let mut used = [false; AXES];
        used[HEIGHT] = true;
        if let BiomeTree::Bands { axis, bands } = tree {
            used[*axis] = true;
            for (_, band) in bands {
                let below = Self::axes_of(band);
                used = std::array::from_fn(|axis| used[axis] || below[axis]);
            }
        }
        used
    }

    fn node_of(&mut self, tree: &BiomeTree, sample: &mut [Readings]) -> Node {
        let (axis, bands) = match tree {
            BiomeTree::Biome(id) => return Node::Biome(*id),
            BiomeTree::Bands { axis, bands } => (*axis, bands),
        };
        let first = self.nodes.len();
        self.nodes.extend(bands.iter().map(|_| Node::Biome(0)));
        let mut levels = Vec::new();
        let mut from = 0;
        for (index, (end, band)) in bands.iter().enumerate() {
            let to = end.of(sample.len() as i64) as usize;
            if to < sample.len() {
                // Ties are broken by the other axes, so that the bands do not depend on the sort.
                let rest = &mut sample[from..];
                rest.select_nth_unstable_by_key(to - from, |readings| (readings[axis], *readings));
                levels.push(sample[to][axis]);
            }
            self.nodes[first + index] = self.node_of(band, &mut sample[from..to]);
            from = to;
        }
        Node::Bands {
            axis,
            levels,
            first,
        }
    }

    /// The height that this share of the land lies below.
    pub(super) fn height_at(&self, rank: Ratio) -> i32 {
        let mut heights = self.heights.clone();
        let Some(last) = heights.len().checked_sub(1) else {
            return 0;
        };
        *heights.select_nth_unstable(rank.of(last as i64) as usize).1
    }

    pub(super) fn biome_of(&self, readings: Readings) -> FeatureId {
        self.leaf_of(readings).1
    }

    /// The index of the node that the readings end in, and its biome.
    #[inline]
    fn leaf_of(&self, readings: Readings) -> (u32, FeatureId) {
        let mut index = 0;
        loop {
            match &self.nodes[index] {
                Node::Biome(id) => return (index as u32, *id),
                Node::Bands {
                    axis,
                    levels,
                    first,
                } => {
                    let passed = levels.iter().filter(|&&level| readings[*axis] >= level);
                    index = first + passed.count();
                }
            }
        }
    }

    /// Gives each of the `cells` its biome. The relief must cover them.
    pub(super) fn paint(&self, relief: &Relief, cells: &BitGrid, ground: &mut Grid<FeatureId>) {
        let leaves = relief.posts().map(|it| self.leaf_of(it));
        let squares = leaves.size() - Cell::splat(1);
        let step = relief.step() as usize;
        let left = relief.square_of(Cell::default()).min.x;
        // The rows of one line of squares.
        let mut rows = vec![vec![0; squares.x as usize * step]; step];
        for line in 0..squares.y {
            for column in 0..squares.x {
                let post = Cell::new(column, line);
                let leaf = leaves[post];
                // A blend lies between its posts, so where they agree no cell needs a look.
                let is_even = [(1, 0), (0, 1), (1, 1)]
                    .iter()
                    .all(|&(x, y)| leaves[post + Cell::new(x, y)] == leaf);
                for (y, row) in (0..).zip(&mut rows) {
                    let part = &mut row[column as usize * step..][..step];
                    if is_even {
                        part.fill(leaf.1);
                        continue;
                    }
                    let readings = relief.row_of(post, y);
                    let first = self.leaf_of(readings(0));
                    let last = self.leaf_of(readings(step - 1));
                    part.fill(first.1);
                    if first != last {
                        part[step - 1] = last.1;
                        for (x, biome) in part.iter_mut().enumerate().take(step - 1).skip(1) {
                            *biome = self.biome_of(readings(x));
                        }
                    }
                }
            }
            let top = relief.square_of(Cell::new(0, line)).min.y;
            for (y, row) in (top..)
                .zip(&rows)
                .filter(|(y, _)| (0..cells.size().y).contains(y))
            {
                for span in cells.spans(y) {
                    let first = ground.index_of(Cell::new(span.start, y));
                    let own = &row[(span.start - left) as usize..][..span.len()];
                    ground.values_mut()[first..][..span.len()].copy_from_slice(own);
                }
            }
        }
    }
}
