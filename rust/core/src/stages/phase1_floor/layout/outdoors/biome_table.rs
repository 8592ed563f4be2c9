//! Turns the biomes' ranks into readings, by a sample of the land, and looks biomes up.

use super::climate::{HEIGHT, Readings};
use super::relief::Relief;
use crate::foundation::Ratio;
use crate::grid::{BitGrid, Cell, Grid, Rect};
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
        let leaves = relief.posts().clone().converted(|it| self.leaf_of(it));
        for post in Rect::of_size(leaves.size() - Cell::splat(1)).cells() {
            let square = relief.square_of(post);
            let leaf = leaves[post];
            // A blend lies between its posts, so where they agree no cell needs a look.
            let others = [(1, 0), (0, 1), (1, 1)].map(|(x, y)| leaves[post + Cell::new(x, y)]);
            let posts = (others != [leaf; 3]).then(|| relief.around(post));
            for y in 0..square.height() {
                let first = square.min + Cell::new(0, y);
                let wanted = cells.word_from(first);
                for x in (0..square.width()).filter(|x| wanted >> x & 1 == 1) {
                    ground[first + Cell::new(x, 0)] = match &posts {
                        Some(posts) => self.biome_of(relief.blend(posts, Cell::new(x, y))),
                        None => leaf.1,
                    };
                }
            }
        }
    }
}
