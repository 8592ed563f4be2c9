//! The order in which a map's tiles are painted, when that takes several slices. The binding's view follows it.
//!
//! Each layer that a slice touches costs an update. So a slice paints one layer only, and a sparse layer waits
//! until it has a whole slice of work.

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

    /// A y-sorted layer redraws each changed row from end to end, and any layer rebuilds the collision of each changed
    /// square. So the wider such a layer is, the flatter are its blocks.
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

    /// The engine redraws a changed quadrant or row whole, so the blocks that share one are best changed together.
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
    blocks: VecDeque<(Cell, usize)>,
    cost: usize,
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
            taken.extend(
                queue
                    .blocks
                    .iter()
                    .map(|&(block, _)| block)
                    .filter(|&block| is_taken(block)),
            );
            queue.blocks.retain(|&(block, _)| !is_taken(block));
            queue.cost = queue.blocks.iter().map(|(_, cost)| cost).sum();
        }
        taken
    }

    /// Takes a layer and some blocks, with about that layer's `allowance` of tiles in all. Returns what that costs, too.
    ///
    /// `count` gives a block's number of tiles on each layer.
    pub fn next_slice(
        &mut self,
        allowance: impl Fn(usize) -> usize,
        count: impl Fn(Cell) -> Vec<usize>,
    ) -> (usize, Vec<Cell>, usize) {
        let mut looked_at = 0;
        while looked_at < allowance(0)
            && self
                .queues
                .iter()
                .enumerate()
                .all(|(layer, queue)| queue.cost < allowance(layer))
            && let Some(block) = self.ahead.pop()
        {
            for (queue, tiles) in self
                .queues
                .iter_mut()
                .zip(count(block))
                .filter(|&(_, tiles)| tiles > 0)
            {
                queue.blocks.push_back((block, tiles + LEAST_BLOCK_COST));
                queue.cost += tiles + LEAST_BLOCK_COST;
            }
            looked_at += LEAST_BLOCK_COST;
        }
        let fullest = self
            .queues
            .iter_mut()
            .enumerate()
            .min_by_key(|(layer, queue)| {
                Reverse(queue.cost as u64 * 1000 / allowance(*layer) as u64)
            });
        let Some((layer, queue)) = fullest else {
            return (0, Vec::new(), 0);
        };
        let mut blocks = Vec::new();
        let mut cost = 0;
        while let Some(&(block, block_cost)) = queue.blocks.front()
            && (cost == 0 || cost + block_cost * 3 / 4 <= allowance(layer))
        {
            queue.blocks.pop_front();
            blocks.push(block);
            cost += block_cost;
        }
        queue.cost -= cost;
        (layer, blocks, cost.max(looked_at))
    }

    /// Takes the blocks that have not been looked at. Those that were begun are still finished.
    pub fn take_ahead(&mut self) -> Vec<Cell> {
        std::mem::take(&mut self.ahead)
    }

    /// The work that is left. It only falls, so a progress bar can follow it.
    pub fn blocks_left(&self) -> usize {
        self.ahead.len()
            + self
                .queues
                .iter()
                .map(|queue| queue.blocks.len())
                .max()
                .unwrap_or(0)
    }
}
