//! The order in which a map's tiles are painted, when that takes several slices. The binding's view
//! follows it.
//!
//! Each layer that a slice touches costs an update. So a slice paints one layer only, and a sparse
//! layer waits until it has a whole slice of work.

use std::cmp::Reverse;
use std::collections::{BTreeSet, VecDeque};

use crate::grid::{Cell, Rect};

/// A layer is painted in squares of this side, which is that of the engine's default quadrant.
pub const BLOCK: i32 = 16;
/// The quadrant that a very large map gets.
pub const WIDE_QUADRANT: i32 = 2 * BLOCK;
/// Going through a block takes about as long as this many tiles, however few it has.
pub const LEAST_BLOCK_COST: usize = 16;

/// The pieces that a layer is painted and erased in. They are [`BLOCK`] cells wide.
#[derive(Clone, Copy, PartialEq)]
pub struct Blocks {
    pub height: i32,
}

impl Blocks {
    pub const SQUARE: Self = Self { height: BLOCK };

    /// A y-sorted layer redraws each changed row from end to end, and any layer rebuilds the
    /// collision of each changed square. So the wider such a layer is, the flatter are its blocks.
    pub fn for_y_sort(width: i32) -> Self {
        Self {
            height: match width {
                ..=64 => BLOCK,
                65..=128 => 8,
                129..=512 => 4,
                513..=1024 => 2,
                _ => 1,
            },
        }
    }

    pub fn at(self, coords: Cell) -> Cell {
        coords.divided(Cell::new(BLOCK, self.height))
    }

    pub fn area(self, block: Cell) -> Rect {
        Rect::new(
            Cell::new(block.x * BLOCK, block.y * self.height),
            Cell::new(BLOCK, self.height),
        )
    }

    pub fn covering(self, area: Rect) -> Rect {
        Rect {
            min: self.at(area.min),
            end: self.at(area.end - Cell::splat(1)) + Cell::splat(1),
        }
    }

    /// The engine redraws a changed quadrant or row whole, so the blocks that share one are best
    /// changed together.
    pub fn group_of(self, block: Cell) -> Cell {
        if self == Self::SQUARE {
            block.divided(Cell::splat(WIDE_QUADRANT / BLOCK))
        } else {
            Cell::new(0, block.y)
        }
    }
}

#[derive(Default)]
pub struct PaintSchedule {
    /// Blocks that have not been looked at, the next one last.
    ahead: Vec<Cell>,
    /// For each layer, the blocks that are known to have tiles for it.
    queues: Vec<LayerQueue>,
}

#[derive(Clone, Default)]
struct LayerQueue {
    /// Each block with its cost, in tiles.
    blocks: VecDeque<(Cell, usize)>,
    /// The sum of the blocks' costs.
    cost: usize,
}

impl LayerQueue {
    fn push(&mut self, block: Cell, cost: usize) {
        self.blocks.push_back((block, cost));
        self.cost += cost;
    }

    /// Takes blocks from the front that cost about `allowance` in all, and returns them with their
    /// cost. The first is taken whatever it costs.
    fn pop_slice(&mut self, allowance: usize) -> (Vec<Cell>, usize) {
        let mut blocks = Vec::new();
        let mut cost = 0;
        while let Some(&(block, block_cost)) = self.blocks.front()
            && (cost == 0 || cost + block_cost * 3 / 4 <= allowance)
        {
            self.blocks.pop_front();
            blocks.push(block);
            cost += block_cost;
        }
        self.cost -= cost;
        (blocks, cost)
    }
}

impl PaintSchedule {
    pub fn new(layer_count: usize) -> Self {
        Self {
            ahead: Vec::new(),
            queues: vec![LayerQueue::default(); layer_count],
        }
    }

    /// Adds blocks. All that have not been begun are then painted from the block `first` outwards.
    pub fn add(&mut self, blocks: impl IntoIterator<Item = Cell>, shape: Blocks, first: Cell) {
        self.ahead.extend(blocks);
        self.ahead.sort_by_cached_key(|&block| {
            let group = shape.group_of(block);
            let within = if shape == Blocks::SQUARE {
                block.distance_squared(first)
            } else {
                block.x.into()
            };
            Reverse((group.distance_squared(shape.group_of(first)), group, within))
        });
    }

    /// Takes out the blocks that `is_taken` picks, begun or not.
    pub fn take(&mut self, is_taken: impl Fn(Cell) -> bool) -> BTreeSet<Cell> {
        let mut taken: BTreeSet<Cell> = self
            .ahead
            .extract_if(.., |block| is_taken(*block))
            .collect();
        for queue in &mut self.queues {
            let queued = queue.blocks.iter().map(|&(block, _)| block);
            taken.extend(queued.filter(|&block| is_taken(block)));
            queue.blocks.retain(|&(block, _)| !is_taken(block));
            queue.cost = queue.blocks.iter().map(|(_, cost)| cost).sum();
        }
        taken
    }

    /// Takes the next slice: a layer, blocks with about that layer's `allowance` of tiles in all,
    /// and what the slice costs.
    ///
    /// `count` gives a block's number of tiles on each layer.
    pub fn next_slice(
        &mut self,
        allowance: impl Fn(usize) -> usize,
        count: impl Fn(Cell) -> Vec<usize>,
    ) -> (usize, Vec<Cell>, usize) {
        let cost_of_looking = self.fill_queues(&allowance, count);
        let queues = self.queues.iter_mut().enumerate();
        let fullest = queues.min_by_key(|(layer, queue)| {
            let fullness = queue.cost as u64 * 1000 / allowance(*layer) as u64;
            Reverse(fullness)
        });
        let Some((layer, queue)) = fullest else {
            return (0, Vec::new(), 0);
        };
        let (blocks, cost) = queue.pop_slice(allowance(layer));
        (layer, blocks, cost.max(cost_of_looking))
    }

    /// Looks at new blocks until a layer has a whole slice of work, or the looking itself has cost
    /// a slice. Returns the cost of looking.
    fn fill_queues(
        &mut self,
        allowance: impl Fn(usize) -> usize,
        count: impl Fn(Cell) -> Vec<usize>,
    ) -> usize {
        let mut cost = 0;
        while cost < allowance(0)
            && !self.has_whole_slice(&allowance)
            && let Some(block) = self.ahead.pop()
        {
            for (queue, tiles) in self.queues.iter_mut().zip(count(block)) {
                if tiles > 0 {
                    queue.push(block, tiles + LEAST_BLOCK_COST);
                }
            }
            cost += LEAST_BLOCK_COST;
        }
        cost
    }

    fn has_whole_slice(&self, allowance: impl Fn(usize) -> usize) -> bool {
        let mut queues = self.queues.iter().enumerate();
        queues.any(|(layer, queue)| queue.cost >= allowance(layer))
    }

    /// Takes the blocks that have not been looked at. Those that were begun are still finished.
    pub fn take_ahead(&mut self) -> Vec<Cell> {
        std::mem::take(&mut self.ahead)
    }

    /// The work that is left. It only falls, so a progress bar can follow it.
    pub fn blocks_left(&self) -> usize {
        let longest_queue = self.queues.iter().map(|queue| queue.blocks.len()).max();
        self.ahead.len() + longest_queue.unwrap_or(0)
    }
}
