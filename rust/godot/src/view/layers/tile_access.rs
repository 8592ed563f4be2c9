//! Reads and writes a layer's cells in the core's types.

use godot::classes::TileMapLayer;
use godot::prelude::*;
use mapgen_core::grid::{Cell, Rect};
use mapgen_core::tiles::Tile;

use crate::engine::{atlas_coords, to_cell, to_tile, to_vector};

pub(crate) fn put_tile(layer: &mut Gd<TileMapLayer>, coords: Cell, tile: Tile) {
    layer
        .set_cell_ex(to_vector(coords))
        .source_id(tile.source.into())
        .atlas_coords(atlas_coords(tile))
        .alternative_tile(tile.alternative.into())
        .done();
}

pub(super) fn tile_at(layer: &Gd<TileMapLayer>, coords: Cell) -> Option<Tile> {
    let coords = to_vector(coords);
    let source = layer.get_cell_source_id(coords);
    if source == -1 {
        return None;
    }
    let atlas = layer.get_cell_atlas_coords(coords);
    let alternative = layer.get_cell_alternative_tile(coords);
    Some(to_tile(source, atlas, alternative))
}

pub(super) fn used_cells(layer: &Gd<TileMapLayer>) -> impl Iterator<Item = Cell> + use<> {
    let cells = layer.get_used_cells();
    (0..cells.len()).map(move |index| to_cell(cells.at(index)))
}

/// The smallest rectangle that holds all of the layer's cells.
pub(crate) fn used_area(layer: &Gd<TileMapLayer>) -> Rect {
    let used = layer.get_used_rect();
    Rect::new(to_cell(used.position), to_cell(used.size))
}
