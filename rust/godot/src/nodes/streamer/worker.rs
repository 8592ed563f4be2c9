//! Builds the chunks that a stream will need, off the main thread.

use std::collections::BTreeSet;
use std::time::Duration;

use mapgen_core::Result;
use mapgen_core::grid::{Cell, Rect};
use mapgen_core::world::{RawChunk, World};

use crate::engine::{Task, Workers, has_threads};

/// A batch is closed at this many chunks, so that the nearest do not wait for the farthest.
const BATCH: usize = 9;

#[derive(Default)]
pub(super) struct Worker {
    batch: Option<Task<Vec<RawChunk>>>,
    threads: Workers,
}

impl Worker {
    /// Hands over what is built, and starts on what the `wanted` chunks still lack, in their order.
    /// Where there are no threads, it builds for about `time`.
    pub(super) fn serve(
        &mut self,
        world: &mut World,
        wanted: &[Cell],
        time: Duration,
    ) -> Result<()> {
        if let Some(batch) = &self.batch {
            let Some(chunks) = batch.take(time) else {
                return Ok(());
            };
            for chunk in chunks? {
                world.insert_chunk(chunk);
            }
        }
        let mut lacked = BTreeSet::new();
        for &coords in wanted {
            if lacked.len() < BATCH {
                lacked.extend(lacking(world, coords));
            }
        }
        self.batch = if lacked.is_empty() {
            None
        } else {
            Some(self.start_batch(world, lacked))
        };
        Ok(())
    }

    fn start_batch(&self, world: &World, batch: BTreeSet<Cell>) -> Task<Vec<RawChunk>> {
        let builder = world.builder();
        Task::start(has_threads().then_some(&self.threads), async move |token| {
            let mut chunks = Vec::new();
            for &coords in &batch {
                let is_wanted = token.report(0.0);
                if !is_wanted {
                    break;
                }
                chunks.push(builder.build_in_steps(coords).await);
            }
            Ok(chunks)
        })
    }
}

/// The chunks that must be built before this one can be painted. Painting also reads its finished
/// neighbours.
pub(super) fn lacking(world: &mut World, coords: Cell) -> impl Iterator<Item = Cell> {
    Rect::of_cell(coords)
        .grown(1)
        .cells()
        .flat_map(|other| world.missing(other))
}
