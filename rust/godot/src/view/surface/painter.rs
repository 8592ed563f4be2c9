//! What a surface needs of the nodes that show its cells.

use std::collections::BTreeSet;
use std::time::Duration;

use mapgen_core::Map;
use mapgen_core::grid::{Cell, Rect};
use mapgen_core::tiles::MapCells;
use mapgen_core::tiles::schedule::Blocks;

use super::TilePainter;

/// It works in *blocks*, which lie in the layers' coordinates. Costs are counted in tiles or pieces.
pub(super) trait Painter {
    /// The cells that may get something.
    fn area(&self) -> Rect;
    fn blocks(&self) -> Blocks;
    /// A slice paints only one of them.
    fn layer_count(&self) -> usize;
    /// How many cells around a chunk its look depends on.
    fn margin(&self) -> i32;
    /// The cells whose look may change with this one.
    fn affected_by(&self, map: &Map, cell: Cell) -> Rect;

    /// Makes room for the map, which has so many blocks.
    fn claim(&self, blocks: usize);
    /// Paints all of a freshly claimed surface. It is allowed while the scene tree cannot change.
    fn fill(&self, cells: &MapCells, blocks: &[Cell]);
    /// The block's cost on each layer.
    fn count(&self, cells: &MapCells, block: Cell) -> Vec<usize>;
    /// Paints one layer of the blocks, or all layers.
    fn draw(&self, cells: &MapCells, blocks: &[Cell], layer: Option<usize>);
    /// Paints edited cells again, where `may_show` says so of their coordinates.
    fn repaint(&self, stale: &BTreeSet<Cell>, may_show: &dyn Fn(Cell) -> bool);
    /// Makes what was painted or erased visible and solid. The game's code may run in here.
    fn update(&self);

    /// These two return what they have cost.
    fn erase_some(&self, allowance: usize) -> usize;
    fn erase_block(&self, block: Cell) -> usize;
    /// Removes everything. It is allowed while the scene tree cannot change.
    fn wipe(&self);
    fn blocks_painted(&self) -> usize;
    fn tiles_painted(&self) -> usize;

    /// Raises an allowance to a size that is worth an update.
    fn worthwhile(&self, allowance: usize) -> usize {
        allowance
    }

    /// The time that the engine will spend later in this frame on what was painted since the last
    /// call.
    fn take_time_owed(&self) -> Duration {
        Duration::ZERO
    }

    fn as_tiles(&self) -> Option<&TilePainter> {
        None
    }
}
