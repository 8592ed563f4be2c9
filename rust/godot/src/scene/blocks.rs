//! The squares that a layer is painted in, which follow the engine's quadrants.
//!
//! A layer's update redraws each changed quadrant whole, and then re-sorts all quadrants, changed or not.

use godot::classes::TileMapLayer;
use godot::prelude::*;
use mapgen_core::grid::{Cell, Rect};

/// The side of the engine's default quadrant.
pub(super) const BLOCK: i32 = 16;
/// Going through a block takes about as long as this many tiles, however few it has.
pub(super) const LEAST_BLOCK_COST: usize = 16;
/// With more blocks than this, sorting small quadrants costs more than redrawing wide ones.
pub(super) const MOST_SMALL_QUADRANTS: usize = 1024;
const WIDE_QUADRANT: i32 = 2 * BLOCK;
/// Marks a layer whose quadrants were widened for its current map.
const WIDENED: &str = "_map_generator_widened";

pub(super) fn block_at(coords: Cell) -> Cell {
    coords.divided(Cell::splat(BLOCK))
}

pub(super) fn block_area(block: Cell) -> Rect {
    Rect::new(block * BLOCK, Cell::splat(BLOCK))
}

/// Blocks that share one are best changed together.
pub(super) fn wide_quadrant_of(block: Cell) -> Cell {
    block.divided(Cell::splat(WIDE_QUADRANT / BLOCK))
}

/// Call it on an empty layer. A size that the user chose is left alone.
pub(super) fn widen_quadrants(layer: &mut Gd<TileMapLayer>) {
    if layer.get_rendering_quadrant_size() == BLOCK {
        layer.set_rendering_quadrant_size(WIDE_QUADRANT);
        layer.set_meta(WIDENED, &true.to_variant());
    }
}

pub(super) fn restore_quadrants(layer: &mut Gd<TileMapLayer>) {
    if layer.has_meta(WIDENED) && layer.get_rendering_quadrant_size() == WIDE_QUADRANT {
        layer.set_rendering_quadrant_size(BLOCK);
    }
    layer.remove_meta(WIDENED);
}
