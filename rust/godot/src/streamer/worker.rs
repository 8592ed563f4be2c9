use std::collections::BTreeSet;

use mapgen_core::grid::{Cell, Rect};
use mapgen_core::world::{Dug, World};

use crate::engine::Task;

/// A batch is closed at this many chunks, so that the nearest do not wait for the farthest.
const BATCH: usize = 9;

/// Digs the chunks of one world ahead of need, off the main thread.
#[derive(Default)]
pub(super) struct Worker {
    batch: Option<Task<Vec<Dug>>>,
}

impl Worker {
    /// Hands over what is dug, and starts on what the `wanted` chunks still lack, in their order.
    pub(super) fn serve(&mut self, world: &mut World, wanted: &[Cell]) {
        if let Some(batch) = &self.batch {
            let Some(chunks) = batch.take() else { return };
            chunks.into_iter().for_each(|dug| world.deliver(dug));
        }
        let mut orders = BTreeSet::new();
        for &coords in wanted {
            if orders.len() < BATCH {
                orders.extend(lacking(world, coords));
            }
        }
        let digger = world.digger();
        self.batch = (!orders.is_empty()).then(|| {
            Task::start(move |tether| {
                orders.iter().take_while(|_| tether.report(0.0)).map(|&coords| digger.dig(coords)).collect()
            })
        });
    }
}

/// What must be dug before the chunk can be painted, which reads its finished neighbours.
pub(super) fn lacking(world: &mut World, coords: Cell) -> impl Iterator<Item = Cell> {
    Rect::of_cell(coords).grown(1).cells().flat_map(|other| world.missing(other))
}
